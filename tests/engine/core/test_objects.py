"""Batching, the hierarchy, destroying and finding."""

import gc
import weakref

import pytest

from support.probes import Bare, Complete, Full, Probe, raiser
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.errors import DestroyedError
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Vec2


def test_a_flush_goes_kind_by_kind_when_the_outermost_batch_ends(rig):
    a, b = rig.add("a", Complete), rig.add("b")
    rig.warm()
    with rig.scene.batch():
        with rig.scene.batch():
            b.destroy()
            rig.add("c")
        rig.scene.validate(a)
        assert rig.take() == ""
    assert rig.take() == "a.validate c.awake c.enabled b.disabled b.destroy"


def test_on_and_off_in_a_batch_only_wakes(rig):
    with rig.scene.batch():
        rig.add("a").enabled = False
    assert rig.take() == "a.awake"


@pytest.fixture
def tree(rig):
    root = rig.add("p", Bare, active=False).game_object
    rig.add("q", Bare, on=root)
    rig.add("xx", Bare, parent=rig.add("x", Bare, parent=root).game_object)
    rig.add("y", Bare, parent=root)
    root.active = True
    return root


def each(event, labels):
    return " ".join(f"{label}.{event}" for label in labels.split())


def test_waking_goes_first_to_last(rig, tree):
    assert rig.take() == f"{each('awake', 'p q x xx y')} {each('enabled', 'p q x xx y')}"


def test_disabling_goes_last_to_first(rig, tree):
    rig.warm()
    tree.active = False
    assert rig.take() == each("disabled", "q p y x xx")
    assert tree.children[0].active and not tree.children[0].active_in_hierarchy


@pytest.mark.parametrize("how", ["destroy", "child first", "immediate", "unload"])
def test_destroying_goes_last_to_first(rig, tree, how):
    rig.warm()
    if how == "child first":
        tree.children[0].destroy()
    {"immediate": tree.destroy_immediate, "unload": rig.scene.unload}.get(how, tree.destroy)()
    expected = f"{each('disabled', 'q p y x xx')} {each('destroy', 'q p y x xx')} |"
    assert rig.tick().take() == expected


def test_bad_parents_are_refused(tree):
    for parent in (tree, tree.find("x/xx")):
        with pytest.raises(ValueError, match="cycle"):
            tree.parent = parent
    with pytest.raises(ValueError, match="another scene"):
        tree.parent = Scene().create_object()
    with pytest.raises(TypeError, match="a parent is a GameObject"):
        tree.scene.create_object("a", Vec2(1, 2))
    assert tree.parent is None


def test_world_transforms(rig):
    parent = rig.scene.create_object(position=Vec2(10, 0), rotation=90, scale=Vec2(2, 2))
    child = rig.scene.create_object(parent=parent, position=Vec2(1, 0), rotation=5)
    assert child.world_position == pytest.approx((10, 2))
    assert (child.world_rotation, child.world_scale) == (95, (2, 2))
    child.world_position, child.world_rotation, child.world_scale = Vec2(6, 0), 90, Vec2(1, 1)
    assert child.position == pytest.approx((0, 2))
    assert (child.rotation, child.scale) == (0, (0.5, 0.5))


def test_five_thousand_levels(rig):
    root = leaf = rig.scene.create_object(active=False)
    for _ in range(5000):
        child = rig.scene.create_object("link", position=Vec2(1, 0))
        child.parent, leaf = leaf, child
    rig.add("a", on=leaf)
    root.active = True
    assert leaf.world_position == (5000, 0)
    root.clone()
    snapshot = rig.scene.snapshot()
    root.destroy()
    rig.tick().scene.apply_snapshot(snapshot)
    assert len(rig.scene.objects) == 10_002
    rig.scene.unload()
    assert rig.trace.count("a.destroy") == 3


def test_destroy_comes_even_without_awake(rig):
    rig.add("a", active=False).game_object.destroy_immediate()
    assert rig.take() == "a.destroy"


def test_a_marked_object_is_skipped_by_queries_but_can_be_read(rig, tree):
    x = tree.find("x")
    x.tags, x.position = ["enemy"], Vec2(1, 2)
    rig.warm()
    x.destroy(), x.destroy()
    assert not x.is_valid and not x.get_component(Bare).is_valid and not x.children[0].is_valid
    assert (x.name, x.position, x.parent) == ("x", (1, 2), tree)
    assert rig.scene.find("x") is rig.scene.find("xx") is tree.find("x") is None
    assert rig.scene.find_all_with_tag("enemy") == [] and x not in tree.children
    assert rig.take() == ""
    assert rig.tick().take() == "x.disabled xx.disabled x.destroy xx.destroy |"


