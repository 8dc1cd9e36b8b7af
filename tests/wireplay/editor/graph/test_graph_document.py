"""Commands through the editor's documents, with no drawing."""

import random
from contextlib import suppress

import pytest

from support.editing import assert_reloads, find
from support.pictures import overlaps
from support.projects import write_project
from support.random_commands import START, commands
from wireplay.drawing.shapes import measure
from wireplay.editor.graph import arranging, drops
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.state.editor import Editor
from wireplay.project.project import Project
from wireplay_graphs.editing import nodes, palette, pins
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import BODY
from wireplay_graphs.picture import placing
from wireplay_graphs.picture.parts import around, shifted
from wireplay_graphs.text.compare import same_graph

KEY = "main.graph"


def opened(folder):
    document = GraphDocument(Editor(Project.find(folder)[0]), KEY)
    document.follow_files()
    return document


def looks(picture):
    def port(it):
        return it.address, it.label, it.type, it.value, it.is_wired, getattr(it.type, "choices", 0)

    boxes = [
        (it.key, it.nodes, it.role, it.title, it.doc, it.rect, it.problems, it.notes)
        for it in picture.boxes
    ]
    ports = [port(each) for it in picture.boxes for each in (*it.inputs, *it.outputs, *it.folded)]
    return boxes, ports, [it.curves() for it in picture.wires]


def assert_as_if_drawn_afresh(document):
    before = looks(document.picture)
    document.redraw()
    assert looks(document.picture) == before


def rearrange(document, rng):
    picture, spot = document.picture, (rng.randint(-200, 900), rng.randint(-200, 900))
    boxes, wires = list(picture.boxes), list(picture.wires)
    if not wires:
        return
    document.select(rng.sample(boxes, 2))
    match rng.randrange(7):
        case 0:
            placing.move(picture, document.selection, spot, measure)
            arranging.put_down(document, document.selection)
        case 1:
            arranging.add_point(document, rng.choice(wires), 0, spot)
        case 2:
            arranging.add_comment(document, 'Said "so"\n\\ twice ☃')
        case 3:
            arranging.align(document, "Top")
        case 4:
            for wire in [each for each in wires if each.points][:1]:
                arranging.remove_point(document, wire, 0)
        case 5:
            for comment in picture.comments[:1]:
                arranging.change_comment(document, comment, "red", rng.choice(["", "Again"]))
        case _:
            document.select(rng.choice([[], document.selection]))
            arranging.tidy(document)


def drop_something(document, rng):
    """On a pin, on a node or on nothing."""
    box = rng.choice(list(document.picture.boxes))
    spot = rng.choice([*map(box.input_at, box.inputs), (box.x + 20, box.y + 9), (-300, -300)])
    with suppress(Refusal):
        if rng.random() < 0.5:
            drops.drop_object(document, "main.scene", (rng.choice("AB"),), spot)
        else:
            drops.drop_file(document, rng.choice(["other.graph", "a.prefab"]), spot)


def arranged_parts(picture):
    """What must be as it was left when the files are opened again."""
    sections = [each for each in picture.sections if each.is_arranged]
    return (
        {
            it.key: (it.x - each.rect.x, it.y - each.rect.y)
            for each in sections
            for it in each.boxes
        },
        [
            (wire.target.key, shifted(wire.points, -each.rect.x, -each.rect.y))
            for each in sections
            for wire in each.wires
            if wire.points
        ],
        sorted((it.text, sorted(box.key for box in it.boxes)) for it in picture.comments),
    )


@pytest.mark.parametrize("seed", range(4))
def test_no_edit_puts_a_box_on_another_and_undo_puts_all_back(tmp_path, seed):
    rng, document = random.Random(seed), opened(write_project(tmp_path, {KEY: START}))
    documents, seen = document.editor.documents, {}
    for _ in range(30):
        seen[len(documents.history.done)] = {box.key: box.rect for box in document.picture.boxes}
        spot = rng.choice([None, (rng.randint(0, 900), rng.randint(0, 600))])
        with suppress(Refusal), document.edit("A command", at=spot) as edit:
            added = rng.choice(commands(document.graph, rng))()
            edit.added = added if isinstance(added, list) else []
        assert overlaps(document.picture) == []
        for frame in document.picture.frames:
            inside = [box.rect for each in frame.sections for box in each.boxes]
            assert around([frame.rect, *inside]) == frame.rect
    documents.undo()
    document.follow_files()
    assert {it.key: it.rect for it in document.picture.boxes} == seen[len(documents.history.done)]


