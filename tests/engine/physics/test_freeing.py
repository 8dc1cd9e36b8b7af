import gc
import weakref

import pytest

from wireplay import Body, Collider, Physics, Scene, Vec2


@pytest.mark.parametrize("has_dynamic_body", [False, True])
def test_a_destroyed_colliders_shape_is_freed(has_dynamic_body):
    scene = Scene(headless=True, strict=True)
    if has_dynamic_body:
        scene.create_object().add_component(Body)
    coin = scene.create_object().add_component(Collider, trigger=True)
    scene.tick(1 / 60)
    (shape,) = [
        weakref.ref(it.shape)
        for it in gc.get_objects()
        if type(it).__name__ == "Fixture" and getattr(it, "part", None) is coin
    ]
    coin.game_object.destroy()
    for _ in range(3):
        scene.tick(1 / 60)
    gc.collect()
    assert shape() is None


def test_a_pymunk_without_the_private_store_of_removed_shapes_still_steps():
    scene = Scene(headless=True, strict=True)
    lift = scene.create_object()
    lift.add_component(Collider)
    lift.add_component(Body, kind="kinematic", velocity=Vec2(60, 0))
    scene.tick(1 / 60)
    vars(scene.services[Physics]._world.rigs.space).pop("_removed_shapes", None)
    scene.tick(1 / 60)
    assert lift.position.x == pytest.approx(2)
