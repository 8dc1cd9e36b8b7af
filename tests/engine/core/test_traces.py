"""The order of callbacks, step by step."""

from support.probes import SHORT, Bare, Full, raiser, setter


def test_a_whole_life(rig):
    a = rig.add("a")
    rig.tick()
    a.game_object.active = False
    rig.tick()
    a.game_object.destroy()
    assert rig.tick().take() == "a.awake a.enabled a.start a.update | a.disabled | a.destroy |"


def test_a_disabled_component_wakes(rig):
    a = rig.add("a", switched_on=False)
    rig.tick()
    a.enabled = True
    assert rig.tick().take() == "a.awake | a.enabled a.start a.update |"


def test_one_on_an_inactive_object_does_not(rig):
    a = rig.add("a", active=False)
    rig.tick()
    a.game_object.active = True
    assert rig.tick().take() == "| a.awake a.enabled a.start a.update |"


def test_a_frame_of_two_steps(rig):
    rig.add("a", Full), rig.add("b", Full), rig.take()
    assert rig.tick(0.25).take() == (
        "a.start b.start a.fixed b.fixed a.fixed b.fixed a.update b.update "
        "a.pre_render b.pre_render |"
    )


def test_each_hook_follows_its_method(rig):
    a = rig.add("a", Full, active=False)
    rig.bind(a, "enabled", "start", "fixed_update", "update", "disabled", "destroy")
    a.game_object.active = True
    rig.tick()
    a.destroy()
    assert rig.take() == (
        "a.awake a.enabled a.@enabled a.start a.@start a.fixed a.@fixed a.update a.@update "
        "a.pre_render | a.disabled a.@disabled a.destroy a.@destroy"
    )


def test_a_hook_alone_makes_a_member(rig):
    a = rig.add("a", Bare)
    rig.warm()
    assert a not in rig.scene.update_set
    rig.bind(a, "update")
    assert a in rig.scene.update_set
    rig.tick()
    a.on_component_update = None
    assert a not in rig.scene.update_set
    assert rig.tick().take() == "a.@update | |"


def test_clearing_a_hook_keeps_the_method(rig):
    a = rig.add("a")
    rig.warm()
    rig.bind(a, "update")
    a.on_component_update = None
    assert rig.tick().take() == "a.update |"


def test_a_hook_bound_in_a_pass_waits_for_the_next(rig):
    a, b = rig.add("a"), rig.add("b", Bare)
    rig.warm()
    a.does["update"] = lambda _: rig.bind(b, "update")
    assert rig.tick(times=2).take() == "a.update | a.update b.@update |"


def test_start_is_paid_inside_the_first_update(rig):
    rig.add("a", start=lambda _: rig.add("b")), rig.take()
    assert rig.tick(SHORT).take() == "a.start b.awake b.enabled a.update b.start b.update |"


def test_disabled_before_its_turn(rig):
    a, b = rig.add("a"), rig.add("b")
    rig.warm()
    a.does["update"] = setter(b, "enabled", False)
    assert rig.tick().take() == "a.update b.disabled |"


def test_deactivated_before_its_turn(rig):
    a, b = rig.add("a"), rig.add("b")
    rig.warm()
    a.does["update"] = setter(b.game_object, "active", False)
    assert rig.tick().take() == "a.update b.disabled |"


def test_destroyed_before_its_turn(rig):
    a, b = rig.add("a"), rig.add("b")
    rig.warm()
    a.does["update"] = lambda _: b.game_object.destroy()
    assert rig.tick().take() == "a.update b.disabled b.destroy |"


def test_pre_render_skips_what_has_not_started(rig):
    a = rig.add("a", Full)
    rig.warm()
    a.does["update"] = lambda _: rig.add("b", Full)
    assert rig.tick().take() == "a.fixed a.update b.awake b.enabled a.pre_render |"


def test_what_a_wave_queues_is_the_next_wave(rig):
    with rig.scene.batch():
        rig.add("a", awake=lambda _: rig.add("c")), rig.add("b")
    assert rig.take() == "a.awake b.awake a.enabled b.enabled c.awake c.enabled"


def test_off_and_on_in_a_batch_is_nothing(rig):
    a = rig.add("a")
    rig.warm()
    with rig.scene.batch():
        a.enabled = False
        a.enabled = True
    assert rig.take() == ""


def test_destroying_again_from_disabled(rig):
    a = rig.add("a", disabled=lambda a: a.destroy())
    rig.warm()
    a.destroy()
    assert rig.take() == "a.disabled a.destroy"


def test_moving_under_an_inactive_parent(rig):
    a = rig.add("a")
    rig.warm()
    a.game_object.parent = rig.scene.create_object(active=False)
    assert rig.tick().take() == "a.disabled |"


def test_an_error_stops_no_one(lenient):
    a, _ = lenient.add("a"), lenient.add("b")
    lenient.bind(a, "update")
    lenient.warm()
    a.does["update"] = raiser()
    assert lenient.tick().take() == "a.update a.@update b.update |"
    assert len(lenient.scene.errors) == 1
