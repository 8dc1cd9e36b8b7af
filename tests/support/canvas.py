"""A project with one graph open on the canvas."""

from contextlib import contextmanager

from support.editor import headless_editor
from support.projects import write_project

KEY = "main.graph"
LAYOUT = f"{KEY}.layout"


@contextmanager
def on_canvas(folder, text, files=()):
    """Afterwards, undoing everything must leave nothing unsaved."""
    write_project(folder, {KEY: text, **dict(files)})
    with headless_editor(folder, (1800, 1100)) as ui:
        ui.open(KEY)
        ui.settle()
        ui.tab = ui.editor.active
        ui.document, ui.text = (
            ui.tab.document,
            lambda key=KEY: " ".join(ui.documents.text(key).split()),
        )
        left, _, right, bottom = ui.rect("canvas")
        ui.nothing = (left + right) / 2, bottom - 150
        yield ui
        while ui.documents.history.done:
            ui.documents.undo()
            ui.frames()
        assert ui.documents.unsaved == []


def places(ui):
    """Of each box, by its node."""
    return {box.nodes[0]: (box.x, box.y) for box in ui.document.picture.boxes if box.nodes}


def selected(ui):
    return sorted(box.title for box in ui.editor.active.document.selection)


def along(ui, start, end, share=0.5):
    (left, top), (right, bottom) = ui.point(start), ui.point(end)
    return left + (right - left) * share, top + (bottom - top) * share
