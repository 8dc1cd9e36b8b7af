"""What `wireplay run` makes of the changes that its watcher reports."""

import pytest

from support.live_games import live_editing
from support.projects import png

CONFIG, MODULE = 'modules = ["own.py"]\n', "SPEED = 1\n"


@pytest.mark.parametrize(
    ("files", "needs_restart"),
    [
        ({"game.toml": CONFIG, "own.py": MODULE, "unused.py": "("}, False),
        ({"game.toml": f"# Settings.\n{CONFIG}"}, False),
        ({"game.toml": f"{CONFIG}fixed_rate = 30"}, True),
        ({"game.toml": "("}, True),
        ({"own.py": "SPEED = 2"}, True),
    ],
)
def test_only_a_real_change_asks_for_a_restart(tmp_path, files, needs_restart):
    game = live_editing(tmp_path, {"game.toml": CONFIG, "own.py": MODULE})
    game.save(files)
    game.frame()
    assert ("restart" in game.banner.message) == needs_restart


def test_an_edit_that_names_a_missing_image_is_taken_when_the_image_comes(tmp_path):
    game = live_editing(tmp_path, {})
    game.save({"main.scene": 'object New { Sprite { image = "new.png" } }'})
    game.frame()
    assert "new.png" in game.banner.message
    game.save({"new.png": png()})
    game.frame()
    assert game.banner.message == "" and game.find("New")


def test_a_folder_that_is_moved_in_is_taken_unless_it_is_another_game(tmp_path):
    game, graph = live_editing(tmp_path, {}), "global score = 0"
    game.save({"more/a.graph": graph}, announced=["more"])
    game.save({"dist/.wireplay-export": "", "dist/game/a.graph": "("}, announced=["dist"])
    game.save({"other/game.toml": "", "other/a.graph": "("})
    game.frame()
    assert (game.said, game.banner.message) == (["Reloaded more/a.graph."], "")
