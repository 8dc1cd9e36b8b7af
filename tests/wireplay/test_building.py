import cProfile

import pytest

import wireplay
from support.projects import write_files, write_project
from wireplay import Assets, Component, GameError, Physics, Scene, Shape, View, load_graph
from wireplay.project.project import Project, assets_of
from wireplay.testing import Game

ROOTS = ("validate", "awake", "enabled", "start", "update", "disabled", "destroy")
TRACER = 'prop who = ""\n' + "".join(f'on {it} {{ log("{{who}}.{it}") }}\n' for it in ROOTS)
TURRET = {
    "turret.graph": "prop gun: object\nprop power: int = 1\nvar twice: int = power * 2\n",
    "turret.prefab": """object Turret {
        Script { graph = "turret.graph"; gun = ref("./Gun") }
        Shape { radius = 3 }
        object Gun { Shape { radius = 4 } }
    }""",
}


@pytest.fixture
def start(tmp_path):
    return lambda files: Game(write_project(tmp_path, files))


def test_loaded_and_spawned_objects_get_the_same_callbacks(start):
    script = 'Script {{ graph = "t.graph"; who = "{}" }}'.format
    prefab = f"object A {{ {script('a')}; object B {{ {script('b')} }}; {script('c')} }}"
    game = start({"t.graph": TRACER, "a.prefab": prefab, "a.scene": 'object A from "a.prefab" {}'})
    game.spawn("a.prefab")
    game.step()
    spawned = game.log
    game.restart("a.scene")
    game.step()
    loaded = game.log
    game.close()
    assert loaded == spawned
    assert loaded[:4] == ["a.validate", "c.validate", "b.validate", "a.awake"]


def test_each_copy_reaches_its_own_child_also_after_a_snapshot(start):
    game = start(TURRET | {"main.scene": 'object A from "turret.prefab" {}\n' * 2})
    game.spawn("turret.prefab").clone()
    saved = game.scene.snapshot()
    for _ in range(2):
        turrets = [each for each in game.scene.objects if each.parent is None]
        assert len(turrets) == 4
        assert [game.graph(each).gun for each in turrets] == [it.find("Gun") for it in turrets]
        for each in turrets:
            each.destroy_immediate()
        game.scene.apply_snapshot(saved)


def test_a_thousand_spawns_read_and_compile_once(start, monkeypatch):
    game = start(TURRET)
    game.spawn("turret.prefab", power=1)
    monkeypatch.setattr("builtins.compile", None)
    monkeypatch.setattr("wireplay.project.files.read_text", None)
    made = [game.spawn("turret.prefab", power=number) for number in range(1000)]
    monkeypatch.undo()
    assert game.graph(made[-1]).twice == 1998


def test_a_spawn_makes_as_many_calls_whatever_the_size_of_its_graph(start):
    calls = []
    for size in (1, 300):
        graph = "var n: int = 0\non update {\n" + "n += 1\n" * size + "}"
        game = start({"a.graph": graph, "a.prefab": 'object A { Script { graph = "a.graph" } }'})
        game.spawn("a.prefab")
        with cProfile.Profile() as profile:
            game.spawn("a.prefab")
        calls.append(sum(entry.callcount for entry in profile.getstats()))
    assert calls[0] == calls[1]


def test_bad_spawn_props_build_nothing(start):
    game = start(TURRET)
    for props, words in (({"powr": 1}, "`power`"), ({"power": "x"}, "expected int")):
        with pytest.raises(GameError, match=words):
            game.spawn("turret.prefab", **props)
    assert game.scene.objects == []
    turret = game.spawn("turret.prefab", (5, 6), power=3.0, color="#f00")
    assert (turret.position, game.graph(turret).power) == ((5, 6), 3)
    assert turret.get_component(Shape).color == (1, 0, 0, 1)


