import gc
import weakref

import pytest

from support.physics import ball, box, new_scene, step
from wireplay import Collider, Physics


@pytest.mark.parametrize("stays_busy", [False, True])
def test_a_destroyed_colliders_shape_is_freed(stays_busy):
    scene = new_scene(900)
    floor = box(scene, 0, 18, 40, 20)
    ball(scene, 0, 0)
    if stays_busy:
        box(scene, 500, 18, 40, 20), ball(scene, 500, 0)
    step(scene, 3)
    (fixture,) = scene.services[Physics]._world.rigs.fixtures_of(floor.get_component(Collider))
    shape = weakref.ref(fixture.shape)
    del fixture
    floor.destroy()
    step(scene, 8)
    gc.collect()
    assert shape() is None
