import pytest

from support.projects import write_project
from support.sheets import write_sheet
from support.varied_maps import object_layer, properties, save_map, sheet, tile_layer
from wireplay import SavedGames
from wireplay.exporting.contents import contents_of
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.testing import Game

DOOR = """
enum Kind { Wood, Iron }
record Lock { code: int, kind: Kind = Kind.Wood, tint: color = color("white") }
prop to: object
prop lock: Lock = Lock(0)
on start { log("{self.name}: {to.name} {to.position} {lock}") }
"""
FILES = {
    "door.graph": DOOR,
    "door.prefab": 'object Door { Script { graph = "door.graph" } }',
    "main.scene": 'object Level { TileMap { file = "level.json" } }',
}


def problems_of(folder):
    return [(it.is_warning, it.message) for it in Inspection(Project(folder)).check().problems]


def door(name, to, **more):
    values = properties(prefab=("file", "door.prefab"), to=("object", to), **more)
    return {"name": name, "x": 10 * to, "y": 0, "properties": values}


def test_object_and_class_properties_become_props(tmp_path):
    write_project(tmp_path, FILES)
    lock = {"code": 7, "kind": "Iron", "tint": "#ff00ff00"}
    objects = [
        door("A", 2, lock=lock),
        door("B", 1),
        door("C", 4),
        {"name": "Spot", "x": 5, "y": 6},
    ]
    save_map(tmp_path, [], [object_layer(objects)])
    game = Game(tmp_path)
    game.step()
    assert sorted(game.log) == [
        'A: B (10.0, 0.0) (7, "Iron", (0.0, 1.0, 0.0, 1.0))',
        'B: A (20.0, 0.0) (0, "Wood", (1.0, 1.0, 1.0, 1.0))',
        'C: Spot (5.0, 6.0) (0, "Wood", (1.0, 1.0, 1.0, 1.0))',
    ]


def test_a_template_gives_a_prefab_and_members_of_a_class(tmp_path):
    template = """<template><object name="Gate"><properties>
      <property name="prefab" type="file" value="../door.prefab"/>
      <property name="lock" type="class" propertytype="Lock"><properties>
        <property name="code" type="int" value="3"/><property name="kind" type="int" value="1"/>
      </properties></property>
    </properties></object></template>"""
    write_project(tmp_path, FILES | {"parts/gate.tx": template})
    gate = {"template": "parts/gate.tx", "x": 1, "y": 2, "properties": properties(to=("object", 1))}
    save_map(tmp_path, [], [object_layer([gate])])
    game = Game(tmp_path)
    game.step()
    assert game.log == ['Gate: Gate (1.0, 2.0) (3, "Iron", (1.0, 1.0, 1.0, 1.0))']


@pytest.mark.parametrize(
    ("lock", "words"),
    [({"cde": 1}, "`Lock` has no field `cde`"), ({}, "needs a value for `code`, or a default")],
)
def test_a_class_that_does_not_fit_its_record_is_named(tmp_path, lock, words):
    write_project(tmp_path, FILES)
    save_map(tmp_path, [], [object_layer([door("A", 1, lock=lock)])])
    with pytest.raises(BaseException, match=f"level.json: object 1: the prop `lock`.*{words}"):
        Game(tmp_path).step()


def test_check_warns_of_a_picture_that_no_cell_shows(tmp_path):
    write_project(tmp_path, FILES)
    tilesets = [sheet(tmp_path), sheet(tmp_path, 7, name="later.png")]
    save_map(tmp_path, tilesets, [tile_layer([1] * 42)])
    (tmp_path / "later.png").unlink()
    assert problems_of(tmp_path) == [(True, 'level.json: there is no file "later.png"')]


def test_check_knows_a_sheets_tags_and_its_picture(tmp_path):
    parts = 'Sprite { image = "hero.json" }; Animator {}; Script { graph = "a.graph" }'
    graph = 'on start { self.get(Animator).play("run"); self.get(Animator).play("rum") }'
    write_project(tmp_path, {"main.scene": f"object A {{ {parts} }}", "a.graph": graph})
    write_sheet(tmp_path, tags=[("run", 0, 1)])
    ((is_warning, message),) = problems_of(tmp_path)
    assert is_warning and 'no clip "rum"; it has run' in message
    (tmp_path / "hero.png").write_bytes((tmp_path / "hero.png").read_bytes()[:-20])
    assert problems_of(tmp_path) == [(False, 'the image "hero.png" is damaged or cut short')]


@pytest.mark.parametrize(("name", "has_pillow"), [("a.png", False), ("a.webp", True)])
def test_an_export_has_pillow_only_if_a_picture_needs_it(tmp_path, name, has_pillow):
    write_project(tmp_path, {"main.scene": f'object A {{ TileMap {{ tileset = "{name}" }} }}'})
    sheet(tmp_path, name=name)
    project = Project(tmp_path)
    inspection = Inspection(project).check()
    assert not inspection.problems
    assert ("PIL" in contents_of(project, inspection).modules) == has_pillow


DIGGER = """
on start {
    let map = self.get(TileMap)
    map.resize(40, 6)
    map.fill(1)
    self.get(NavGrid).set_cost(vec2(8, 8), 0.5)
    for depth in range(6) {
        map.set_tile(vec2(33, depth), 0)
        map.set_tile(vec2(34, depth), 0)
        wait(0.2)
    }
}
on update {
    let hero = find("Hero")
    log("{hero.position} {hero.get(Sprite).frame} {self.get(NavGrid).is_free(vec2(536, 56))}")
}
"""
PIT = """
scene { gravity = vec2(0, 900) }
object Level {
    TileMap { tileset = "sheet.png"; solid_tiles = [1] }
    NavGrid { tile_map = ref(".") }
    Script { graph = "digger.graph" }
}
object Hero {
    position = vec2(544, -20)
    Sprite { image = "hero.json" }; Animator { clip = "run" }
    Body {}; Collider { size = vec2(12, 12) }
}
"""


def test_a_saved_game_goes_on_digging_the_same_map(tmp_path):
    write_project(tmp_path, {"main.scene": PIT, "digger.graph": DIGGER})
    sheet(tmp_path)
    write_sheet(tmp_path, durations=[100, 300, 200, 100], tags=[("run", 0, 2)])
    game = Game(tmp_path)
    game.step(26)
    game.scene.services[SavedGames].save("pit")
    logs = []
    for _ in range(2):
        start = len(game.log)
        game.step(50)
        logs.append(game.log[start:])
        game.restart()
        game.scene.services[SavedGames].load("pit")
    assert logs[0] == logs[1] and logs[0][0].endswith("false") and logs[0][-1].endswith("true")
    assert float(logs[0][-1].split()[1].strip(")")) > 60
