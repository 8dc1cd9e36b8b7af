"""Takes the pictures of the editor in docs/tutorial.md. Run this file to take them again."""

import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from support import display  # noqa: E402
from support.screenshots import editor_window, start_window  # noqa: E402
from test_tutorial import Reader, build_the_screen, make_an_enemy  # noqa: E402
from wireplay.templates.creating import STARTER, create  # noqa: E402

IMAGES = ROOT / "docs" / "images"

_SIZE = (1440, 900)


def _of_the_start_screen(ui, screenshot):
    for field, text in {"Name": "gem-run", "In the folder": "~/games"}.items():
        ui.click(field)
        ui.type(text)
    ui.click("template starter")
    ui.move((0, 0))
    return screenshot()


def _of_the_editor(ui, screenshot):
    def upper_panels(left=0):
        top, bottom = ui.rect("tab Scene")[1], ui.rect("tab Problems")[1] - 4
        return screenshot().crop((round(left), round(top), _SIZE[0], round(bottom)))

    reader = Reader(ui)
    make_an_enemy(ui, reader)
    ui.menu("tab Scene", "object Enemy")
    ui.drag(*(tuple(ui.editor.scene_panel.to_screen(it)) for it in ((480, 270), (130, 110))))
    ui.move((0, 0))
    yield "enemy", upper_panels()
    ui.open("graphs/enemy.graph")
    reader.declare("speed", "Add to Variables", "New prop")
    reader.set("Value", "120")
    x, y = ui.point("out On update.signal")
    ui.drag((x, y), (x + 110, y + 10))
    ui.type("move")
    yield "palette", upper_panels(ui.rect("canvas")[0])
    ui.press("escape")
    build_the_screen(ui, reader)
    ui.click("object.active")  # which the tutorial's last step unticked
    ui.move((0, 0))
    yield "panel", upper_panels()


def take_all(into):
    display._SCREEN = "1600x1000x24"
    with tempfile.TemporaryDirectory() as folder, display.virtual_display():
        game = Path(folder).resolve() / "gem-run"
        with start_window(game.with_name("data"), (1280, 720)) as started:
            pictures = {"start": _of_the_start_screen(*started)}
        create(game, STARTER)
        with editor_window(game, _SIZE) as opened:
            pictures |= dict(_of_the_editor(*opened))
    for name, picture in pictures.items():
        picture.save(Path(into, f"tutorial-{name}.png"), optimize=True)


if __name__ == "__main__":
    take_all(sys.argv[1] if sys.argv[1:] else IMAGES)
