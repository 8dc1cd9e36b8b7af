"""What is kept from frame to frame must equal what is worked out afresh."""

import random

import pytest

from support.widgets import drawn
from wireplay.recording.hashing import StateHasher
from wireplay_engine.input.service import Input
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui import arrangement
from wireplay_engine.ui.bar import Bar
from wireplay_engine.ui.button import Button
from wireplay_engine.ui.dropdown import Dropdown
from wireplay_engine.ui.grid import Grid
from wireplay_engine.ui.label import Label
from wireplay_engine.ui.layout import Column, Row
from wireplay_engine.ui.panel import Panel
from wireplay_engine.ui.scroll import Scroll
from wireplay_engine.ui.service import UI
from wireplay_engine.ui.slider import Slider
from wireplay_engine.ui.text_field import TextField
from wireplay_engine.ui.toggle import Toggle
from wireplay_engine.world.values import Color, Vec2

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
    "grow": [0.0, 1.0],
    "scrolled": [Vec2(), Vec2(0, 30)],
    "options": [[], ["a", "b"]],
    "draggable": [False, True],
    "accepts_drops": [False, True],
    "tooltip": ["", "tip"],
    "clickable": [False, True, True],
}
KINDS = [[], [Label], [Button], [Bar], [Row], [Panel, Column], [Scroll, Column], [Grid]]
KINDS += [[Slider], [Toggle], [Dropdown], [TextField]]
CONTROLS = "mouse_left mouse_left pad_a pad_down pad_right enter escape tab backspace wheel_down"


def change_something(scene, objects, chance):
    target, other = chance.choice(objects), chance.choice(objects)
    match chance.randrange(14):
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
        case 6 | 7 | 8 | 9:
            controls = scene.services[Input]
            if other.components and chance.random() < 0.5:
                controls.move_pointer(other.components[0].screen_center)
            controls.set_value(chance.choice(CONTROLS.split()), chance.choice([0, 1]))
            controls.type(chance.choice(["", "x"]))
            scene.tick(chance.choice([1 / 60, 0.3]))
        case _:
            for widget in target.components:
                name = chance.choice([it for it in VALUES if hasattr(widget, it)])
                setattr(widget, name, chance.choice(VALUES[name]))


def new_object(scene, parent, chance):
    made = scene.create_object("Part", parent)
    for kind in chance.choice(KINDS):
        made.add_component(kind)
    return made


def random_play(seed):
    scene, chance, objects = Scene(strict=True), random.Random(seed), []
    scene.services[UI]
    for _ in range(10):
        objects.append(new_object(scene, chance.choice([None, *objects]), chance))
    for _ in range(200):
        change_something(scene, objects, chance)
        yield scene


@pytest.mark.parametrize("seed", range(8))
def test_drawing_changes_nothing_in_the_game(seed):
    for shown, unseen in zip(random_play(seed), random_play(seed), strict=True):
        drawn(shown)
        assert StateHasher(shown).take() == StateHasher(unseen).take()
        assert repr(shown.services[UI]._state) == repr(unseen.services[UI]._state)


@pytest.mark.parametrize("seed", range(8))
def test_a_kept_interface_is_drawn_like_a_fresh_one(seed):
    for scene in random_play(seed):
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
