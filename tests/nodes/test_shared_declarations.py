"""Globals and events from a file that the graph does not `use`, and that no object runs."""

import pytest

from support.graphs import Stage, problems_of, run
from wireplay_engine.saves.service import Saves

PURSE = "const START = 5\nrecord Purse { gold: int = START * 2, gems: list[int] = [1] }\n"
ENEMY = "var hp = 3\nfunc hurt(by: int = 1) { hp -= by }\nfunc rest() { wait(0.1) }\n"


@pytest.mark.parametrize("tier", ["python", "native"])
@pytest.mark.parametrize(
    ("declared", "used"),
    [
        (PURSE + "global purse = Purse()", "on start { log(purse.gold) }"),
        (PURSE + "global purses = [Purse(gems = [])]", "on start { log(purses[0].gold) }"),
        (PURSE + "global purse = Purse()", "var mine = purse\non start { log(mine.gold) }"),
        (PURSE + "const NEW = Purse()\nglobal gold = NEW.gold", "on start { log(gold) }"),
        (
            PURSE + "record Hero { purse: Purse = Purse() }\nglobal hero = Hero()",
            "on start { log(hero.purse.gold) }",
        ),
        ('use "purse.graph"\nglobal kept = purse.Purse()', "on start { log(kept.gold) }"),
        (
            PURSE + "event paid(purse: Purse = Purse())",
            "on start { emit paid() }\non paid(purse) { log(purse.gold) }",
        ),
    ],
)
def test_a_record_gets_its_defaults(declared, used, tier):
    files = {"shared.graph": declared, "purse.graph": PURSE}
    assert run(used, files=files, tier=tier) == ["10"]


def test_a_field_that_a_save_lacks_gets_its_default():
    stage = Stage({"shared.graph": PURSE + "global purse: Purse"})
    stage.scene.services[Saves].set("purse", {"gems": [7]})
    stage.add('on start { purse = saved("purse", purse); log("{purse.gold} {purse.gems}") }')
    assert (stage.tick(), stage.errors) == (["10 [7]"], [])


@pytest.mark.parametrize(
    ("declared", "used"),
    [
        ("global boss: Enemy", "on update { boss.hurt(); boss.rest(); log(boss.hp) }"),
        ("event met(it: Enemy)", "on met(it) { it.hurt(); it.rest(); log(it.hp) }"),
    ],
)
def test_a_graph_is_reached_through_one(declared, used):
    arrives = "boss = self.get(Enemy)" if "global" in declared else "emit met(self.get(Enemy))"
    enemy = f'use "enemy.graph" as Enemy\n{ENEMY}on start {{ {arrives} }}'
    stage = Stage({"shared.graph": f'use "enemy.graph" as Enemy\n{declared}', "enemy.graph": enemy})
    stage.add(used)
    stage.add("enemy.graph")
    assert (stage.tick(2), stage.errors) == (["2"], [])


@pytest.mark.parametrize(
    ("declared", "other", "file"),
    [
        ("record R { n: int = nope }\nglobal it = R()", "", "shared.graph"),
        ('use "other.graph"\nglobal it = other.R()', "record R { n: int = nope }", "other.graph"),
        ('use "other.graph"\nglobal it = other.N', "const N = nope", "other.graph"),
        ('use "other.graph"\nglobal it = other.N', "const N = (", "other.graph"),
    ],
)
def test_a_mistake_in_what_a_global_needs_is_reported(declared, other, file):
    files = {"shared.graph": declared, "other.graph": other}
    assert [it.file for it in problems_of("on start { log(it) }", files)] == [file]


def test_a_mistake_elsewhere_in_the_file_does_not_stop_its_globals():
    files = {"shared.graph": PURSE + "global purse = Purse()\non start { nope }"}
    assert run("on start { log(purse.gold) }", files=files) == ["10"]
