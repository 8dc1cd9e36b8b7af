"""From an empty folder to an exported platformer, with a real mouse and keyboard and no code."""

import shutil
import subprocess
import time
from pathlib import Path

import pytest

from support.display import focus_window, grab_screen, virtual_display, wait_until, xdotool
from support.editor import real_editor
from wireplay.testing import Game

ART = Path(__file__).parents[3] / "examples/platformer/art"
TILE, GROUND_ROW = 16, 9


def enter(ui, field, words):
    ui.click(field)
    ui.press("ctrl+a")
    ui.type(f"{words}\n")


def add_node(ui, pin, words, down=0):
    """Drops a wire on nothing, and types into the palette."""
    x, y = ui.point(pin)
    ui.drag(pin, (x + (24 if pin.startswith("out") else -24), y + down))
    ui.point("palette")
    ui.type(f"{words}\n")


def add_root(ui, words):
    left, _, _, bottom = ui.rect("canvas")
    ui.right_click((left + 40, bottom - 220))
    ui.point("palette")
    ui.type(f"{words}\n")


def add_component(ui, words):
    ui.click("Add component")
    ui.point("Search components")
    ui.type(f"{words}\n")


def cell(ui, column, row):
    left, top, right, _ = ui.rect("map")
    size = (right - left) / 40
    return left + (column + 0.5) * size, top + (row + 0.5) * size


def set_up_the_project(ui, art):
    ui.click("Project settings")
    ui.menu("usual sizes", "320 by 180", "window.pixel_art", "Input page", "Add an action")
    ui.type("hop\n")
    ui.point("press a key")
    ui.press("h")
    ui.menu("tab Scene", "File", "Import...")
    enter(ui, "Path", art)
    ui.click("browse coin.png")
    ui.press("ctrl+a")
    ui.click("Import")


def paint_the_level(ui):
    ui.menu("File", "New tile map...", "Create", "tile 0", "Rectangle")
    ui.drag(cell(ui, 0, GROUND_ROW), cell(ui, 19, GROUND_ROW + 1))
    ui.click("Done")


def make_the_hero(ui):
    ui.double_click("file art/fox.png")
    ui.menu("Add it to the scene", "Find the frames")
    ui.drag("frame 0", "frame 1")
    ui.click("New clip")
    ui.type("run\n")
    ui.drag("frame 2", "frame 5")
    ui.menu("tab Scene", "object Fox")
    enter(ui, "object.position.x", 40)
    enter(ui, "object.position.y", 120)
    add_component(ui, "character")
    add_component(ui, "new graph")

    add_node(ui, "out On update.signal", "walk")
    add_node(ui, "in Set CharacterController.velocity.x.to", "multiply", 60)
    enter(ui, "field *.b", 80)
    add_node(ui, "in *.a", "horizontal")
    enter(ui, "field input.axis.negative", "left")
    enter(ui, "field input.axis.positive", "right")
    add_node(ui, "out Set CharacterController.velocity.x.signal", "branch")
    add_node(ui, "in If.condition", "key pressed", 100)
    enter(ui, "field input.pressed.action", "hop")
    add_node(ui, "out If.then", "jump")
    enter(ui, "field Set CharacterController.velocity.y.to", -400)

    add_root(ui, "begin play")
    add_node(ui, "out On start.signal", "play animation")
    ui.menu("field Animator.play.clip", "run")


def make_the_score(ui):
    ui.menu("tab Scene", "Create an object", "Create Label")
    enter(ui, "Label.text", 0)
    ui.menu("Label.anchor", "top_left")
    add_component(ui, "new graph")
    ui.click("box On update")
    ui.press("Delete")
    ui.menu("Add to Variables", "New var")
    ui.type("score\n")
    ui.click("Add to Events")
    ui.type("collected\n")
    add_root(ui, "on collected")
    add_node(ui, "out On collected.signal", "add to score")
    add_node(ui, "out Add to score.signal", "set text")
    ui.drag("var score", "in Set Label.text.to")


def make_the_coins(ui):
    ui.click("tab Scene")
    ui.double_click("file art/coin.png")
    ui.menu("Add it to the scene", "Find the frames", "tab Scene", "object Coin")
    add_component(ui, "collider")
    ui.click("Collider.trigger")
    add_component(ui, "new graph")
    ui.click("box On update")
    ui.press("Delete")
    add_root(ui, "touch")
    add_node(ui, "out On trigger_enter.signal", "emit collected")
    add_node(ui, "out Emit collected.signal", "destroy")
    ui.click("tab Scene")
    ui.right_click("object Coin")
    ui.menu("Make a prefab...", "Create", "object Coin")
    ui.press("Delete")
    ui.menu("object Level", "Paint tiles", "Objects", "card coin.prefab")
    ui.drag(cell(ui, 6, GROUND_ROW - 1), cell(ui, 8, GROUND_ROW - 1))


def assert_it_plays(folder):
    game = Game(folder)
    game.step(seconds=1)
    fox, ground = game.find("Fox"), game.find("Fox").position.y
    assert game.component(fox, "CharacterController").is_on_ground
    frames = {game.step(6) or game.component(fox, "Sprite").frame for _ in range(12)}
    assert frames == {2, 3, 4, 5}
    game.tap("h")
    game.step(8)
    assert fox.position.y < ground - TILE
    game.step(seconds=1)
    game.hold("right", seconds=2)
    assert game.component("Label", "Label").text == "3"
    game.close()


def assert_running_changes_the_exports_score(program):
    with subprocess.Popen([program], cwd=program.anchor) as game:
        try:
            window = focus_window("^Fox Run$")

            def corner():
                picture = grab_screen(window)
                return picture.crop((0, 0, picture.width // 6, picture.height // 4))

            def steady_label():
                """Only the score is in that corner."""
                first, _, second = corner(), time.sleep(1), corner()
                return first == second and len(first.getcolors(1 << 20)) > 1 and first

            start = wait_until(steady_label, 60)
            xdotool("keydown", "Right")
            wait_until(lambda: steady_label() not in (False, start), 60)
            xdotool("keyup", "Right")
        finally:
            game.kill()


@pytest.mark.slow
def test_a_platformer_is_made_and_exported_with_the_mouse(tmp_path):
    folder, art = tmp_path / "fox-run", tmp_path / "downloads"
    folder.mkdir()
    art.mkdir()
    for name in ("fox.png", "coin.png", "tiles.png"):
        shutil.copy(ART / name, art)
    with virtual_display(keys=True):
        with real_editor(folder) as ui:
            set_up_the_project(ui, art)
            for stage in (paint_the_level, make_the_hero, make_the_score, make_the_coins):
                stage(ui)
            ui.menu("File", "Export...", "Save and export")
            assert_it_plays(folder)
            wait_until(lambda: ui.has("Close"), 900)
            assert ui.has("Play it") and ui.title == "Fox Run - Wireplay"
        assert_running_changes_the_exports_score(folder / "dist/Fox-Run/Fox-Run")
