import subprocess
import sys

import pytest

from support.projects import environment, write_project
from wireplay.testing import Game

FILES = {
    "a.graph": """event hit(amount: int)
    global score: int = 0
    var friend: object
    var seen: list[string] = []
    var drift: float = 0
    on update {
        drift += random() * input.axis("left", "right")
        self.position.x += drift
        if input.pressed("jump") {
            friend = spawn("b.prefab")
            emit hit(2)
        }
    }
    on hit(amount) { score += amount }""",
    "b.prefab": 'object B { tags = ["b", "c"]; Shape {} }',
    "main.scene": 'object A { Script { graph = "a.graph" }; Label {} }',
}


@pytest.fixture
def played(tmp_path):
    return Game(write_project(tmp_path, FILES))


def test_events_and_globals(played):
    played.globals.score = 10
    played.tap("jump")
    played.emit("hit", 5)
    assert (played.globals.score, played.emitted("hit")) == (17, [(2,), (5,)])
    assert played.tagged("b") == [played.graph("A").friend]


def test_waiting_in_vain_fails(played):
    with pytest.raises(AssertionError, match="within 1 s"):
        played.step_until(lambda: False, seconds=1)
    assert played.scene.time.frame == 60


def test_waiting_with_no_time_left_fails_at_once(played):
    with pytest.raises(AssertionError, match="within -1 s"):
        played.step_until(lambda: played.scene.time.frame == 5, seconds=-1)
    assert played.scene.time.frame == 0


def test_a_restart_keeps_only_the_saved_data(played):
    played.saves.set("best", 3)
    played.tap("jump")
    played.restart()
    assert (played.saves.get("best"), played.globals.score, played.events) == (3, 0, [])


def test_the_hash_is_the_same_in_every_tier_and_process(played, tmp_path):
    hashes = set()
    for tier in ("python", "native"):
        played.restart(tier=tier)
        played.play_randomly(400, seed=1)
        hashes.add(played.state_hash())
    assert played.tagged("b")
    code = "from wireplay.testing import Game; g = Game('.'); g.play_randomly(400, seed=1)"
    command = [sys.executable, "-c", f"{code}; print(g.state_hash())"]
    other = subprocess.check_output(command, cwd=tmp_path, env=environment(PYTHONHASHSEED="7"))
    assert hashes == {other.decode().strip()}


def test_the_hash_sees_every_kind_of_change(played):
    played.tap("jump")
    changes = [
        (played.find("A"), "rotation", 1),
        (played.find("B"), "tags", ["x"]),
        (played.find("B"), "active", False),
        (played.component("B", "Shape"), "radius", 2),
        (played.component("A", "Label"), "text", "x"),
        (played.graph("A"), "drift", 9),
        (played.graph("A"), "seen", ["x"]),
        (played.graph("A"), "friend", None),
        (played.globals, "score", 99),
    ]
    hashes = {played.state_hash()}
    for owner, name, value in changes:
        setattr(owner, name, value)
        hashes.add(played.state_hash())
    assert len(hashes) == len(changes) + 1
