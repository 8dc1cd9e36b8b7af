"""Passes, time, pause, interpolation, modes and services."""

import math

import pytest

from support.probes import SHORT, TICK, Bare, Complete, Full, Rig, raiser, setter
from wireplay_engine.scene.component import Component, DontExecuteOnServer, ExecuteInEditor
from wireplay_engine.scene.hooks import CALLBACKS, Hook
from wireplay_engine.scene.randomness import Random
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Vec2


def test_the_phases_of_a_frame(rig):
    for name, stage in vars(rig.scene.stages).items():
        stage.append(lambda name=name: rig.trace.append(name))
    first, last = rig.add("x", Bare), rig.add("y", Bare)
    rig.add(
        "a",
        Complete,
        fixed=lambda _: first.game_object.destroy(),
        late=lambda _: last.game_object.destroy(),
    )
    rig.take()
    rig.tick().scene.render(None)
    assert rig.take() == (
        "frame_begin fixed_begin x.start y.start a.start fixed_waits before_pass a.fixed physics "
        "x.disabled x.destroy update_begin waits before_pass a.update after_update before_pass "
        "a.late after_late_update a.pre_render y.disabled y.destroy frame_end "
        "after_frame | a.render"
    )


def test_toggling_and_rebinding_keep_creation_order(rig):
    a, b, c = rig.add("a", switched_on=False), rig.add("b", Bare), rig.add("c")
    rig.warm()
    rig.bind(b, "update")
    a.enabled = True
    assert list(rig.scene.update_set) == [a, b, c]
    assert len(rig.scene.update_set) == 3
    assert len(rig.scene.fixed_update_set) == len(rig.scene.late_update_set) == 0
    assert rig.tick().take() == "a.enabled a.start a.update b.@update c.update |"


def test_off_and_on_before_its_turn_keeps_the_turn(rig):
    a, b = rig.add("a"), rig.add("b")
    rig.warm()
    a.does["update"] = lambda _: (setattr(b, "enabled", False), setattr(b, "enabled", True))
    assert rig.tick().take() == "a.update b.disabled b.enabled b.update |"


def test_the_hook_is_skipped_once_the_method_has_disabled_it(rig):
    a = rig.add("a")
    rig.bind(a, "update")
    rig.warm()
    a.does["update"] = setter(a, "enabled", False)
    assert rig.tick().take() == "a.update a.disabled |"


def test_a_start_that_destroys_its_object_is_its_last_event(rig):
    rig.bind(rig.add("a", start=lambda a: a.game_object.destroy()), "start")
    assert rig.tick().take() == "a.awake a.enabled a.start a.disabled a.destroy |"


def test_an_addition_runs_in_the_next_step_of_the_same_frame(rig):
    a = rig.add("a", Full)
    rig.warm()
    a.does["fixed"] = lambda a: (a.does.clear(), rig.add("b", Full))
    assert rig.tick(0.25).take().startswith("a.fixed b.awake b.enabled b.start a.fixed b.fixed")


def test_late_update_and_render_wait_for_start(rig):
    rig.add("a", update=lambda _: rig.add("b", Complete))
    rig.tick().scene.render(None)
    assert rig.take().endswith("b.awake b.enabled |")


def test_hook_arguments_and_spellings(rig):
    seen = []
    a = rig.scene.create_object().add_component(
        Component, OnComponentUpdate=lambda *it: seen.append(it), on_component_render=seen.append
    )
    rig.tick().scene.render("batch")
    assert seen == [(), "batch"]
    for callback in CALLBACKS:
        spelling = callback.hook.title().replace("_", "")
        assert getattr(Component, spelling) is getattr(Component, callback.hook)
    with pytest.raises(TypeError, match="takes a callable"):
        a.on_component_update = 3


def test_a_declared_hook_reaches_its_binding_and_the_objects_listeners(rig):
    class Door(Component):
        on_opened = Hook("Someone came in.", visitor=str)

    class Bell(Component):
        def on_opened(self):
            seen.append("ring")

    seen, house = [], rig.scene.create_object()
    door = house.add_component(Door, on_opened=seen.append)
    house.add_component(Bell), house.add_component(Bell, enabled=False)
    door.fire("on_opened", "cat")
    house.destroy()
    door.fire("on_opened", "dog")
    assert seen == ["cat", "ring"]


def times_seen(scene, hook):
    seen = []
    probe = scene.create_object().add_component(Component)
    setattr(probe, hook, lambda: seen.append((scene.time.now, scene.time.delta)))
    return seen


@pytest.mark.parametrize(("rate", "dt"), [(60, 1 / 60), (60, 1 / 144), (50, 1 / 30)])
def test_steps_do_not_drift(rate, dt):
    scene = Scene(fixed_rate=rate)
    seen = times_seen(scene, "on_component_fixed_update")
    for _ in range(1440):
        scene.tick(dt)
    assert seen == [(n / rate, 1 / rate) for n in range(1, round(1440 * dt * rate) + 1)]


def test_the_oldest_steps_are_dropped():
    scene = Scene(fixed_rate=8, max_fixed_steps=2)
    seen = times_seen(scene, "on_component_fixed_update")
    scene.tick(1.0)
    assert seen == [(0.875, TICK), (1.0, TICK)]
    assert (scene.time.now, scene.time.delta) == (1.0, 1.0)


@pytest.mark.parametrize("dt", [-1, math.nan, math.inf])
def test_a_bad_dt_is_refused(rig, dt):
    with pytest.raises(ValueError, match="dt"):
        rig.scene.tick(dt)


