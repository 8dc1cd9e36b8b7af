"""What the commands that play a game share, an exported game's program included."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable
from contextlib import ExitStack
from enum import StrEnum
from typing import TYPE_CHECKING

from wireplay.cli.reporting import Failure, say

if TYPE_CHECKING:
    from wireplay.project.project import Project
    from wireplay_engine.platform.window import Window
    from wireplay_engine.scene.scene import Scene

FRAME_SECONDS = 1 / 60


class Tier(StrEnum):
    auto = "auto"
    python = "python"
    native = "native"


def fresh_seed() -> int:
    """Short enough to type after `--seed`."""
    return time.time_ns() % 1_000_000


def open_window(project: Project, owned: ExitStack) -> Window | None:
    """None if there is no display. Raises Failure if there is one, and the window cannot open."""
    try:
        from wireplay_engine.platform.window import DisplayError, NoDisplayError, Window
    except ImportError as error:  # raylib needs the X11 libraries, which a server may lack
        say(f"raylib cannot be loaded: {error}")
        return None
    config = project.config
    size = config.size[0], config.size[1]
    window = Window(project.title, size, resizable=config.resizable, fullscreen=config.fullscreen)
    try:
        owned.enter_context(window)
    except NoDisplayError:
        return None
    except DisplayError as error:
        raise Failure(error) from None
    if config.icon:
        _show_icon(project, window)
    return window


def _show_icon(project: Project, window: Window) -> None:
    from wireplay.project.icon import icon_file
    from wireplay_graphs.problems import GraphError

    try:
        if file := icon_file(project):
            window.set_icon(file.read_bytes())
    except (GraphError, OSError) as error:  # the game is playable without it
        say(error)


def window_or_none(
    project: Project, owned: ExitStack, instead: str, *, needs_no_viewer: bool
) -> Window | None:
    """With no window, says why, and what the command does `instead`.

    A driver without OpenGL 3.3 is a Failure, unless the command is of use with nobody watching.
    """
    try:
        window, cause = open_window(project, owned), "There is no display"
    except Failure as failure:
        if not needs_no_viewer:
            raise
        say(f"warning: {failure.args[0]}")
        window, cause = None, "The window cannot open"
    if window is None:
        say(f"{cause}, so this {instead} with no window.")
    return window


def play_headless(scene: Scene, frames: int | None, tick: Callable[[float], object]) -> None:
    """Flat out, until the game quits or the frames are played."""
    from wireplay_engine.rendering.view import View

    view = scene.services[View]
    for _ in itertools.count() if frames is None else range(frames):
        if view.quit_requested:
            break
        tick(FRAME_SECONDS)
