"""Makes Contraption's art and sound. It needs synth.py, from the `tools` folder of the examples."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

GAME = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(GAME.parent / "tools"))

from synth import beat, echo, join, loop, low_pass, mix, noise, save, tone, tune  # noqa: E402

ZOOM = 8  # shapes are drawn this much larger than they show, and stored at twice their size
INK, CREAM = "#1b1a24", "#fff3d6"
BRASS, BRASS_LIGHT, BRASS_DARK = "#e3a93c", "#ffdc8a", "#a56a20"
STEEL, STEEL_LIGHT, STEEL_DARK = "#6f7f96", "#b4c3d6", "#414b5e"
WOOD, WOOD_LIGHT, WOOD_DARK = "#cf8f52", "#ecb677", "#96592e"
RED, RED_LIGHT, RED_DARK = "#e8543f", "#ff9678", "#a82f2b"


class Canvas:
    """Draws smooth shapes, in screen units."""

    def __init__(self, width, height, zoom=ZOOM):
        self.zoom, self.image = zoom, Image.new("RGBA", (width * zoom, height * zoom))
        self._pen = ImageDraw.Draw(self.image)

    def box(self, corners, radius, fill, edge=0):
        corners, width = [it * self.zoom for it in corners], round(edge * self.zoom)
        self._pen.rounded_rectangle(corners, radius * self.zoom, fill, INK if edge else None, width)

    def dot(self, x, y, radius, fill, edge=0):
        corners = [it * self.zoom for it in (x - radius, y - radius, x + radius, y + radius)]
        self._pen.ellipse(corners, fill, INK if edge else None, round(edge * self.zoom))

    def polygon(self, points, fill, edge=0):
        self._pen.polygon([(x * self.zoom, y * self.zoom) for x, y in points], fill)
        if edge:
            self.line([*points, *points[:2]], edge, INK)

    def line(self, points, width, fill):
        points = [(x * self.zoom, y * self.zoom) for x, y in points]
        self._pen.line(points, fill, round(width * self.zoom), joint="curve")

    def rivet(self, x, y, radius=2):
        self.dot(x, y, radius, BRASS_DARK)
        self.dot(x - radius / 5, y - radius / 5, radius * 0.7, BRASS_LIGHT)

    def save(self, name):
        self.image.reduce(ZOOM // 2).save(GAME / "art" / name, optimize=True)


def around(x, y, radii, count, start=0.0):
    """Points round a circle, at each of the radii in turn."""
    turns = start + np.arange(count * len(radii)) * 2 * np.pi / (count * len(radii))
    radii = np.tile(radii, count)
    return list(zip(x + radii * np.cos(turns), y + radii * np.sin(turns), strict=True))


def cog(x, y, radius, teeth):
    root = radius * (1 - 1.9 / teeth)
    return around(x, y, [radius, radius, root, root], teeth)


def marble():
    """Calm, startled and happy."""
    sheet = Canvas(3 * 36, 36)
    for frame in range(3):
        x = 18 + 36 * frame
        sheet.dot(x, 18, 16.5, RED_DARK, 1.6)
        sheet.dot(x - 0.8, 16.8, 13.6, RED)
        sheet.dot(x - 6, 9, 2.8, RED_LIGHT)
        for eye in (x - 5.2, x + 5.2):
            if frame == 2:
                sheet.line([(eye - 3, 17), (eye, 14), (eye + 3, 17)], 1.7, INK)
            else:
                sheet.dot(eye, 16, 4.2 + frame * 0.6, "white")
                sheet.dot(eye + 0.7, 16.4, 2.2 - frame * 0.6, INK)
        if frame == 0:
            sheet.line([(x - 3.5, 23.5), (x, 25), (x + 3.5, 23.5)], 1.5, INK)
        elif frame == 1:
            sheet.dot(x, 25.5, 2.8, INK)
        else:
            sheet.polygon([(x - 6, 21), (x + 6, 21), (x + 3.5, 27), (x - 3.5, 27)], INK)
    sheet.save("marble.png")


def cup():
    art = Canvas(108, 72)
    art.box((30, 62, 78, 71), 3, BRASS_DARK, 1.6)
    art.polygon([(6, 6), (102, 6), (88, 63), (20, 63)], BRASS, 1.8)
    art.polygon([(15, 8), (27, 8), (34, 61), (25, 61)], BRASS_LIGHT)
    art.polygon([(86, 8), (100, 8), (87, 61), (77, 61)], BRASS_DARK)
    art.box((1, 1, 107, 12), 5, BRASS_LIGHT, 1.6)
    art.dot(54, 37, 15, CREAM, 1.6)
    art.dot(54, 37, 10, RED)
    art.dot(54, 37, 4.5, CREAM)
    art.save("cup.png")


def stars():
    """Won, and not yet."""
    sheet = Canvas(2 * 56, 56)
    for x, dark, light in ((28, "#f5b52e", "#ffe680"), (84, "#27404f", "#31505f")):
        sheet.polygon(around(x, 30, [26, 13], 5, -np.pi / 2), dark, 2.4)
        sheet.polygon(around(x - 0.5, 29.5, [16, 8], 5, -np.pi / 2), light)
    sheet.save("star.png")
    art = Canvas(16, 16)
    art.polygon(around(8, 8, [8, 2.6], 4), "white")
    art.save("spark.png")


def wooden_parts():
    art = Canvas(44, 14)
    art.box((0, 1, 44, 13), 3, WOOD, 1.4)
    art.line([(4, 3.6), (40, 3.6)], 1.4, WOOD_LIGHT)
    art.line([(13, 9), (31, 9)], 0.8, WOOD_DARK)
    art.rivet(5, 7), art.rivet(39, 7)
    art.save("plank.png")

    art = Canvas(44, 44)
    art.box((0, 0, 44, 44), 3, WOOD, 1.6)
    art.box((7, 7, 37, 37), 0, WOOD_DARK, 1)
    art.line([(8, 36), (36, 8)], 7.5, INK), art.line([(6, 38), (38, 6)], 5.5, WOOD_LIGHT)
    for x, y in ((4.5, 4.5), (39.5, 4.5), (4.5, 39.5), (39.5, 39.5)):
        art.rivet(x, y, 1.6)
    art.save("crate.png")

    art = Canvas(112, 48)
    tray = [(2, 2), (11, 2), (20, 26), (84, 26), (110, 16), (110, 24), (100, 44), (8, 44)]
    art.polygon(tray, "#3fa58f", 1.8)
    art.line([(21, 29), (84, 29), (107, 20)], 2, "#8fe3c8")
    art.polygon([(58, 30), (50, 37), (55, 37), (53, 43), (62, 35), (57, 35)], BRASS_LIGHT)
    art.save("cart.png")


def iron_parts():
    art = Canvas(64, 44)
    top = [(1, 2), (63, 2), (63, 12), (46, 20), (46, 30), (58, 36), (58, 43), (6, 43), (6, 36)]
    art.polygon([*top, (18, 30), (18, 20), (1, 12)], STEEL, 1.8)
    (
        art.line([(4, 5.5), (60, 5.5)], 3, STEEL_LIGHT),
        art.line([(9, 39.5), (55, 39.5)], 3, STEEL_DARK),
    )
    art.save("anvil.png")

    art = Canvas(64, 64)
    (
        art.dot(32, 32, 31, STEEL_DARK, 2),
        art.dot(30, 29.5, 25.5, STEEL),
        art.dot(21, 19, 6, STEEL_LIGHT),
    )
    art.dot(32, 32, 6, BRASS, 1.4)
    art.save("wrecker.png")

    art = Canvas(40, 40)
    art.dot(20, 20, 19.5, "#33313f", 1.4), art.dot(20, 20, 13, BRASS, 1.2)
    for x, y in around(20, 20, [7.8], 5):
        art.dot(x, y, 2.7, INK)
    art.rivet(20, 20, 3)
    art.save("wheel.png")

    art = Canvas(96, 96)
    art.polygon(cog(48, 48, 46, 12), BRASS, 2)
    art.dot(48, 48, 31, BRASS_DARK)
    for x, y in around(48, 48, [20], 6):
        art.dot(x, y, 7.5, (0, 0, 0, 0), 1.5)
    art.dot(48, 48, 8, BRASS_LIGHT, 1.6)
    art.save("cog.png")

    art = Canvas(24, 24)
    art.dot(12, 12, 11, STEEL, 1.5), art.dot(12, 12, 6.5, BRASS, 1.2), art.dot(10.5, 10.5, 2, CREAM)
    art.save("peg.png")

    sheet = Canvas(2 * 64, 72)
    for x, lamp, tip in ((32, RED, -19), (96, "#74f08e", 19)):
        sheet.line([(x, 46), (x + tip, 13)], 7, INK), sheet.line([(x, 46), (x + tip, 13)], 4, CREAM)
        sheet.dot(x + tip, 11, 9, RED, 1.6), sheet.dot(x + tip - 2.5, 8, 2.5, RED_LIGHT)
        sheet.dot(x, 46, 13, STEEL_DARK, 1.6)
        sheet.box((x - 28, 44, x + 28, 71), 5, STEEL, 1.8)
        sheet.line([(x - 23, 48), (x + 23, 48)], 2, STEEL_LIGHT)
        sheet.dot(x, 59, 6.5, lamp, 1.5), sheet.rivet(x - 19, 59), sheet.rivet(x + 19, 59)
    sheet.save("switch.png")


def textures():
    """Bricks and timber, which tile."""
    dice, art = np.random.default_rng(3), Canvas(128, 64, 4)
    art.box((0, 0, 128, 64), 0, "#3d2a2e")
    for row in range(4):
        for column in range(4):
            shade = dice.integers(-14, 15)
            for wrap in (-128, 0):
                x, y = column * 32 + row % 2 * 16 + wrap, row * 16
                art.box((x + 1, y + 1, x + 31, y + 15), 2, (158 + shade, 96 + shade, 76 + shade))
                art.box((x + 1, y + 3, x + 31, y + 15), 2, (134 + shade, 76 + shade, 62 + shade))
    art.image.reduce(4).save(GAME / "art" / "bricks.png", optimize=True)
    y, x = np.mgrid[:32, :128] * (2 * np.pi / np.array([32, 128]))[:, None, None]
    grain = np.sin(7 * y + 1.6 * np.sin(x + 2 * y) + np.sin(3 * x)) ** 3 + 0.5 * np.sin(3 * y + x)
    timber = np.array([205, 141, 82]) + grain[..., None] * (12, 12, 9)
    Image.fromarray(timber.astype(np.uint8)).save(GAME / "art" / "timber.png", optimize=True)


def drawing_board():
    """A blueprint under a lamp, with the inventor's sketches."""
    chalk = Canvas(960, 600, 2)
    for at in range(0, 960, 20):
        tint = (190, 235, 255, 26 if at % 100 == 0 else 10)
        chalk.line([(at, 0), (at, 600)], 1, tint), chalk.line([(0, at), (960, at)], 1, tint)
    tint = (190, 235, 255, 34)
    for x, y, radius, teeth in ((70, 330, 130, 18), (243, 452, 88, 12), (880, 170, 150, 20)):
        for ring in (
            cog(x, y, radius, teeth),
            *(around(x, y, [radius * it], 60) for it in (0.2, 0.7)),
        ):
            chalk.line([*ring, ring[0]], 2, tint)
        for spoke in zip(*(around(x, y, [radius * it], 6) for it in (0.2, 0.7)), strict=True):
            chalk.line(spoke, 2, tint)
    chalk.line([(420 + it * 9, 470 + (-1) ** it * 18 * (1 < it < 19)) for it in range(21)], 2, tint)
    for step in range(0, 44, 2):
        chalk.line([(330 + it * 8, 150 + (it - 22) ** 2 / 4) for it in (step, step + 1)], 2, tint)
    y, x = np.mgrid[:600, :960]
    light = np.exp(-(((x - 480) / 620) ** 2) - ((y - 230) / 430) ** 2)[..., None]
    paper = np.array([10, 28, 44]) + light * (22, 66, 80)
    board = Image.fromarray(paper.astype(np.uint8)).convert("RGBA")
    board.alpha_composite(chalk.image.reduce(2).filter(ImageFilter.GaussianBlur(0.4)))
    board.convert("RGB").save(GAME / "art" / "board.png", optimize=True)


