"""Makes the art and sounds. It needs synth.py, from the `tools` folder beside the examples."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

GAME = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(GAME.parent / "tools"))

from synth import echo, mix, noise, save, tone, tune  # noqa: E402

# Each letter is strokes through points "xy" of a grid 4 wide and 6 high.
LETTERS = {
    "A": ["06 02 20 42 46", "04 44"],
    "S": ["40 10 01 02 13 33 44 45 36 06"],
    "T": ["00 40", "20 26"],
    "E": ["40 00 06 46", "03 33"],
    "R": ["06 00 30 41 42 33 03", "23 46"],
    "O": ["10 30 41 45 36 16 05 01 10"],
    "I": ["00 40", "20 26", "06 46"],
    "D": ["00 20 42 44 26 06 00"],
}


def neon(size, strokes, width, left, right):
    """Glowing lines, whose colour runs from `left` to `right`."""
    mask = Image.new("L", (size[0] * 4, size[1] * 4))
    pen = ImageDraw.Draw(mask)
    for stroke in strokes:
        points = [(x * 4, y * 4) for x, y in stroke]
        pen.line(points, 255, width * 4)
        for point in points:
            pen.circle(point, width * 2 - 0.5, 255)
    mask = mask.resize(size, Image.LANCZOS)
    core = np.asarray(mask) / 255
    halo = np.asarray(mask.filter(ImageFilter.GaussianBlur(width * 2))) / 255
    tint = np.linspace(left, right, size[0])[None]
    rgb = tint + (255 - tint) * core[..., None] * 0.55
    return Image.fromarray(np.dstack([rgb, np.minimum(core + halo * 1.7, 1) * 255]).astype("u1"))


def logo():
    strokes = [
        [(72 + at * 106 + int(x) * 18 + (3 - int(y)) * 3, 60 + int(y) * 20) for x, y in s.split()]
        for at, letter in enumerate("ASTEROIDS")
        for s in LETTERS[letter]
    ]
    return neon((1080, 240), strokes, 6, (40, 225, 255), (255, 50, 170))


def nebula(random):
    def clouds():
        layers = [
            Image.fromarray(random.random((2 * n, 3 * n), "f4")).resize((255, 165), Image.BICUBIC)
            for n in (2, 4, 8, 16)
        ]
        total = sum(np.asarray(layer) / 2**n for n, layer in enumerate(layers)) / 1.875
        return np.clip(total * 2 - 0.7, 0, 1)[..., None] ** 2

    rgb = np.array([6, 4, 20]) + clouds() * [44, 8, 58] + clouds() * [0, 26, 52]
    return Image.fromarray(rgb.astype("u1"))


def stars(random):
    image = Image.new("LA", (4080, 2640), (255, 0))
    pen = ImageDraw.Draw(image)
    for x, y, glow in random.random((320, 3)):
        pen.circle((x * 4080, y * 2640), 2 + 3 * glow**4, (255, int(50 + 140 * glow**2)))
    return image.reduce(4).convert("RGBA")


CYAN = (60, 230, 255)
ART = {
    "logo": logo(),
    "life": neon((56, 56), [[(28, 9), (42, 45), (28, 37), (14, 45), (28, 9)]], 3, CYAN, CYAN),
    "nebula": nebula(np.random.default_rng(4)),
    "stars": stars(np.random.default_rng(1)),
}
SOUNDS = {
    "shot": (tone(1400, 0.14, "square", slide_to=260), 0.22),
    "plasma": (tone(300, 0.22, "saw", slide_to=900, vibrato=2), 0.25),
    "thrust": (noise(0.26, 260, attack=0.06, decay=0.5), 0.25),
    "blast": (mix(noise(0.8, 900), 0.7 * tone(110, 0.4, slide_to=35)), 0.8),
    "beat": (tone("A2", 0.16, "triangle", slide_to="E2"), 0.4),
    "saucer": (tone("E5", 0.9, "triangle", vibrato=3, attack=0.1, decay=2), 0.3),
    "wave": (echo(tune("A3 E4 A4 -", 0.09, "saw", ring=1.4)), 0.4),
    "bonus": (echo(tune("A5 C#6 E6 A6", 0.07, "bell", ring=2)), 0.5),
    "over": (echo(tune("E4 D4 C4 A3+E3 - -", 0.17, "saw", ring=1.2)), 0.45),
}

for name, image in ART.items():
    image.save(GAME / "art" / f"{name}.png", optimize=True)
for name, (sound, volume) in SOUNDS.items():
    save(GAME / "sounds" / f"{name}.wav", sound, volume)
