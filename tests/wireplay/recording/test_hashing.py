import numpy as np

from wireplay import Component, Scene
from wireplay.recording.hashing import StateHasher


class Holder(Component):
    value: object = None


def test_a_hash_follows_changes_in_place_and_not_the_hashes_before_it():
    scene = Scene()
    holder, hasher, seen = scene.create_object().add_component(Holder), StateHasher(scene), []

    def take():
        seen.append(hasher.take())
        assert seen[-1] == StateHasher(scene).take()

    for value in ([[1, 2]], {0: [1, 3]}, np.array([[1, 4]])):
        holder.value = value
        take()
        value[0][0] += 1
        take()
    assert len(set(seen)) == 6
    for holder.value in (1, 1.0, True, 0.0, -0.0, {"a": 1, "b": 2}, {"b": 2, "a": 1}, np.nan):
        take()
