"""Every node gives its right value. A node that no case here uses fails the last test."""

import re
from functools import wraps

import pytest

from support.graphs import Stage, library_of
from support.node_cases import LOGGED, NATIVE, WORLD
from support.projects import write_project
from support.sheets import write_sheet
from support.tiled import write_map
from support.tones import write_tone
from wireplay import Assets, Audio, Camera, Color, Crowd, Input, Particles, Sprite, Vec2, View
from wireplay.testing import Game
from wireplay_engine.rendering.batch import SpriteBatch
from wireplay_engine.rendering.sprite import FLASH_COLUMNS
from wireplay_nodes import catalog
from wireplay_nodes.running import references

REGISTRY = catalog.standard_registry()
TYPE_NAMES = {bool: "bool", int: "int", float: "float", Vec2: "vec2", Color: "color"}
NUMBER = re.compile(r'(?<![\w#."])\d+(\.\d+)?')


def native_text(*case):
    """Its numbers become props, so that the compiler cannot work the result out in advance."""
    *statements, expression, expected = case
    props = []

    def as_prop(number):
        props.append(f"prop number{len(props)} = {number[0]}\n")
        return f"number{len(props) - 1}"

    body = NUMBER.sub(as_prop, "; ".join([*statements, f"result = {expression}"]))
    return (
        f"{''.join(props)}prop other: object\nprop child: object\nvar n = 0\n"
        "enum Mode { Easy, Hard }\n"
        f"var result: {TYPE_NAMES[type(expected)]}\non update {{ if time.frame > 1 {{ {body} }} }}"
    )


@pytest.mark.parametrize("tier", ["python", "native"])
@pytest.mark.parametrize("case", NATIVE, ids=[case[0][:40] for case in NATIVE])
def test_on_both_tiers(case, tier):
    stage = Stage(tier=tier)
    scene, controls = stage.scene, stage.scene.services[Input]
    scene.time_scale = 0.5
    thing = scene.create_object("Thing", position=(3, 4))
    other = scene.create_object("Other", position=(6, 8), rotation=90, scale=(2, 2))
    other.tags = ["foe"]
    thing.add_component(Crowd, radius=2)
    other.add_component(Crowd, radius=4)
    child = scene.create_object("Child", other, position=(1, 0))
    instance = stage.graph(native_text(*case)).attach(thing, other=other, child=child)
    controls.press("jump")
    stage.tick()
    controls.release("jump")
    controls.press("d")
    controls.move_pointer((10, 20))
    controls.send(("wheel", 2, 0, 0))
    stage.tick()
    assert stage.errors == []
    assert instance.result == pytest.approx(case[-1], abs=1e-12)
    assert (instance._loaded.linked.is_native, stage.host_calls()) == (tier == "native", {})


@pytest.mark.parametrize("tier", ["python", "native"])
@pytest.mark.parametrize("depth", [0, 1, 2])
@pytest.mark.parametrize("size", [(1.5, -0.3), (0, 2), (-2, 1), (-1, -1)])
def test_world_transforms_match_the_engine_exactly(size, depth, tier):
    stage, parent = Stage(tier=tier), None
    for _ in range(depth):
        parent = stage.scene.create_object("", parent, position=(7, -2), rotation=33, scale=size)
    by_graph, by_hand = (stage.scene.create_object("", parent) for _ in range(2))
    instance = stage.graph(
        "var at = vec2()\nvar size = vec2()\nvar turn = 0.0\non update {\n"
        "self.world_position = vec2(1, 9); self.world_scale = vec2(2, 3); self.world_rotation = 5\n"
        "at = self.world_position; size = self.world_scale; turn = self.world_rotation }"
    ).attach(by_graph)
    stage.tick()
    by_hand.world_position, by_hand.world_scale, by_hand.world_rotation = (1, 9), (2, 3), 5
    assert (by_graph.position, by_graph.scale) == (by_hand.position, by_hand.scale)
    assert by_graph.rotation == by_hand.rotation
    in_world = by_hand.world_position, by_hand.world_rotation, by_hand.world_scale
    assert (instance.at, instance.turn, instance.size) == in_world


def logged_text(body):
    return f"global total = 1\nfunc nap() {{ wait(9) }}\non start {{ {body} }}"


