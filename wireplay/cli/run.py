"""`wireplay run`."""

from __future__ import annotations

import gc
import logging
import sys
import time
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wireplay.cli.playing import Tier, fresh_seed, play_headless, window_or_none
from wireplay.cli.reporting import as_seen_from_here, counted, counted_errors, problems_in, say

if TYPE_CHECKING:
    from wireplay.project.project import Project
    from wireplay.recording.recorder import Recorder
    from wireplay_engine.platform.window import Window
    from wireplay_engine.scene.scene import Scene
    from wireplay_nodes.running.profiling import Profile

FRAMES_WITH_NO_DISPLAY = 600

_MOST_WARNINGS = 5


def command(
    path: Annotated[Path, typer.Argument(help="A project folder, a scene or a graph.")] = Path(),
    headless: Annotated[
        bool, typer.Option("--headless", help="Use no window, and run flat out.")
    ] = False,
    frames: Annotated[int | None, typer.Option(min=0, help="Stop after this many.")] = None,
    seed: Annotated[
        int | None, typer.Option(help="For random numbers: 0, or a new one for open play.")
    ] = None,
    screenshot: Annotated[Path | None, typer.Option(help="Save the last frame as a PNG.")] = None,
    tier: Annotated[Tier, typer.Option(help="How graphs run.")] = Tier.auto,
    saves: Annotated[
        bool | None,
        typer.Option("--saves/--no-saves", help="Use the saved data. The default in a window."),
    ] = None,
    profile: Annotated[
        bool, typer.Option("--profile", help="At the end, print where the time went.")
    ] = False,
    record: Annotated[
        Path | None, typer.Option(help="Record the play in this file, for `replay`.")
    ] = None,
) -> None:
    """Play a game. In a window, files that are saved meanwhile take effect at once."""
    if headless and screenshot:
        raise typer.BadParameter("a screenshot needs a window; leave out --headless")
    with ExitStack() as owned:
        owned.callback(gc.enable)
        gc.disable()  # loading makes many objects and next to no garbage
        from wireplay.project.project import Project

        project, key = Project.find(path)
        with problems_in(project.root):
            key = project.plan(key or project.start_scene()).template.key
            project.styles()
            project.translation_file()
        window, unseen_frames = None, FRAMES_WITH_NO_DISPLAY if frames is None else frames
        if not headless:
            instead = f"plays {counted(unseen_frames, 'frame')}"
            window = window_or_none(project, owned, instead, needs_no_viewer=frames is not None)
        if lacks_window := window is None and not headless:
            frames = unseen_frames
        if seed is None:
            seed = fresh_seed() if window and frames is None else 0
        uses_saves = window is not None if saves is None else saves
        scene = project.new_scene(headless=not window, seed=seed, tier=tier.value, saves=uses_saves)
        logging.getLogger("wireplay").addFilter(_stop_at_closed_pipe)
        _warn_of_missing_characters(project, scene, key)
        recorder = _load(project, scene, key, record)
        gc.freeze()
        gc.enable()
        is_fine = _play(scene, window, frames, screenshot, lacks_window, profile, recorder)
    raise typer.Exit(0 if is_fine and not (recorder and recorder.has_failed) else 1)


def _warn_of_missing_characters(project: Project, scene: Scene, key: str) -> None:
    """Text that is worked out later is warned of when it is shown."""
    from wireplay.project.texts import Texts
    from wireplay_engine.rendering.typesetting.fonts import Fonts

    texts = Texts(project)
    problems = list(texts.in_loaded(key))
    if project.config.translations:
        from wireplay.project.translation_checks import TranslationChecks

        problems += TranslationChecks(project, texts).missing_characters()
    for problem in as_seen_from_here(problems, project.root)[:_MOST_WARNINGS]:
        say(problem)
    scene.services[Fonts].warned_of |= texts.missing


def _load(project: Project, scene: Scene, key: str, record: Path | None) -> Recorder | None:
    if record is None:
        project.load(scene, key)
        return None
    from wireplay.recording.file import RecordingError
    from wireplay.recording.recorder import Recorder
    from wireplay.reloading.versions import freeze

    try:
        return Recorder(record, freeze(project), scene, key)
    except RecordingError as error:
        say(error)
        raise typer.Exit(1) from None


def _play(
    scene: Scene,
    window: Window | None,
    frames: int | None,
    screenshot: Path | None,
    wants_summary: bool,
    is_profiled: bool,
    recorder: Recorder | None,
) -> bool:
    from wireplay_nodes.running.profiling import Profile

    started, is_fine = time.perf_counter(), True
    profile = Profile(scene) if is_profiled else None
    try:
        if window is None:
            play_headless(scene, frames, partial(recorder.tick, scene) if recorder else scene.tick)
        else:
            is_fine = _play_in_window(scene, window, frames, screenshot, profile, recorder)
        if wants_summary:
            seconds = time.perf_counter() - started
            counts = counted(len(scene.objects), "object"), counted(len(scene.errors), "error")
            say(f"{counted(scene.time.ticks, 'frame')} in {seconds:.2f} s: {', '.join(counts)}.")
    finally:
        if recorder is not None:
            recorder.close()
        if profile is not None:
            print(profile)
        scene.unload()
    if screenshot and window is None:
        say(f"{screenshot}: error: a screenshot needs a display with OpenGL 3.3")
        is_fine = False
    if scene.errors:
        say(f"{counted_errors(scene)} occurred (seed {scene.seed}).")
    return is_fine and not scene.errors


def _play_in_window(
    scene: Scene,
    window: Window,
    frames: int | None,
    screenshot: Path | None,
    profile: Profile | None,
    recorder: Recorder | None,
) -> bool:
    from wireplay.reloading.live import LiveEditing
    from wireplay_engine.platform.audio import AudioOutput
    from wireplay_engine.platform.loop import play
    from wireplay_engine.platform.renderer import Renderer

    try:
        with Renderer() as renderer, closing(AudioOutput()) as audio:
            if profile is not None:
                profile.watch(renderer, "draw", lambda *_: "drawing")
            live = LiveEditing(scene, window, (renderer, audio), say, is_recorded=bool(recorder))
            tick = recorder.tick if recorder else None
            with closing(live):
                play(
                    scene,
                    window,
                    frames,
                    screenshot,
                    live.update,
                    tick=tick,
                    renderer=renderer,
                    audio=audio,
                )
    except OSError as error:
        say(f"{screenshot or error.filename}: error: cannot write the file: {error.strerror}")
        return False
    return True


def _stop_at_closed_pipe(record: logging.LogRecord) -> bool:
    """`log` failed because its reader has gone, as `head` does. That is no fault of the game."""
    entry = record.args[0] if isinstance(record.args, tuple) and record.args else None
    error = getattr(entry, "exception", None)
    while error is not None:
        if isinstance(error, BrokenPipeError):
            sys.exit(0)
        error = error.__cause__ or error.__context__
    return True
