"""The canvas's cost per frame, for 200 and 2,000 nodes, and per edit. It needs no window.

A frame is the whole editor's Python work while the view pans, so nothing comes from a cache of
the last view. An edit counts up to the end of the frame that shows it. Edits are near the top of
the file, so that a new line moves all that follows.
"""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from imgui_bundle import imgui

from wireplay.editor.app.main import tune_garbage_collector
from wireplay.editor.app.shell import Shell, create_context
from wireplay.editor.graph import actions
from wireplay.editor.graph.tab import GraphTab
from wireplay.editor.state.editor import Editor
from wireplay.project.project import Project
from wireplay_graphs.editing import declarations, nodes, palette, pins
from wireplay_graphs.model import THEN

STATEMENTS = """\
    wait(0.5)
    self.rotation += speed * time.delta
    if hits > 3 {
        hits = 0
        log("over")
    }
    speed = clamp(speed, 0, 500)
"""
NODES_IN_STATEMENTS = 18
TURNS = 7
SHAPES: dict[str, Callable[[int], str]] = {
    "many roots": lambda times: f"\non start {{\n{STATEMENTS}}}\n" * times,
    "many funcs": lambda times: "".join(
        f"\nfunc f{n}() {{\n{STATEMENTS}}}\n" for n in range(times)
    ),
    "one root": lambda times: f"\non start {{\n{STATEMENTS * times}}}\n",
}


def milliseconds(work: Callable[[int], object], times: int) -> float:
    """The median of processor time, which other programs disturb least."""
    spans = []
    for turn in range(times):
        start = time.thread_time()
        work(turn)
        spans.append(time.thread_time() - start)
    return 1000 * median(spans)


@contextmanager
def opened(folder: Path, shape: str, nodes: int) -> Iterator[tuple[Shell, GraphTab]]:
    path = folder / f"{shape} {nodes}.graph"
    roots = SHAPES[shape](-(-nodes // NODES_IN_STATEMENTS))
    path.write_text(f"var speed: float = 1\nvar hits = 0\n{roots}")
    context = create_context()
    imgui.get_io().display_size = imgui.ImVec2(1600, 900)
    project, key = Project.find(path)
    with closing(Shell(Editor(project), key)) as shell:
        tab = shell.editor.tabs[0]
        assert isinstance(tab, GraphTab)
        milliseconds(lambda _: shell.frame(1 / 60), 20)
        yield shell, tab
        assert not shell.editor.log.errors
        assert not tab.document.graph.problems, tab.document.graph.problems[0]
    imgui.destroy_context(context)


def frame_cost(shell: Shell, tab: GraphTab) -> float:
    def frame(turn: int) -> None:
        tab.canvas.camera.zoom, tab.canvas.camera.y = 1.0, float(turn)
        shell.frame(1 / 60)

    return milliseconds(frame, 200)


def edit_costs(shell: Shell, tab: GraphTab) -> dict[str, float]:
    document, documents = tab.document, shell.editor.documents
    wait = next(box.node for box in document.picture.boxes if box.title == "wait")
    speed = document.graph.model.declarations[0]
    entry = next(it for it in palette.entries(document.graph) if it.title == "wait_frames")

    def type_a_line(turn: int) -> None:
        text = documents.text(tab.key).replace("    wait(", f"    log({turn})\n    wait(", 1)
        documents.change("Type", {tab.key: text})

    def type_a_mistake(turn: int) -> None:
        """The last turn mends it."""
        line = f"    log({turn} +)\n" if turn < TURNS - 1 else ""
        text = re.sub(r"(    log.*\+\)\n)?(?=    wait\()", line, documents.text(tab.key), count=1)
        documents.change("Type", {tab.key: text})

    def add_node(turn: int) -> None:
        with document.edit("Add") as edit:
            edit.added = [nodes.add(document.graph, entry, after=(wait, THEN))]

    edits: dict[str, Callable[[int], object]] = {
        "value": lambda turn: document.run("Set", pins.set_literal, (wait, "0"), turn),
        "new node": add_node,
        "undo": lambda _: documents.undo(),
        "typing": type_a_line,
        "half-typed": type_a_mistake,
        "default": lambda turn: document.run("Set", pins.set_literal, (speed, "value"), turn + 2),
        "new var": lambda turn: document.run(
            "Add", declarations.add_declaration, f"var a{turn} = 0"
        ),
        "rename": lambda turn: actions.rename(document, speed, f"speed{turn}"),
    }

    def shown(edit: Callable[[int], object]) -> Callable[[int], object]:
        def work(turn: int) -> None:
            picture = document.picture
            edit(turn)
            shell.frame(1 / 60)
            assert document.picture is not picture

        return work

    return {name: milliseconds(shown(edit), TURNS) for name, edit in edits.items()}


def main() -> int:
    tune_garbage_collector()  # as `wireplay edit` does
    ratios, slowest = [], 0.0
    with TemporaryDirectory() as folder:
        os.environ["WIREPLAY_DATA_DIR"] = str(Path(folder, "data"))
        for shape in SHAPES:
            with opened(Path(folder), shape, 200) as editor:
                small = frame_cost(*editor)
            with opened(Path(folder), shape, 2000) as editor:
                large, edits = frame_cost(*editor), edit_costs(*editor)
            print(f"{shape}: a frame {small:.2f} ms at 200 nodes, {large:.2f} ms at 2,000")
            print("  " + ", ".join(f"{name} {cost:.0f} ms" for name, cost in edits.items()))
            ratios.append(large / small)
            slowest = max(slowest, *edits.values())
    print(f"frame ratio {max(ratios):.2f} (at most 2), edit {slowest:.0f} ms (at most 100)")
    return int(max(ratios) > 2 or slowest > 100)


if __name__ == "__main__":
    sys.exit(main())