def test_overrides_leave_the_prefab_alone_and_know_their_entries(start):
    scene = """object Big from "turret.prefab" {
        Script { power = 5 }
        object Gun { Shape { radius = 9 } }
        object Flag {}
    }
    object Plain from "turret.prefab" {}"""
    game = start(TURRET | {"main.scene": scene})
    assert [game.graph(name).twice for name in ("Big", "Plain")] == [10, 2]
    assert [game.component(f"{it}/Gun", Shape).radius for it in ("Big", "Plain")] == [9, 4]
    assert [child.name for child in game.find("Big").children] == ["Gun", "Flag"]
    built = assets_of(game.scene).built
    step = list(built.components).index(game.component("Big/Gun", Shape))
    origins = built.plan.components[step].template.origins
    assert [(it.file, it.entry.place.line) for it in origins] == [
        ("turret.prefab", 4),
        ("main.scene", 3),
    ]


def test_values_of_every_type(start):
    graph = """use "turret.graph" as Turret
    enum Mode { Easy, Hard }
    record Wave { count: int, at: vec2 = vec2(1, 2) }
    prop mode: Mode = Mode.Easy
    prop waves: list[Wave] = []
    prop guns: map[string, Shape] = {}
    prop boss: Turret"""
    scene = """object A { Script {
        graph = "a.graph"; mode = Mode.Hard; waves = [Wave(3)]
        guns = {"big": ref("B/Gun")}; boss = ref("../B")
    } }
    object B from "turret.prefab" {}"""
    game = start(TURRET | {"a.graph": graph, "main.scene": scene})
    state = game.graph("A")
    assert (state.mode, state.waves) == ("Hard", [(3, (1, 2))])
    assert state.guns == {"big": game.component("B/Gun", Shape)}
    assert state.boss is game.graph("B")


def test_hooks_take_roots_and_funcs(start):
    graph = """prop word = "?"
    on update { log(word) }
    func greet(whom: object, times: int = 2) { log("{whom.name} {times}") }
    func clicked_it() { log("clicked") }"""
    scene = """object A {
        Shape {
            OnComponentUpdate = graph("a.graph", word = "tick")
            on_component_start = graph("a.graph:greet", whom = ref("Go"))
        }
        Shape { enabled = false; on_component_update = "a.graph" }
    }
    object Go { Button { text = "Play"; on_clicked = "a.graph:clicked_it" } }"""
    game = start({"a.graph": graph, "main.scene": scene})
    game.click("Play")
    assert game.log == ["Go 2", "tick", "clicked"]


def test_a_change_of_scene(start):
    music = "object Music { persistent = true; position = vec2(1, 1); object Part {} }"
    files = {
        "a.graph": 'global score: int = 0\nfunc leave() { score += 1; load_scene("b.scene") }',
        "main.scene": f"""scene {{ gravity = vec2(0, 9); background = color("red") }}
            object A {{ position = vec2(2, 0); Script {{ graph = "a.graph" }}; {music} }}
            object Eye {{ Camera {{ target = ref("A/Music/Part") }} }}""",
        "b.scene": music + "\nobject B {}",
    }
    game = start(files)
    survivor = game.find("Music")
    game.scene.paused, game.scene.time_scale = True, 3
    game.graph("A").leave()
    assert game.scene_file == "main.scene"
    game.step()
    assert [each.name for each in game.scene.objects] == ["Music", "Part", "B"]
    assert (game.scene.paused, game.scene.time_scale, game.globals.score) == (False, 1, 1)
    assert survivor.position == (3, 1)
    assert game.scene.services[Physics].gravity == (0, 0)
    assert game.scene.services[View].background != (1, 0, 0, 1)
    for path in ("main.scene", None):
        game.scene.services[Assets].change_scene(path)
        game.step()
        assert [each.name for each in game.scene.objects] == ["Music", "Part", "A", "Eye"]
        assert game.component("Eye", "Camera").target is survivor.find("Part")


def test_a_broken_scene_leaves_the_present_one_playing(start):
    game = start({"main.scene": "object A {}", "b.scene": "object B { Nope {} }"})
    with pytest.raises(GameError, match=r"b\.scene:1:12"):
        game.scene.services[Assets].change_scene("b.scene")
    game.step()
    assert game.find("A").is_valid