@pytest.mark.parametrize("seed", range(4))
def test_every_state_saves_and_reloads_and_undoing_all_gives_the_first_bytes(tmp_path, seed):
    first = START.replace("\n", "\r\n" if seed % 2 else "\n").encode()
    scene = f'object A {{ Script {{ graph = "{KEY}" }} }}  # Said.\nobject B {{}}'
    others = {"other.graph": "on start {log( 1 )}", "a.prefab": "object C {}", "main.scene": scene}
    write_project(tmp_path, {KEY: first, **others})
    rng, document = random.Random(seed), opened(tmp_path)
    documents = document.editor.documents
    for _ in range(25):
        with suppress(Refusal), document.edit("A command"):
            rng.choice(commands(document.graph, rng))()
        assert_as_if_drawn_afresh(document)
        if rng.random() < 0.6:
            rng.choice([rearrange, rearrange, drop_something])(document, rng)
        document.editor.documents.save()
        again = opened(tmp_path)
        assert same_graph(again.graph.model, document.graph.model, layout=True)
        assert arranged_parts(again.picture) == arranged_parts(document.picture)
    assert len(documents.history.done) > 5
    while documents.history.done:
        documents.undo()
        document.follow_files()
        assert_reloads(document.graph)
        assert_as_if_drawn_afresh(document)
    document.editor.documents.save()
    assert (tmp_path / KEY).read_bytes() == first
    assert not documents.content(f"{KEY}.layout")
    assert {key: (tmp_path / key).read_text() for key in others} == others


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *[("var n = 0", "var n = 0.5"), ("var n = 0", "var n = 0 # Said."), ("var n = 0", "")],
        *[("A, B", "A, B, C"), ("int = 2", "int = 3"), ("return a", "log(a); return a")],
        *[("func f", "# Said.\nfunc f"), ("event e(v: int)", "event e(v: string)")],
    ],
)
def test_a_root_follows_a_declaration_that_it_uses(tmp_path, old, new):
    text = """\
enum Mode { A, B }
event e(v: int)
var n = 0
var mode = Mode.A
func f(a: int, b: int = 2) -> int { return a }
on start { log(n) }
on start { mode = Mode.A }
on start { let got = f(1) }
on e(v) { }
on destroy { log("apart") }
"""
    document = opened(write_project(tmp_path, {KEY: text}))
    before, apart = looks(document.picture), document.picture.sections[-1]
    document.editor.documents.change("Type", {KEY: text.replace(old, new)})
    document.follow_files()
    assert looks(document.picture) != before
    assert document.picture.sections[-1] is apart
    assert_as_if_drawn_afresh(document)


NODE = """\
from wireplay import node

@node("test/hit")
def hit({}) -> None:
    "Hits."
"""


def test_a_python_nodes_wires_stay_on_the_pins_of_their_names(tmp_path):
    files = {"game.toml": 'modules = ["hits.py"]', KEY: "var far = 2.0\non start { }\n"}
    write_project(tmp_path, files | {"hits.py": NODE.format("power: float, reach: float")})
    document = opened(tmp_path)
    entry = next(it for it in palette.entries(document.graph) if it.title == "hit")
    with document.edit("Add") as edit:
        edit.added = [nodes.add(document.graph, entry, after=(find(document.graph, "start"), BODY))]
    (box,) = document.selection
    document.run("Set", pins.set_text, (box.node, "power"), "7")
    document.run("Set", pins.set_text, (box.node, "reach"), "far")

    def after(parameters):
        (tmp_path / "hits.py").write_text(NODE.format(parameters))
        document.editor.files_changed(["hits.py"])
        document.follow_files()
        (box,) = document.selection
        return {it.label: it.value or it.feeder.title for it in box.inputs if it.type}, box.problems

    assert after("reach: float, power: float") == ({"power": "7", "reach": "far"}, ())
    ports, problems = after("power: float")
    assert ports == {"power": "7", "reach": "far"}
    assert ["reach" in it.message for it in problems] == [True]
