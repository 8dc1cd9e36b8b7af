"""Hover, tooltips, and drag and drop."""

import pytest

from support.widgets import Screen, drawn
from wireplay_engine.rendering.batch import SpriteDraw, TextDraw
from wireplay_engine.ui.panel import Panel
from wireplay_engine.world.values import Vec2

SLOT = "Button { size = vec2(60, 60); accepts_drops = true }"
BAG = f"""object Bag {{
    Scroll {{ size = vec2(160, 150) }}
    Grid {{ columns = 2 }}
    object A {{
        {SLOT}
        object Sword {{ Picture {{ image = "a.png"; draggable = true; tooltip = "Sharp" }} }}
    }}
    {" ".join(f"object {name} {{ {SLOT} }}" for name in "BCDEFGH")}
}}
object Bin {{ Panel {{ anchor = "bottom_right"; size = vec2(90, 90); accepts_drops = true }} }}"""
STARTED = ("Sword", "drag_started")


@pytest.fixture
def screen(tmp_path):
    return Screen(tmp_path, BAG)


@pytest.mark.parametrize(("start", "target"), [("Sword", "B"), ((330, 235), "Bin")])
def test_the_mouse_drags_an_item_or_the_button_around_it(screen, start, target):
    screen.drag(start, target)
    assert screen.fired() == [
        STARTED,
        (target, "dropped", "Sword"),
        ("Sword", "drag_ended", target),
    ]
    assert screen.seen == []


def test_a_press_that_hardly_moves_is_a_click(screen):
    screen.drag("Sword", screen.Sword.screen_center + Vec2(2, 2))
    assert screen.fired() == [("A", "clicked")]


def test_a_drop_on_nothing_or_on_what_is_greyed_ends_with_none(screen):
    screen.B.clickable = False
    for target in ((5, 5), "B"):
        screen.drag("Sword", target)
        assert screen.fired() == [STARTED, ("Sword", "drag_ended", None)]


def lift(screen, to):
    screen.hover("Sword")
    screen.press("click")
    screen.step()
    screen.hover(to)


@pytest.mark.parametrize("how", ["cancel", "modal", "destroyed"])
def test_a_drag_can_be_called_off(screen, how):
    lift(screen, "B")
    if how == "cancel":
        screen.tap("escape")
    elif how == "modal":
        screen.scene.create_object().add_component(Panel, modal=True)
    else:
        screen.find("Sword").destroy()
    screen.step()
    screen.release("click")
    screen.step()
    assert screen.fired() == [STARTED, ("Sword", "drag_ended", None)][: 1 + (how != "destroyed")]
    assert screen.seen == []


def test_its_picture_follows_the_mouse_out_of_the_scroll_which_moves_at_its_edge(screen):
    lift(screen, (700, 100))
    faint, ghost = (it for it in drawn(screen.scene) if isinstance(it.draw, SpriteDraw))
    assert (faint.draw.color.a, ghost.draw.position, ghost.clip) == (0.3, (700, 100), None)
    screen.hover((430, 365))
    screen.step(seconds=2)
    screen.release("click")
    screen.step()
    assert ("H", "dropped", "Sword") in screen.fired()


@pytest.mark.parametrize(("accept", "down"), [("enter", "down"), ("pad_a", "pad_down")])
def test_holding_accept_picks_it_up_and_a_tap_still_clicks(screen, accept, down):
    screen.tap(accept)
    assert screen.fired() == [("A", "clicked")]
    screen.hold(accept, seconds=0.5)
    screen.taps(down, down, down, accept)
    assert screen.fired() == [STARTED, ("G", "dropped", "Sword"), ("Sword", "drag_ended", "G")]


def test_any_widget_hears_of_the_mouse_unless_it_is_covered(tmp_path):
    screen = Screen(
        tmp_path,
        """object Under { Label { size = vec2(300, 300) } }
        object Card { Panel { size = vec2(100, 100) } object Face { Label { text = "Hi" } } }""",
    )
    heard = []
    for place in ((260, 300), (360, 300), "Face", (0, 0)):
        screen.hover(place)
        heard.append([f"{name} {hook[8:]}" for name, hook in screen.fired("pointer")])
    assert heard == [
        *(["Under entered"], ["Under exited", "Card entered"]),
        *(["Face entered"], ["Face exited", "Card exited"]),
    ]


def test_a_tooltip_waits_for_the_focus_or_the_mouse_to_rest(screen):
    assert screen.ui.tooltip == ""
    screen.step(seconds=0.6)
    assert screen.ui.tooltip == "Sharp"
    screen.Bin.tooltip = "Throws it away. " * 9
    screen.hover((780, 580))
    assert screen.ui.tooltip == ""
    screen.step(seconds=0.6)
    *_, card, text = (it.draw for it in drawn(screen.scene))
    assert isinstance(text, TextDraw) and text.text == screen.ui.tooltip == screen.Bin.tooltip
    assert (card.position + card.size / 2).x <= 800 and (card.position + card.size / 2).y < 580
