import pytest

from support.examples import EXAMPLES
from support.projects import write_project
from support.tiled import write_map
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project

ASKS_FOR_WATER = 'object Fish { Collider { collides_with = ["default", "water"] } }\n'
FILES = {"foe.prefab": 'object Foe { Collider { layer = "enemy" } }'}


def problems(folder, files, keys=None):
    return list(Inspection(Project(write_project(folder, FILES | files))).check(keys).problems)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("main.scene", 'object A { object B { Collider { collides_with = ["enemy", "enmy"] } } }'),
        ("a.prefab", 'object A { CharacterController { collides_with = ["enmy"] } }'),
        ("a.graph", 'on start { log(overlap_point(vec2(0, 0), ["default", "enmy"])) }'),
        ("a.graph", 'on start { raycast(vec2(0, 0), vec2(1, 1), layers = ["enmy"]) { miss { } } }'),
        ("a.graph", 'on start { self.get(Collider).collides_with = ["enmy"] }'),
    ],
)
def test_a_misspelt_layer_gets_a_warning_at_its_name(tmp_path, file, text):
    (problem,) = problems(tmp_path, {file: text})
    assert problem.is_warning and problem.message.endswith("`enmy`; did you mean `enemy`?")
    assert (problem.file, problem.place.column) == (file, text.index('"enmy"') + 1)


@pytest.mark.parametrize(
    "files",
    [
        {"b.scene": 'object Lake from "foe.prefab" { Collider { layer = "water" } }'},
        {"b.scene": 'object Lake { TileMap { physics_layer = "water" } }'},
        {"a.graph": 'on start { self.get(Collider).layer = "water" }'},
        {"a.graph": "on start { self.get(Collider).layer = self.name }"},
        {"a.graph": 'on start { spawn("foe.prefab", props = {layer: "water"}) }'},
        {"lake.py": "def flood(collider):\n    collider.layer = 'water'\n"},
    ],
)
def test_a_layer_may_be_given_anywhere(tmp_path, files):
    assert len(problems(tmp_path, {"main.scene": ASKS_FOR_WATER})) == 1
    assert not problems(tmp_path, {"main.scene": ASKS_FOR_WATER} | files)


def test_a_map_gives_layers(tmp_path):
    file = write_map(tmp_path, ["#"], properties={"collision": True, "physics_layer": "rock"})
    parts = f'TileMap {{ file = "{file}" }}; Collider {{ collides_with = ["rock", "sand"] }}'
    (problem,) = problems(tmp_path, {"main.scene": f"object Level {{ {parts} }}"})
    assert "`sand`" in problem.message


def test_nothing_is_said_where_some_files_are_unread(tmp_path):
    assert not problems(tmp_path, {"main.scene": ASKS_FOR_WATER}, ["main.scene"])
    (problem,) = problems(tmp_path, {"main.scene": ASKS_FOR_WATER, "lake.prefab": "object {"})
    assert not problem.is_warning


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda it: it.name)
def test_the_examples_have_no_warnings(example):
    assert not Inspection(Project(example)).check().problems
