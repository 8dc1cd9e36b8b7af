"""Labels against sprites, and a long list against a short one, in processor time.

It needs a display: `xvfb-run -a python benchmarks/interface.py`. As in `sprites.py`, the driver
skips draw calls while the clock runs, and everything up to that point is timed. The workloads of
a pair take turns, frame by frame.
"""

import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import thread_time

from PIL import Image
from sprites import draw_calls_skipped

from wireplay import Assets, Button, Column, Input, Label, Scene, Scroll, Sprite, Text, Vec2
from wireplay_engine.input.controls import WHEEL, InputEvent
from wireplay_engine.platform.renderer import Renderer
from wireplay_engine.platform.window import Window

COUNT = 2000
FRAMES = 60
TARGET = 2.0

Frame = Callable[[int], None]


def scattered(renderer: Renderer, folder: Path, kind: type, in_a_column: bool = False) -> Frame:
    """Things that do not change. A frame only draws them."""
    scene = Scene(strict=True)
    scene.services[Assets].root = folder
    parent = scene.create_object().add_component(Column).game_object if in_a_column else None
    for i in range(COUNT):
        place = None if parent else (37 * i % 801 - 400 * (kind is Label), 91 * i % 601)
        fields = {"image": "dot.png"} if kind is Sprite else {"text": f"Label {i}"}
        scene.create_object("Thing", parent, position=place).add_component(kind, **fields)
    scene.tick(0)
    return lambda number: renderer.draw(scene)


def scrolling(renderer: Renderer, rows: int, by_keys: bool) -> Frame:
    """Each row is a button that holds a label. A frame moves the list, ticks and draws."""
    scene = Scene(strict=True)
    holder = scene.create_object("List")
    scroll = holder.add_component(Scroll, size=Vec2(400, 500))
    holder.add_component(Column)
    for i in range(rows):
        row = scene.create_object("Row", holder)
        row.add_component(Button)
        scene.create_object("Name", row).add_component(Label, text=f"Item number {i}")
    controls = scene.services[Input]
    controls.move_pointer((400, 300))
    scene.tick(0)
    for _ in range(10 * by_keys):  # to the window's last row
        controls.tap("down")
        scene.tick(0)

    def frame(number: int) -> None:
        before = scroll.scrolled
        controls.tap("down") if by_keys else controls.send(InputEvent(WHEEL, -0.5))
        scene.tick(1 / 60)
        renderer.draw(scene)
        assert scroll.scrolled != before

    return frame


def changing(renderer: Renderer, count: int) -> Frame:
    """A frame gives one label of a column a text of another width, and draws them all."""
    scene = Scene(strict=True)
    parent = scene.create_object().add_component(Column).game_object
    labels = [
        scene.create_object("Thing", parent).add_component(Label, text=f"Label {i}")
        for i in range(count)
    ]
    scene.tick(0)

    def frame(number: int) -> None:
        labels[count // 2].text = str(7 ** (number % 5))
        renderer.draw(scene)

    return frame


def medians(window: Window, *workloads: Frame) -> list[float]:
    """Seconds for a frame of each. They share one OpenGL context, but no renderer."""
    seconds: list[list[float]] = [[] for _ in workloads]
    for number in range(FRAMES):
        window.begin_frame()
        for frame, times in zip(workloads, seconds, strict=True):
            with draw_calls_skipped():
                start = thread_time()
                frame(number)
                times.append(thread_time() - start)
        window.end_frame()
    return [statistics.median(times[2:]) for times in seconds]


def main() -> int:
    with tempfile.TemporaryDirectory() as name, Window(limit_fps=False) as window:
        folder, ratios = Path(name), []
        Image.new("RGB", (8, 8), "red").save(folder / "dot.png")
        pairs = {
            "2,000 labels / 2,000 sprites": lambda a, b: (
                scattered(a, folder, Label),
                scattered(b, folder, Sprite),
            ),
            "2,000 labels in a column / 2,000 sprites": lambda a, b: (
                scattered(a, folder, Label, in_a_column=True),
                scattered(b, folder, Sprite),
            ),
            "2,000 texts / 2,000 sprites": lambda a, b: (
                scattered(a, folder, Text),
                scattered(b, folder, Sprite),
            ),
            "1,000 rows / 100 rows, by the wheel": lambda a, b: (
                scrolling(a, 1000, by_keys=False),
                scrolling(b, 100, by_keys=False),
            ),
            "1,000 rows / 100 rows, by the keys": lambda a, b: (
                scrolling(a, 1000, by_keys=True),
                scrolling(b, 100, by_keys=True),
            ),
            "one label changes among 2,000 / among 200": lambda a, b: (
                changing(a, 2000),
                changing(b, 200),
            ),
        }
        for title, make in pairs.items():
            with Renderer() as first, Renderer() as second:
                ours, base = medians(window, *make(first, second))
            ratios.append(ours / base)
            print(f"{title}: {ours * 1000:.2f} ms / {base * 1000:.2f} ms = {ratios[-1]:.2f}")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
