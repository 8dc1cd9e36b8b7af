"""The `sprites` workload: CPU time to submit moving sprites, against a raylib call for each.

It needs a display: `xvfb-run -a python benchmarks/sprites.py`. While the clock runs, the driver
is told to skip draw calls on both sides, since a software GPU would do its work inside them.
Everything up to that point is timed, uploads included.
"""

import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from wireplay_engine.files.assets import Assets
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.scene.scene import Scene

_COLORS = [(255, 90, 90, 255), (90, 255, 90, 255), (90, 90, 255, 255), (255, 255, 90, 255)]
_SIDE = 8
_GL_SAMPLES_PASSED, _GL_QUERY_WAIT = 0x8914, 0x8E13


class SpriteTimings(NamedTuple):
    """Median seconds for a frame."""

    wireplay: float
    call_per_sprite: float


def time_sprites(count: int = 100_000, frames: int = 15) -> SpriteTimings:
    """Opens a window and times both ways in turn. It fails if their pictures differ."""
    from wireplay_engine.platform.renderer import Renderer
    from wireplay_engine.platform.window import Window

    with tempfile.TemporaryDirectory() as folder, Window(limit_fps=False) as window:
        scene, textures = _build(Path(folder), count)
        columns = scene.tables["objects"].columns
        x, y = (columns[axis].array[1 : count + 1] for axis in "xy")
        ours, theirs = [], []
        with Renderer() as renderer:
            for _ in range(frames + 1):
                x[:], y[:] = (x + 3) % 800, (y + 2) % 600
                places = list(zip(x.tolist(), y.tolist(), strict=True))
                window.begin_frame()
                ours.append(_timed(renderer.draw, scene))
                theirs.append(_timed(_call_per_sprite, textures, places))
                window.end_frame()
            window.begin_frame()
            renderer.draw(scene)
            picture = window.pixels()
            renderer.draw(Scene())
            _call_per_sprite(textures, places)
            if np.abs(picture.astype(int) - window.pixels()).mean() > 1:
                raise AssertionError("the two ways drew different pictures")
    return SpriteTimings(statistics.median(ours[1:]), statistics.median(theirs[1:]))


def _build(folder: Path, count: int) -> tuple[Scene, list[Any]]:
    import raylib as rl

    scene, textures = Scene(), []
    scene.services[Assets].root = folder
    for number, color in enumerate(_COLORS):
        image = rl.GenImageColor(_SIDE, _SIDE, color)
        rl.ExportImage(image, bytes(folder / f"{number}.png"))
        textures.append(rl.LoadTextureFromImage(image))
        rl.UnloadImage(image)
    for i in range(count):
        mover = scene.create_object(position=(37 * i % 801, 91 * i % 601))
        mover.add_component(Sprite, image=f"{i % len(textures)}.png")
    return scene, [textures[i % len(textures)] for i in range(count)]


def _call_per_sprite(textures: list[Any], places: list[tuple[float, float]]) -> None:
    import raylib as rl

    draw, white = rl.DrawTexturePro, rl.ffi.new("Color*", rl.WHITE)
    source = rl.ffi.new("Rectangle*", (0, 0, _SIDE, _SIDE))
    origin = rl.ffi.new("Vector2*", (_SIDE / 2, _SIDE / 2))
    whole, middle, tint = source[0], origin[0], white[0]
    for texture, (x, y) in zip(textures, places, strict=True):
        draw(texture, whole, (x, y, _SIDE, _SIDE), middle, 0.0, tint)
    rl.rlDrawRenderBatchActive()


def _timed(submit: Callable[..., None], *arguments: Any) -> float:
    with draw_calls_skipped():
        start = perf_counter()
        submit(*arguments)
        return perf_counter() - start


@contextmanager
def draw_calls_skipped() -> Iterator[None]:
    """Makes rendering conditional on a query that saw nothing."""
    import raylib as rl

    def gl(name: str, parameters: str) -> Any:
        return rl.ffi.cast(f"void(*)({parameters})", rl.rlGetProcAddress(name.encode()))

    query = rl.ffi.new("unsigned*")
    gl("glGenQueries", "int, unsigned*")(1, query)
    gl("glBeginQuery", "unsigned, unsigned")(_GL_SAMPLES_PASSED, query[0])
    gl("glEndQuery", "unsigned")(_GL_SAMPLES_PASSED)
    gl("glFinish", "void")()
    gl("glBeginConditionalRender", "unsigned, unsigned")(query[0], _GL_QUERY_WAIT)
    yield
    gl("glEndConditionalRender", "void")()
    gl("glDeleteQueries", "int, unsigned*")(1, query)


if __name__ == "__main__":
    wireplay, call_per_sprite = time_sprites()
    print(f"Wireplay {wireplay * 1000:.2f} ms, a call per sprite {call_per_sprite * 1000:.1f} ms")
    print(f"{call_per_sprite / wireplay:.1f} times as fast")
