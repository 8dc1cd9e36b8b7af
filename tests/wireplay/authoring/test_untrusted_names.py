"""A project whose Python is not run has no false errors, and keeps its true ones."""

from support.language import CODE, write_game
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project

MORE = """
from typing import NamedTuple
from wireplay import GameObject

class Hit(NamedTuple):
    power: int

@node
def bump(thing: GameObject, by: float) -> None: ...

@node("a/clamp", pure=True)
def hiding(text: str) -> str: ...

@node("a/net.ping", pure=True)
def ping() -> Hit: ...

@node(outputs={"paid": {"change": int}})
def pay() -> str: ...
"""
GRAPH = """prop hit: Hit
var all: list[Armor] = []
on cracked(left) {
    self.bump(left)
    log(clamp("a"))
    log(net.ping().power)
    pay() { paid(change) { log(change + 1) } }
    spawn("enemy.prefab", props = {plates: 1})
    for each in all { each.dent(1) }
    log(falloff(self.positon))
    log(self.depth + fallof(1))
}
"""


def test_its_errors_are_those_of_the_trusted_project(tmp_path):
    write_game(tmp_path, {"combat.py": CODE + MORE, "a.graph": GRAPH})
    trusted, untrusted = (
        Inspection(Project(tmp_path, trusted=it)).by_file() for it in (True, False)
    )
    assert [it.place.line for it in trusted["a.graph"]] == [10, 11, 11]
    assert [it.place for it in untrusted["a.graph"]] == [it.place for it in trusted["a.graph"]]
    assert set(untrusted) == {"a.graph", "game.toml"}
