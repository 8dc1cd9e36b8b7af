"""What a change of one tile, and a checkpoint, cost on a large map beside a small one."""

import random
import statistics
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from targets import compare, print_targets
from timing import DELTA, seconds_of

from wireplay import Assets, NavGrid, Scene, TileMap, Vec2

SIDES = 1000, 30


def cave(folder: Path, side: int) -> TileMap:
    """Solid, but for one cell in ten."""
    dice = random.Random(0)
    cells = ",".join(dice.choices("01", (1, 9), k=side * side))
    Image.new("RGB", (16, 16)).save(folder / "rock.png")
    (folder / "cave.tmx").write_text(
        f'<map orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" '
        'tileheight="16"><tileset firstgid="1" tilewidth="16" tileheight="16">'
        f'<image source="rock.png"/></tileset><layer><data encoding="csv">{cells}</data></layer>'
        "</map>"
    )
    scene = Scene(headless=True, strict=True)
    scene.services[Assets].root = folder
    level = scene.create_object().add_component(TileMap, file="cave.tmx", solid_tiles=[1])
    level.game_object.add_component(NavGrid, tile_map=level).is_free(Vec2())
    scene.tick(2 * DELTA)
    return level


def dig(level: TileMap, dice: random.Random) -> None:
    """With the frame in which collision follows, and a query of the paths."""
    cell = Vec2(dice.randrange(level.columns), dice.randrange(level.rows))
    level.set_tile(cell, 1 - level.tile_at(cell))
    level.scene.tick(2 * DELTA)
    level.game_object.get_component(NavGrid).is_free(Vec2())


def medians(*works) -> list[float]:
    rounds = [[seconds_of(work) for work in works] for _ in range(300)]
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        levels = [cave(Path(scratch), side) for side in SIDES]
        checkpoints = medians(*(level.scene.checkpoint for level in levels))
        changes = medians(*(partial(dig, level, random.Random(1)) for level in levels))
    sizes = "{0} by {0} cells to {1} by {1}".format(*SIDES)
    print_targets(
        [
            compare(f"Changing one tile, {sizes}", *changes, 2),
            compare(f"A checkpoint of an unchanged map, {sizes}", *checkpoints, 2),
        ]
    )