def test_tick_and_render_cannot_nest(rig):
    a = rig.add("a", Complete, update=lambda _: rig.tick(), render=rig.scene.render)
    with pytest.raises(RuntimeError, match="from a callback"):
        rig.tick()
    with pytest.raises(RuntimeError, match="inside another"):
        a.scene.render(None)


def test_time_scale_only_scales_time(rig):
    seen = times_seen(rig.scene, "on_component_update")
    rig.scene.time_scale = 0.5
    rig.tick()
    rig.scene.time_scale = 0
    rig.tick()
    assert seen == [(0.0625, 0.0625), (0.0625, 0.0)]


def test_pause_stops_ticks_but_not_drawing(rig):
    a = rig.add("a", Complete)
    rig.warm()
    rig.scene.stages.physics.append(raiser())
    rig.scene.paused = True
    rig.tick().scene.render(None)
    assert rig.take() == "a.pre_render | a.render"
    assert a.active and a in rig.scene.update_set and rig.scene.time.now == TICK


def test_run_when_paused_covers_the_subtree_in_unscaled_time(rig):
    menu = rig.scene.create_object()
    menu.run_when_paused = True
    deltas = []
    rig.add("a")
    rig.add("b", Complete, parent=menu, update=lambda b: deltas.append(b.scene.time.delta))
    rig.warm()
    rig.scene.paused, rig.scene.time_scale = True, 0
    assert rig.tick().take() == "b.fixed b.update b.late b.pre_render |"
    assert deltas == [TICK, TICK]


def step_right(probe):
    probe.game_object.position += Vec2(8, 0)


def test_a_fixed_write_is_blended(rig):
    body = rig.add("a", Full, fixed=step_right).game_object
    rig.tick(TICK * 2.25)
    assert (body.position, body.render_position) == ((16, 0), (10, 0))
    rig.scene.interpolation_enabled = False
    assert body.render_position == (16, 0)


def test_blending_ends_with_the_writes(rig):
    a = rig.add("a", Full, fixed=step_right)
    rig.tick(TICK * 1.5)
    a.does.clear()
    rig.tick()
    assert a.game_object.render_position == (8, 0)


def test_an_update_write_snaps(rig):
    body = rig.add("a", Full, fixed=step_right, update=step_right).game_object
    rig.tick(TICK * 1.5)
    assert body.render_position == body.position == (16, 0)


@pytest.mark.parametrize("as_hook", [False, True])
@pytest.mark.parametrize("event", ["awake", "enabled", "start", "disabled", "destroy"])
def test_lifecycle_writes_snap_inside_a_step(rig, event, as_hook):
    b = rig.add("b", Full, active=False, **{"@" * as_hook + event: step_right})
    rig.bind(b, event)
    a = rig.add("a", Full, fixed=setter(b.game_object, "active", True))
    rig.tick(TICK * 1.5)
    a.does["fixed"] = lambda _: event in ("disabled", "destroy") and b.destroy()
    if event not in ("awake", "enabled"):
        rig.tick()
    assert b.game_object.render_position == ((4, 0) if event == "destroy" else (8, 0))


class NotOnServer(Complete, DontExecuteOnServer):
    pass


class InEditor(Complete, ExecuteInEditor):
    pass


EVERYTHING = "validate awake enabled start fixed update late pre_render render disabled destroy"
UNDRAWN = EVERYTHING.replace(" pre_render render", "")
EDITOR_HOOKS = "validate awake enabled pre_render render disabled destroy"


@pytest.mark.parametrize(
    ("options", "kind", "methods", "hooks"),
    [
        ({}, NotOnServer, EVERYTHING, EVERYTHING),
        ({"headless": True}, Complete, UNDRAWN, UNDRAWN),
        ({"mode": "server"}, Complete, UNDRAWN, UNDRAWN),
        ({"mode": "server"}, NotOnServer, "", ""),
        ({"mode": "editor"}, Complete, "validate", "validate"),
        ({"mode": "editor"}, InEditor, EVERYTHING, EDITOR_HOOKS),
        ({"mode": "prefab"}, InEditor, "", ""),
    ],
)
def test_gates(options, kind, methods, hooks):
    rig = Rig(**options)
    with rig.scene.batch():
        a = rig.add("a", kind)
        rig.bind(a, *(callback.name for callback in CALLBACKS if callback.name != "render"))
        a.on_component_render = lambda batch: a.note("@render")
        rig.scene.validate(a)
    rig.scene.tick(TICK)
    rig.scene.render(None)
    a.destroy()
    events = [entry.removeprefix("a.") for entry in rig.trace]
    assert [each for each in events if each[0] != "@"] == methods.split()
    assert [each[1:] for each in events if each[0] == "@"] == hooks.split()


def test_bad_settings_are_refused():
    for name, value in {"mode": "x", "tier": "x", "fixed_rate": 0, "max_fixed_steps": 0}.items():
        with pytest.raises(ValueError, match=name):
            Scene(**{name: value})


def test_services_are_made_once_and_closed_after_the_objects(rig):
    class Radio:
        def __init__(self, scene):
            scene.stages.frame_end.append(lambda: rig.trace.append("hum"))

        def close(self):
            rig.trace.append("closed")

    services = rig.scene.services
    assert Radio not in services and services.get(Radio) is None
    assert services[Radio] is services[Radio] is not Scene().services[Radio]
    with pytest.raises(ValueError, match="already has"):
        services.add(services[Radio])
    rig.add("a", Bare)
    assert rig.tick(SHORT).take().endswith("hum |")
    with rig.scene.batch():
        rig.scene.unload()
    assert rig.tick().take() == "a.disabled a.destroy closed |"


def test_random_numbers_follow_the_seed():
    one, again, other = (Scene(seed=seed).services[Random].between() for seed in (1, 1, 2))
    assert one == again != other
