import pytest

from support.pictures import arranged, overlaps, picture, titled
from wireplay_graphs.picture.arrangement import Arrangement, load_arrangement

TEXT = "var n = 1\non start { wait(1); log(n + 2) }"


def stored(arrangement):
    return Arrangement.from_text(arrangement.to_text())


def test_a_move_survives_saving_and_edits_elsewhere():
    drawn = picture(TEXT)
    arrangement = arranged(drawn, {"wait": (10, 130)})
    arrangement.expanded.add(titled(drawn, "n + 2").key)
    edited = "on update { }\n" + TEXT.replace("wait(1)", "wait_frames(5); wait(1)")
    again = picture(edited, stored(arrangement))
    assert titled(again, "wait").rect == titled(drawn, "wait").rect
    assert titled(again, "+").is_expanded and not overlaps(again)
    wire = next(wire for wire in again.wires if wire.target.title == "wait")
    assert wire.curves()[-1][-1] == wire.target.input_at(wire.input)


def test_a_box_that_was_changed_as_text_stays_beside_its_neighbour():
    drawn = picture(TEXT)
    arrangement = arranged(drawn, dict.fromkeys(["On start", "wait", "log", "n + 2"], (500, 300)))
    again = picture(TEXT.replace("wait(1)", "wait(2)"), stored(arrangement))
    assert [box.rect for box in again.boxes] == [box.rect for box in drawn.boxes]


def test_in_a_merge_a_move_wins_over_an_automatic_place():
    ours, theirs = (arranged(picture(TEXT), {it: (-5, 90)}).to_text() for it in ("wait", "log"))
    for text in (ours + theirs, theirs + ours):
        merged = picture(TEXT, Arrangement.from_text(text))
        assert [titled(merged, it).offset for it in ("wait", "log")] == [(-5, 90)] * 2


def test_a_comment_box_outlives_its_boxes():
    arrangement = Arrangement.from_text('v2 "on start/gone~000000" comment teal "Why \\"so\\""')
    for text in (TEXT, "on update { }"):
        (comment,) = picture(text, arrangement).comments
        assert (comment.text, comment.color, len(comment.boxes)) == ('Why "so"', "grey", 1)


def test_files_of_format_one_keep_their_meaning():
    drawn = picture(TEXT, Arrangement.from_text('v1 "on start/wait~dcefb7" moved 4 5\r\n'))
    assert titled(drawn, "wait").offset == (4, 5)


def test_offsets_of_format_one_count_from_one_column():
    text = "on start { wait(1) }\n" * 60
    assert len({it.rect.x for it in picture(text).sections}) > 1
    old = picture(text, Arrangement.from_text('v1 "on start/wait~dcefb7" moved 4 5'))
    assert {it.rect.x for it in old.sections} == {0}
    again = picture(text, stored(Arrangement().after(old)))
    assert [box.rect for box in again.boxes] == [box.rect for box in old.boxes]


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
