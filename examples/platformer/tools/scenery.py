"""The tileset's picture, and the backdrops that scroll behind the level."""

import math
import random

from PIL import Image, ImageColor, ImageDraw
from pixels import PALETTE, blank, cell, outlined, pixels
from sprites import SPRITES

# Where things are in the tileset. The first eight tiles are ground: see `ground`.
COLUMNS, ROWS = 8, 8
SLOPE_UP, SLOPE_DOWN, UNDER_UP, UNDER_DOWN, STONES, ROOTS, PLANK, THORNS = range(8, 16)
WATER, DEEP_WATER, PLANTS, THINGS, TREE, BUSH = 16, 20, 21, 24, 32, 35
THING_NAMES = ["coin", "beetle", "frog", "bat", "lantern", "mushroom", "raft", "home"]


def earth(depth_at, left=False, right=False):
    """`depth_at(x, y)` is how far a pixel lies under the grass's surface."""
    picture = blank(16, 16)
    for y in range(16):
        for x in range(16):
            depth, fringe = depth_at(x, y), (5, 6, 6, 5, 4, 4, 5, 4)[x % 8]
            edge = min(x if left else 9, 15 - x if right else 9)
            if depth < 0 or depth + edge < 2:
                continue
            speck = (x * 7 + y * y * 3 + x // 2 * y) % 29 == 0
            soil = "d" if edge == 0 else "B" if speck or edge == 1 or depth < fringe + 3 else "b"
            grass = "H" if edge == 0 or depth == fringe else "l" if depth < 2 else "g"
            grass = "G" if depth == fringe - 1 else grass
            picture.paste(PALETTE[grass if depth <= fringe else soil], (x, y, x + 1, y + 1))
    return picture


def ground(number):
    """The number's bits say which sides are open: 4 the top, 2 the left and 1 the right."""
    return earth(lambda x, y: y if number & 4 else 99, number & 2, number & 1)


def buried(text):
    picture = ground(0)
    picture.alpha_composite(pixels(text), (4, 5))
    return picture


def water(phase):
    picture = blank(16, 16)
    draw = ImageDraw.Draw(picture)
    for x in range(16):
        top = 4 + round(1.2 * math.sin((x / 16 + phase / 4) * math.tau))
        draw.line((x, top, x, 15), "#3898d0dd")
        draw.line((x, top, x, top + 3), "#6cd0e8e8")
        draw.point((x, top), "#f0fff8")
    return picture


def foliage(picture, blobs):
    draw = ImageDraw.Draw(picture)
    for x, y, radius in blobs:
        for shade, shrink in (("H", 0), ("G", 1), ("g", radius // 3 + 1)):
            size, cx, cy = radius - shrink, x + shrink // 2, y - shrink * 2 // 3
            draw.ellipse((cx - size, cy - size, cx + size, cy + size), PALETTE[shade])
        picture.alpha_composite(pixels("ll.. ...l"), (x + 1, y - radius // 2))
    return outlined(picture, PALETTE["H"])


def tree():
    picture = blank(48, 64)
    draw = ImageDraw.Draw(picture)
    draw.polygon([(21, 30), (27, 30), (27, 58), (31, 63), (17, 63), (21, 58)], PALETTE["B"])
    draw.line((26, 42, 26, 60), PALETTE["b"], 2)
    return foliage(picture, [(24, 14, 12), (12, 25, 10), (35, 24, 11), (23, 31, 10)])


def tileset():
    thorn = ".w. .w. .r. rrR rrR rRR RRR"
    tiles = [ground(number) for number in range(8)] + [
        earth(lambda x, y: y - 15 + x),
        earth(lambda x, y: y - x),
        earth(lambda x, y: y + 1 + x),
        earth(lambda x, y: y + 16 - x),
        buried(".sss.... sssss... BsssB... .BBB..ss ......BB"),
        buried("BB...... ..BB..B. ...BBB.. ...B.... ..B....."),
        pixels(f"{'s' * 16} {'sbbbbbbB' * 2} {'sbdbbbbB' * 2} {'B' * 16} {'d' * 16} ...dd......dd"),
        cell((thorn, 1, 9), (thorn, 6, 7), (thorn, 11, 9), ("R" * 14 + " " + "R" * 14, 1, 14)),
        *map(water, range(4)),
        Image.new("RGBA", (16, 16), "#3898d0dd"),
        cell(("..l.... g.g...l g.g.g.g .GG.GG.", 4, 12), outline=False),
        cell((".w..... wyw.... .w...w. .G..wyw .Gg..w. gG...G.", 4, 10), outline=False),
        cell((".p. prp .p. .G. gG. .Gg .G.", 7, 9), outline=False),
    ]
    for name in THING_NAMES:
        tiles.append(SPRITES[name][0].resize((16, 16), Image.Resampling.NEAREST))
    picture = blank(COLUMNS * 16, ROWS * 16)
    bush = foliage(blank(32, 16), [(16, 10, 8), (7, 14, 6), (24, 13, 6)])
    for number, tile in [*enumerate(tiles), (TREE, tree()), (BUSH, bush)]:
        picture.paste(tile, (number % COLUMNS * 16, number // COLUMNS * 16))
    return picture


def sky():
    top, bottom = ImageColor.getrgb("#62b4e0"), ImageColor.getrgb("#ffe6bc")
    picture = blank(320, 180)
    for y in range(180):
        for x in range(320):
            share = min(1, (y + (x + y) % 2 * 3) // 12 / 10)  # bands, with dithered edges
            color = [round(a + (b - a) * share) for a, b in zip(top, bottom, strict=True)]
            picture.putpixel((x, y), tuple(color))
    draw = ImageDraw.Draw(picture)
    draw.ellipse((232, 38, 276, 82), "#f0e8cc")
    draw.ellipse((237, 43, 271, 77), "#fffbe0")
    return picture


def clouds():
    picture = blank(384, 70)
    for x, y in ((14, 34), (130, 18), (215, 56), (310, 26)):
        cloud = blank(60, 18)
        for color, lift in (("#d4e4f4", 0), ("#fffdf4", 3)):
            for left, size in ((0, 14), (9, 24), (26, 18), (39, 12)):
                box = (left, 22 - size * 0.75 - lift, left + size, 22 + size * 0.25 - lift * 2.4)
                ImageDraw.Draw(cloud).ellipse(box, color)
        picture.paste(cloud, (x, y - 18))
    return picture


def mountains():
    picture = blank(384, 130)
    draw = ImageDraw.Draw(picture)
    for x, y in ((130, 30), (290, 36), (50, 8), (210, 16), (350, 22)):
        for at in (x - 384, x, x + 384):
            draw.polygon([(at, y), (at + 130, y + 130), (at - 130, y + 130)], "#b8b8dc")
            ridge = [(at, y), (at - 5, y + 16), (at + 4, y + 32), (at - 22, y + 130)]
            draw.polygon([*ridge, (at - 130, y + 130)], "#a0a4d4")
            snow = [(0, 0), (13, 13), (7, 11), (3, 16), (-3, 11), (-8, 14), (-12, 12)]
            draw.polygon([(at + dx, y + dy) for dx, dy in snow], "#f4ecf0")
    return picture


def forest(color, height, tall, seed):
    picture, dice = blank(384, height), random.Random(seed)
    draw = ImageDraw.Draw(picture)

    def hill(x):
        return tall + 14 + 9 * math.sin(x / 192 * math.tau + seed)

    for x in range(384):
        draw.line((x, hill(x), x, height), color)
    for x in dice.sample(range(0, 384, 6), 30):
        size = dice.uniform(0.55, 1) * tall
        for at in (x - 384, x, x + 384):
            for tier in range(4):
                top, half = hill(x) - size * (1 - tier * 0.2), size * (0.13 + tier * 0.05)
                foot = top + size * 0.45
                draw.polygon([(at, top), (at + half, foot), (at - half, foot)], color)
    return picture


# Each backdrop's picture and parallax, from the furthest to the nearest.
BACKDROPS = {
    "sky": (sky(), 0),
    "clouds": (clouds(), 0.05),
    "mountains": (mountains(), 0.1),
    "far_forest": (forest("#88bcbc", 104, 22, 1), 0.25),
    "near_forest": (forest("#5a9c9c", 100, 36, 4), 0.5),
}
