"""A large scene is checked once, and comes from the disk until something that it names changes."""

import pytest

from support.projects import png, write_files, write_project
from wireplay.project import files
from wireplay.project.project import Project
from wireplay.project.stored_templates import SCENES
from wireplay.testing import Game
from wireplay_graphs.problems import GraphError

GRAPH = """record Wave { count: int = 3, gap: float = 0.5 }
enum Mode { Easy, Hard }
prop wave: Wave = Wave()
prop mode: Mode = Mode.Easy
prop cells: grid[int] = grid(1, 1, 0)
prop others: map[string, object] = {}
func greet(word: string) { log(word) }
on start { log("{wave} {mode} {cells.columns} {others}") }"""
MODULE = """import enum
from wireplay import Component
class Side(enum.Enum):
    LEFT = 1
    RIGHT = 2
class Door(Component):
    side: Side = Side.LEFT
"""
FILES = {
    "game.toml": 'modules = ["door.py"]',
    "door.py": MODULE,
    "a.graph": GRAPH,
    "a.png": png(),
    "inner.prefab": "object Inner { Shape { radius = 3 } }",
    "a.prefab": 'object A { Sprite { image = "a.png" }; object Kid from "inner.prefab" {} }',
    "main.scene": """scene { background = color("red") }
object A from "a.prefab" { position = vec2(1, 2); tags = ["x"]; Door { side = Side.RIGHT } }
object B {
    Script {
        graph = "a.graph"; wave = Wave(gap = 2); mode = Mode.Hard; cells = grid(2, 2, 7)
        others = {"kid": ref("A/Kid")}
    }
    Shape { on_component_start = graph("a.graph:greet", word = "hello") }
}""",
}


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.setenv("WIREPLAY_CACHE", str(tmp_path / ".cache"))
    monkeypatch.setattr(files, "LARGE_SCENE", 0)
    write_project(tmp_path, FILES)

    def play_with(changes=None):
        """Gives whether the scene came from the disk, and what the game is like."""
        project = Project(write_files(tmp_path, changes or {}))
        game = Game(project, tier="python")
        game.step()
        return not project.playable("main.scene").document.entries, game.log, game.state_hash()

    return play_with


def test_it_plays_the_same_from_the_disk_also_after_a_graphs_body_has_changed(play):
    is_stored, *first = play()
    assert not is_stored and "hello" in first[0]
    assert play() == (True, *first)
    assert play({"a.graph": GRAPH.replace("log(word)", "log(word + word)")})[0]


@pytest.mark.parametrize(
    "changes",
    [
        {"inner.prefab": "object Inner { Shape { radius = 4 } }"},
        {"a.graph": GRAPH.replace("int = 3", "int = 4")},
        {"a.graph": GRAPH.replace("Easy, Hard", "Hard, Easy")},
        {"door.py": MODULE + "    width: int = 1"},
    ],
)
def test_a_change_to_what_it_names_has_it_checked_again(play, changes):
    play()
    is_stored, *changed = play(changes)
    assert not is_stored and play() == (True, *changed)


@pytest.mark.parametrize("lost", ["a.png", "inner.prefab", "a.graph"])
def test_a_file_that_has_gone_is_an_error_as_ever(play, tmp_path, lost):
    play()
    (tmp_path / lost).unlink()
    with pytest.raises(GraphError, match=f'there is no file "{lost}"'):
        play()


def test_a_damaged_entry_is_made_again(play):
    _, *first = play()
    (entry,) = SCENES.folder.iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert [play(), play()] == [(False, *first), (True, *first)]
