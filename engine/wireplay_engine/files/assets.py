"""The files that a game reads, and the fence around them."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import TYPE_CHECKING, Any

from wireplay_engine.files.letter_case import Spellings
from wireplay_engine.scene.errors import GameError

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.scene.scene import Scene


class AssetError(GameError):
    """A file is missing, unreadable or outside the project."""

    meant = ""  # the path that its message suggests


def locate(root: Path, path: str, *, with_hint: bool = True) -> Path:
    """The existing file that a game's path names, if it is inside `root`."""
    relative = PurePosixPath(path.replace("\\", "/"))
    try:
        file = (root / relative).resolve()
        absolute = relative.is_absolute() or PureWindowsPath(path).drive
        if absolute or not file.is_relative_to(root.resolve()):
            raise AssetError(f'"{path}" is outside the project; paths start at its folder')
        if not file.is_file():
            meant, remark = _near_miss(root, file) if with_hint else ("", "")
            hint = f'; did you mean "{meant}"?{remark}' if meant else ""
            missing = AssetError(f'there is no file "{path}"{hint}')
            missing.meant = meant
            raise missing
    except (OSError, ValueError, RuntimeError) as error:
        raise AssetError(f"{path[:200]!r} is not a usable path") from error
    return file


def beside(path: str, relative: object) -> str:
    """The path from the project folder of what the file at `path` refers to."""
    text = str(relative).replace("\\", "/")
    if PureWindowsPath(text).drive:
        return text
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), text))


def _near_miss(root: Path, file: Path) -> tuple[str, str]:
    from difflib import get_close_matches

    written = file.relative_to(root.resolve()).as_posix()
    if (spelled := Spellings(root).of(written)) != written and (root / spelled).is_file():
        return spelled, " Capitals matter on this system"
    names = {each.name.lower(): each for each in file.parent.glob("*")}
    close = get_close_matches(file.name.lower(), names, n=1, cutoff=0.8)
    return names[close[0]].relative_to(root.resolve()).as_posix() if close else "", ""


class Assets:
    """A scene service. The layer that knows projects sets `root` and supplies `spawn`."""

    def __init__(self, scene: Scene) -> None:
        self.root = Path.cwd()

    @property
    def texts(self) -> Mapping[str, str]:
        """Files that are read from memory, such as an editor's unsaved ones, by path."""
        return {}

    @property
    def is_changing_scene(self) -> bool:
        """At the end of this frame."""
        return False

    def postpone_change(self) -> Callable[[], None] | None:
        """Calls off this frame's change of scene, and gives a function that makes it."""
        return None

    def locate(self, path: str) -> Path:
        return locate(self.root, path)

    def spawn(
        self,
        prefab: str,
        position: tuple[float, float] | None = None,
        rotation: float | None = None,
        parent: GameObject | None = None,
        props: dict[str, object] | None = None,
    ) -> GameObject:
        """Makes a prefab's object, with `props` applied before any callback."""
        raise AssetError(f'cannot spawn "{prefab}": this scene does not belong to a project')

    def has_prop(self, prefab: str, name: str) -> bool:
        """Whether `spawn` takes a prop of that name for the prefab."""
        return False

    def set_props(self, prefab: str, spawned: GameObject, props: dict[str, object]) -> None:
        """Gives more props to an object that `spawn` has just made."""
        raise AssetError(f'cannot set the props of "{prefab}": this scene belongs to no project')

    def recipe(self, prefab: str, signature: Any) -> Any:
        """For the layer with machine code: the prefab as rows."""
        raise AssetError(f'cannot spawn "{prefab}": this scene belongs to no project')

    def change_scene(self, path: str | None) -> None:
        """Loads a scene file, or with None the current one again, at the end of the frame."""
        raise AssetError("cannot change the scene: this one does not belong to a project")
