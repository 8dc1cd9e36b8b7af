import pytest

from support.pictures import picture, titled, unit_of
from wireplay.drawing.shapes import measure
from wireplay_graphs.picture.arrangement import Arrangement, load_arrangement, save_arrangement
from wireplay_graphs.picture.build import picture_of
from wireplay_graphs.text.strings import literal_of

TEXT = "var n = 1\non start { wait(1); log(n + 2) }"


def test_a_move_survives_saving_and_edits_elsewhere(tmp_path):
    graph, arrangement, drawn = tmp_path / "a.graph", Arrangement(), picture(TEXT)
    arrangement.move(titled(drawn, "wait"), 10, -30)
    arrangement.expanded.add(titled(drawn, "n + 2").key)
    save_arrangement(graph, arrangement)
    edited = "on update { }\n" + TEXT.replace("wait(1)", "wait(5); log(0); wait(1)")
    drawn = picture(edited, load_arrangement(graph))
    (moved,) = [box for box in drawn.boxes if any(box.offset)]
    assert (moved.inputs[1].value, moved.offset) == ("1", (10, -30))
    assert titled(drawn, "+").is_expanded
    wire = next(wire for wire in drawn.wires if wire.target is moved)
    assert wire.curves()[-1][-1] == moved.input_at(wire.input)


def test_files_of_format_one_keep_their_meaning():
    drawn = picture(TEXT, Arrangement.from_text('v1 "on start/wait~dcefb7" moved 4 5\r\n'))
    assert titled(drawn, "wait").offset == (4, 5)


def test_a_move_follows_a_box_that_is_edited():
    unit, arrangement = unit_of(TEXT), Arrangement()
    before = picture_of(unit, measure)
    arrangement.move(titled(before, "wait"), 7, 7)
    unit.model[titled(before, "wait").node].pins[0].literal = literal_of(9)
    after = picture_of(unit, measure, arrangement)
    arrangement.follow(before, after)
    assert titled(after, "wait").offset == (7, 7)


def test_the_order_of_merged_lines_does_not_matter():
    lines = ['v1 "a" moved 1 2', 'v1 "a" moved 3 4', 'v1 "b" expanded', "v2 something new"]
    one, other = (Arrangement.from_text("\n".join(each)) for each in (lines, lines[::-1]))
    assert one == other
    assert one.to_text().splitlines() == lines[1:]


def test_conflict_markers_and_damaged_lines_are_skipped():
    text = '<<<<<<< a\nv1 "a" moved 1 2\n=======\nv1 "\\q" expanded\nv1 "b" moved nan 1\n>>>>>>> b'
    assert Arrangement.from_text(text) == Arrangement({"a": (1, 2)})


@pytest.mark.parametrize("content", [None, b"", b"\xff\x00\x01", b"[1, 2]"])
def test_an_unreadable_file_is_an_empty_one(tmp_path, content):
    if content is not None:
        (tmp_path / "a.graph.layout").write_bytes(content)
    assert load_arrangement(tmp_path / "a.graph") == Arrangement()


def test_stale_entries_are_pruned_and_nothing_makes_no_file(tmp_path):
    arrangement = Arrangement({"gone": (1, 1)}, {"gone too"})
    arrangement.prune(picture(TEXT, arrangement))
    save_arrangement(tmp_path / "a.graph", arrangement)
    assert list(tmp_path.iterdir()) == []
