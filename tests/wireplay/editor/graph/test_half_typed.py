"""The canvas while the text has a syntax error."""

import random
from contextlib import suppress

import pytest

from support.breaking import broken
from support.editing import find
from support.projects import write_project
from support.random_commands import START, commands
from wireplay.drawing.shapes import measure
from wireplay.editor.graph import arranging
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.state.editor import Editor
from wireplay.project.project import Project
from wireplay_graphs.editing import pins
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.spans import file_spans
from wireplay_graphs.picture import placing
from wireplay_graphs.text.parser import read_model

KEY = "main.graph"
TEXT = (
    "on start {\n    log(1)\n    wait(2)\n    log(3)\n}\n\non update {\n    self.rotation += 4\n}\n"
)


def opened(folder, text):
    document = GraphDocument(Editor(Project.find(write_project(folder, {KEY: text}))[0]), KEY)
    document.follow_files()
    return document


def type_in(document, old, new):
    document.editor.documents.change("Type", {KEY: document.graph.text.replace(old, new)})
    document.follow_files()


def places(document):
    return [(box.title, box.x, box.y) for box in document.picture.sections[0].boxes]


@pytest.mark.parametrize("slip", ["wait(2 +", 'wait("2) }', "if true {", "}"])
def test_boxes_and_comments_come_back_to_their_places(tmp_path, slip):
    document = opened(tmp_path, TEXT)
    document.select(document.picture.sections[0].boxes[2:])
    placing.move(document.picture, document.selection, (40, 90), measure)
    arranging.put_down(document, document.selection)
    arranging.add_comment(document, "Mine")
    before, layout = places(document), document.editor.documents.text(f"{KEY}.layout")
    type_in(document, "wait(2)", slip)
    document.run("Set", pins.set_literal, (find(document.graph, "+="), "value"), 5)
    assert document.graph.text == TEXT.replace("wait(2)", slip).replace("4", "5")
    type_in(document, f"    {slip}\n", "    wait(2)\n")
    assert places(document) == before
    assert [(it.text, len(it.boxes)) for it in document.picture.comments] == [("Mine", 2)]
    assert set(layout.split("\n")) <= set(
        document.editor.documents.text(f"{KEY}.layout").split("\n")
    )


def damaged_code(model):
    spans = file_spans(model, model.lines).spans.items()
    lines = (model.lines[at] for ids, span in spans if model[ids[0]].damage for at in span)
    return [line for line in lines if line.strip()[:1] not in ("", "#")]


@pytest.mark.parametrize("seed", [0, *(pytest.param(it, marks=pytest.mark.slow) for it in (1, 2))])
def test_no_command_changes_or_loses_what_could_not_be_read(tmp_path, seed):
    dice, document = random.Random(seed), opened(tmp_path, START)
    for _ in range(8):
        type_in(document, document.graph.text, broken(START, dice)[0])
        unread = damaged_code(document.graph.model)
        for _ in range(5):
            with suppress(Refusal), document.edit("Try"):
                dice.choice(commands(document.graph, dice))()
            afresh = read_model(document.graph.text)
            assert damaged_code(afresh) == unread
            assert [it.place for it in afresh.problems] == [
                it.place for it in document.graph.model.problems
            ]
