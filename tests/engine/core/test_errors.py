"""Errors, interrupts and work that would never end."""

from itertools import pairwise

import pytest

from support.probes import Bare, Full, Rig, raiser
from wireplay_engine.scene import batching, errors
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.errors import GameError

EVENTS = ["awake", "enabled", "start", "fixed", "update", "pre_render", "disabled", "destroy"]


def test_an_error_is_located_and_logged_once(lenient, caplog):
    lenient.add("a", update=raiser())
    (error,) = lenient.tick(times=5).scene.errors
    assert (error.object_name, error.component_name, error.callback) == ("a", "Probe", "on_update")
    assert error.file.endswith("probes.py") and error.line and error.count == 5
    assert len(caplog.records) == 1 and "ValueError: boom" in caplog.text


def test_awake_and_start_are_not_retried(lenient):
    lenient.add("a", awake=raiser(), start=raiser())
    assert lenient.tick(times=2).take() == "a.awake a.enabled a.start a.update | a.update |"
    assert len(lenient.scene.errors) == 2


def test_an_empty_container_component_is_still_named(lenient):
    class Bag(Bare):
        def __len__(self):
            return 0

    lenient.add("a", Bag, awake=raiser())
    assert lenient.scene.errors[0].component_name == "Bag"


@pytest.mark.parametrize("event", EVENTS)
@pytest.mark.parametrize(("strict", "kind"), [(True, ValueError), (False, KeyboardInterrupt)])
def test_a_scene_goes_on_after_raising(event, strict, kind):
    rig = Rig(strict=strict)
    root = rig.scene.create_object(active=False)

    def fail_once(probe):
        probe.does.clear()
        raise kind

    for label in "abc":
        rig.add(label, Full, parent=root, **({event: fail_once} if label == "b" else {}))
    raised = 0
    for step in (lambda: setattr(root, "active", True), rig.tick, rig.tick, root.destroy, rig.tick):
        try:
            step()
        except kind:
            raised += 1
    rig.tick()
    assert raised == 1 and rig.scene.errors == [] and rig.scene.objects == []
    for label in "abc":
        events = [entry[2:] for entry in rig.trace if entry[0] == label]
        assert events[:3] == EVENTS[:3] and events[-2:] == EVENTS[-2:] and "update" in events
        assert all(events.count(once) == 1 for once in EVENTS[:3] + EVENTS[-2:])


def test_a_clone_that_raises_leaves_its_callbacks_to_the_scene(rig):
    original = rig.add("a", active=False, awake=raiser()).game_object
    rig.add("b", on=original)
    with pytest.raises(ValueError, match="boom"):
        original.clone()
    assert rig.tick().take() == (
        "a.awake b.awake a.enabled b.enabled a.start b.start a.update b.update |"
    )


@pytest.fixture
def impatient(lenient, monkeypatch):
    monkeypatch.setattr(batching, "_LATE_ALLOWANCE", 2000)
    return lenient


def assert_stopped_and_usable(rig):
    (error,) = rig.scene.errors
    assert "endless" in error.message
    rig.add("a")
    assert rig.tick().take() == "a.awake a.enabled a.start a.update |"
    assert len(rig.scene.errors) == 1


@pytest.mark.parametrize("offspring", [1, 2, 10])
def test_endless_waking(impatient, offspring):
    class Breeder(Component):
        def on_awake(self):
            for _ in range(offspring):
                self.scene.create_object().add_component(Breeder)

    impatient.scene.create_object().add_component(Breeder)
    assert_stopped_and_usable(impatient)


def test_endless_toggling(impatient):
    class Flicker(Component):
        def on_enabled(self):
            self.enabled = False

        def on_disabled(self):
            self.enabled = True

    impatient.scene.create_object().add_component(Flicker)
    assert_stopped_and_usable(impatient)


