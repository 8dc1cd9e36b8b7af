"""Nodes whose right value needs declarations or a scene of its own."""

import pytest

from support.graphs import Stage
from wireplay import Button, CharacterController, Collider, Vec2

ORDERS = """
enum Size { Small, Medium, Large }
record Coat { size: Size, price: int }
const SIZES = sorted([Size.Large, Size.Small, Size.Medium])
on start {
    log(SIZES == [Size.Small, Size.Medium, Size.Large])
    log(sorted([Coat(Size.Large, 1), Coat(Size.Small, 3), Coat(Size.Small, 2)])[0].price)
}
"""


def test_enums_are_sorted_in_the_order_of_their_declaration():
    stage = Stage()
    stage.add(ORDERS)
    assert (stage.tick(), stage.errors) == (["true", "2"], [])


def test_a_click_fires_the_hook():
    stage, clicks = Stage(), []
    thing = stage.scene.create_object()
    thing.add_component(Button).on_clicked = lambda: clicks.append(thing)
    stage.graph("on start { self.get(Button).click() }").attach(thing)
    stage.tick()
    stage.tick()
    assert clicks == [thing]


@pytest.mark.parametrize("one_way", [True, False])
def test_a_character_drops_through_only_a_one_way_floor(one_way):
    stage = Stage()
    stage.scene.create_object(position=Vec2(0, 32)).add_component(Collider, one_way=one_way)
    hero = stage.scene.create_object()
    hero.add_component(CharacterController)
    stage.graph("on start { wait(0.2); self.get(CharacterController).drop_through() }").attach(hero)
    for _ in range(60):
        stage.tick()
    assert (hero.position.y > 100) == one_way and not stage.errors
