import difflib
import random
import re

import pytest

from support import workbench
from support.projects import png
from wireplay.editing.pictures import Slicing
from wireplay.editing.scenes import clips, copying, fitting, objects, properties
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.properties import Holder
from wireplay.editing.scenes.references import references
from wireplay.editing.scenes.renaming import rename_declaration, rename_paths
from wireplay.editing.scenes.spelling import Written
from wireplay.project.project import Project
from wireplay_engine.world.values import Color, Vec2
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.scenes.parser import parse_scene
from wireplay_graphs.scenes.printer import print_scene

MAIN, TANK = "main.scene", "tank.prefab"
FILES = {
    MAIN: """\
# The arena.

scene { gravity = vec2(0,  9) }

object Court {
\tposition=vec2( 100,50.0 )   # off centre
\trotation = 90; scale = vec2(2, 2)
\t# Moved by the player.
\tobject Paddle { position = vec2(10, 0), tags = ["a"] }
\tobject Net { Camera { target = ref("../Paddle") } }
}

object Ball {
  Shape {
    points = [
      vec2(0, 0),  # tip
      vec2(1, 0)
    ]
  }
  Script { graph = "ball.graph"; speed = 3; target = ref("Court/Paddle"); mode = Mode.Hard }
  Sprite { image = "art/a.png"
    OnComponentStart = graph("ball.graph:fade", seconds = 2, speed = 1) }
}

object Boss from "tank.prefab" {
    Script { speed = 9; target = ref("./Turret/Gun") }
    object Turret { object Gun { active = false } }
}

object Grunt from "tank.prefab"
""",
    TANK: """\
object Tank {
    Script { graph = "ball.graph"; target = ref("Turret/Gun") }
    object Turret {
        object Gun { Shape { radius = 3 } }
    }
    object Hull { }
}
""",
    "ball.graph": """\
enum Mode { Easy, Hard }
prop speed: float = 1
prop target: object
prop mode: Mode = Mode.Easy

on start {
    log(find("Court/Paddle"))
    spawn("tank.prefab", props = {speed: 2})
}

func fade(seconds: float) {
    wait(seconds)
}
""",
    "art/a.png": png(),
}


class Workbench(workbench.Workbench):
    def __init__(self, folder, files=FILES):
        super().__init__(folder, files)

    def text(self, key=MAIN):
        return self.documents.text(key)

    def diff(self, key=MAIN):
        lines = difflib.ndiff(FILES[key].splitlines(), self.text(key).splitlines())
        return [line for line in lines if line[0] in "+-"]

    def outline(self, key=MAIN):
        return Change(self.project).outline(key)


@pytest.fixture
def bench(tmp_path):
    made = Workbench(tmp_path)
    assert made.errors == []
    return made


@pytest.mark.parametrize(
    ("holder", "name", "value", "line"),
    [
        (Holder(("Court",)), "position", Vec2(7, 50), "\tposition=vec2( 7,50.0 )   # off centre"),
        (Holder(("Court",)), "scale", Vec2(2, 0.5), "\trotation = 90; scale = vec2(2, 0.5)"),
        (Holder(), "gravity", Vec2(0, 5), "scene { gravity = vec2(0,  5) }"),
        (Holder(), "music", "", 'scene { gravity = vec2(0,  9); music = "" }'),
        (Holder(("Ball",), 0), "points", [(0, 4), (1, 0)], "      vec2(0, 4),  # tip"),
        (Holder(("Ball",), 0), "color", Color(1, 0, 0), '    color = color("#ff0000")'),
        (
            Holder(("Grunt",), 0),
            "speed",
            2,
            'object Grunt from "tank.prefab" { Script { speed = 2 } }',
        ),
        (Holder(("Boss", "Hull")), "active", False, "    object Hull { active = false }"),
    ],
)
def test_changing_one_value_changes_one_line(bench, holder, name, value, line):
    bench.run(properties.set_value, MAIN, holder, name, value)
    assert [each[2:] for each in bench.diff() if each[0] == "+"] == [line]
    assert len(bench.diff()) <= 2
    assert bench.errors == []


def test_a_list_grows_and_shrinks_around_its_comments(bench):
    shape = Holder(("Ball",), 0)
    bench.run(properties.set_value, MAIN, shape, "points", [(0, 0), (1, 0), (2, 2)])
    assert "# tip\n      vec2(1, 0),\n      vec2(2, 2),\n    ]" in bench.text()
    bench.run(properties.set_value, MAIN, shape, "points", [(0, 0), (2, 2)])
    assert "# tip\n      vec2(2, 2),\n    ]" in bench.text()
    bench.run(properties.reset_value, MAIN, shape, "points")
    bench.run(properties.reset_value, MAIN, Holder(("Court",)), "position")
    assert "# tip" in bench.text() and "# off centre" in bench.text()


