"""Clones and snapshots."""

import copy

import pytest

from support.probes import Complete, Probe, Rig
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.values import Vec2


class Linked(Probe):
    target: GameObject | None = None
    friends: dict[str, list[Component]] = {}
    score: int = 0

    def count(self):
        self.score += 1


@pytest.fixture
def family(rig):
    outsider = rig.add("o", Linked)
    parent = rig.add("p", Linked)
    child = rig.add("c", Linked, parent=parent.game_object)
    parent.target, parent.friends = child.game_object, {"all": [child, outsider]}
    parent.on_component_update = child.count
    parent.game_object.position, parent.game_object.tags = Vec2(1, 2), ["hero"]
    rig.take()
    return outsider, parent, child


def test_a_clone_points_at_its_own_copies(rig, family):
    outsider, parent, child = family
    clone = parent.game_object.clone()
    twin, child_twin = clone.get_component(Linked), clone.children[0].get_component(Linked)
    assert twin.target is child_twin.game_object is not child.game_object
    assert twin.friends == {"all": [child_twin, outsider]}
    assert (clone.name, clone.position, clone.tags) == ("p", (1, 2), {"hero"})
    rig.tick()
    assert child.score == child_twin.score == 1


def test_a_clone_flushes_its_own_callbacks_inside_a_batch(rig):
    original = rig.add("a", Complete, active=False).game_object
    rig.add("b", Complete, parent=original)
    with rig.scene.batch():
        rig.add("x")
        original.clone()
        assert rig.take() == "a.validate b.validate a.awake b.awake a.enabled b.enabled"
    assert rig.take() == "x.awake x.enabled"
    assert not original.clone(active=False).active
    assert rig.take() == "a.validate b.validate"


def test_references_are_set_before_the_first_callback(rig, family):
    seen = []
    family[1].does["awake"] = lambda twin: seen.append(twin.target.get_component(Linked).label)
    family[1].game_object.clone()
    assert seen == ["c"]


def test_a_clone_leaves_out_what_is_destroyed(family):
    family[2].game_object.destroy()
    assert family[1].game_object.clone().children == []


def test_a_failed_clone_leaves_nothing(rig):
    class Unique(Component):
        def __init__(self):
            if made:
                raise ValueError("one is enough")

    made = []
    original = rig.add("a").game_object
    made.append(original.add_component(Unique))
    rig.take()
    with pytest.raises(ValueError, match="enough"):
        original.clone()
    assert rig.scene.objects == [original] and rig.take() == ""


def test_a_snapshot_refreshes_then_validates_and_keeps_identity(rig):
    a = rig.add("a", Complete)
    rig.warm()
    snapshot = rig.scene.snapshot()
    a.label, a.game_object.position, a.enabled = "z", Vec2(9, 9), False
    rig.add("extra"), rig.take()
    rig.scene.apply_snapshot(snapshot)
    assert rig.take() == "a.refresh a.validate a.enabled extra.disabled extra.destroy"
    assert rig.scene.objects == [a.game_object] and a.game_object.position == (0, 0)
    assert rig.scene.snapshot() == snapshot


@pytest.mark.parametrize("prepare", [lambda snapshot: snapshot, copy.deepcopy])
@pytest.mark.parametrize("where", ["marked", "destroyed", "empty scene", "busy scene"])
def test_a_snapshot_rebuilds_what_is_missing(rig, family, prepare, where):
    rig.add("last", on=family[0].game_object)
    snapshot = prepare(rig.scene.snapshot())
    family[1].friends["all"].clear()
    family[1].game_object.destroy()
    family[0].destroy()
    if where == "destroyed":
        rig.tick()
    elif where != "marked":
        rig = Rig()
        for _ in range(5 * (where == "busy scene")):
            rig.add("z", Complete, on=rig.add("y").game_object)
        rig.tick()
    rig.scene.apply_snapshot(snapshot)
    assert rig.scene.snapshot() == snapshot
    outsider, parent, child = (rig.scene.find(name).get_component(Linked) for name in "opc")
    assert parent.target is child.game_object and parent.friends == {"all": [child, outsider]}
    rig.warm()
    assert rig.tick().take() == "o.update p.update c.update last.update |"
    assert child.score == 2


def test_a_snapshot_undoes_a_swap_of_parent_and_child(rig, family):
    parent, child = family[1].game_object, family[2].game_object
    snapshot = rig.scene.snapshot()
    child.parent = None
    parent.parent = child
    rig.scene.apply_snapshot(snapshot)
    assert child.parent is parent and parent.parent is None


def test_what_is_no_snapshot_is_refused(rig, family):
    with pytest.raises(TypeError, match="snapshot"):
        rig.scene.apply_snapshot({})
    assert len(rig.scene.objects) == 3
