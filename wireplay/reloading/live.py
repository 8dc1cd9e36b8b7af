"""Hot reload for a game that has a window of its own."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Protocol

from wireplay.project.config import CONFIG_FILE, parse_config
from wireplay.project.file_kinds import MEDIA_SUFFIXES, SUFFIXES
from wireplay.project.files import ProjectFiles, suffix_of
from wireplay.project.project import assets_of
from wireplay.reloading.backlog import Backlog
from wireplay.reloading.measurements import forget_measurements
from wireplay.reloading.reloader import Reloader, for_banner
from wireplay.reloading.swapping import map_keys, swap_graphs, swap_in, tile_maps_in
from wireplay.reloading.versions import freeze
from wireplay.reloading.watcher import Watcher
from wireplay_engine.rendering.image_sheets import SHEET_SUFFIX
from wireplay_graphs.problems import GraphError

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_NOTICE_SECONDS = 4.0
_MOST_ERRORS_WAITING = 20
_CACHED_SUFFIXES = (*SUFFIXES["image"], SHEET_SUFFIX, *SUFFIXES["sound"])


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
        self._backlog = Backlog()
        self._watcher: Watcher | None = None
        self._last_serial = 0
        self._errors_waiting: deque[str] = deque(maxlen=_MOST_ERRORS_WAITING)
        self._notice, self._notice_until = "", 0.0

    def update(self) -> None:
        if self._watcher is None and self._scene.time.ticks:  # the first frame comes first
            self._watcher = self._start_watching()
        if self._watcher and (keys := self._watcher.take()):
            self._take(keys)
        for key in self._backlog.due():
            swap_graphs(self._scene, [key])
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
        for key in (it for it in keys if suffix_of(it) in _CACHED_SUFFIXES):
            for cache in self._caches:
                cache.forget(key)
        sources, notices = self._sources_at(keys), []
        if not self._is_recorded:
            forget_measurements(self._scene, keys)
            self._reload([*sources, *(key for key in keys if suffix_of(key) in MEDIA_SUFFIXES)])
        elif edited := [key for key in sources if self._is_edited(key)]:
            notices += [f"{edited[0]} has changed; a game that is being recorded stays as it is."]
        if later := list(filter(self._needs_restart, keys if self._disk.is_project else ())):
            notices += [f"{later[0]} has changed; that takes a restart."]
        if notices:
            self._say(text := "\n".join(notices))
            self._show(text)

    def _sources_at(self, keys: list[str]) -> list[str]:
        """Those of this game: other games and exported copies may lie in its folder."""
        disk, reloader = self._disk, self._reloader
        if not disk.is_project:
            ours = [*reloader.project.files.overlay, *disk.source_keys()]
            ours += [*disk.tables_named_by(ours), *self._lone_maps()]
            return [key for key in reloader.followed(disk, keys) if key in ours]
        # Of a folder that is moved in, the watcher names only the folder.
        new = [key for key in disk.files_at(keys) if key not in reloader.version]
        sources = reloader.followed(disk, dict.fromkeys([*keys, *new]))
        return [key for key in sources if key in reloader.version or disk.is_own(key)]

    def _is_edited(self, key: str) -> bool:
        with suppress(GraphError):
            return self._disk.text(key) != self._reloader.version.get(key)
        return True

    def _needs_restart(self, key: str) -> bool:
        """Not if the file was only touched, or has been put back as it was."""
        project = self._reloader.project
        if key != CONFIG_FILE and key not in project.modules.texts:
            return False
        with suppress(GraphError):
            if key == CONFIG_FILE:
                return parse_config(self._disk.text(key)) != project.config
            return self._disk.text(key) != project.modules.texts[key]
        return True

    def _reload(self, keys: list[str]) -> None:
        reloader, former_problems = self._reloader, self._reloader.problems
        scene, assets = self._scene, assets_of(self._scene)
        if taken := reloader.update(self._disk, keys, assets.scene_key):
            swap_in(scene, reloader.version, self._backlog.refill(scene, reloader.version))
            self._notice, self._notice_until = "", 0.0
            self._errors_waiting.clear()
            self._say(f"Reloaded {', '.join(taken)}.")
        reloader.project.go_to(assets.version)  # a checkpoint may have taken the game back
        for problem in reloader.problems if reloader.problems != former_problems else ():
            self._say(str(problem))

    def _lone_maps(self) -> list[str]:
        project = self._reloader.project
        return [key for each in tile_maps_in(self._scene) for key in map_keys(project, each)]

    def _show(self, text: str) -> None:
        self._notice, self._notice_until = text, monotonic() + _NOTICE_SECONDS
