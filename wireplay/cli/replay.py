"""`wireplay replay`."""

from __future__ import annotations

import faulthandler
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wireplay.cli.playing import Tier, window_or_none
from wireplay.cli.reporting import counted, counted_errors, problems_in, say

if TYPE_CHECKING:
    from wireplay.recording.replayer import Replayer
    from wireplay_engine.platform.window import Window
    from wireplay_engine.scene.scene import Scene

_MOST_FRAMES_FOR_ONE_DRAWN = 8
_STANDARD_ERROR = 2


def command(
    file: Annotated[Path, typer.Argument(help="What `run --record` wrote.")],
    headless: Annotated[
        bool, typer.Option("--headless", help="Use no window, and run flat out.")
    ] = False,
    tier: Annotated[Tier, typer.Option(help="How graphs run.")] = Tier.auto,
    game: Annotated[
        Path | None, typer.Option(help="The game, if it is not where it was recorded.")
    ] = None,
) -> None:
    """Play a recording again, and compare the game with it."""
    from wireplay.project.project import Project
    from wireplay.recording.file import RecordingError, read
    from wireplay.recording.replayer import Replayer, find_game

    try:
        recording = read(file)
        project, key = Project.find(game) if game else (find_game(recording), "")
    except RecordingError as error:
        say(error)
        raise typer.Exit(1) from None
    has_hashes = recording.header.state is not None
    if recording.flaw and (has_hashes or recording.is_damaged):  # a crash's has no end
        severity = "error" if recording.is_damaged else "warning"
        say(f"{file}: {severity}: {recording.flaw}; replaying up to there")
    start = recording.header.start
    if not project.files.is_project:
        project.files.lone_file = key or start.scene
    with problems_in(project.root):
        key = project.plan(key or start.scene).template.key
    if (recorded := recording.header.game_version) not in ("", project.config.version):
        say(f"{file}: warning: it is of version {recorded} of the game, and this is another")
    with ExitStack() as owned:
        if not has_hashes and not faulthandler.is_enabled():  # it may end as that play did
            faulthandler.enable(_STANDARD_ERROR)
            owned.callback(faulthandler.disable)
        window = None
        if not headless:
            window = window_or_none(project, owned, "replays", needs_no_viewer=True)
        scene = start.new_scene(project, tier.value, is_shown=window is not None)
        owned.callback(scene.unload)
        project.load(scene, key)
        replayer = Replayer(recording, scene)
        if window is not None:
            _show(replayer, scene, window, recording.length)
        while window is None and replayer.step():
            pass
    played = counted(scene.time.ticks, "frame")
    if replayer.difference:
        say(f"{file}: error: the game does not match the recording: {replayer.difference}")
    else:
        whole = "" if scene.time.ticks == recording.length else f" of {recording.length:,}"
        verdict = ", the same as recorded" if has_hashes else "; it has no hashes to compare with"
        say(f"Replayed {played}{whole}{verdict}.")
    if scene.errors:
        say(f"{counted_errors(scene)} occurred.")
    raise typer.Exit(1 if replayer.difference or scene.errors or recording.is_damaged else 0)


def _show(replayer: Replayer, scene: Scene, window: Window, length: int) -> None:
    """At the pace of the recording, whatever this screen's."""
    from wireplay_engine.platform.loop import play
    from wireplay_engine.rendering.view import View

    view, clock = scene.services[View], 0.0

    def catch_up(_scene: Scene, seconds: float) -> None:
        nonlocal clock
        clock += seconds
        for _ in range(_MOST_FRAMES_FOR_ONE_DRAWN):
            if scene.time.real_now >= clock or not replayer.step():
                break
        view.fullscreen = window.fullscreen  # the viewer's choice, not the player's
        view.quit_requested |= scene.time.ticks >= length
        if replayer.difference:
            window.message = f"This is not what was recorded: {replayer.difference}."

    play(scene, window, tick=catch_up)
