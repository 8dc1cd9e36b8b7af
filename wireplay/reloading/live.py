"""Hot reload for a game that has a window of its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from time import monotonic
from typing import TYPE_CHECKING, Protocol

from wireplay.project.files import SOURCE_SUFFIXES, ProjectFiles, suffix_of
from wireplay.project.project import assets_of
from wireplay.reloading.reloader import Reloader, is_media, needs_restart
from wireplay.reloading.versions import freeze
from wireplay.reloading.watcher import Watcher

if TYPE_CHECKING:
    from wireplay_engine.scene import Scene

_NOTICE_SECONDS = 4.0


class Banner(Protocol):
    message: str


class Cache(Protocol):
    def forget(self, path: str) -> None: ...


class LiveEditing:
    """Call `update` before each frame. `caches` are those of images and sounds.

    A recording holds no code, so while one is made only images and sounds are reloaded.
    """

    def __init__(
        self,
        scene: Scene,
        banner: Banner,
        caches: Sequence[Cache],
        say: Callable[[str], None],
        is_recorded: bool = False,
    ) -> None:
        self._scene, self._banner, self._caches, self._say = scene, banner, caches, say
        self._is_recorded = is_recorded
        self._reloader = Reloader(assets_of(scene).project)
        files = self._reloader.project.files
        self._disk = ProjectFiles(files.root, files.is_project, files.lone_file)
        self._watcher: Watcher | None = None
        self._errors_seen = 0
        self._notice, self._notice_until = "", 0.0

    def update(self) -> None:
        if self._watcher is None and self._scene.time.frame:  # the first frame comes first
            self._watcher = self._start_watching()
        if self._watcher and (keys := self._watcher.take()):
            self._take(keys)
        errors = self._scene.errors
        if len(errors) > self._errors_seen:
            self._show(str(errors[self._errors_seen]))
        self._errors_seen = len(errors)
        notice = self._notice if monotonic() < self._notice_until else ""
        self._banner.message = self._reloader.message or notice

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()

    def _start_watching(self) -> Watcher:
        files = freeze(self._reloader.project).files
        # A lone file may lie in a folder with a whole disk under it.
        folders = () if files.is_project else {(files.root / it).parent for it in files.overlay}
        return Watcher(files.root, sorted(folders))

    def _take(self, keys: list[str]) -> None:
        for key in filter(is_media, keys):
            for cache in self._caches:
                cache.forget(key)
        sources = [key for key in keys if suffix_of(key) in SOURCE_SUFFIXES]
        if not self._disk.is_project:
            ours = [*self._reloader.project.files.overlay, *self._disk._named_by_lone_file()]
            sources, keys = [key for key in sources if key in ours], []
        if later := [key for key in keys if needs_restart(key) and self._is_in_use(key)]:
            self._announce(f"{later[0]} has changed; that takes a restart.")
        if sources and self._is_recorded:
            self._announce(
                f"{sources[0]} has changed; a game that is being recorded stays as it is."
            )
        elif sources:
            self._reload(sources)

    def _is_in_use(self, key: str) -> bool:
        return suffix_of(key) != ".py" or key in self._reloader.project.modules._keys.values()

    def _reload(self, keys: list[str]) -> None:
        from wireplay.reloading.swapping import swap_in

        reloader, former_problems = self._reloader, self._reloader.problems
        if taken := reloader.update(self._disk, keys):
            swap_in(self._scene, reloader.project)
            self._notice = ""
            self._say(f"Reloaded {', '.join(taken)}.")
            if (key := assets_of(self._scene).scene_key) in taken and suffix_of(key) == ".scene":
                self._announce(f"{key} has changed; that shows when the scene is next loaded.")
        for problem in reloader.problems if reloader.problems != former_problems else ():
            self._say(str(problem))

    def _announce(self, text: str) -> None:
        self._say(text)
        self._show(text)

    def _show(self, text: str) -> None:
        self._notice, self._notice_until = text, monotonic() + _NOTICE_SECONDS
