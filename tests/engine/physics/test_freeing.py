import gc
import weakref

import pytest

from wireplay import Body, Collider, Scene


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