@pytest.mark.parametrize("tier", ["python", pytest.param("native", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("body", "expected"), LOGGED, ids=[body[:50] for body, _ in LOGGED])
def test_what_is_logged(body, expected, tier, tmp_path):
    spot = {"id": 1, "name": "Spot", "x": 0, "y": 0, "width": 10, "height": 10}
    write_map(tmp_path, ["#.m"], objects=[spot])
    write_sheet(tmp_path, tags=[("run", 1, 2)])
    files = {"main.scene": WORLD, "case.graph": logged_text(body), "dot.prefab": "object Dot {}"}
    game = Game(write_project(tmp_path, files), tier=tier)
    game.step(6)
    assert "|".join(game.log) == expected
    game.close()


SOUNDS = """
on start { play_sound("a.wav", 0.5, 2); stop_sound("a.wav"); stop_all_sounds() }
on start { play_music("a.wav", 0.25, loop = false); wait_frames(1); stop_music(3) }
"""


def test_sounds(tmp_path):
    stage = Stage()
    stage.scene.services[Assets].root = write_tone(tmp_path / "a.wav").parent
    stage.add(SOUNDS)
    stage.tick()
    audio = stage.scene.services[Audio]
    played, stopped, all_stopped = audio.requests
    assert (played.clip.path, played.volume, played.pitch) == ("a.wav", 0.5, 2)
    assert (stopped.clip, all_stopped.clip) == (played.clip, None)
    assert (audio.music.volume, audio.music.loop) == (0.25, False)
    stage.tick()
    assert (audio.music, audio.music_fade) == (None, 3)


def test_a_missing_sound_names_who_asked_and_the_run_goes_on():
    stage = Stage()
    stage.add(
        'prop unset: sound = none\non start { play_sound(unset); play_sound("x.wav"); log(1) }'
    )
    assert stage.tick() == ["1"]
    (error,) = stage.scene.errors
    assert (error.message, error.object_name) == ('there is no file "x.wav"', "Thing")


DRAWINGS = """
func dot() { draw.circle(draw.position_of(self) + vec2(1, 2), 3) }
on render {
    dot()
    draw.rect(vec2(1, 2), vec2(3, 4), layer = 2)
    draw.line(vec2(1, 2), vec2(3, 4), width = 5)
    draw.screen_space = not draw.screen_space
    draw.polygon([vec2(0, 0), vec2(1, 0), vec2(0, 1)], color("red"))
    draw.text("hi", vec2(1, 2), align = "center")
    draw.sprite("a.png", vec2(1, 2), frame = 3)
}
"""


def test_drawings():
    stage, drawn, expected = Stage(), SpriteBatch(), SpriteBatch()
    stage.add(DRAWINGS)
    stage.tick()
    stage.scene.render(drawn)
    expected.circle((1, 2), 3)
    expected.rect((1, 2), (3, 4), layer=2)
    expected.line((1, 2), (3, 4), width=5)
    expected.screen_space = True
    expected.polygon([(0, 0), (1, 0), (0, 1)], Color.parse("red"))
    expected.text("hi", (1, 2), align="center")
    expected.sprite("a.png", (1, 2), frame=3)
    assert [each[:3] for each in drawn.commands] == [each[:3] for each in expected.commands]


def test_drawing_outside_render_is_an_error_also_after_a_render():
    stage = Stage()
    stage.add(DRAWINGS + "on update { if time.frame == 2 { dot() } }")
    stage.tick()
    stage.scene.render(SpriteBatch())
    stage.tick()
    (error,) = stage.errors
    assert "drawing works only in `on render`" in error


EFFECTS = """
on start {
    shake(5, 1); log(1); wait_frames(1)
    shake(9, 1); self.get(Particles).burst(7)
    quit_game()
}
"""


def test_effects(monkeypatch):
    stage, calls = Stage(), []
    thing = stage.scene.create_object()
    view = stage.scene.services[View]
    thing.add_component(Camera)
    thing.add_component(Particles)
    # Nodes are declared at their first use, and for good, so the stand-in keeps the signature.
    burst = wraps(Particles.burst)(lambda self, count: calls.append(count))
    monkeypatch.setattr(Particles, "burst", burst)
    stage.graph(EFFECTS).attach(thing)
    stage.tick()
    assert view._shake.strength == 5 and not view.quit_requested
    stage.tick()
    assert view._shake.strength == 9 and view.quit_requested
    assert calls == [7]


FLASH = "on update { self.get(Sprite).flash(0.5, color(0.1, 0.2, 0.3, 0.4)) }"


@pytest.mark.parametrize("tier", ["python", "native"])
def test_a_flash_writes_what_the_method_writes(tier):
    stage = Stage(tier=tier)
    by_graph, by_hand = (stage.scene.create_object().add_component(Sprite) for _ in range(2))
    stage.graph(FLASH).attach(by_graph.game_object)
    stage.tick()
    by_hand.flash(0.5, Color(0.1, 0.2, 0.3, 0.4))
    for sprite in (by_graph, by_hand):
        written = [sprite._table.columns[name].cells[sprite._row] for name in FLASH_COLUMNS]
        assert written == [0.1, 0.2, 0.3, 0.4, 0.5, 0.625]


def is_field(node):
    owner = node.parameters[0].type if node.category.startswith("components/") else None
    return owner is not None and node.name in owner.python._info.types


SAMPLES = {
    "int": ("3", 3),
    "float": ("0.75", 0.75),
    "string": ('"x"', "x"),
    "vec2": ("vec2(3, 5)", Vec2(3, 5)),
    "color": ("color(1, 0, 1)", Color(1, 0, 1)),
    "image": ('"a.png"', "a.png"),
    "font": ('"a.ttf"', "a.ttf"),
    "sound": ('"a.wav"', "a.wav"),
    "curve": ('curve("0 1, 1 0")', ("0 1, 1 0",)),
    "Rect": ("Rect(1, 2, 3, 4)", (1, 2, 3, 4)),
    "list[int]": ("[2]", [2]),
    "list[string]": ('["x"]', ["x"]),
    "list[vec2]": ("[vec2(0, 0), vec2(9, 0), vec2(0, 9)]", [(0, 0), (9, 0), (0, 9)]),
    "map[string, list[int]]": ('{"a": [1]}', {"a": [1]}),
    "map[string, map[int, string]]": ('{"a": {1: "x"}}', {"a": {1: "x"}}),
    "map[string, float]": ('{"a": 2.0}', {"a": 2}),
}


def sample_for(node, component):
    kind = node.result
    if isinstance(kind, references.GameReference):
        return "none", None
    if kind.name == "bool":
        flipped = not getattr(component, node.name)
        return str(flipped).lower(), flipped
    if hasattr(kind, "choices"):
        return f'"{kind.choices[-1]}"', kind.choices[-1]
    return SAMPLES[kind.name]


@pytest.mark.parametrize("tier", ["python", "native"])
@pytest.mark.parametrize("python", catalog.COMPONENTS[1:])
def test_every_field_is_written_and_read(python, tier):
    stage, name = Stage(tier=tier), python.__name__
    component = stage.scene.create_object(active=False).add_component(python)
    fields = [it for it in REGISTRY if it.category == f"components/{name}" and is_field(it)]
    samples = {node.name: sample_for(node, component) for node in fields}
    steps = "".join(
        f"it.{field} = {text}; same += int(it.{field} == {text})\n"
        for field, (text, _) in samples.items()
    )
    instance = stage.add(f"prop it: {name}\nvar same = 0\non update {{ {steps} }}", it=component)
    stage.tick()
    assert (stage.errors, instance.same) == ([], len(samples))
    assert [getattr(component, field) for field in samples] == [it for _, it in samples.values()]


def nodes_used_by(texts):
    units = [library_of().parse(text, "case.graph").unit for text in texts]
    meanings = (meaning for unit in units for meaning in unit.meanings.values())
    return {id(getattr(meaning, "target", None)) for meaning in meanings}


# See test_tables.py, test_translations.py and test_random_effects.py.
NEED_FILES = ("data", "translation", "pixel")


def test_no_node_is_without_a_case():
    native = nodes_used_by([*(native_text(*case) for case in NATIVE), FLASH])
    rest = nodes_used_by([*(logged_text(body) for body, _ in LOGGED), SOUNDS, DRAWINGS, EFFECTS])
    missing = [
        f"{node.path}({', '.join(pin.type.name for pin in node.parameters)})"
        for node in REGISTRY
        if not is_field(node) and id(node) not in native | rest
        if node.category not in NEED_FILES
    ]
    assert missing == [], "add a case to tests/support/node_cases.py"