def test_a_destroyed_object_never_shows_its_rows_next_owner(rig):
    a = rig.add("a")
    old = a.game_object
    old.destroy()
    rig.tick()
    assert rig.scene.create_object(position=Vec2(5, 5))._row == old._row
    reads = "name tags position rotation scale world_position render_position parent children"
    for name in [*reads.split(), "active", "active_in_hierarchy", "run_when_paused"]:
        with pytest.raises(DestroyedError, match='"a"'):
            getattr(old, name)
    for use in (
        old.clone,
        lambda: old.add_component(Probe),
        lambda: old.get_component(Probe),
        lambda: setattr(old, "position", Vec2()),
        lambda: setattr(a, "enabled", True),
        lambda: rig.bind(a, "update"),
        lambda: rig.scene.create_object(parent=old),
    ):
        with pytest.raises(DestroyedError):
            use()
    rig.take(), old.destroy(), old.destroy_immediate(), a.destroy()
    assert rig.tick().take() == "|"


def test_what_is_put_under_a_dying_object_dies_too(rig):
    rig.add("a", Bare, destroy=lambda a: rig.add("b", parent=a.game_object)).game_object.destroy()
    assert rig.tick().take() == "a.awake a.enabled a.disabled a.destroy b.destroy |"
    assert rig.scene.objects == []


def test_unload_takes_what_spawns_meanwhile(rig):
    rig.add("a", destroy=lambda _: rig.add("b")), rig.take()
    rig.scene.unload()
    assert rig.take() == "a.disabled a.destroy b.awake b.enabled b.disabled b.destroy"


def test_an_object_outlives_a_destroy_callback_that_an_outer_batch_owes(rig):
    a = rig.add("a", destroy=lambda a: rig.trace.append(a.game_object.name))
    killer = rig.add("k", Bare, active=False, awake=lambda _: a.game_object.destroy_immediate())
    rig.take()
    with rig.scene.batch():
        a.destroy()
        killer.game_object.clone()
    assert rig.take() == "k.awake k.enabled a.disabled a.destroy a"


@pytest.mark.parametrize("how", ["destroy", "destroy_immediate", "unload"])
def test_nothing_keeps_the_destroyed(lenient, how, monkeypatch):
    monkeypatch.setattr("wireplay_engine.scene.errors.logger.disabled", True)
    a = lenient.add("a", Complete, update=lambda a: a.missing, fixed=raiser())
    lenient.bind(a, "update")
    owner = a.game_object
    owner.tags, owner.run_when_paused, owner.persistent = ["t"], True, True
    lenient.tick().scene.find("a")
    unstarted = lenient.add("b", Full, parent=owner)
    watched = [weakref.ref(it) for it in (a, owner, unstarted, unstarted.game_object)]
    getattr(lenient.scene if how == "unload" else owner, how)()
    del a, owner, unstarted
    lenient.tick()
    gc.collect()
    assert [reference() for reference in watched] == [None] * 4


def test_find_gives_the_oldest_whatever_was_renamed(rig):
    scene = rig.scene
    first, second = scene.create_object("x", active=False), scene.create_object("y")
    assert scene.find("y") is second
    first.name = "y"
    assert scene.find("y") is first and scene.find("x") is None
    hand = scene.create_object("hand", parent=second)
    assert scene.find("y/hand") is hand and hand.find("..") is second


def test_tags(rig):
    a, b, off = (rig.scene.create_object(active=active) for active in (True, True, False))
    for tagged in (off, b, a):
        tagged.tags.add("enemy")
    column = rig.scene._lookup.tag_column("enemy")
    assert rig.scene.find_all_with_tag("enemy") == [a, b] and a.tags == {"enemy"}
    a.tags.discard("enemy")
    assert rig.scene.find_all_with_tag("enemy") == [b]
    assert (column.cells[a._row], column.cells[b._row]) == (False, True)
    with pytest.raises(TypeError, match="collection"):
        a.tags = "enemy"


def test_get_component_finds_subclasses_enabled_or_not(rig):
    a = rig.add("a", Full, switched_on=False)
    b = rig.add("b", on=a.game_object)
    assert a.game_object.get_component(Probe) is a and a.game_object.get_component(Complete) is None
    a.destroy()
    assert a.game_object.get_components(Component) == [b]
