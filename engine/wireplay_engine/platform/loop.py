"""The main loop of a game in a window."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from wireplay_engine.platform.audio import AudioOutput
from wireplay_engine.platform.devices import Devices
from wireplay_engine.platform.renderer import Renderer
from wireplay_engine.platform.window import Window
from wireplay_engine.rendering.view import View
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

LONGEST_FRAME = 0.1  # after a stall the game slows down, instead of leaping ahead

_FIRST_FRAME = 1 / 60
_READOUT_SMOOTHING = 0.1


def play(
    scene: Scene,
    window: Window,
    frames: int | None = None,
    screenshot: str | Path | None = None,
    before_frame: Callable[[], Scene | None] | None = None,
    *,
    tick: Callable[[Scene, float], None] | None = None,
    renderer: Renderer | None = None,
    audio: AudioOutput | None = None,
) -> int:
    """Plays until the window closes, the game quits or `frames` have run. Returns how many did.

    The last frame is saved as `screenshot`. `before_frame` may return another scene to play from
    then on. `tick` replaces `scene.tick`, and runs once the frame's input is in the scene. Pass
    a `renderer` or `audio` to keep hold of it, as reloading files needs; it is left open.
    """
    with ExitStack() as owned:
        renderer = renderer or owned.enter_context(Renderer())
        audio = audio or owned.enter_context(closing(AudioOutput()))
        devices, view = Devices(window), scene.services[View]
        view.fullscreen = view.fullscreen or window.fullscreen
        last_start, played, is_hidden = None, 0, False
        for _ in itertools.count() if frames is None else range(frames):
            if before_frame and (successor := before_frame()) and successor is not scene:
                scene, view = successor, successor.services[View]
                view.fullscreen = window.fullscreen
            if view.quit_requested or window.should_close:
                break
            window.size = Vec2(*view.size)
            devices.feed(scene)
            start = perf_counter()
            seconds = _FIRST_FRAME if last_start is None else start - last_start
            last_start = start
            (partial(tick, scene) if tick else scene.tick)(min(seconds, LONGEST_FRAME))
            _update_readouts(view, perf_counter() - start, seconds)
            audio.update(scene)
            window.fullscreen = view.fullscreen
            # A scene that was just loaded has yet to start, so the former picture stays for now.
            is_hidden = not is_hidden and scene._replaced_in == scene.time.ticks
            if not is_hidden:
                window.begin_frame()
                renderer.draw(scene, message=window.message)
                window.end_frame()
            view.fullscreen = window.fullscreen
            played += 1
        if screenshot is not None:
            # What was shown cannot be read back, so the last state is drawn once more.
            window.begin_frame()
            renderer.draw(scene, message=window.message)
            window.screenshot(screenshot)
            window.end_frame()
        return played


def _update_readouts(view: View, tick_seconds: float, frame_seconds: float) -> None:
    weight = _READOUT_SMOOTHING if view.fps else 1.0
    view.tick_milliseconds += (tick_seconds * 1000 - view.tick_milliseconds) * weight
    average = (1 - weight) / (view.fps or 1) + weight * frame_seconds
    view.fps = 1 / average
