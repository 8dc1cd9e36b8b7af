import pytest

from support.live_games import with_texts
from support.projects import write_files, write_project
from support.recordings import WALKER, WALKER_FILES, play_unevenly
from wireplay.project.project import Project
from wireplay.recording.frames import Start
from wireplay.recording.hashing import StateHasher
from wireplay.recording.timeline import Timeline
from wireplay.reloading.versions import frozen
from wireplay_nodes.running.instance import instances_on

DOUBLING = {"walker.graph": WALKER.replace("steps += 1", "steps += 2 if steps >= 30 else 1")}


def walker(scene):
    return instances_on(scene.find("Walker"))[0]


def played(folder, frames):
    timeline = Timeline(frozen(Project(folder)), Start("main.scene", 5))
    timeline.begin()
    timeline.hashes = [StateHasher(timeline.scene).take()]

    def tick(seconds):
        timeline.tick(seconds)
        timeline.hashes.append(StateHasher(timeline.scene).take())

    play_unevenly(timeline.scene, tick, frames)
    return timeline


@pytest.fixture
def timeline(tmp_path):
    return played(write_project(tmp_path, WALKER_FILES), 60)


def test_it_goes_to_any_frame_whatever_has_become_of_the_files(timeline, tmp_path):
    write_files(tmp_path, {"walker.graph": "on {", "main.scene": ""})
    for frame in (59, 0, 33, 60, 1):
        timeline.go_to(frame)
        assert StateHasher(timeline.scene).take() == timeline.hashes[frame]
    assert (timeline.length, timeline.drift) == (60, None)


def test_seeking_is_silent_and_gradual_and_stepping_is_aloud(tmp_path, capsys, caplog):
    failing = WALKER + "on update { best = 1 // (steps - 3) }\n"
    timeline = played(write_project(tmp_path, WALKER_FILES | {"walker.graph": failing}), 60)
    line = capsys.readouterr().out
    caplog.clear()
    timeline.seek(55)
    progress = [timeline.progress]
    while not timeline.work(0):
        progress.append(timeline.progress)
    assert progress == [frame / 55 for frame in range(55)]
    assert timeline.scene.errors and (capsys.readouterr().out, caplog.text) == ("", "")
    timeline.go_to(49)
    assert timeline.step() and capsys.readouterr().out == line != ""


def test_playing_on_drops_the_old_future(timeline):
    timeline.go_to(10)
    timeline.tick(0.5)
    assert timeline.length == 11 and not timeline.step()


def test_edits_and_reloads_happen_again_at_their_frames(timeline):
    timeline.go_to(40)
    timeline.apply(lambda scene: setattr(walker(scene), "steps", 1000))
    timeline.tick(0.01)
    timeline.reload(with_texts(timeline.project, DOUBLING))
    timeline.tick(0.01)
    for frame, steps in ((39, 39), (40, 1000), (41, 1001), (42, 1003)):
        timeline.go_to(frame)
        assert walker(timeline.scene).steps == steps
    assert (timeline.changed_frames, timeline.drift) == ([40, 41], None)


def test_the_same_input_runs_through_a_changed_game(timeline):
    position = timeline.scene.find("Walker").position
    timeline.replay_with(with_texts(timeline.project, DOUBLING))
    timeline.work()
    assert (walker(timeline.scene).steps, timeline.difference) == (90, (31, 31))
    assert timeline.scene.find("Walker").position == position
    timeline.go_to(45)
    assert (walker(timeline.scene).steps, timeline.drift) == (60, None)


def test_an_edit_that_it_was_not_told_of_shows_as_drift(timeline):
    walker(timeline.scene).best = 9
    timeline.tick(0.01)
    timeline.tick(0.01)
    timeline.go_to(61)
    assert timeline.drift.latest == 61