@pytest.mark.parametrize("offspring", [1, 2, 10])
@pytest.mark.parametrize("how", ["destroy", "destroy_immediate", "unload"])
def test_endless_spawning_on_destroy(impatient, how, offspring):
    class Hydra(Component):
        def on_destroy(self):
            for _ in range(offspring):
                grow()

    def grow():
        head = impatient.scene.create_object()
        head.add_component(Hydra)
        if how != "unload":
            getattr(head, how)()

    impatient.add("warm-up").destroy(), impatient.take()
    grow()
    impatient.scene.unload() if how == "unload" else impatient.scene.tick(0)
    assert not any(each.components for each in impatient.scene.objects)
    impatient.trace = impatient.scene.services[type(impatient.trace)]
    assert_stopped_and_usable(impatient)


def test_a_long_chain_that_ends_is_no_error(rig):
    links = [rig.add("a", Bare) for _ in range(5000)]
    for link, following in pairwise(links):
        link.does["destroy"] = lambda _, it=following: it.game_object.destroy()
    links[0].game_object.destroy()
    assert rig.tick().scene.objects == []


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("offspring", [1, 2])
def test_clones_that_clone_as_they_wake(strict, offspring):
    rig = Rig(strict=strict)

    def breed(probe):
        for _ in range(offspring):
            probe.game_object.clone()

    if strict:
        with pytest.raises(GameError, match="spawn each other"):
            rig.add("a", Bare, awake=breed)
    else:
        rig.add("a", Bare, awake=breed)
        assert rig.scene.errors
        assert all("spawn each other" in error.message for error in rig.scene.errors)
    assert len(rig.tick().scene.objects) <= offspring * batching.DEEPEST_SPAWN + 1
    assert rig.scene.create_object().clone().is_valid


def total(scene):
    return sum(error.count for error in scene.errors)


def word(number):
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def test_many_objects_with_one_mistake_hide_no_other(lenient, caplog):
    for _ in range(1200):
        lenient.add("bullet", Bare, awake=raiser())
    lenient.scene.report(GameError("the disk is full"), None, "saving")
    assert lenient.scene.errors[-1].message == "the disk is full" and total(lenient.scene) == 1201
    assert len(caplog.records) == 4 and "the disk is full" in caplog.text


def test_a_message_whose_numbers_change_is_one_kind(lenient, caplog):
    scene = lenient.scene
    for frame in range(1200):
        scene.report(GameError(f"not Vec2(x={frame * 1e14}, y={600 - frame})"), None, "physics")
        scene.tick(0)
    assert (len(scene.errors), len(caplog.records), total(scene)) == (3, 3, 1200)


@pytest.mark.parametrize("messages", [('no "1.ogg"', 'no "2.ogg"'), ("no hp1", "no hp2")])
def test_different_messages_from_one_line_all_show(lenient, caplog, messages):
    def fail(probe):
        raise ValueError(messages[probe.scene.time.frame > 5])

    lenient.add("a", update=fail)
    entries = lenient.tick(times=10).scene.errors
    assert [(str(it.exception), it.count) for it in entries] == [(it, 5) for it in messages]
    assert len(caplog.records) == 2


def test_a_list_of_numbered_problems_shows_whole(lenient, caplog):
    for number in range(20):
        lenient.scene.report(GameError(f"object {number} has no prefab"), None, "loading")
    assert len(caplog.records) == 20


def test_endless_different_errors_are_each_logged_once_in_bounded_memory(
    lenient, caplog, monkeypatch
):
    monkeypatch.setattr(errors, "_MOST_KINDS", 1300)
    scene = lenient.scene
    for number in (*range(1200), *range(1200), *range(1200, 1500)):
        scene.report(GameError(word(number)), None, "loading")
    assert [it.args[0].message for it in caplog.records] == [word(it) for it in range(1500)]
    assert (len(scene.errors), len(scene._log._kinds), total(scene)) == (1000, 1300, 2700)
    assert (scene.errors[0].message, scene.errors[-1].message) == (word(0), word(1499))
    serials = [it.serial for it in scene.errors]
    assert serials == sorted(set(serials))
