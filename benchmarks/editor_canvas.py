"""The canvas's cost per frame and per edit, for 200 and 2,000 nodes. It needs no window.

A frame is the whole editor's Python work while the view pans, so nothing comes from a cache of
the last view. An edit is a changed value, up to the end of the frame that shows it.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from imgui_bundle import imgui

from wireplay.editor.app.shell import Shell, create_context
from wireplay.editor.graph.tab import GraphTab
from wireplay.editor.state.editor import Editor
from wireplay.project.project import Project
from wireplay_graphs.editing import pins

ROOT = """
on update {
    wait(0.5)
    self.rotation += speed * time.delta
    if hits > 3 {
        hits = 0
        log("over")
    }
    speed = clamp(speed, 0, 500)
}
"""
NODES_IN_A_ROOT = 19


def milliseconds(work: Callable[[int], object], times: int) -> float:
    """The median of processor time, which other programs disturb least."""
    spans = []
    for turn in range(times):
        start = time.thread_time()
        work(turn)
        spans.append(time.thread_time() - start)
    return 1000 * median(spans)


def measure(folder: Path, nodes: int) -> tuple[float, float]:
    path = folder / f"{nodes}.graph"
    path.write_text("var speed: float = 1\nvar hits = 0\n" + ROOT * -(-nodes // NODES_IN_A_ROOT))
    context = create_context()
    imgui.get_io().display_size = imgui.ImVec2(1600, 900)
    project, key = Project.find(path)
    shell = Shell(Editor(project), key)
    tab = shell.editor.tabs[0]
    assert isinstance(tab, GraphTab)
    document, camera = tab.document, tab.canvas.camera
    wait = next(box.node for box in document.picture.boxes if box.title == "wait")

    def frame(turn: int) -> None:
        camera.zoom, camera.y = 1.0, float(turn)
        shell.frame(1 / 60)

    def edit(turn: int) -> None:
        document.run("Change a value", pins.set_literal, (wait, "0"), turn)
        frame(0)

    milliseconds(frame, 20)
    costs = milliseconds(frame, 200), milliseconds(edit, 11)
    assert "wait(10)" in document.graph.text
    assert not shell.editor.log.errors
    count = len(document.graph.model.dag)
    print(f"{count:5} nodes: {costs[0]:.2f} ms a frame, {costs[1]:.0f} ms an edit")
    shell.close()
    imgui.destroy_context(context)
    return costs


def main() -> int:
    with TemporaryDirectory() as folder:
        os.environ["WIREPLAY_DATA_DIR"] = str(Path(folder, "data"))
        (small, _), (large, edit) = (measure(Path(folder), nodes) for nodes in (200, 2000))
    print(f"frame ratio {large / small:.2f} (at most 2), edit {edit:.0f} ms (at most 100)")
    return int(large > 2 * small or edit > 100)


if __name__ == "__main__":
    sys.exit(main())
