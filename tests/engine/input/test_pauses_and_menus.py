"""What the game sees of input that crosses a pause or a menu."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.projects import write_project
from wireplay import Button, Column, Component, Input, Panel, Scene
from wireplay.testing import Game

FRAME = 1 / 60


class Watcher(Component):
    """Notes every sign of one action, in each kind of update, and checks the columns."""

    action: str = "fire"

    def on_awake(self):
        self.input = self.scene.services[Input]
        self.columns = self.input.action_columns(self.action)
        self.seen = {"fixed": [], "update": [], "late": []}

    def on_fixed_update(self, dt):
        self.look("fixed")

    def on_update(self, dt):
        self.look("update")

    def on_late_update(self, dt):
        self.look("late")

    def look(self, phase):
        for name in ("pressed", "released", "down", "value"):
            answer = getattr(self.input, name)(self.action)
            assert getattr(self.columns, name).cells[0] == answer
            self.seen[phase] += [name] * bool(answer)
        self.seen[phase] += ["any"] * self.input.any_pressed()

    def take(self):
        seen, self.seen = self.seen, {phase: [] for phase in self.seen}
        return seen


def in_each_update(*signs):
    return {phase: list(signs) for phase in ("fixed", "update", "late")}


def watching(action="fire"):
    scene = Scene(headless=True, strict=True)
    return scene, scene.services[Input], scene.create_object().add_component(Watcher, action=action)


def tick(scene, frames=1):
    for _ in range(frames):
        scene.tick(FRAME)


@pytest.mark.parametrize(
    ("before", "during", "after"),
    [
        ([1], [0], ["released"]),
        ([1], [0, 1, 0], ["released"]),
        ([], [1, 0], []),
        ([1], [0, 1], ["down", "value"] * 3),
    ],
)
def test_a_pause_hides_all_but_the_release_of_what_was_held(before, during, after):
    scene, source, watcher = watching()
    for scene.paused, values in ((False, before), (True, during)):
        for value in values:
            source.set_value("space", value)
            tick(scene, 2)
    scene.paused = False
    watcher.take()
    tick(scene, 3)
    assert watcher.take() == in_each_update(*after)


def test_a_tap_while_time_stands_still_leaves_no_release_for_the_fixed_steps():
    scene, source, watcher = watching()
    scene.time_scale = 0
    source.tap("space")
    tick(scene, 2)
    scene.time_scale = 1
    tick(scene, 2)
    assert watcher.seen["fixed"] == []


@pytest.mark.parametrize("stage", ["fixed_waits", "waits", "after_update"])
def test_the_press_that_ends_a_pause_in_mid_frame_is_not_seen(stage):
    scene, source, watcher = watching()

    def resume():
        scene.paused &= not source.pressed("accept")

    getattr(scene.stages, stage).append(resume)
    scene.paused = True
    source.tap("space")
    tick(scene, 3)
    assert not scene.paused and watcher.take() == in_each_update()


STEPS = st.tuples(st.sampled_from(["key", "pause", "pause in a wait", ""]), st.booleans())


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(STEPS, max_size=25))
def test_every_press_that_the_game_sees_is_followed_by_a_release(steps):
    scene, source, watcher = watching()
    is_down, toggles = False, []

    def toggle():
        scene.paused ^= bool(toggles and toggles.pop())

    scene.stages.waits.append(toggle)
    for step, is_short in steps:
        is_down ^= step == "key"
        source.set_value("space", is_down)
        scene.paused ^= step == "pause"
        toggles.append(step == "pause in a wait")
        scene.tick(0.004 if is_short else FRAME)
    source.release("space")
    tick(scene)
    scene.paused = False
    tick(scene, 30)
    for phase in ("fixed", "update"):
        edges = [sign for sign in watcher.seen[phase] if sign in ("pressed", "released")]
        assert edges[-1:] != ["pressed"]


def menu_in(scene, clicks, modal=True):
    menu = scene.create_object("Menu")
    menu.run_when_paused = True
    menu.add_component(Column)
    menu.add_component(Panel, modal=modal)

    def close():
        clicks.append(True)
        scene.paused = menu.active = False

    buttons = [scene.create_object(it, menu).add_component(Button, text=it) for it in "ab"]
    for button in buttons:
        button.on_clicked = close
    return buttons


@pytest.mark.parametrize("paused", [False, True])
@pytest.mark.parametrize("frames_held", [0, 3])
@pytest.mark.parametrize(
    ("control", "action"), [("space", "fire"), ("mouse_left", "fire"), ("accept", "accept")]
)
def test_a_press_that_a_button_uses_reaches_the_game_in_no_form(
    control, action, frames_held, paused
):
    scene, source, watcher = watching(action)
    scene.paused = paused
    source.move_pointer(menu_in(scene, clicks := [])[0].screen_center)
    source.press(control)
    tick(scene, frames_held)
    source.release(control)
    tick(scene, 3)
    assert clicks == [True] and watcher.take() == in_each_update()
    source.tap(control)
    tick(scene, 2)
    assert watcher.take() == in_each_update("pressed", "released", "down", "value", "any")


@pytest.mark.parametrize("paused", [False, True])
def test_a_stick_that_moved_the_focus_steers_nothing_until_it_is_pushed_again(paused):
    scene, source, watcher = watching("down")
    scene.paused, buttons = paused, menu_in(scene, [])
    for position in (1.0, 0.59, 0.62):
        source.set_value("pad_left_stick_down", position)
        tick(scene)
    assert buttons[1].is_focused
    buttons[1].click()
    for position in (1.0, 0.4, 0.0):
        source.set_value("pad_left_stick_down", position)
        tick(scene)
    assert watcher.take() == in_each_update()
    source.set_value("pad_left_stick_down", 1)
    tick(scene)
    assert source.pressed("down")


def test_keys_go_on_steering_beside_buttons_that_show_during_play():
    scene, source, _ = watching()
    buttons = menu_in(scene, [], modal=False)
    source.press("s")
    tick(scene)
    assert buttons[1].is_focused and source.direction() == (0, 1)


def test_a_pause_menus_own_scripts_see_its_presses():
    scene, source, watcher = watching("down")
    watcher.game_object.run_when_paused = scene.paused = True
    menu_in(scene, [])
    source.tap("s")
    tick(scene)
    assert "pressed" in watcher.seen["update"]


def test_a_press_that_rebinds_reaches_the_game_in_no_form():
    scene, source, watcher = watching()
    source.rebind("fire")
    for step in (source.press, source.release):
        step("f")
        tick(scene, 2)
    assert "f" in source.bindings("fire") and watcher.take() == in_each_update()


def test_a_held_click_and_a_click_on_another_button_both_fire(tmp_path):
    buttons = "".join(f'object {it} {{ Button {{ text = "{it}" }} }}\n' for it in "AB")
    game = Game(write_project(tmp_path, {"main.scene": f"object M {{ Column {{}}\n{buttons} }}"}))
    clicks, buttons = [], [game.find(name).get_component(Button) for name in "AB"]
    for button in buttons:
        button.on_clicked = lambda name=button.text: clicks.append(name)
    game.move_pointer(buttons[0].screen_center)
    game.hold("click", 4)
    game.click("B")
    assert clicks == ["A", "B"]
