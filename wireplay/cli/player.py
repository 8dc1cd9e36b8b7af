"""The program that an exported game is: `run` and `join`, without the tools for making games."""

from __future__ import annotations

import gc
import json
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wireplay.cli import invoke
from wireplay.cli.alert import alert
from wireplay.cli.crashes import CrashReport
from wireplay.cli.playing import fresh_seed, open_window, play_headless
from wireplay.cli.reporting import Failure, say
from wireplay.exporting.destination import GAME_FOLDER, MACHINE_CODE, START_FILE
from wireplay.project.project import Project
from wireplay.recording.black_box import BlackBox
from wireplay_engine.saves.file import data_folder
from wireplay_graphs.backends.llvm.cache import Shipped
from wireplay_graphs.problems import GraphError
from wireplay_nodes.running.compiling import Job

if TYPE_CHECKING:
    from wireplay_engine.platform.window import Window
    from wireplay_engine.scene.scene import Scene


def main() -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command()(_command)
    invoke(app, sys.argv[1:], Path(sys.executable).name)


def _command(
    address: Annotated[
        str | None, typer.Option("--join", metavar="ADDRESS", help="Play on this server.")
    ] = None,
    password: Annotated[
        str, typer.Option(envvar="WIREPLAY_PASSWORD", help="The server's password.")
    ] = "",
    headless: Annotated[bool, typer.Option("--headless", help="Use no window.")] = False,
    frames: Annotated[int | None, typer.Option(min=0, help="Stop after this many.")] = None,
    screenshot: Annotated[Path | None, typer.Option(help="Save the last frame as a PNG.")] = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Play the game."""
    if screenshot and (headless or address is not None):
        raise typer.BadParameter("--screenshot cannot go with --headless or --join")
    runtime = Path(getattr(sys, "_MEIPASS", ".")).resolve()
    start = json.loads((runtime / START_FILE).read_bytes())
    root, key = runtime / GAME_FOLDER / start["folder"], start["key"]
    if version:
        print(start["about"])
        return
    if (runtime / MACHINE_CODE).is_dir():
        Job.shipped = Shipped(runtime / MACHINE_CODE)
    has_player = not headless and frames is None  # with those, a script started it
    report = CrashReport(data_folder(start["title"]), start["about"], shows_box=has_player)
    with _traced() if headless else report:
        try:
            if address is not None:
                from wireplay.cli import join

                join.command(
                    root / key, address, password=password, headless=headless, frames=frames
                )
                status = 0
            else:
                is_project = start["is_project"]
                project = Project(root, "" if is_project else key, has_config=is_project)
                status = _play(project, key, headless, frames, screenshot, report.recording)
        except typer.Exit as ending:
            status = ending.exit_code
        except (Failure, GraphError, typer.BadParameter) as error:
            say(error)
            if has_player:
                cause = str(error).removeprefix("error: ")
                alert(Path(sys.executable).stem, f"The game cannot start: {cause}")
            status = 1
    raise typer.Exit(status)


@contextmanager
def _traced() -> Iterator[None]:
    """On Windows, PyInstaller would show the error in a box, on which a script waits for ever."""
    try:
        yield
    except Exception:
        traceback.print_exc()
        raise typer.Exit(1) from None


def _play(
    project: Project,
    key: str,
    headless: bool,
    frames: int | None,
    screenshot: Path | None,
    recording: Path | None,
) -> int:
    with ExitStack() as owned:
        window = None if headless else open_window(project, owned)
        if window is None and not headless:
            raise Failure("this game needs a display, and cannot reach one")
        seed = fresh_seed() if window and frames is None else 0
        scene = project.new_scene(headless=headless, seed=seed, saves=not headless)
        owned.callback(scene.unload)
        recorder = BlackBox(recording, project, scene, key)
        owned.callback(recorder.close)
        gc.freeze()
        if window is None:
            play_headless(scene, frames, scene.tick)
        else:
            _play_in_window(scene, window, frames, screenshot, recorder)
    return 1 if scene.errors else 0


def _play_in_window(
    scene: Scene, window: Window, frames: int | None, screenshot: Path | None, recorder: BlackBox
) -> None:
    from wireplay_engine.platform.loop import play

    try:
        play(scene, window, frames, screenshot, tick=recorder.tick)
    except OSError as error:
        if screenshot is None:
            raise
        say(f"{screenshot}: error: cannot write the file: {error.strerror}")
        raise typer.Exit(1) from None
