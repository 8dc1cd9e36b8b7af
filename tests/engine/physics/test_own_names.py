"""A game's own fields, attributes and hooks hide built-in ones of the same name."""

import pytest

from support.physics import box, character, new_scene, step
from wireplay import Animator, Body, CharacterController, Component, Hook, Input, TileMap, Vec2


def test_the_pointer_leaves_a_body_with_its_own_draggable():
    class Card(Body):
        draggable: bool = True

    scene = new_scene()
    card = box(scene, 100, 100, 20, 20).add_component(Card)
    scene.services[Input].move_pointer((100, 100))
    scene.services[Input].press("click")
    step(scene, 2)
    assert card.draggable and not card.is_held


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (Body, "is_held"),
        (Body, "is_sleeping"),
        (CharacterController, "is_squeezed"),
        (TileMap, "first_cell"),
        (TileMap, "top_left"),
        (Animator, "clip_names"),
    ],
)
def test_a_subclass_may_assign_an_attribute_named_like_a_property(kind, name):
    class Own(kind):
        def on_start(self):
            setattr(self, name, 7)

    scene = new_scene()
    own, plain = (scene.create_object().add_component(it) for it in (Own, kind))
    assert getattr(own, name) == getattr(plain, name)
    step(scene)
    point = scene.checkpoint()
    setattr(own, name, 8)
    scene.restore(point)
    assert getattr(own, name) == 7
    with pytest.raises(AttributeError, match=f"{name} can only be read"):
        setattr(plain, name, 7)


@pytest.mark.parametrize("has_own_hook", [False, True])
def test_a_games_own_hook_hides_on_squeezed(has_own_hook):
    heard = []

    class Lemon(Component):
        on_squeezed = Hook(drops=int)

    class Glass(Component):
        def on_squeezed(self, what):
            heard.append(what)

    scene = new_scene()
    box(scene, 0, 10, 200, 20)
    press = box(scene, 0, -32, 60, 20)
    press.add_component(Body, kind="kinematic", velocity=Vec2(0, 60))
    hero = character(scene, 0, 0)
    hero.game_object.add_component(Glass)
    if has_own_hook:
        hero.game_object.add_component(Lemon)
    step(scene, 10)
    assert hero.is_squeezed
    assert heard == ([] if has_own_hook else [press])
