"""Sliders, toggles and dropdowns."""

import math

import pytest

from support.widgets import Screen, drawn
from wireplay_engine.rendering.batch import TextDraw
from wireplay_engine.world.values import Vec2

OPTIONS = """object Menu {
    run_when_paused = true
    Column {}
    object Volume { Slider { size = vec2(220, 0); value = 0.5 } }
    object Shake { Toggle { text = "Screen shake" } }
    object Level {
        Dropdown { options = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"] }
    }
    object Back { Button { text = "Back" } }
}"""


@pytest.fixture
def screen(tmp_path):
    return Screen(tmp_path, OPTIONS)


def words(screen):
    return [it.draw for it in drawn(screen.scene) if isinstance(it.draw, TextDraw)]


@pytest.mark.parametrize(("more", "less"), [("right", "a"), ("pad_right", "pad_left_stick_left")])
def test_keys_and_pads_step_a_slider(screen, more, less):
    screen.taps(more, more, less)
    assert screen.fired() == [("Volume", "value_changed", it) for it in (0.55, 0.6, 0.55)]
    assert (screen.focus, screen.seen) == ("Volume", [])


def test_a_held_key_repeats_until_the_end(screen):
    screen.hold("right", seconds=0.3)
    assert screen.Volume.value == 0.55
    screen.step(60)
    assert screen.Volume.value == 0.55
    screen.hold("right", seconds=2)
    assert screen.Volume.value == 1 and len(screen.fired()) == 10


def test_the_mouse_drags_a_slider_also_beyond_it(screen):
    y = screen.Volume.screen_center.y
    screen.click((405, y))  # on the handle, off its middle
    assert screen.fired() == []
    screen.click((350, y))
    assert screen.Volume.value == 0.25
    screen.drag((350, y), screen.Back.screen_center + Vec2(50, 0))
    assert (screen.Volume.value, screen.fired()[-1]) == (0.75, ("Volume", "value_changed", 0.75))
    screen.drag((450, y), (0, 0))
    assert screen.Volume.value == 0


@pytest.mark.parametrize(
    ("fields", "keys", "value"),
    [
        ("value = 0; step = 0.1", "right right right", 0.3),
        ("value = 9; maximum = 10; step = 3", "right", 10),
        ("value = 5; minimum = 10; maximum = 0; step = 1", "right", 4),
        ("value = 3; minimum = 3; maximum = 3", "right", 3),
        ("size = vec2(30, 200); step = 0.25", "up right", 0.75),
    ],
)
def test_steps_and_ranges(tmp_path, fields, keys, value):
    screen = Screen(tmp_path, f"object A {{ Slider {{ {fields} }} }}")
    screen.taps(*keys.split())
    assert screen.A.value == value


def test_a_toggle_turns_by_mouse_key_and_pad_but_not_while_greyed(screen):
    screen.click("Screen shake")
    screen.taps("space", "pad_a")
    assert screen.fired() == [("Shake", "toggled", it) for it in (True, False, True)]
    screen.Shake.clickable = False
    screen.click("Shake")
    screen.Shake.checked = False
    screen.step()
    assert screen.fired() == []


def test_keys_choose_from_a_dropdown(screen):
    screen.taps("down", "down", "enter", "down", "pad_down", "down", "up")
    assert screen.Level.is_open and screen.Level.selected == 0 and screen.focus == "Level"
    screen.taps("pad_a")
    assert (screen.fired(), screen.Level.selected_text) == ([("Level", "option_selected", 2)], "c")
    screen.taps("enter", "end", "enter", "enter", "enter")
    assert screen.fired() == [("Level", "option_selected", 11)]


def test_the_mouse_chooses_from_a_list_that_scrolls_and_covers_what_is_below(screen):
    screen.click("Level")
    screen.turn_wheel(-99)
    shown = words(screen)[3:]
    assert shown[-1].text == "l" and len(shown) < 12 and shown[-1].position.y < 600
    screen.click(shown[0].position)
    assert screen.Back.screen_rect.contains(shown[0].position)
    assert screen.fired() == [("Level", "option_selected", 12 - len(shown))]
    assert screen.seen == [] and not screen.Level.is_open


@pytest.mark.parametrize("is_paused", [False, True])
def test_what_closes_a_list_does_nothing_else(screen, is_paused):
    screen.scene.paused = is_paused
    for close in (lambda: screen.tap("escape"), lambda: screen.click("Shake")):
        screen.click("Level")
        screen.seen.clear()
        assert screen.ui.pointer_over_ui and screen.Level.is_open
        close()
        assert (screen.Level.is_open, screen.seen, screen.fired()) == (False, [], [])


def test_a_list_near_the_bottom_opens_upwards(tmp_path):
    screen = Screen(tmp_path, 'object A { Dropdown { anchor = "bottom"; options = ["a", "b"] } }')
    screen.tap("accept")
    assert [it.position.y < screen.A.screen_rect.top for it in words(screen)] == [False, True, True]


def test_a_test_clicks_an_option_of_an_open_list_by_its_text(tmp_path):
    screen = Screen(tmp_path, "object A { Dropdown {} }")
    screen.A.options = [f"Option {it}" for it in range(30)]
    for index in (25, 1):
        screen.click("A")
        screen.click(f"Option {index}")
        assert (screen.A.selected, screen.A.is_open) == (index, False)


def test_options_may_change_in_place_even_while_the_list_is_open(screen):
    width = screen.Level.screen_rect.right
    screen.Level.options.append("a much longer option than all of the others")
    assert screen.Level.screen_rect.right > width
    screen.click("Level")
    screen.tap("end")
    del screen.Level.options[1:]
    screen.taps("enter", "enter")
    screen.Level.options.clear()
    screen.taps("down", "enter")
    assert screen.fired() == [("Back", "clicked")] and screen.Level.selected_text == ""


def test_the_focus_is_announced(screen):
    assert screen.fired("focus") == [("Volume", "focus_entered")]
    screen.tap("down")
    assert screen.fired("focus") == [("Volume", "focus_exited"), ("Shake", "focus_entered")]
    assert screen.ui.focused is None and screen.Shake.is_focused


@pytest.mark.parametrize(
    ("field", "number"),
    [("maximum", math.inf), ("minimum", math.nan), ("step", 1e-320)],
)
def test_a_slider_with_absurd_numbers_stays_where_it_is(tmp_path, field, number):
    screen = Screen(tmp_path, "object A { Slider { step = 0.1 } }")
    setattr(screen.A, field, number)
    screen.taps("right", "left")
    assert screen.A.value == 0.5


def test_a_grid_with_absurd_padding_is_no_error(tmp_path):
    screen = Screen(tmp_path, "object A { Grid {} object B { Button {} } }")
    screen.A.padding = 1e308
    screen.step()
    assert screen.scene.errors == []
