"""What is kept from frame to frame must equal what is worked out afresh."""

import random
from operator import attrgetter

import pytest

from support.widgets import drawn
from wireplay.recording.hashing import StateHasher
from wireplay_engine.input.service import Input
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.scene import Scene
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


SHAPES = {
    "text": ["", "a", "b", "several words that wrap", "two\nlines"],
    "size": [Vec2(), Vec2(), Vec2(90, 40), Vec2(300, 0)],
    "offset": [Vec2(), Vec2(5, 30)],
    "grow": [0.0, 0.0, 1.0, 2.0],
    "padding": [0.0, 7.0],
    "columns": [0, 2],
    **{name: VALUES[name] for name in ("anchor", "opacity", "layer", "modal", "scrolled")},
}


def random_layouts(seed):
    scene, chance = Scene(strict=True), random.Random(seed)
    holders, widgets = [scene.create_object()], []
    widgets.append(holders[0].add_component(chance.choice([Column, Row, Grid])))
    for _ in range(20):
        made = scene.create_object("Part", chance.choice(holders))
        kinds = chance.choice([[Label]] * 6 + [[Row], [Row], [Column], *KINDS[2:8]])
        widgets += [made.add_component(kind) for kind in kinds]
        holders += [made] * (kinds != [Label])
    for _ in range(60):
        for widget in chance.sample(widgets, chance.choice([1, 1, 3])):
            names = [it for it in ("text", "text", "text", "grow", *SHAPES) if hasattr(widget, it)]
            setattr(widget, name := chance.choice(names), chance.choice(SHAPES[name]))
        if chance.random() < 0.1:
            chance.choice(holders).scale = Vec2(chance.choice([1, 2]), 1)
        yield scene.services[UI]._arrangement


def described(boxes):
    looks = attrgetter("rect", "corner", "size", "room", "scale", "opacity", "layer", "overflow")
    return [(box.widget._id, *looks(box)) for box in boxes]


@pytest.mark.parametrize("seed", range(6))
def test_a_layout_that_follows_many_changes_equals_a_fresh_one(seed):
    for kept, fresh in zip(random_layouts(seed), random_layouts(seed), strict=True):
        fresh.regroup()
        assert described(kept.boxes()) == described(fresh.boxes())
        assert described(kept.visible()) == described(fresh.visible())


@pytest.mark.parametrize("seed", range(4))
def test_what_is_at_a_point_follows_the_layout(seed):
    point, answers = None, set()
    for turn, arrangement in enumerate(random_layouts(seed)):
        if turn % 15 == 0:
            point = arrangement.visible()[-1].widget.screen_center
        found = arrangement.at(point)
        assert found == [box for box in arrangement.visible() if box.contains(point)]
        answers.add((point, *found))
    assert len(answers) > 4


def test_a_widget_follows_its_object_after_the_table_of_objects_has_grown():
    scene = Scene(strict=True)
    panel = scene.create_object().add_component(Panel, size=Vec2(40, 40))
    before = panel.screen_center
    for _ in range(100):
        scene.create_object()
    assert panel.screen_center == before
    panel.game_object.position = Vec2(7, 0)
    assert panel.screen_center == before + Vec2(7, 0)


@pytest.mark.parametrize("holder", [Column, Grid, Panel])
def test_a_label_that_moves_no_other_is_laid_out_alone(holder, monkeypatch):
    scene, touched = Scene(strict=True), set()
    top = scene.create_object().add_component(holder, size=Vec2(300, 0)).game_object
    rows = [scene.create_object("Row", top).add_component(Row).game_object for _ in range(9)]
    labels = [
        scene.create_object("Name", it).add_component(Label, text="00", grow=1) for it in rows
    ]
    health = scene.create_object("Health", top).add_component(Bar)
    drawn(scene)
    monkeypatch.setattr(Label, "_guard", lambda it, _, step, *rest: (touched.add(it), step(*rest)))
    labels[0].text, health.value = "00", 0.5
    drawn(scene)
    assert not touched
    labels[4].text = "1"
    drawn(scene)
    assert touched == {labels[4]}
