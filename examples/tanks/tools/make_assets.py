"""Makes the art and sounds. It needs synth.py, from the `tools` folder beside the examples."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

GAME = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(GAME.parent / "tools"))

from synth import echo, mix, noise, save, tone, tune  # noqa: E402

FINE = 8  # drawn this much larger than it shows, and saved at twice the size
INK = (22, 24, 32)


def sprite(name, size, parts):
    """Each part is a rounded box about the middle, with a grey that the game tints."""
    image = Image.new("RGBA", (size * FINE,) * 2, (*INK, 0))
    pen = ImageDraw.Draw(image)
    for box, radius, grey, has_edge in parts:
        corners = [(each + size / 2) * FINE for each in box]
        pen.rounded_rectangle(corners, radius * FINE, (grey,) * 3, INK, FINE * has_edge)
    shadow = Image.new("RGBA", image.size, INK)
    blurred = image.getchannel("A").filter(ImageFilter.GaussianBlur(2 * FINE))
    shadow.putalpha(blurred.point(lambda alpha: alpha * 0.7))
    whole = Image.alpha_composite(shadow, image)
    whole.resize((size * 2,) * 2, Image.Resampling.LANCZOS).save(GAME / "art" / f"{name}.png")


def hull():
    parts = []
    for top in (-18, 9):
        parts.append(((-20, top, 20, top + 9), 3, 55, True))
        parts += [((x, top + 1.5, x + 1.6, top + 7.5), 0, 105, False) for x in range(-17, 18, 4)]
    parts += [((-18, -12, 18, 12), 4, 205, True), ((11, -9, 16, 9), 2, 250, False)]
    return parts + [((x, -7, x + 1.2, 7), 0, 110, False) for x in (-15.5, -13)]


TURRET = [
    ((0, -3, 25, 3), 1, 215, True),
    ((21, -4.2, 28, 4.2), 1.5, 150, True),
    ((-11, -9.5, 10, 9.5), 7, 255, True),
    ((-7, -4, 1, 4), 4, 175, False),
]


def ground():
    """Worn plates of concrete, with a ring painted in the middle."""
    random = np.random.default_rng(4)
    image = Image.new("RGB", (1920, 1280), "#151a26")
    pen = ImageDraw.Draw(image, "RGBA")
    pen.rectangle((0, 96, 1920, 1280), "#363e52")
    for x in range(64, 1856, 128):
        for y in range(160, 1216, 132):
            shade = int(random.integers(-3, 4))
            pen.rounded_rectangle(
                (x + 2, y + 2, x + 126, y + 130), 6, (63 + shade, 72 + shade, 93 + shade)
            )
            for corner in ((12, 12), (116, 12), (12, 120), (116, 120)):
                pen.circle((x + corner[0], y + corner[1]), 3, (30, 34, 48, 70))
    for x, y, radius in random.uniform((64, 180, 2), (1856, 1200, 7), (260, 3)):
        pen.circle((x, y), radius, (20, 24, 36, 28))
    for start in range(0, 360, 30):
        pen.arc((830, 558, 1090, 818), start + 6, start + 24, (255, 197, 61, 90), 9)
    pen.circle((960, 688), 52, (20, 24, 36, 70))
    small = image.resize((960, 640), Image.Resampling.LANCZOS)
    small.quantize(64, dither=Image.Dither.NONE).save(GAME / "art" / "ground.png", optimize=True)


def scorch():
    y, x = np.mgrid[-1:1:96j, -1:1:96j]
    turn = np.arctan2(y, x)
    reach = 0.7 + 0.13 * np.sin(7 * turn) + 0.1 * np.sin(12 * turn + 1)
    image = Image.new("RGBA", (96, 96), INK)
    alpha = np.clip(1.6 * (1 - np.hypot(x, y) / reach), 0, 1) * 190
    image.putalpha(Image.fromarray(alpha.astype(np.uint8)))
    image.save(GAME / "art" / "scorch.png")


SOUNDS = {
    "shot": (mix(noise(0.22, 1500, decay=7), tone("A2", 0.2, decay=6)), 0.7),
    "ping": (tone("E6", 0.09, "triangle", decay=7), 0.5),
    "dent": (mix(tone("C4", 0.18, "bell"), tone("F#4", 0.12, "bell"), noise(0.08, 3000)), 0.7),
    "blast": (mix(noise(0.9, 420), 0.4 * noise(0.25, 2600), tone("E1", 0.6)), 0.85),
    "repair": (tune("C5 E5 G5 C6", 0.06, "bell", ring=2), 0.5),
    "win": (echo(tune("G4 C5 E5 G5+E5+C5 - - -", 0.12, "triangle", ring=1.5)), 0.6),
    "lose": (echo(tune("G4 Eb4 C4+G3 - -", 0.17, "triangle", ring=1.3)), 0.6),
}

sprite("hull", 56, hull())
sprite("turret", 64, TURRET)
ground()
scorch()
for name, (sound, volume) in SOUNDS.items():
    save(GAME / "sounds" / f"{name}.wav", sound, volume)