def test_an_override_that_is_reverted_leaves_no_trace(bench):
    gun = Holder(("Boss", "Hull"))
    bench.run(properties.set_value, MAIN, gun, "rotation", 4)
    bench.run(properties.reset_value, MAIN, gun, "rotation")
    assert bench.diff() == []
    bench.run(properties.apply_to_prefab, MAIN, Holder(("Boss",), 0), "speed")
    assert "speed = 9" in bench.text(TANK) and "speed = 9" not in bench.text()
    bench.run(objects.revert, MAIN, ("Boss",))
    assert 'object Boss from "tank.prefab" {\n}' in bench.text()


@pytest.mark.parametrize(
    ("command", "key", "arguments", "reason"),
    [
        (objects.rename, MAIN, (("Ball",), "Court"), "has a `Court` already"),
        (objects.rename, MAIN, (("Ball",), "a/b"), "cannot hold"),
        (objects.rename, MAIN, (("Boss", "Hull"), "X"), "comes from tank.prefab"),
        (objects.move, MAIN, ([("Court",)], ("Court", "Net")), "inside itself"),
        (objects.delete, TANK, ([("Tank",)],), "needs its object"),
        (objects.add_instance, TANK, ((), TANK), "cannot contain itself"),
        (properties.set_value, MAIN, (Holder(("Ball",), 1), "speed", "x"), "expected float"),
        (properties.set_value, MAIN, (Holder(("Ball",)), "rotation", float("inf")), "number"),
        (properties.set_value, MAIN, (Holder(("Ball",)), "rotation", Written("1 # x")), "alone"),
        (properties.add_component, MAIN, (("Ball",), "Shap"), "did you mean `Shape`"),
        (properties.remove_component, MAIN, (("Boss",), 0), "comes from tank.prefab"),
        (copying.paste, MAIN, ((), "on update { }"), "pasted text"),
        (copying.paste, MAIN, ((), "object A { Nothing { } }"), "no component"),
        (copying.make_prefab, MAIN, (("Ball",), TANK), "already"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(bench, command, key, arguments, reason):
    with pytest.raises(Refusal, match=reason):
        bench.run(command, key, *arguments)
    assert bench.documents.unsaved == []


def test_renaming_an_object_updates_every_use_in_one_undo_step(bench):
    bench.run(objects.rename, MAIN, ("Court", "Paddle"), "Left Bat")
    assert 'ref("../Left Bat")' in bench.text() and 'ref("Court/Left Bat")' in bench.text()
    assert 'find("Court/Left Bat")' in bench.text("ball.graph")
    assert bench.errors == []
    bench.documents.undo()
    assert bench.documents.unsaved == []


def test_a_find_that_may_mean_another_object_is_left_with_a_note(bench):
    bench.run(objects.create, MAIN, (), "Paddle")
    bench.run(objects.rename, MAIN, ("Court", "Paddle"), "Bat")
    assert bench.diff("ball.graph") == []
    assert "ball.graph:7" in bench.change.notes[0]


def test_overrides_and_refs_follow_a_prefabs_child(bench):
    bench.run(objects.rename, TANK, ("Tank", "Turret", "Gun"), "Cannon")
    bench.run(objects.move, TANK, [("Tank", "Turret", "Cannon")], ("Tank", "Hull"))
    assert 'ref("./Hull/Cannon")' in bench.text() and "Turret" not in bench.text()
    assert bench.outline()["Boss", "Hull", "Cannon"].setting("active").written == "false"
    assert bench.errors == []
    bench.run(objects.create, MAIN, ("Boss",), "Flag")
    with pytest.raises(Refusal, match=r"`Boss` in main.scene has a `Flag` already"):
        bench.run(objects.rename, TANK, ("Tank", "Hull"), "Flag")


def test_an_instance_inside_another_of_the_same_prefab_follows_too(bench):
    bench.run(objects.move, MAIN, [("Grunt",)], ("Boss", "Turret"))
    gun = Holder(("Boss", "Turret", "Grunt", "Turret", "Gun"))
    bench.run(properties.set_value, MAIN, gun, "rotation", 5)
    script = Holder(("Boss", "Turret", "Grunt"), 0)
    bench.run(properties.set_value, MAIN, script, "target", Written('ref("./Turret")'))
    bench.run(objects.rename, TANK, ("Tank", "Turret"), "Top")
    bench.run(objects.move, TANK, [("Tank", "Top")], ("Tank", "Hull"))
    moved = bench.outline()["Boss", "Hull", "Top", "Grunt", "Hull", "Top", "Gun"]
    assert moved.placement.rotation == 5 and 'ref("./Hull/Top")' in bench.text()
    assert bench.errors == []


def test_reparenting_keeps_the_place_in_the_world_and_the_comments(bench):
    assert bench.run(objects.move, MAIN, [("Court", "Paddle")], (), ("Ball",)) == [("Paddle",)]
    assert bench.outline()["Paddle",].placement == ((100, 70), 90, (2, 2))
    assert "# Moved by the player.\nobject Paddle {" in bench.text()
    assert [it.name for it in bench.outline().top.children][:3] == ["Court", "Paddle", "Ball"]
    assert 'find("Paddle")' in bench.text("ball.graph")
    assert bench.errors == []


def test_a_duplicate_is_independent_of_its_original(bench):
    bench.run(
        properties.set_value, MAIN, Holder(("Court", "Net"), 0), "target", Written('ref("Court")')
    )
    assert bench.run(copying.duplicate, MAIN, [("Court",)]) == [("Court2",)]
    outline = bench.outline()
    assert [it.target for it in references(outline, outline["Court2",])] == [("Court2",)]
    bench.run(objects.delete, MAIN, [("Court2",)])
    assert "Court2" not in bench.text() and bench.text().count("# off centre") == 1


def test_a_paste_into_another_file_drops_refs_that_lead_nowhere(bench):
    text = bench.run(copying.copy, MAIN, [("Ball",)])
    assert bench.run(copying.paste, TANK, (), text) == [("Tank", "Ball")]
    assert "target = none" in bench.text(TANK) and bench.change.notes
    assert bench.errors == []


def test_a_new_prefab_keeps_outward_refs_and_the_position_as_overrides(bench):
    bench.run(copying.make_prefab, MAIN, ("Ball",), "things/ball.prefab")
    bench.run(copying.make_prefab, MAIN, ("Court",), "court.prefab")
    assert 'ball.prefab" { Script { target = ref("Court/Paddle") } }' in bench.text()
    assert 'object Court from "court.prefab" { position = vec2( 100,50.0 ) }' in bench.text()
    assert "ref(" not in bench.text("things/ball.prefab")
    assert bench.errors == []


def test_components_of_one_type_get_names_that_their_overrides_use(bench):
    bench.run(properties.add_component, TANK, ("Tank",), "Script")
    assert "Script Ball { speed = 9" in bench.text() and bench.errors == []
    bench.run(properties.move_component, TANK, ("Tank",), 1, 0)
    assert [it.name for it in bench.outline(TANK)["Tank",].parts] == ["Script2", "Ball"]
    bench.run(properties.remove_component, TANK, ("Tank",), 1)
    assert "speed = 9" not in bench.text() and bench.project.template(MAIN).errors == []


def test_removing_a_referenced_object_leaves_one_located_error_and_loses_nothing(bench, tmp_path):
    bench.run(objects.delete, MAIN, [("Court",)])
    (error,) = bench.errors
    assert error.file == MAIN and 'ref("Court/Paddle")' in error.source_line
    bench.documents.save()
    assert 'target = ref("Court/Paddle")' in (tmp_path / MAIN).read_text()


@pytest.mark.parametrize(
    ("name", "part", "expected"),
    [
        ("speed", "", ["; pace = 3;", "seconds = 2, pace = 1)", "Script { pace = 9;"]),
        ("fade", "", ['"ball.graph:pace"']),
        ("fade", "seconds", ["pace = 2, speed"]),
        ("Mode", "", ["mode = pace.Hard"]),
        ("Mode", "Hard", ["mode = Mode.pace"]),
    ],
)
def test_renaming_a_declaration_reaches_scenes(bench, name, part, expected):
    project = bench.project
    graph = EditableGraph(FILES["ball.graph"], project.registry, "ball.graph", project.files)
    texts = rename_declaration(project, graph, graph.unit.names[name], "pace", part)
    bench.documents.change("Rename", texts)
    assert all(each in bench.text() for each in expected)
    assert bench.errors == []


def test_renaming_a_file_updates_the_paths_that_name_it(bench):
    bench.documents.change("Add", {"user.graph": 'use "ball.graph"\n'})
    texts = rename_paths(bench.project, "ball.graph", "logic/orb.graph")
    assert '"logic/orb.graph:fade"' in texts[MAIN] and "ball.graph" not in texts[MAIN] + texts[TANK]
    assert texts["user.graph"] == 'use "logic/orb.graph" as ball\n'
    assert '"pictures/a.png"' in rename_paths(bench.project, "art", "pictures")[MAIN]
    assert 'spawn("t.prefab"' in rename_paths(bench.project, TANK, "t.prefab")["ball.graph"]
    assert rename_paths(bench.project, MAIN, "a.scene") == {
        "game.toml": 'start_scene = "a.scene"\n'
    }


def add_collider(change, key, path):
    return properties.add_component(change, key, path, "Collider")


def _random_command(bench, dice):
    key = dice.choice([MAIN, MAIN, *bench.project.files.keys((".prefab",))])
    outline = bench.outline(key)
    path, other = (dice.choice(list(outline.items)) for _ in range(2))
    several = [path, *dice.choices(list(outline.items), k=dice.randrange(3))]
    parent, name = dice.choice([(), other]), dice.choice(["A", "B", "é 1", "Gun", "object"])
    part = Holder(path, dice.randrange(len(outline[path].parts) or 1))
    field, value = dice.choice([("speed", 4.5), ("radius", 2), ("enabled", False), ("layer", 1)])
    setting = dice.choice([("position", Vec2(3, 4)), ("rotation", 30), ("tags", ["x", '#"'])])
    command, *arguments = dice.choice(
        [
            (objects.create, parent, name, Vec2(1, 2), {"Shape": {"radius": 1}}),
            (objects.rename, path, name),
            (objects.move, several, parent),
            (objects.move, several, other[:-1], other),
            (properties.on_each, [*map(Holder, several)], properties.set_value, *setting),
            (objects.add_instance, parent, TANK),
            (copying.duplicate, [path, other]),
            (copying.make_prefab, path, f"p{dice.randrange(3)}.prefab"),
            (lambda it, key: copying.paste(it, key, parent, copying.copy(it, key, [path])),),
            (properties.set_value, part, field, value),
            (properties.set_value, Holder(path), *setting),
            (properties.reset_value, part, field),
            (properties.reset_value, Holder(path), setting[0]),
            (properties.add_component, path, dice.choice(["Shape", "Script"])),
            (properties.move_component, path, part.part, 0),
            (properties.remove_component, path, part.part),
            (objects.delete, several),
            (objects.revert, path),
            (clips.slice_sheet, ("Ball",), Slicing(dice.randint(1, 2), 1, 0, dice.randrange(2))),
            (clips.add_clip, ("Ball",), name, [0, 1]),
            (clips.set_frames, ("Ball",), name, [1, 0, 1]),
            (clips.set_rate, ("Ball",), name, dice.choice([10, 2.5])),
            (clips.rename_clip, ("Ball",), name, dice.choice(["A", None])),
            (lambda it, key: fitting.fit(it, key, Holder(path, add_collider(it, key, path))),),
        ]
    )
    bench.run(command, key, *arguments)
    return command in (objects.delete, objects.revert, properties.remove_component)


@pytest.mark.parametrize("seed", range(12))
def test_random_commands_keep_the_project_sound_and_undo_to_the_first_bytes(bench, tmp_path, seed):
    dice, done = random.Random(seed), 0

    def comments():
        keys = bench.project.files.keys((".scene", ".prefab"))
        return {it for key in keys for it in re.findall(r"# \w.*", bench.text(key))}

    for _ in range(48):
        had = comments()
        try:
            removes = _random_command(bench, dice)
        except Refusal:
            continue
        done += 1
        if removes and (bench.errors or not bench.outline().items):  # something referenced went
            bench.documents.undo()
        assert bench.errors == []
        assert removes or comments() >= had
        for key in bench.change.texts.keys() - {"ball.graph"}:
            document = parse_scene(bench.text(key))
            canonical = print_scene(document)
            assert print_scene(parse_scene(canonical)) == canonical
    assert done > 10
    bench.documents.save()
    saved = Project(tmp_path)
    for key in saved.files.keys((".scene", ".prefab")):
        assert saved.template(key).document == bench.project.template(key).document
    while bench.documents.history.done:
        bench.documents.undo()
    bench.documents.save()
    assert sorted(it.name for it in tmp_path.glob("*.prefab")) == [TANK]
    for key in (MAIN, TANK, "ball.graph"):
        assert (tmp_path / key).read_bytes() == FILES[key].encode()
