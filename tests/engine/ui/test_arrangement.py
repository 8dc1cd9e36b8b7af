"""What is kept from frame to frame must equal what is worked out afresh."""

import random

import pytest

from wireplay_engine.rendering.batch import SpriteBatch
from wireplay_engine.rendering.view import View
from wireplay_engine.scene import Scene
from wireplay_engine.ui import arrangement
from wireplay_engine.ui.bar import Bar
from wireplay_engine.ui.button import Button
from wireplay_engine.ui.label import Label
from wireplay_engine.ui.layout import Column, Row
from wireplay_engine.ui.panel import Panel
from wireplay_engine.ui.service import UI
from wireplay_engine.values import Color, Vec2

VALUES = {
    "text": ["a", "several words", 1, 1.0, True],
    "color": [Color(1, 0, 0, 1), Color(0, 1, 0, 0.5)],
    "value": [0.2, 0.7],
    "size": [Vec2(), Vec2(90, 40)],
    "anchor": ["top", "left", "fill"],
    "opacity": [0.5, 1.0],
    "layer": [0, 1],
    "modal": [False, True],
    "enabled": [False, True, True],
}


def drawn(scene):
    batch = SpriteBatch()
    for painter in scene.services[View].painters:
        painter(batch)
    return batch.commands


def change_something(scene, objects, chance):
    target, other = chance.choice(objects), chance.choice(objects)
    match chance.randrange(9):
        case 0:  # as a compiled graph does
            column = chance.choice(["x", "y", "scale_x", "scale_y"])
            scene.tables["objects"].columns[column].array[target._row] = chance.choice([1, 2, 3])
        case 1 if target not in other._lineage():
            target.parent = chance.choice([other, other, None])
        case 2:
            parent, target.parent = target.parent, None
            target.parent = parent
        case 3:
            target.active = chance.random() < 0.8
        case 4:
            scene.services[View].size = Vec2(chance.choice([640, 960]), 540)
        case 5 if not target.children:
            objects[objects.index(target)] = new_object(scene, target.parent, chance)
            target.destroy()
        case 6:
            scene.tick(1 / 60)
        case _:
            for widget in target.components:
                name = chance.choice([it for it in VALUES if hasattr(widget, it)])
                setattr(widget, name, chance.choice(VALUES[name]))


def new_object(scene, parent, chance):
    made = scene.create_object("Part", parent)
    for kind in chance.choice([[], [Label], [Button], [Bar], [Row], [Panel, Column]]):
        made.add_component(kind)
    return made


@pytest.mark.parametrize("seed", range(8))
def test_a_kept_interface_is_drawn_like_a_fresh_one(seed):
    scene, chance, objects = Scene(strict=True), random.Random(seed), []
    for _ in range(10):
        objects.append(new_object(scene, chance.choice([None, *objects]), chance))
    for _ in range(200):
        change_something(scene, objects, chance)
        kept = drawn(scene)
        scene.services[UI]._arrangement.regroup()
        assert kept == drawn(scene)


def test_only_the_tree_that_changed_is_laid_out_again(monkeypatch):
    scene, laid_out = Scene(strict=True), []
    score = scene.create_object("Score").add_component(Label, text="0")
    health = scene.create_object("Health").add_component(Bar)
    drawn(scene)
    monkeypatch.setattr(arrangement, "lay_out", lambda boxes, _: laid_out.append(boxes[0].widget))
    score.text, health.value = "0", 0.5
    drawn(scene)
    assert not laid_out
    score.text = "1"
    drawn(scene)
    assert laid_out == [score]
