"""Takes the pictures of docs/levels.md by using the editor. Run this file to take them again."""

import shutil
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from support import display  # noqa: E402
from support.screenshots import editor_window  # noqa: E402
from wireplay_engine.rendering.view import Viewpoint  # noqa: E402
from wireplay_engine.world.values import Vec2  # noqa: E402

IMAGES = ROOT / "docs" / "images"
NAMES = ("levels-paint.png", "levels-terrain.png", "levels-collision.png", "levels-clips.png")

_SIZE = (1400, 900)
_SIDES = {"T": (0, -1), "L": (-1, 0), "R": (1, 0), "B": (0, 1)}


def _take(ui, screenshot):
    def picture(*panels):
        image, boxes = screenshot(), [ui.rect(f"panel {name}") for name in panels]
        margin = 0 if panels[0] == "Scene" else 8
        box = boxes[0][0] - margin, boxes[0][1] - margin, boxes[-1][2] + 8, boxes[0][3] + margin
        return image.crop(tuple(map(round, box)))

    def cell(column, row):
        return tuple(ui.editor.scene_panel.to_screen((16 * column + 8, 16 * row + 8)))

    ui.scroll("panel Scene", 1)  # so that the view no longer follows the game's screen
    ui.editor.scene_panel.eye = Viewpoint(Vec2(660.0, 140.0), 2.0)
    ui.menu("Paint a map", "Edit the tiles' collision", "tileset tile 8")
    ui.move((0, 0))
    collision = picture("maps/woods.tsx")
    ui.menu("Terrain", "New terrain", "terrain.kind", "Sides", "terrain.name")
    ui.type("Earth\n")
    for tile, sides in enumerate(("TLRB", "TLB", "TRB", "TB", "LRB", "LB", "RB", "B")):
        left, top, right, bottom = ui.rect(f"tileset tile {tile}")
        for x, y in map(_SIDES.get, sides):
            ui.click((left + (right - left) * (x + 1.5) / 3, top + (bottom - top) * (y + 1.5) / 3))
    ui.move((0, 0))
    terrain = picture("maps/woods.tsx")
    ui.menu("tab Scene", "terrain Earth", "Rectangle")
    ui.drag(cell(40, 6), cell(44, 6), steps=1)
    ui.drag(cell(47, 3), cell(51, 4), steps=1)
    ui.click("Brush")
    ui.drag("tile 35", "tile 36", steps=1)
    ui.move(cell(41, 5))
    paint = picture("Scene", "Inspector")
    ui.click("Done")
    ui.open("art/fox.png")
    ui.menu("clip run", "clip frame 1")
    ui.move((0, 0))
    return paint, terrain, collision, picture("art/fox.png")


def take_all(into):
    display._SCREEN = "1600x1000x24"
    with tempfile.TemporaryDirectory() as folder, display.virtual_display():
        game = Path(shutil.copytree(ROOT / "examples/platformer", Path(folder).resolve() / "game"))
        with editor_window(game, _SIZE) as (ui, screenshot):
            for name, image in zip(NAMES, _take(ui, screenshot), strict=True):
                image.save(Path(into, name), optimize=True)


if __name__ == "__main__":
    take_all(sys.argv[1] if sys.argv[1:] else IMAGES)
