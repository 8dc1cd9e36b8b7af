"""The users of an edited graph get their new code a few at a time."""

import pytest

from support.live_games import live_editing
from support.projects import write_files, write_project
from wireplay.editor.state.log import Log
from wireplay.editor.state.play import PlaySession
from wireplay.project.project import Project
from wireplay.reloading import backlog
from wireplay.reloading.swapping import outdated_graphs
from wireplay_nodes.saved_games import documents

LIB = """const BY = 1
global total = 0
event hit(power: int)
enum Mode { Easy, Hard }
func add() { total += BY * 1 }"""
FILES = {"lib.graph": LIB} | {
    f"{it}.graph": 'use "lib.graph"\non update { lib.add() }' for it in "abc"
}
FILES["main.scene"] = "\n".join(
    f'object {it} {{ Script {{ graph = "{it}.graph" }} }}' for it in "abc"
)
BY_TEN = LIB.replace("* 1", "* 10")


@pytest.fixture(autouse=True)
def one_graph_a_frame(monkeypatch):
    monkeypatch.setattr(backlog, "SECONDS_A_FRAME", 0)


@pytest.mark.parametrize(
    ("edits", "gains"),
    [
        ({"lib.graph": BY_TEN}, [12, 21, 30, 30]),
        ({"lib.graph": LIB.replace("BY = 1", "BY = 10")}, [12, 21, 30, 30]),
        ({"lib.graph": BY_TEN + "\nglobal other = 0"}, [12, 21, 30, 30]),
        ({"lib.graph": BY_TEN, "c.graph": FILES["c.graph"] + "\n"}, [21, 30, 30, 30]),
        ({"lib.graph": BY_TEN.replace("power: int", "power: float")}, [30] * 4),
        ({"lib.graph": BY_TEN.replace("Easy, Hard", "Hard, Easy")}, [30] * 4),
    ],
)
def test_users_follow_in_turn_unless_they_were_edited_or_a_type_changed(tmp_path, edits, gains):
    game = live_editing(tmp_path, FILES)
    game.save(edits)
    for gain in gains:
        before = game.globals.total
        game.frame()
        assert game.globals.total - before == gain


def test_the_editor_replays_it_exactly_and_finishes_it_after_going_back(tmp_path):
    def play(frames):
        for _ in range(frames):
            session.advance(0.01)
        return documents.state_hash(session.scene)

    session = PlaySession(Project(write_project(tmp_path, FILES)), "main.scene", Log(), 1)
    play(2)
    write_files(tmp_path, {"lib.graph": BY_TEN})
    session.files_changed(["lib.graph"])
    in_the_middle, at_the_end = play(1), play(4)
    assert session.timeline.changed_frames == [2, 3, 4]
    for frame, state in ((3, in_the_middle), (7, at_the_end), (3, in_the_middle)):
        session.timeline.seek(frame)
        while session.timeline.is_seeking or session.debugger.is_busy:
            session.advance(0.01)
        assert documents.state_hash(session.scene) == state
    session.is_paused = False
    assert outdated_graphs(session.scene)
    play(3)
    assert not outdated_graphs(session.scene)
    session.stop()
