import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.tones import write_tone
from wireplay_engine.audio.service import Audio
from wireplay_engine.files.assets import Assets
from wireplay_engine.input.service import Input
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui.button import Button
from wireplay_engine.ui.layout import Column, Row
from wireplay_engine.ui.panel import Panel
from wireplay_engine.ui.service import UI
from wireplay_engine.world.values import Vec2


class Game:
    def __init__(self):
        self.scene = Scene(headless=True, strict=True)
        self.input, self.ui = self.scene.services[Input], self.scene.services[UI]
        self.buttons, self.clicks = {}, []

    def menu(self, names, kind=Column, parent=None, modal=False, active=True, **fields):
        menu = self.scene.create_object("Menu", parent, active)
        menu.add_component(kind, **fields)
        if modal:
            menu.add_component(Panel, modal=True)
        for name in names:
            self.buttons[name] = self.scene.create_object(name, menu).add_component(
                Button, text=name, on_clicked=lambda name=name: self.clicks.append(name)
            )
        return menu

    def tap(self, *controls, dt=1 / 60):
        for control in controls:
            self.input.tap(control)
            self.scene.tick(dt)
        return self.ui.focused and self.ui.focused.text

    def point_at(self, name):
        self.input.move_pointer(self.buttons[name].screen_center)

    def click(self, name):
        self.point_at(name)
        self.tap("mouse_left")


@pytest.fixture
def game():
    return Game()


def test_keys_and_pads_move_the_focus_past_what_cannot_have_it(game):
    game.menu("abcd")
    game.buttons["b"].clickable = False
    game.buttons["d"].focusable = False
    game.tap("enter", "pad_left_stick_down", "pad_a", "s", "right", "space")
    assert game.clicks == ["a", "c", "a"]


def test_focus_moves_across_a_grid(game):
    grid = game.menu("")
    for names in ("123", "456", "789"):
        game.menu(names, Row, grid)
    keys = ["right", "down", "right", "right", "up", "up", "left"]
    assert "".join(game.tap(key) for key in keys) == "2564179"


def test_a_click_needs_a_press_and_a_release_on_the_button(game):
    game.menu("ab")
    game.point_at("b")
    game.input.press("mouse_left")
    game.scene.tick(0.01)
    assert game.buttons["b"].is_pressed and game.buttons["b"].is_focused
    game.point_at("a")
    game.input.release("mouse_left")
    game.scene.tick(0.01)
    assert game.clicks == []
    game.point_at("b")
    game.input.tap("mouse_left")
    game.point_at("a")
    game.scene.tick(0.01)
    assert game.clicks == ["b"]


def test_a_modal_panel_blocks_and_then_gives_the_focus_back(game):
    dialog = game.menu("yn", modal=True, active=False)
    game.menu("ab", anchor="top_left")
    assert game.tap("down") == "b" and not game.ui.pointer_over_ui
    dialog.active = True
    game.click("a")
    assert game.clicks == [] and game.ui.pointer_over_ui
    assert [game.tap(key) for key in ("left", "up", "up")] == ["y", "n", "y"]
    dialog.destroy()
    assert game.tap("q") == "b"


@pytest.mark.parametrize("control", ["enter", "mouse_left"])
def test_one_press_does_not_go_through_two_menus(game, control):
    first, second = game.menu("a"), game.menu("b", active=False)

    def swap():
        first.active, second.active = False, True

    game.buttons["a"].on_clicked = swap
    game.point_at("a")
    for step in (game.input.press, game.input.release):
        step(control)
        for _ in range(3):
            game.scene.tick(0.007)
    assert second.active and game.clicks == []
    game.tap(control)
    assert game.clicks == ["b"]


@pytest.mark.parametrize(("action", "control"), [("accept", "enter"), ("click", "mouse_left")])
def test_a_press_that_opens_a_menu_does_not_click_in_it(game, action, control):
    menu = game.menu("a", active=False)

    def open_menu():
        menu.active |= game.input.pressed(action)

    game.scene.create_object().add_component(Component, on_component_update=open_menu)
    game.input.move_pointer((400, 300))
    assert game.tap(control) == "a" and game.clicks == []


@pytest.mark.parametrize("paused", [True, False])
def test_the_press_that_leaves_a_menu_is_no_jump(game, paused):
    jumps = []

    def resume():
        game.scene.paused = menu.active = False

    menu = game.menu("a")
    menu.run_when_paused, game.scene.paused = True, paused
    game.buttons["a"].on_clicked = resume
    game.scene.create_object().add_component(
        Component, on_component_fixed_update=lambda: jumps.append(game.input.pressed("jump"))
    )
    game.tap("space", dt=0.001)
    game.scene.tick(0.1)
    assert jumps and not any(jumps)


def test_only_unpausable_buttons_work_in_a_pause(game):
    game.menu("a", anchor="top")
    game.menu("b").run_when_paused = game.scene.paused = True
    game.click("a")
    game.tap("enter")
    assert game.clicks == ["b"]


def test_a_hud_button_takes_clicks_but_not_keys(game, tmp_path):
    game.scene.services[Assets].root = tmp_path
    game.menu("a", offset=Vec2(100, 0))
    game.buttons["a"].focusable = False
    game.buttons["a"].sound = write_tone(tmp_path / "click.wav").name
    assert game.tap("space") is None and not game.ui.pointer_over_ui
    game.click("a")
    assert game.clicks == ["a"] and game.ui.pointer_over_ui and game.ui.focused is None
    assert len(game.scene.services[Audio].requests) == 1


def test_a_new_menu_takes_the_focus_but_a_new_button_does_not(game):
    menu = game.menu("ab", anchor="left")
    game.tap("down")
    game.scene.create_object("c", menu).add_component(Button, text="c")
    assert game.tap("q") == "b"
    game.menu("xy", anchor="right")
    assert game.tap("q") == "x"
    game.buttons["a"].focus()
    assert game.tap("q") == "a"


def test_hovering_focuses_but_not_as_the_menu_opens(game):
    game.menu("abc")
    game.point_at("b")
    assert game.tap("q") == "a"
    game.point_at("c")
    assert game.tap("q") == "c"


def test_a_button_hidden_while_held_takes_the_next_click(game):
    menu = game.menu("a")
    game.point_at("a")
    for step, shown in ((game.input.press, False), (game.input.release, True)):
        step("mouse_left")
        game.scene.tick(0.01)
        menu.active = shown
        game.scene.tick(0.01)
    game.click("a")
    assert game.clicks == ["a"]


STEPS = ["up", "right", "enter", "click", "point", "show", "clickable", "pause", "modal"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 3)), max_size=40))
def test_the_focus_is_always_on_a_button_that_works(steps):
    game = Game()
    menus = [game.menu("ab", anchor="left"), game.menu("cd", Row, modal=True)]
    menus[1].run_when_paused = True
    for step, number in steps:
        button, panel = game.buttons["abcd"[number]], menus[1].get_component(Panel)
        switches = {"show": (menus[number % 2], "active"), "clickable": (button, "clickable")}
        switches |= {"pause": (game.scene, "paused"), "modal": (panel, "modal")}
        if step in switches:
            setattr(*switches[step], not getattr(*switches[step]))
        elif step == "point":
            game.point_at(button.text)
        else:
            game.input.set_value(step, number % 2)
        game.scene.tick(0.01)
        blocked = game.scene.paused or (panel.active and panel.modal)
        candidates = [game.buttons[name] for name in ("cd" if blocked else "abcd")]
        assert game.ui.focused in (
            [it for it in candidates if it.active and it.clickable] or [None]
        )
