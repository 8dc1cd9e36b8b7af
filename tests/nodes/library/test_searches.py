"""`get`, `find` and tag queries remember their answers, which must follow every change."""

import random

import pytest

from support.graphs import Stage
from wireplay import Body, Collider

PATHS = ["A", "B", "A/B", "A/B/..", "C/A"]
ASKER = f"""
var found: list[object] = []
var parts: list[Component] = []
var count = 0
func ask(o: object) {{
    found = [{", ".join(f'find("{it}"), o.find("{it}")' for it in PATHS)}, o.find("..")]
    found += [first_with_tag("red"), nearest_with_tag("red", vec2(4, 0))] + all_with_tag("red")
    count = count_with_tag("red")
    parts.clear()
    parts.append(o.get(Body))
    parts.append(o.get(Collider))
}}
"""


def change(dice, scene, thing):
    other, kind = dice.choice(scene.objects[1:]), dice.choice([Body, Collider])
    match dice.randrange(9):
        case 0 | 1:
            made = scene.create_object(dice.choice("ABC"), dice.choice([None, thing]))
            made.position, made.tags = (dice.randrange(9), 0), ["red"] * dice.randrange(2)
        case 2:
            thing.name = dice.choice("ABC")
        case 3 if thing not in other._lineage():
            thing.parent = dice.choice([None, other])
        case 4:
            thing.active = not thing.active
        case 5:
            thing.tags = [] if thing.tags else ["red"]
        case 6 if len(thing._tree()) + 4 < len(scene.objects):
            dice.choice([thing.destroy, thing.destroy_immediate])()
        case 7:
            thing.add_component(kind, enabled=False)
        case 8 if thing.get_component(kind):
            thing.get_component(kind).destroy()


@pytest.mark.parametrize("tier", ["python", "native"])
@pytest.mark.parametrize("seed", range(3))
def test_the_answers_are_the_engines_own(seed, tier):
    stage, dice = Stage(tier=tier), random.Random(seed)
    scene, asker = stage.scene, stage.add(ASKER, "Asker")
    for name in "ABCAB":
        scene.create_object(name)
    for step in range(400):
        change(dice, scene, dice.choice(scene.objects[1:]))
        if step % 20 == 0:
            stage.tick()
        thing, red = dice.choice(scene.objects[1:5]), scene.find_all_with_tag("red")
        asker.ask(thing)
        nearest = min(red, key=lambda it: (it.world_position - (4, 0)).length, default=None)
        named = [each.find(path) for path in PATHS for each in (scene, thing)]
        assert asker.found == [*named, thing.parent, next(iter(red), None), nearest, *red]
        assert (asker.count, asker.parts) == (
            len(red),
            [*map(thing.get_component, (Body, Collider))],
        )
    assert stage.errors == []
