import sys
import tomllib

import pytest

from support.display import screen as screen
from support.display import wait_until, xdotool
from support.editor import create_context, imgui, real_editor
from support.projects import run_wireplay, write_files, write_project

GRAPH = """on update {
    if input.pressed("space") { screen.background = color("#00ff00") }
    if input.pressed("b") { screen.background = color("#0000ff") }
    if input.pressed("mouse_left") and distance(input.pointer, vec2(200, 150)) < 8 {
        screen.background = color("#ffff00")
        save("best", 1)
    }
}
"""
GAME = {
    "main.scene": 'scene { background = color("#ff0000") }\n'
    'object A { Script { graph = "a.graph" } }',
    "a.graph": GRAPH,
}


@pytest.mark.slow
def test_an_empty_folder_and_recovery_after_a_kill(screen, tmp_path):
    (folder := tmp_path / "fresh").mkdir()
    data, line = tmp_path / "fresh-data", "# Hello, [world]; it's 5/8!"
    with real_editor(folder) as ui:
        saved = (folder / "game.toml").read_text()
        ui.menu("Project settings", "As text page")
        ui.click("text")
        ui.type(line)
        ui.press("shift+Home", "ctrl+c", "End", "Return", "ctrl+v")
        assert ui.title == "*Fresh - Wireplay"
        journal = wait_until(lambda: list(data.glob("*/recovery/*/*.json")))[0]
        ui.idle()
        ui.process.kill()
    assert journal.exists() and (folder / "game.toml").read_text() == saved
    with real_editor(folder) as ui:
        ui.click("Recover")
        ui.press("ctrl+q")
        ui.move("Save")
        ui.settle()
        xdotool("click", 1)
        assert ui.process.wait(30) == 0
    assert (folder / "game.toml").read_text() == f"{saved}{line}\n{line}"
    assert not list(data.glob("*/recovery/*/*")) and not list(tmp_path.rglob("*.ini"))
    assert run_wireplay("run", folder, "--headless", "--frames", 1).returncode == 0


@pytest.mark.slow
def test_the_game_gets_input_only_while_it_has_focus(screen, tmp_path):
    scale = "1.25"  # so that the pointer has to be converted
    with real_editor(write_project(tmp_path / "game", GAME), WIREPLAY_UI_SCALE=scale) as ui:

        def color():
            middle = tuple(round(it * float(scale)) for it in ui.point("game picture"))
            return ui.screenshot().getpixel(middle)

        ui.click("Play")
        wait_until(lambda: ui.has("game picture") and color() == (255, 0, 0))
        ui.press("space")
        wait_until(lambda: color() == (0, 255, 0))
        ui.click("tab Log")
        ui.press("b")
        assert color() == (0, 255, 0)
        left, top, right, bottom = ui.rect("game picture")
        ui.click((left + (right - left) / 4, top + (bottom - top) / 4))
        wait_until(lambda: color() == (255, 255, 0))
        ui.press("F8")
        ui.idle()
        assert not ui.has("game picture") and not (tmp_path / "game-data" / "game").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_it_says_how_to_get_a_display(tmp_path):
    result = run_wireplay("edit", tmp_path)
    assert result.returncode == 1 and "needs a display" in result.stderr
    assert not list(tmp_path.iterdir())


def test_it_says_how_to_get_the_extra(tmp_path):
    write_files(tmp_path, {"sitecustomize.py": "import sys; sys.modules['imgui_bundle'] = None"})
    result = run_wireplay("edit", tmp_path, PYTHONPATH=str(tmp_path))
    assert result.returncode == 1 and 'pip install -e ".[editor]"' in result.stderr


def test_it_leaves_a_folder_of_other_things_alone(tmp_path):
    result = run_wireplay("edit", write_files(tmp_path, {"letter.txt": "Dear"}))
    assert result.returncode == 1 and "wireplay new" in result.stderr


def test_chords_survive_any_timing_of_frames(screen):
    from wireplay.editor.backend.events import Events
    from wireplay_engine.platform.window import Window

    control, letter, seen = 341, ord("S"), 0
    with Window("Keys", (100, 100)):
        context = create_context()
        imgui.get_io().display_size = (100, 100)
        events = Events(lambda x, y: (x, y))
        strokes = [(control, 1, 0), (letter, 1, 2), (control, 0, 2), (letter, 0, 0)]
        for split in range(4):
            for batch in (strokes[:split], strokes[split:], [], [], [], []):
                for code, action, modifiers in batch:
                    events._on_key(code, 0, action, modifiers)
                imgui.new_frame()
                seen += imgui.is_key_chord_pressed(int(imgui.Key.mod_ctrl) | int(imgui.Key.s))
                imgui.render()
        imgui.destroy_context(context)
    assert seen == 4


@pytest.mark.slow
def test_from_the_start_screen_to_a_bound_key_and_on_to_another_project(screen, tmp_path):
    home = tmp_path / "home"
    with real_editor(None, data=write_files(home, {"letter.txt": "Dear"})) as ui:
        ui.menu("template empty", "Create", "Project settings", "Input page")
        for key in ("Escape", "F5", "Return"):
            ui.click("Bind left")
            ui.point("press a key")
            ui.press(key)
        ui.click("Bind left")
        ui.right_click("press a key")
        ui.menu("Bind left", "Cancel", "Help", "Tutorial")
        ui.press("ctrl+o")
        ui.menu("Save", "template pong", "Create", "Play", "Help", "Tutorial")
        ui.point("Show the game")
        assert ui.title == "My Game 2 - Wireplay"
        ui.press("ctrl+o")
        ui.click("recent My Game")
        wait_until(lambda: ui.title == "My Game - Wireplay")
        ui.press("ctrl+q")
        assert ui.process.wait(30) == 0
    bound = tomllib.loads((home / "My Game/game.toml").read_text())["input"]["left"]
    assert bound[4:] == ["escape", "f5", "enter", "mouse_right"]
