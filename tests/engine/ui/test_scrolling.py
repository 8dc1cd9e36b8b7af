"""Scrolls, grids, and widgets that grow."""

import pytest

from support.widgets import Screen, drawn
from wireplay_engine.rendering.batch import TextDraw
from wireplay_engine.ui.button import Button
from wireplay_engine.world.values import Vec2


def rows(count, widget="Button", fields="size = vec2(0, 40)"):
    return "".join(
        f'object R{n} {{ {widget} {{ text = "{n}"; {fields} }} }}\n' for n in range(count)
    )


def listing(count=50, fields="", widget="Button"):
    """The list is from 200 to 400 down the screen, and a row begins every 50."""
    return f"""object List {{
        Scroll {{ size = vec2(200, 200); padding = 0; {fields} }}
        Column {{ gap = 10 }}
        {rows(count, widget)}
    }}
    object Back {{ Button {{ text = "Back"; offset = vec2(0, 150) }} }}"""


@pytest.fixture
def screen(tmp_path):
    return Screen(tmp_path, listing())


def test_only_what_is_near_the_window_is_drawn_and_it_is_clipped(screen):
    screen.List.scrolled = Vec2(0, 1000)
    texts = [it for it in drawn(screen.scene) if isinstance(it.draw, TextDraw)]
    assert [it.draw.text for it in texts] == ["19", "20", "21", "22", "23", "24", "Back"]
    assert {it.clip for it in texts} == {(300, 200, 492, 400), None}
    assert screen.R20.screen_rect == (300, 200, 492, 240)


def test_what_is_out_of_sight_cannot_be_clicked(screen):
    screen.click((400, 410))
    screen.click((400, 450))
    screen.click("R40")
    assert screen.fired() == [("Back", "clicked"), ("R40", "clicked")]


def test_the_wheel_scrolls_what_is_under_the_mouse_and_lays_nothing_out(screen):
    screen.hover("Back")
    screen.turn_wheel(-1)
    assert (screen.List.scrolled, screen.seen) == ((0, 0), ["wheel"])
    screen.hover((400, 220))
    layouts = screen.ui._arrangement.layouts
    screen.turn_wheel(-2.5)
    assert (screen.List.scrolled, screen.seen) == ((0, 100), ["wheel"]) and screen.R2.is_hovered
    screen.turn_wheel(-999)
    assert screen.List.scrolled == screen.List.scroll_limit == (0, 2290)
    assert screen.ui._arrangement.layouts == layouts


def test_its_bar_is_dragged(screen):
    screen.drag((496, 210), (700, 210 + 88))
    assert screen.List.scrolled.y == pytest.approx(2290 / 2)
    screen.click((496, 399))
    assert screen.List.scrolled.y == 2290


def test_it_follows_the_focus_which_leaves_only_at_its_ends(screen):
    screen.taps(*["down"] * 4)
    assert (screen.focus, screen.R4.screen_rect.bottom) == ("R4", 400)
    screen.R49.focus()
    screen.step()
    assert screen.R49.screen_rect.bottom == 400
    screen.taps("down")
    assert screen.focus == "Back"
    screen.taps("pad_up")
    screen.hold("up", seconds=5)
    assert (screen.focus, screen.List.scrolled) == ("R0", (0, 0))


def test_page_keys_the_right_stick_and_arrows_scroll_text(tmp_path):
    screen = Screen(tmp_path, listing(10, "focusable = true", "Label"))
    places = []
    for key in ("down", "page_down", "pad_right_stick_up", "page_down", "down"):
        screen.tap(key)
        places.append(screen.List.scrolled.y)
    assert (places, screen.focus) == ([40, 220, 200, 290, 290], "Back")


def test_a_log_sticks_to_its_end_and_new_rows_leave_the_focus_alone(screen):
    screen.List.scrolled = Vec2(0, 1e9)
    holder = screen.scene.create_object("Holder", screen.find("List"))
    row = screen.scene.create_object("New", holder).add_component(Button, size=Vec2(0, 40))
    screen.step()
    assert (row.screen_rect.bottom, screen.focus) == (400, "R0")
    screen.List.scroll_to(screen.find("R10"))
    assert screen.R10.screen_rect.top == 200


def test_scrolls_nest_and_go_sideways(tmp_path):
    shelf = f"""object Shelf {{
        Scroll {{ direction = "horizontal"; padding = 0; thickness = 0 }}
        Row {{ gap = 0 }}
        {rows(9, fields="size = vec2(100, 40)")}
    }}"""
    screen = Screen(
        tmp_path,
        f"""object List {{
            Panel {{ size = vec2(220, 220); padding = 10 }}
            Scroll {{ padding = 0; thickness = 0 }}
            Column {{ gap = 0 }}
            object Top {{ Button {{ size = vec2(0, 300) }} }}
            {shelf}
        }}""",
    )
    screen.R8.focus()
    screen.step()
    assert screen.R8.screen_rect == (400, 360, 500, 400)
    screen.hover("R8")
    screen.turn_wheel(100)
    screen.turn_wheel(100)  # the inner one is at its start, so the outer one goes on
    assert screen.R0.screen_rect == (300, 500, 400, 540)


@pytest.mark.parametrize(
    ("fields", "second", "last"),
    [
        ("columns = 2", (70, 0, 130, 20), (0, 60, 60, 80)),
        ("columns = 2; size = vec2(210, 0)", (110, 0, 210, 20), (0, 60, 100, 80)),
        ("size = vec2(200, 0)", (70, 0, 130, 20), (70, 30, 130, 50)),
        ("cell_size = vec2(80, 40); padding = 5", (95, 5, 175, 45), (365, 5, 445, 45)),
    ],
)
def test_a_grid_fills_equal_cells_row_by_row(tmp_path, fields, second, last):
    cell = "Panel {{ padding = 0 }} Bar {{ size = vec2({}, 20) }}"
    cells = "".join(f"object C{n} {{ {cell.format(60 - n)} }}\n" for n in range(5))
    grid = f'Grid {{ anchor = "top_left"; margin = 0; gap = 10; {fields} }}'
    screen = Screen(tmp_path, f"object A {{ {grid}\n{cells} }}")
    assert (screen.C1.screen_rect, screen.C4.screen_rect) == (second, last)


def test_a_row_fills_its_panel_and_shares_the_room_out(tmp_path):
    screen = Screen(
        tmp_path,
        f"""object A {{
            Panel {{ size = vec2(420, 220); padding = 10 }}
            Row {{ anchor = "fill"; gap = 0 }}
            object Icon {{ Picture {{ image = "a.png"; size = vec2(100, 0) }} }}
            object Words {{ Label {{ grow = 2; text = "{"many words " * 5}" }} }}
            object Rest {{ Button {{ grow = 1 }} }}
        }}""",
    )
    assert (screen.Words.screen_rect, screen.Rest.screen_rect.right) == ((300, 200, 500, 400), 600)
    (words,) = [it.draw for it in drawn(screen.scene) if isinstance(it.draw, TextDraw)]
    assert words.wrap_width == pytest.approx(200)
