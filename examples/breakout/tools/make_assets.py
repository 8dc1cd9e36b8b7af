"""Makes Breakout's art and sound. It needs synth.py, from the `tools` folder of the examples."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw

GAME = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(GAME.parent / "tools"))

from synth import beat, echo, loop, low_pass, mix, noise, save, tone, tune  # noqa: E402

ZOOM = 8  # shapes are drawn this much larger than they show, and stored at twice their size
INK = "#2a1148"


class Canvas:
    """Draws smooth shapes, in screen units."""

    def __init__(self, width, height):
        self.image = Image.new("RGBA", (width * ZOOM, height * ZOOM))
        self._pen = ImageDraw.Draw(self.image)

    def box(self, corners, radius, fill):
        self._pen.rounded_rectangle([it * ZOOM for it in corners], radius * ZOOM, fill)

    def dot(self, x, y, radius, fill):
        self.box((x - radius, y - radius, x + radius, y + radius), radius, fill)

    def polygon(self, points, fill):
        self._pen.polygon([(x * ZOOM, y * ZOOM) for x, y in points], fill)

    def line(self, points, width, fill):
        self._pen.line([(x * ZOOM, y * ZOOM) for x, y in points], fill, round(width * ZOOM))

    def heart(self, x, y, size, fill):
        turn = np.linspace(0, 2 * np.pi, 90)
        across = np.sin(turn) ** 3
        up = (13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) + 2) / 16
        self.polygon(zip(x + size * across, y - size * up, strict=True), fill)

    def save(self, name):
        self.image.reduce(ZOOM // 2).save(GAME / "art" / name, optimize=True)


def bricks():
    """Plain, armoured and cracked. They are grey, for the game to tint."""
    sheet = Canvas(3 * 56, 26)
    for frame in range(3):
        x = frame * 56
        sheet.box((x + 1.5, 1.5, x + 54.5, 24.5), 5, "#909090")
        sheet.box((x + 1.5, 1.5, x + 54.5, 21.5), 5, "#e4e4e4")
        sheet.box((x + 5, 4, x + 51, 10), 3, "#ffffff")
        if frame > 0:
            sheet.box((x + 14, 6, x + 42, 17), 2, "#a4a4a4")
            for rivet in (8, 48):
                sheet.dot(x + rivet, 12, 2.2, "#686868")
        if frame == 2:
            sheet.line([(x + 22, 1.5), (x + 28, 9), (x + 23, 14), (x + 31, 24)], 1.6, "#383838")
            sheet.line([(x + 28, 9), (x + 37, 12), (x + 43, 7)], 1.2, "#383838")
    sheet.save("bricks.png")


def capsules():
    """Wide, split, laser and life."""
    sheet = Canvas(4 * 48, 32)
    for frame, fill in enumerate(("#4fd8e8", "#7dea9b", "#ffb347", "#ff7d9c")):
        sheet.box((frame * 48 + 2, 3, frame * 48 + 46, 29), 13, "white")
        sheet.box((frame * 48 + 4, 5, frame * 48 + 44, 27), 11, fill)
    sheet.line([(16, 16), (32, 16)], 3, INK)
    for side in (-1, 1):
        sheet.polygon([(24 + side * 15, 16), (24 + side * 7, 10), (24 + side * 7, 22)], INK)
    for x, y in ((63, 19), (72, 12), (81, 19)):
        sheet.dot(x, y, 3.8, INK)
    sheet.polygon([(124, 7), (113, 18), (119, 18), (116, 25), (127, 14), (121, 14)], INK)
    sheet.heart(168, 17, 8.5, INK)
    sheet.save("capsules.png")


def small_pictures():
    heart, shard = Canvas(24, 24), Canvas(12, 12)
    heart.heart(12, 13, 10.5, "#ff5d7d")
    heart.save("heart.png")
    shard.polygon([(1, 3), (11, 1), (7, 11)], "white")
    shard.save("shard.png")


def dusk(width=1260, height=960):
    random = np.random.default_rng(4)
    y, x = np.mgrid[:height, :width] / height
    stops = {0: "#120a26", 0.4: "#26124a", 0.62: "#55206a", 0.76: "#a83a70", 0.86: "#e8735f"}
    colors = np.array([ImageColor.getrgb(it) for it in stops.values()])
    sky = np.stack([np.interp(y, list(stops), channel) for channel in colors.T], axis=-1)

    def paint(depth, color, opacity=1.0):
        cover = np.clip(depth * height, 0, 1)[..., None] * opacity
        sky[:] += (np.array(ImageColor.getrgb(color)) - sky) * cover

    for star_x, star_y, size in random.uniform((0, 0.13, 0.001), (1.3, 0.62, 0.002), (70, 3)):
        paint(size - np.hypot(x - star_x, y - star_y), "#ffe9ff", 0.9 - star_y)
    paint(0.085 - np.hypot(x - 0.98, y - 0.79), "#ff9a6b", 0.8)
    for base, color in ((0.79, "#6b2868"), (0.83, "#431b58"), (0.88, "#22103d")):
        ridge = base
        for peaks, rise in ((9, 0.035), (31, 0.009)):
            ridge += np.interp(x, np.linspace(0, 1.32, peaks), random.uniform(-rise, rise, peaks))
        paint(y - ridge, color)
    Image.fromarray(sky.round().astype(np.uint8)).save(GAME / "art" / "dusk.png", optimize=True)


def music(step=0.2):
    chords = ("A3 C4 E4 B4", "F3 A3 C4 G4", "C4 E4 G4 D5", "G3 B3 D4 A4")
    broken = " ".join(chord.split()[int(n)] for chord in chords for n in "0123212101232321")
    bass = " ".join(f"{root} - - {root} - - {root} - " * 2 for root in ("A2", "F2", "C3", "G2"))
    lead = low_pass(echo(tune(broken, step, "saw", ring=1.4), 3 * step, 0.35), 1300)
    drums = beat("k . h . s . h h " * 8, step)
    return loop(mix(0.6 * lead, 0.6 * tune(bass, step, decay=2), 0.4 * drums), 64 * step)


def sounds():
    for name, sound, volume in (
        ("paddle", mix(tone("A3", 0.15, "triangle"), 0.4 * tone("A4", 0.08)), 0.6),
        ("wall", tone("E4", 0.06, "triangle"), 0.25),
        ("brick", mix(tone("A4", 0.3, "bell"), 0.35 * noise(0.06, 5000)), 0.55),
        ("armour", mix(tone(1180, 0.12, "bell"), tone(790, 0.1), 0.5 * noise(0.03)), 0.4),
        ("laser", tone(1400, 0.12, "square", slide_to=350), 0.18),
        ("power", echo(tune("C5 E5 G5 C6", 0.05, "square", ring=2), repeats=2), 0.35),
        ("lost", mix(tone("A3", 0.6, "saw", slide_to="A1"), noise(0.5, 500)), 0.6),
        ("cleared", echo(tune("C5 E5 G5 C6+G5+E5 - - -", 0.1, "bell", ring=1.5)), 0.6),
        ("over", tune("E4 C4 B3 A3+E3 - -", 0.17, ring=1.3), 0.55),
    ):
        save(GAME / "sounds" / f"{name}.wav", sound, volume)
    save(GAME / "sounds" / "music.wav", music(), 0.28, small=True)


if __name__ == "__main__":
    (GAME / "art").mkdir(exist_ok=True)
    for make in (bricks, capsules, small_pictures, dusk, sounds):
        make()
