from pathlib import Path

import pytest
from hypothesis import given

from support.pictures import check_picture, hidden_wires, picture, unit_of
from support.syntax_samples import GraphSampler, randoms, seeded
from support.wiring import graph_text, load_shapes
from wireplay.drawing.shapes import measure
from wireplay.project.project import Project
from wireplay_graphs.checking.workspace import Workspace
from wireplay_graphs.picture.build import picture_of

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
TEXT = """
on start { log("first") }
on update {
    log("a")
    if true { log("b"); BRANCH }
    log("c")
    END
}
on destroy { log("last") }
"""


def places(drawn):
    return {box.key: box.rect for box in drawn.boxes}


def edited(branch="", end=""):
    return TEXT.replace("BRANCH", branch).replace("END", end)


def test_real_wiring_has_no_overlaps_and_few_hidden_wires():
    wires = hidden = 0
    for shape in load_shapes():
        drawn = picture(graph_text(shape))
        check_picture(drawn)
        wires += len(list(drawn.wires))
        hidden += len(hidden_wires(drawn))
    assert hidden <= wires / 200


@pytest.mark.parametrize(
    "path",
    sorted(EXAMPLES.rglob("*.graph")),
    ids=lambda path: path.relative_to(EXAMPLES).as_posix(),
)
def test_examples_have_no_overlaps(path):
    project, key = Project.find(path)
    check_picture(picture_of(Workspace(project.registry, project.files).check(key), measure))


@seeded
@given(randoms)
@pytest.mark.slow
def test_any_text_has_a_picture_that_shows_all_of_its_roots(random):
    unit = unit_of(GraphSampler(random).text())
    for expanded in ((), set(unit.model.dag)):
        drawn = picture_of(unit, measure, expanded=expanded)
        check_picture(drawn)
        assert {root.node for root in unit.roots} <= {box.node for box in drawn.boxes}


def test_a_chain_runs_along_one_straight_line():
    drawn = picture("var n = 1\non start { log(n + 1); wait(abs(n)); n = 2 }")
    signals = [wire for wire in drawn.wires if wire.output.type is None]
    assert len(signals) == 3
    assert len({point[1] for it in signals for curve in it.curves() for point in curve}) == 1


def test_an_edit_leaves_what_is_before_it_alone():
    before = places(picture(edited()))
    after = places(picture(edited(end="if false { wait(1) } else { wait(2) }")))
    moved = [key for key in before if before[key] != after[key]]
    assert moved and all(key.startswith("on destroy") for key in moved)


def test_an_edit_that_needs_no_more_height_moves_nothing():
    assert places(picture(edited())).items() <= places(picture(edited("log(1)"))).items()


@pytest.mark.parametrize(
    "text",
    [
        "on start { log(1); wait(2); log(3) }\n" * 200,
        "on start {\n" + "wait(time.now)\n" * 1500 + "}",
    ],
    ids=["many roots", "one root"],
)
def test_a_large_graph_is_shaped_like_a_screen(text):
    check_picture(drawn := picture(text))
    assert 0.7 < drawn.bounds().width / drawn.bounds().height < 3


@pytest.mark.parametrize(
    "body",
    [
        "log(1)\n" * 3000,
        "if true { log(1) }\n" * 1500,
        "log(" + " + ".join(["abs(1)"] * 2000) + ")",
        "log(vec2(1, 2)" + ".normalize()" * 1500 + ")",
        " else ".join(["if false { log(1) }"] * 500),
    ],
    ids=["chain", "ifs", "sum", "calls", "arms"],
)
def test_long_things_lay_out(body):
    check_picture(picture(f"on start {{\n{body}\n}}"))