def test_two_projects_keep_their_modules_apart(tmp_path):
    module = """from wireplay import Component, node
from .helper import VALUE
import helper
class Thing(Component):
    seen: list[int] = []
    def on_awake(self): self.seen.append(VALUE)
@node("custom/mine", pure=True)
def mine() -> int:
    "A number."
    return helper.VALUE
"""
    files = {
        "game.toml": 'modules = ["things.py"]',
        "things.py": module,
        "a.graph": "on awake { log(mine()) }",
        "main.scene": 'object A { Thing { seen = [0] }; Script { graph = "a.graph" } }',
    }
    for value in (1, 2):
        game = Game(write_project(tmp_path / str(value), files | {"helper.py": f"VALUE = {value}"}))
        assert (game.component("A", "Thing").seen, game.log) == ([0, value], [str(value)])


def test_unsaved_texts_and_forgetting(tmp_path):
    project = Project(write_project(tmp_path, {"main.scene": "object Saved {}"}))
    assert project.template("main.scene").objects[0].name == "Saved"
    project.edit("main.scene", 'object Unsaved from "new.prefab" { Nope {} }')
    project.edit("new.prefab", "object New { Shape {} }")
    template = project.template("main.scene")
    assert (len(template.errors), len(template.objects[0].components)) == (1, 1)


def test_a_lone_graph_spawns_from_its_folder_and_sees_defined_classes(tmp_path):
    class LoneMarker(Component):
        weight: int = 0

    files = {
        "a.graph": 'on start { spawn("b.prefab", props = {weight: 4}) }',
        "b.prefab": "object B { LoneMarker {} }",
    }
    scene = Scene(strict=True)
    load_graph(write_files(tmp_path, files) / "a.graph").attach(scene.create_object())
    scene.tick(0.1)
    assert scene.find("B").get_component(LoneMarker).weight == 4


def test_every_public_name_exists():
    assert all(getattr(wireplay, name).__name__ == name for name in wireplay.__all__)


def test_a_script_in_the_project_shares_its_classes_with_the_graphs(tmp_path, monkeypatch):
    files = {
        "game.toml": 'modules = ["own_parts.py"]',
        "own_parts.py": "from wireplay import Component\nclass Part(Component): ...",
        "main.scene": "object A { Part {} }",
    }
    monkeypatch.syspath_prepend(write_project(tmp_path, files))
    imported = __import__("own_parts")
    assert wireplay.load_game(tmp_path).find("A").get_component(imported.Part)


def test_a_component_that_fails_to_build_leaves_nothing_behind(start):
    module = """from wireplay import Component
class Faulty(Component):
    def __init__(self): raise ValueError("no")
"""
    files = {"game.toml": 'modules = ["m.py"]', "m.py": module, "t.graph": TRACER}
    prefab = 'object A { Script { graph = "t.graph" }; object B { Faulty {} } }'
    game = start(files | {"a.prefab": prefab})
    with pytest.raises(ValueError, match="no"):
        game.spawn("a.prefab")
    game.step()
    assert (game.scene.objects, game.log) == ([], [])


def test_a_tiled_object_spawns_with_its_properties(start):
    level = """<map version="1.10" tiledversion="1.10.2" orientation="orthogonal"
        renderorder="right-down" width="1" height="1" tilewidth="8" tileheight="8" infinite="0"
        nextlayerid="2" nextobjectid="2"><objectgroup id="1" name="Things">
        <object id="1" name="Guard" x="4" y="6"><properties>
            <property name="prefab" value="turret.prefab"/>
            <property name="power" type="float" value="4"/>
        </properties><point/></object></objectgroup></map>"""
    scene = 'object Level { TileMap { file = "level.tmx" } }'
    game = start(TURRET | {"level.tmx": level, "main.scene": scene})
    assert (game.find("Guard").position, game.graph("Guard").twice) == ((4, 6), 8)
