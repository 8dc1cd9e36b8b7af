"""The sound files that a scene has asked for. A bad one is reported once."""

from __future__ import annotations

import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wireplay_engine.audio.formats import sound_format
from wireplay_engine.files.assets import AssetError, Assets
from wireplay_engine.files.letter_case import is_same
from wireplay_engine.scene.component import Component

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


@dataclass(frozen=True)
class Clip:
    """A file that looks like a sound, and who first asked for it."""

    path: str
    file: Path
    format: str
    asker: Component | None


class Clips:
    """`rejected` has the paths that a device could not decode, which gameplay must not notice."""

    def __init__(self, scene: Scene) -> None:
        self.rejected: set[str] = set()
        self._scene = scene
        self._known: dict[str, Clip | None] = {}

    def find(self, path: str, asker: Component | None) -> Clip | None:
        if path and path not in self._known:
            self._known[path] = None
            asker = asker or calling_component()
            try:
                file = self._scene.services[Assets].locate(path)
                self._known[path] = Clip(str(path), file, sound_format(file, path), asker)
            except AssetError as error:
                # Reported, not raised: the code after a bad sound must still run.
                self._scene.report(error, asker, "playing a sound")
        return self._known.get(path)

    def forget(self, path: str) -> None:
        self._known = {it: clip for it, clip in self._known.items() if not is_same(it, path)}
        self.rejected = {it for it in self.rejected if not is_same(it, path)}

    def reject(self, clip: Clip, cause: str) -> None:
        if clip.path not in self.rejected:
            self.rejected.add(clip.path)
            error = AssetError(f'cannot play "{clip.path}": {cause}')
            self._scene.report(error, clip.asker, "playing a sound")


def calling_component() -> Component | None:
    frame = inspect.currentframe()
    while frame is not None:
        if isinstance(owner := frame.f_locals.get("self"), Component):
            return owner
        frame = frame.f_back
    return None