def music():
    """A music box over a ticking clock."""
    step = 0.3
    melody = (
        "E5 . G5 C6 B5 . G5 . A5 . F5 A5 G5 - . . F5 . D5 F5 E5 . C5 E5 D5 . A4 B4 D5 - . . "
        "E5 . G5 C6 D6 . B5 . C6 . A5 F5 A5 - . . G5 . E5 G5 F5 . D5 B4 C5 . G4 E5 C5 - . ."
    )
    bass = (
        "C3 G3 E3 G3 F3 C4 E3 G3 D3 A3 C3 G3 F3 A3 G3 B3 "
        "C3 G3 G3 B3 F3 C4 F3 A3 E3 G3 G3 D3 C3 G3 C3 ."
    )
    parts = mix(
        echo(tune(melody, step, "bell", ring=2.5), step * 1.5, 0.22, 2),
        0.55 * tune(bass, 2 * step, "triangle", decay=4),
        0.5 * beat("h . " * 32, step),
    )
    return loop(parts, 64 * step)


def sounds():
    hum = mix(
        *(np.sin(2 * np.pi * it * np.arange(11025) / 22050) * 60 / it for it in (60, 120, 182))
    )
    rattle = loop(join(*[noise(1 / 16, 1800, decay=6)] * 8), 0.5)
    for name, sound, volume in (
        ("snip", join(noise(0.04, 9000), mix(noise(0.08, 7000, seed=2), tone(2300, 0.09))), 0.5),
        ("knock", mix(tone(330, 0.09, slide_to=210, decay=7), 0.5 * noise(0.03, 2500)), 0.7),
        ("clang", mix(tone(196, 0.5, "bell"), tone(523, 0.3, "bell"), noise(0.05)), 0.6),
        ("crack", mix(noise(0.3, 3000, decay=7), tone(120, 0.2, slide_to=60)), 0.8),
        ("boing", low_pass(tone(130, 0.45, "saw", slide_to=330, vibrato=3), 1400), 0.5),
        ("click", join(tone(900, 0.03, "square"), tone(600, 0.05, "square")), 0.3),
        ("motor", mix(hum, 0.9 * rattle), 0.3),
        ("star", echo(tune("E6 B6", 0.06, "bell", ring=4), repeats=2), 0.4),
        ("solved", echo(tune("G4 C5 E5 G5 . E5 G5+C6+E5 - - -", 0.1, "bell", ring=1.6)), 0.6),
        ("fall", tone(700, 0.55, "triangle", slide_to=160, decay=2), 0.4),
    ):
        save(GAME / "sounds" / f"{name}.wav", sound, volume)
    save(GAME / "sounds" / "music.wav", music(), 0.26, small=True)


if __name__ == "__main__":
    (GAME / "art").mkdir(exist_ok=True)
    for make in (marble, cup, stars, wooden_parts, iron_parts, textures, drawing_board, sounds):
        make()
