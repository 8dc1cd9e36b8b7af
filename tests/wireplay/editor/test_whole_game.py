"""From an empty folder to a game that plays, with a real mouse and keyboard."""

import subprocess
import sys

import pytest

from support.display import focus_window, grab_screen, virtual_display, wait_until, xdotool
from support.editor import real_editor
from support.projects import run_wireplay

GRAPH = "on update { self.position += input.direction * 50 * time.delta }"


def add_node(ui, pin, offset, words, title):
    """Drops a wire on nothing, and picks from the palette."""
    x, y = ui.point(pin)
    ui.drag(pin, (x + offset[0], y + offset[1]))
    ui.point("palette")
    ui.type(words)
    ui.click(f"entry {title}")
    wait_until(lambda: not ui.has("palette"))


def circle_in(picture):
    """The middle of the white, as shares of the picture's size."""
    white = picture.convert("L").point(lambda value: 255 * (value > 250)).getbbox()
    return white and (
        (white[0] + white[2]) / 2 / picture.width,
        (white[1] + white[3]) / 2 / picture.height,
    )


def assert_arrows_move_it(grab):
    def hold(key, has_moved):
        xdotool("keydown", key)
        wait_until(lambda: has_moved(*circle_in(grab())), 60)
        xdotool("keyup", key)

    assert wait_until(lambda: circle_in(grab())) == pytest.approx((0.5, 0.5), abs=0.01)
    hold("Right", lambda x, y: x > 0.53)
    hold("Up", lambda x, y: y < 0.47)


@pytest.mark.slow
def test_a_game_is_built_with_the_mouse(tmp_path):
    (folder := tmp_path / "mover").mkdir()
    with virtual_display(keys=True):
        with real_editor(folder) as ui:
            ui.menu("Create an object", "Create Circle")
            ui.scroll("label Shape.kind", -10)
            ui.click("New graph for Shape.on_component_update")
            add_node(ui, "out On update.signal", (330, 0), "add pos", "Add to self.position")
            add_node(ui, "in Add to self.position.amount", (-30, 60), "multiply", "Multiply (*)")
            add_node(ui, "in *.b", (-40, 110), "delta", "time.delta")
            add_node(ui, "in *.a", (-40, 0), "multiply", "Multiply (*)")
            add_node(ui, "in *.a", (-40, -10), "arrow keys", "input.direction")
            ui.click("field *.b")
            ui.point("prompt")
            ui.type("50\n")
            ui.click("Play")
            ui.point("game picture")
            assert_arrows_move_it(lambda: ui.screenshot().crop(ui.rect("game picture")))
            ui.click("Stop")
            ui.press("ctrl+s")
            wait_until(lambda: ui.title == "Mover - Wireplay")
        assert " ".join((folder / "circle.graph").read_text().split()) == GRAPH
        assert run_wireplay("check", folder).returncode == 0
        with subprocess.Popen([sys.executable, "-m", "wireplay", "run", folder]) as game:
            try:
                window = focus_window("^Mover$")
                assert_arrows_move_it(lambda: grab_screen(window))
            finally:
                game.kill()
