"""CPU time to submit 10,000 moving sprites with one effect, against the same with none.

Each has a prop value of its own, which changes in every frame. It needs a display:
`xvfb-run -a python benchmarks/effects.py`. Draw calls are skipped as in `sprites.py`.
"""

import statistics
import tempfile
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np
from PIL import Image
from sprites import draw_calls_skipped

from wireplay import Assets, Scene, Sprite, load_graph

DISSOLVE = Path(__file__).parent.parent / "examples/effects/effects/dissolve.graph"


class EffectTimings(NamedTuple):
    """Median seconds for a frame."""

    plain: float
    with_effect: float


def time_effects(count: int = 10_000, frames: int = 300) -> EffectTimings:
    """Times the two scenes in turn. It fails unless the effect shows, from one draw call."""
    from wireplay_engine.platform.renderer import Renderer, RenderTarget
    from wireplay_engine.platform.window import Window

    with tempfile.TemporaryDirectory() as folder, Window(limit_fps=False):
        Image.new("RGB", (8, 8), "orange").save(Path(folder, "dot.png"))
        scenes = [_build(Path(folder), count, has_effect) for has_effect in (False, True)]
        amounts = next(
            column.array[1 : count + 1]
            for table in scenes[1].tables.by_name.values()
            for name, column in table.columns.items()
            if name.startswith("amount:")
        )
        target, times = RenderTarget(800, 600), ([], [])
        with Renderer() as plain, Renderer() as shading:
            turns = list(zip(scenes, (plain, shading), times, strict=True))
            for frame in range(frames):
                amounts[:] = (np.arange(count) / count + frame / 60) % 1
                for scene, renderer, taken in turns:
                    x, y = (scene.tables["objects"].columns[it].array[1 : count + 1] for it in "xy")
                    x[:], y[:] = (x + 3) % 800, (y + 2) % 600
                    with draw_calls_skipped():
                        start = perf_counter()
                        renderer.draw(scene, target)
                        taken.append(perf_counter() - start)
            brightness = []
            for scene, renderer, _ in turns:
                renderer.draw(scene, target)
                brightness.append(target.pixels()[..., 0].mean())
            if shading.draw_calls != 1 or not 0.4 < brightness[1] / brightness[0] < 0.9:
                raise AssertionError("the sprites were not half dissolved by one draw call")
        target.close()
    return EffectTimings(*map(statistics.median, times))


def _build(folder: Path, count: int, has_effect: bool) -> Scene:
    scene, dissolve = Scene(), load_graph(DISSOLVE)
    for i in range(count):
        mover = scene.create_object(position=(37 * i % 801, 91 * i % 601))
        mover.add_component(Sprite, image="dot.png")
        if has_effect:
            dissolve.attach(mover)
    scene.services[Assets].root = folder
    return scene


if __name__ == "__main__":
    plain, with_effect = time_effects()
    print(f"plain {plain * 1000:.2f} ms, with an effect {with_effect * 1000:.2f} ms")
    print(f"{with_effect / plain:.2f} times the cost")
