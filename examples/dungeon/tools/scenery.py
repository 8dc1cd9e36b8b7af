"""The tiles, the darkness, and the title's picture."""

import random

import font
import numpy as np
from drawing import INK, blank, picture, sheet, with_outline
from PIL import Image, ImageDraw

# For each floor: the ground and the walls from dark to light, and what grows on them.
STONES = [
    ("#2a2536 #3d3749 #474054 #575064", "#2c2638 #5d566e #746c84 #9a92a6", "#5c8a4a"),
    ("#1c2c2c #2c4240 #344c48 #425e56", "#1c2e2c #436458 #587e68 #84a888", "#8cc850"),
    ("#30261f #4a3c30 #554638 #685642", "#382a22 #7e6648 #9a805a #c4aa7c", "#d8ccb0"),
    ("#1c2238 #2c3654 #343f60 #435076", "#1e2440 #45548a #5a6ea8 #8ca4d4", "#78e8dc"),
    ("#24161e #3c242c #462a32 #58363a", "#2a141c #6a3034 #88423c #b46a50", "#f5892e"),
]
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16


def masonry(blocks, shades, seed):
    """Blocks of stone, as left, top, width and height. They wrap around at the right."""
    mortar, dark, plain, light = shades.split()
    dice, tile = random.Random(seed), blank(16, 16, mortar)
    pen = ImageDraw.Draw(tile)
    for left, top, width, height in blocks:
        shade = dice.choice([dark, plain, plain])
        for x in (left, left - 16):
            pen.rectangle((x, top, x + width - 2, top + height - 2), shade)
            pen.line((x, top, x + width - 3, top), light if shade == plain else plain)
        for _ in range(width * height // 40):
            spot = (left + dice.randrange(width - 1)) % 16, top + dice.randrange(1, height - 1)
            pen.point(spot, dark if shade == plain else plain)
    return tile


def shaded(tile, box, alpha):
    result = tile.copy()
    result.alpha_composite(blank(box[2] - box[0], box[3] - box[1], (12, 8, 22, alpha)), box[:2])
    return result


def decorated(tile, text, corner):
    result = tile.copy()
    result.alpha_composite(picture(text), corner)
    return result


def overgrown(tile, color, seed):
    dice, result = random.Random(seed), tile.copy()
    pen = ImageDraw.Draw(result)
    for _ in range(4):
        x, y = dice.randrange(2, 13), dice.randrange(3, 14)
        pen.point([(x, y), (x - 1, y - 1), (x + 1, y - 1)][: dice.randint(1, 3)], color)
    return result


def stairs(shades):
    tile, colors = blank(16, 16, INK), shades.split()
    pen = ImageDraw.Draw(tile)
    for step, color in enumerate([colors[3], colors[2], colors[1], colors[0]]):
        pen.rectangle((2 + 3 * step, 2 + 2 * step, 3 + 3 * step, 14), color)
    pen.rectangle((0, 0, 15, 15), outline="#c8902c")
    pen.line((0, 0, 15, 0), "#ffd85a")
    return tile


def edged(top, sides, shades):
    """With a coping on the sides whose bits are set: up, right, down and left."""
    _, dark, plain, light = shades.split()
    tile = top.copy()
    for bit, turn in enumerate((0, -90, 180, 90)):
        if sides >> bit & 1:
            coping = blank(16, 16)
            pen = ImageDraw.Draw(coping)
            for row, color in enumerate([INK, light, plain, plain, dark][bit == 2 :]):
                pen.line((0, row, 15, row), color)
            pen.line((7, 1, 7, 3), dark)
            tile.alpha_composite(coping.rotate(turn))
    return tile


def tiles_of(ground, wall, growth):
    """In the order of `Look` in painter.graph."""
    slabs = [
        [(0, 0, 16, 16)],
        [(0, 0, 8, 8), (8, 0, 8, 8), (0, 8, 16, 8)],
        [(0, 0, 8, 16), (8, 0, 8, 8), (8, 8, 8, 8)],
    ]
    floors = [masonry(blocks, ground, seed) for seed, blocks in enumerate(slabs, 4)]
    bones = ".ccc...... ckckc..... ccccc...c. .cCc..Cc.c .....Cc... ...cc..... ....c....."
    bricks = [(x + row % 2 * 4, 4 + row * 4, 8, 4) for row in range(3) for x in (0, 8)]
    faces = [masonry([(4, 0, 8, 4), (12, 0, 8, 4), *bricks], wall, seed) for seed in (1, 2)]
    faces = [shaded(shaded(it, (0, 0, 16, 2), 60), (0, 12, 16, 16), 50) for it in faces]
    banner = "YyyyyyyY .RrrrrR. .RryyrR. .RyrryR. .RryyrR. .RrrrrR. .RrrrrR. .Rr..rR. .R....R."
    top = masonry([(0, 0, 8, 8), (8, 0, 8, 8), (4, 8, 8, 8), (12, 8, 8, 8)], wall, 7)
    return [
        *floors,
        overgrown(floors[0], growth, 3),
        decorated(floors[0], bones.replace("c", "C"), (3, 4)),
        shaded(shaded(floors[0], (0, 0, 16, 5), 60), (0, 0, 16, 2), 60),
        faces[0],
        overgrown(faces[1], growth, 8),
        decorated(faces[0], banner, (4, 4)),
        stairs(wall),
        *(edged(shaded(top, (0, 0, 16, 16), 130), sides, wall) for sides in range(16)),
    ]


def tileset():
    return sheet([tile for stones in STONES for tile in tiles_of(*stones)], 26)


def darkness():
    """Remembered, then unknown."""
    alphas = (56, 255)
    return sheet([blank(16, 16, (10, 8, 20, alpha)) for alpha in alphas], len(alphas))


def chart():
    """The small map's colours, in the order of `Tile` in board.graph."""
    return sheet([blank(2, 2, it) for it in ("#8a829a", "#3d3749", "#ffd85a", "#78e8dc")], 4)


def torch():
    flames = ["..o. .oo. .oyo oyyo oywo", ".o.. .oo. oyo. oyyo owyo", ".... ..o. .oyo oywo oywo"]
    return sheet([with_outline(picture(f"{it} nAAn .bB. .bB. .nn.")) for it in flames], 3)


def gate():
    """The way in: an arch, and stairs that lead down to a red light."""
    tiles, scene = tiles_of(*STONES[0]), blank(240, 136)
    bricks = [(x + row % 2 * 4, row * 4, 8, 4) for row in range(4) for x in (0, 8)]
    dice = random.Random(2)
    for x in range(0, 240, 16):
        for y in range(-8, 136, 16):
            wall = masonry(bricks, STONES[0][1], dice.random())
            wall = overgrown(wall, STONES[0][2], x + y) if dice.random() < 0.2 else wall
            scene.paste(wall if y < 104 else tiles[5 if y == 104 else dice.randrange(4)], (x, y))
    pen = ImageDraw.Draw(scene)
    for box, color in (((131, 21, 209, 99), INK), ((132, 22, 208, 98), "#9a92a6")):
        pen.pieslice(box, 180, 360, color)
        pen.rectangle((box[0], 60, box[2], 104), color)
    for angle in np.radians(np.arange(0, 181, 20)):
        pen.line((170, 60, 170 + 38 * np.cos(angle), 60 - 38 * np.sin(angle)), "#5d566e")
    for y in range(69, 104, 9):
        pen.line((132, y, 208, y), "#5d566e")
    depths = [
        "#140f1e",
        "#2a141c",
        "#481c28",
        "#702434",
        "#a83438",
        "#e05c30",
        "#f5a03e",
        "#ffe08a",
    ]
    for step, color in enumerate(depths):
        half, top = 30 - 3 * step, 30 + 6 * step
        pen.pieslice((170 - half, top, 170 + half, top + 2 * half), 180, 360, color)
        pen.rectangle((170 - half, top + half, 170 + half, 104 - 2 * step), color)
        pen.line((170 - half, 104 - 2 * step, 170 + half, 104 - 2 * step), depths[min(7, step + 2)])
    y, x = np.mgrid[0:136, 0:240]
    lamps = [(170, 92, 95, 0.9), (118, 62, 46, 0.8), (222, 62, 46, 0.8)]
    light = sum(
        power * np.clip(1 - np.hypot(x - at_x, y - at_y) / reach, 0, 1)
        for at_x, at_y, reach, power in lamps
    )
    light = np.floor(np.clip(light, 0, 1) * 8 + np.tile(_BAYER, (34, 60)))[..., None] / 8
    tint = np.array([0.24, 0.24, 0.36]) + light * np.array([1.15, 0.78, 0.42])
    pixels = np.array(scene)
    pixels[..., :3] = np.clip(pixels[..., :3] * tint, 0, 255)
    return Image.fromarray(pixels)


def logo(word="EMBERDEEP"):
    shapes, letters, left = font.glyphs(), blank(300, 32), 0
    pen = ImageDraw.Draw(letters)
    for letter in word:
        for x, y in shapes[letter]:
            pen.rectangle((left + x * 3, y * 4, left + x * 3 + 4, y * 4 + 3), "white")
        left += font.width_of(shapes[letter]) * 3 + 5
    mask = letters.crop(letters.getbbox()).getchannel("A")
    fire = blank(*mask.size)
    for row, color in enumerate(
        ["#fff4c8", "#ffd85a", "#ffd85a", "#f5a03e", "#f5892e", "#e05c30", "#c03c38"]
    ):
        fire.paste(color, (0, row * 4, fire.width, row * 4 + 4))
    word_picture = blank(mask.width, mask.height + 3)
    for drop in (3, 2, 1):
        word_picture.paste("#5c1c30", (0, drop), mask)
    word_picture.paste(fire, (0, 0), mask)
    return with_outline(word_picture)
