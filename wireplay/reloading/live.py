"""Hot reload for a game that has a window of its own."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from time import monotonic
from typing import TYPE_CHECKING, Protocol

from wireplay.project.config import CONFIG_FILE
from wireplay.project.files import ProjectFiles, suffix_of
from wireplay.project.project import assets_of
from wireplay.reloading.measurements import forget_measurements
from wireplay.reloading.reloader import Reloader, for_banner
from wireplay.reloading.versions import freeze
from wireplay.reloading.watcher import Watcher
from wireplay_engine.rendering.image_files import PICTURE_SUFFIXES
from wireplay_engine.rendering.image_sheets import SHEET_SUFFIX

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_NOTICE_SECONDS = 4.0
_MOST_ERRORS_WAITING = 20
_MEDIA_SUFFIXES = (*PICTURE_SUFFIXES, SHEET_SUFFIX, ".wav", ".ogg", ".mp3", ".flac")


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
        self._last_serial = 0
        self._errors_waiting: deque[str] = deque(maxlen=_MOST_ERRORS_WAITING)
        self._notice, self._notice_until = "", 0.0

    def update(self) -> None:
        if self._watcher is None and self._scene.time.ticks:  # the first frame comes first
            self._watcher = self._start_watching()
        if self._watcher and (keys := self._watcher.take()):
            self._take(keys)
        self._take_errors()
        is_free = not self._reloader.message and monotonic() >= self._notice_until
        if self._errors_waiting and is_free:
            self._show(self._errors_waiting.popleft())
        notice = self._notice if monotonic() < self._notice_until else ""
        self._banner.message = self._reloader.message or notice

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()

    def _take_errors(self) -> None:
        """Each different one gets its turn on the banner."""
        errors = self._scene.errors
        if not errors or errors[-1].serial <= self._last_serial:
            return
        fresh = [it for it in errors if it.serial > self._last_serial and it.is_logged]
        self._last_serial = errors[-1].serial
        for error in fresh:
            message, shown = for_banner(error.message), (self._notice, *self._errors_waiting)
            if not any(text.startswith(f"{message}\n") for text in shown):
                self._errors_waiting.append(for_banner(error))

    def _start_watching(self) -> Watcher:
        files = freeze(self._reloader.project).files
        # A lone file may lie in a folder with a whole disk under it.
        keys = () if files.is_project else (*files.overlay, *self._lone_maps())
        folders = {(files.root / key).parent for key in keys}
        return Watcher(files.root, sorted(folders))

    def _take(self, keys: list[str]) -> None:
        for key in (it for it in keys if suffix_of(it) in _MEDIA_SUFFIXES):
            for cache in self._caches:
                cache.forget(key)
        if not self._is_recorded:
            forget_measurements(self._scene, keys)
        sources = self._reloader.followed(self._disk, keys)
        if not self._disk.is_project:
            ours = [*self._reloader.project.files.overlay, *self._disk._named_by_lone_file()]
            ours += [*self._disk.tables_named_by(ours), *self._lone_maps()]
            sources, keys = [key for key in sources if key in ours], []
        notices = []
        if sources and self._is_recorded:
            notices += [f"{sources[0]} has changed; a game that is being recorded stays as it is."]
        elif sources:
            self._reload(sources)
        if later := list(filter(self._needs_restart, keys)):
            notices += [f"{later[0]} has changed; that takes a restart."]
        if notices:
            self._say(text := "\n".join(notices))
            self._show(text)

    def _needs_restart(self, key: str) -> bool:
        is_module = key in self._reloader.project.modules._keys.values()
        return is_module or key == CONFIG_FILE

    def _reload(self, keys: list[str]) -> None:
        from wireplay.reloading.swapping import swap_in

        reloader, former_problems = self._reloader, self._reloader.problems
        assets = assets_of(self._scene)
        if taken := reloader.update(self._disk, keys, assets.scene_key):
            swap_in(self._scene, reloader.version)
            self._notice, self._notice_until = "", 0.0
            self._errors_waiting.clear()
            self._say(f"Reloaded {', '.join(taken)}.")
        reloader.project.go_to(assets.version)  # a checkpoint may have taken the game back
        for problem in reloader.problems if reloader.problems != former_problems else ():
            self._say(str(problem))

    def _lone_maps(self) -> list[str]:
        from wireplay.reloading.swapping import map_keys, tile_maps_in

        project = self._reloader.project
        return [key for each in tile_maps_in(self._scene) for key in map_keys(project, each)]

    def _show(self, text: str) -> None:
        self._notice, self._notice_until = text, monotonic() + _NOTICE_SECONDS
