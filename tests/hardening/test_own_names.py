"""Whatever a game declares hides a built-in of that name, so that a new built-in breaks no game."""

import re

import pytest

from support.graphs import shared_registry
from support.projects import run_wireplay, write_project
from wireplay import Animator, Body, Button, Camera, Curve, Particles, Scene, Sprite, Text, TileMap
from wireplay_graphs.text.syntax import RESERVED

# The first release had these too, and the games below need them or could not hide them then.
NEEDED = "log self int vec2 string bool get Sprite Script Component object wait input player_joined"
FIRST_TYPES = """float color Rect RayHit task image sound prefab scene Shape Text Animator Particles
Camera Body Collider CharacterController Crowd TileMap NavGrid Networked Label Button Bar Panel
Picture Row Column"""
FIRST_VALUES = """audio crowd draw physics screen time pi tau component is_server local_player
all_players task"""

# Each text is repeated for every name, which is `$` in it, and logs 7 once for each.
GAMES = {
    "func": {"a": 'func $(x: string, y: int) -> int { return y }\non start { log($("", 7)) }'},
    "event": {"a": "event $(n: int)\non start { emit $(7) }", "b": "on $(n) { wait(0); log(n) }"},
    "record": {
        "a": "record $ { n: int }\nprop my_$: $ = $(1)\non start { log(my_$.n) }",
        "props": "my_$ = $(n = 7)",
    },
    "enum": {
        "a": "enum $ { A, B }\nprop my_$: $ = $.A\non start { if my_$ == $.B { log(7) } }",
        "props": "my_$ = $.B",
    },
    "global": {
        "a": "global $: vec2 = vec2(6, 0)",
        "b": "on start { $.x += 1; log(int($.x)) }",
    },
    "use": {
        "a": 'use "b.graph" as $\non start { log(self.get($).my_$) }',
        "b": "var my_$ = 7",
    },
    "action": {
        "actions": '$ = ["f1"]',
        "a": 'on start { if not input.pressed("$") { log(7) } }',
    },
    "node": {
        "python": '@w.node("own/$", pure=True)\ndef my_$(it: w.Sprite, n: int) -> int: return n',
        "a": "on start { log(self.get(Sprite).$(3) + $(self.get(Sprite), 4)) }",
    },
    "component": {
        "python": 'my_$ = type("$", (w.Component,), {"__annotations__": {"n": int}})',
        "a": "on start { let it: $ = self.get($); log(it.n) }",
        "components": "$ { n = 7 }",
    },
    "tuple": {
        "python": 'my_$ = NamedTuple("$", [("n", int)])\nclass Has_$(w.Component): it: my_$',
        "a": "on start { let it: $ = self.get(Has_$).it; log(it.n) }",
        "components": "Has_$ { it = $(7) }",
    },
    "hook": {
        "python": "class Has_$(w.Component):\n    on_$ = w.Hook(n=int)\n"
        '    def on_start(self): self.fire("on_$", 7)',
        "a": "on $(n) { wait(0); log(n + 0) }",
        "components": "Has_$ {}",
    },
}
MAIN = """object Thing {{
    Sprite {{}}
    Script A {{ graph = "a.graph"\n{props} }}
    Script B {{ graph = "b.graph" }}
    {components}
}}"""

WITH_NEWER_FIELDS = [Sprite, Text, Animator, Particles, Camera, Body, TileMap, Button]


def built_in_names(but):
    registry = shared_registry()
    lifecycle = (name for name, root in registry.roots.items() if root.is_lifecycle)
    nodes = (it.name.partition(".")[0] for it in registry if not it.is_member)
    return sorted(
        {*registry.roots, *nodes, *registry.types} - {*RESERVED, *lifecycle, *but.split()}
    )


@pytest.mark.slow
@pytest.mark.parametrize("declared", GAMES)
def test_a_game_may_use_every_built_in_name(tmp_path, declared):
    kept = {"tuple": FIRST_TYPES, "component": FIRST_VALUES}.get(declared, "")
    names = built_in_names(f"{NEEDED} {kept}")
    assert {"Light", "pixel", "sample", "curve", "dropped", "locale"} <= set(names)
    texts = {
        part: "\n".join(GAMES[declared].get(part, "").replace("$", name) for name in names)
        for part in ("a", "b", "props", "components", "python", "actions")
    }
    files = {
        "game.toml": f'modules = ["own.py"]\n[input]\n{texts["actions"]}',
        "own.py": f"from typing import NamedTuple\nimport wireplay as w\n{texts['python']}",
        "a.graph": texts["a"],
        "b.graph": texts["b"] + "\non start {}",
        "main.scene": MAIN.format(**texts),
    }
    # In a process of its own, since `parse_graph` sees every class that was ever defined.
    done = run_wireplay("run", write_project(tmp_path, files), "--headless", "--frames", 3)
    assert not re.findall(".*error.*", done.stderr)[:5]
    assert done.stdout.split() == ["7"] * len(names)


def test_a_tuple_class_hides_a_newer_type_and_leaves_an_older_one(tmp_path):
    code = """from typing import NamedTuple
from wireplay import node
class Light(NamedTuple): watts: int
class Row(NamedTuple): light: Light
@node(pure=True)
def first_row() -> Row: return Row(Light(7))"""
    graph = "on start { let it: Light = first_row().light; log(it.watts); log(self.get(Row).gap) }"
    scene = 'object A { Row { gap = 2 } Script { graph = "a.graph" } }'
    files = {"game.toml": 'modules = ["own.py"]', "own.py": code, "a.graph": graph}
    write_project(tmp_path, files | {"main.scene": scene})
    assert run_wireplay("run", tmp_path, "--headless", "--frames", 1).stdout.split() == ["7", "2.0"]


@pytest.mark.parametrize("default", [{}, {"default": ["own"]}], ids=["bare", "with a default"])
@pytest.mark.parametrize("kind", WITH_NEWER_FIELDS)
def test_a_subclass_that_annotates_a_newer_field_has_its_own(kind, default):
    names = kind._hideable & kind._info.defaults.keys()
    body = {name: value for name in names for value in default.values()}
    own = type("Own", (kind,), {"__annotations__": dict.fromkeys(names, list[str]), **body})
    heir = type("Heir", (own,), {})
    scene = Scene(strict=True)
    first, second = (scene.create_object().add_component(it) for it in (own, heir))
    for name in names:
        getattr(first, name).append("more")
    scene.tick(1 / 60)
    twin, expected = first.game_object.clone().get_component(own), default.get("default", [])
    assert names and all(getattr(twin, name) == [*expected, "more"] for name in names)
    assert all(getattr(second, name) == expected for name in names)


@pytest.mark.parametrize("method", [lambda self: "own", staticmethod(lambda: "own")])
@pytest.mark.parametrize("kind", WITH_NEWER_FIELDS)
def test_a_subclass_keeps_a_method_named_like_a_newer_field(kind, method):
    names = kind._hideable & kind._info.defaults.keys()
    scene = Scene(strict=True)
    own = scene.create_object().add_component(type("Own", (kind,), dict.fromkeys(names, method)))
    scene.tick(1 / 60)
    for each in (own, own.game_object.clone().get_component(kind)):
        assert {getattr(each, name)() for name in names} == {"own"}


def test_a_subclass_that_does_not_annotate_a_newer_field_sets_it():
    class Puff(Particles):
        size_curve = Curve("0 1, 1 0")

    puff = Scene().create_object().add_component(Puff)
    assert puff.size_curve == Curve("0 1, 1 0")
    with pytest.raises(TypeError, match="size_curve is a Curve"):
        puff.size_curve = 3
