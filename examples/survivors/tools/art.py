"""Draws the pictures. A figure is drawn on a square of 32 by 32 units."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

UNIT = 8  # pixels, before a picture is scaled down
INK, GOLD, CREAM = "#150f24", "#ffc46b", "#fff3d6"


class Pen:
    def __init__(self, width=32, height=32, background=(0, 0, 0, 0)):
        self.image = Image.new("RGBA", (width * UNIT, height * UNIT), background)
        self._draw = ImageDraw.Draw(self.image)

    def oval(self, color, x, y, wide, high=None):
        box = (x - wide, y - (high or wide), x + wide, y + (high or wide))
        self._draw.ellipse([part * UNIT for part in box], color)

    def polygon(self, color, *points):
        self._draw.polygon([(x * UNIT, y * UNIT) for x, y in points], color)

    def line(self, color, width, *points):
        self._draw.line([(x * UNIT, y * UNIT) for x, y in points], color, round(width * UNIT))
        for x, y in points:
            self.oval(color, x, y, width / 2)


def filled(color, alpha):
    image = Image.new("RGBA", alpha.size, color)
    image.putalpha(alpha)
    return image


def outlined(image):
    edge = image.getchannel("A").filter(ImageFilter.GaussianBlur(4.5))
    return Image.alpha_composite(filled(INK, edge.point(lambda a: 255 * (a > 12))), image)


def glowing(image, color, reach=14):
    halo = image.getchannel("A").filter(ImageFilter.GaussianBlur(reach))
    return Image.alpha_composite(filled(color, halo.point(lambda a: min(a * 1.5, 255))), image)


def drawn(figure, *arguments, size=(32, 32)):
    pen = Pen(*size)
    figure(pen, *arguments)
    return pen.image


def strip(images, size):
    sheet = Image.new("RGBA", (size * len(images), size))
    for index, image in enumerate(images):
        sheet.paste(image.resize((size, size), Image.LANCZOS), (index * size, 0))
    return sheet


def walk_sheet(figure, size):
    """Four steps, and a white silhouette for when it is hit."""
    frames = [outlined(drawn(figure, swing)) for swing in (0, 1, 0, -1)]
    frames.append(outlined(filled(CREAM, drawn(figure, 0).getchannel("A"))))
    shadow = drawn(lambda pen: pen.oval("#00000050", 16, 28, 10, 3))
    return strip([Image.alpha_composite(shadow, frame) for frame in frames], size)


def hero(pen, swing):
    pen.oval("#6b3a2a", 13 + swing * 2, 27.5, 2.2, 1.6)
    pen.oval("#6b3a2a", 18 - swing * 2, 27.5, 2.2, 1.6)
    pen.polygon("#e2543a", (12, 16), (19, 16), (22, 26), (8 - abs(swing), 26))
    pen.oval("#7a3524", 14.5, 15, 5.6, 5)
    pen.oval("#ffd9b0", 16.3, 14.8, 4.4, 4)
    for x in (15.8, 18.8):
        pen.oval(INK, x, 15.4, 0.7, 1)
    pen.polygon("#f2683f", (11, 11), (12, 5), (8, 2.5 + swing / 2), (16, 3), (20, 11))
    pen.line(GOLD, 1.3, (11.4, 9.3), (19, 9.3))
    pen.oval("#e2543a", 15.5, 11.3, 9, 1.7)
    pen.line("#a8683c", 1.2, (25, 27), (25.5 + swing / 2, 16))
    pen.oval("#ffd9b0", 23.5, 21, 1.7)
    pen.oval(GOLD, 25.5 + swing / 2, 15, 3)
    pen.oval("white", 25.5 + swing / 2, 15, 1.7)


def slime(pen, swing):
    y = 19 + swing
    pen.oval("#6f42c1", 16, y, 10.5 + swing, 9 - swing)
    pen.oval("#6f42c1", 16, 25, 12 + swing, 3.4)
    pen.oval("#9465ec", 16.3, y - 1.3, 9 + swing, 7 - swing)
    pen.oval("#d3bcff", 11.5, y - 4 + swing, 2, 1.3)
    for x in (16, 22):
        pen.oval(CREAM, x, y, 2.2, 2.6)
        pen.oval(INK, x + 0.6, y + 0.3, 1.1, 1.5)


def bat(pen, swing):
    for side in (-1, 1):
        wing = [(3, 13), (9, 9 + swing * 3), (14, 14 + swing * 6), (10, 16 + swing * 2), (3, 19)]
        pen.polygon("#b02e6b", *[(16 + side * x, y) for x, y in wing])
        pen.polygon("#f0508c", (16 + side, 12), (16 + side * 4.5, 6.5), (16 + side * 5, 14))
    pen.oval("#f0508c", 16, 15.5, 5.4)
    for x in (14.5, 18.7):
        pen.oval(CREAM, x, 15, 1.4)


def ghost(pen, swing):
    y = 13 + swing / 2
    pen.polygon("#7fc9cf", (7, y), (25, y), (24.5, 24), (6.5, 24))
    for index, x in enumerate((9.5, 15.5, 21.5)):
        pen.oval("#7fc9cf", x, 24 + swing * (-1) ** index, 3)
    pen.oval("#b4ece6", 16, y, 9)
    for x in (15, 21):
        pen.oval("#1c3550", x, y, 1.7, 2.5)
    pen.oval("#1c3550", 18, y + 5.5, 1.4, 1.7)


def brute(pen, swing):
    for side in (-1, 1):
        pen.oval("#3f6b35", 16 + side * 5, 26.5 + side * swing, 3.3, 2.5)
        pen.oval("#4f8a3e", 16 + side * 11, 19 - side * swing * 2, 3.3, 4.5)
        pen.polygon(CREAM, (16 + side * 4, 9), (16 + side * 10, 2.5), (16 + side * 9, 12))
    pen.oval("#5c9c44", 16, 16.5, 10.5, 10)
    pen.oval("#83c257", 16.5, 14, 8.5, 6.8)
    pen.line(INK, 1.6, (13, 20), (22, 20))
    for side in (-1, 1):
        x = 17.5 + side * 3.6
        pen.oval("#ffe95c", x, 14, 1.8)
        pen.line(INK, 1.2, (x - side * 2, 13), (x + side * 2, 11.3))
        pen.polygon(CREAM, (x - 1.2, 20.6), (x, 17), (x + 1.2, 20.6))


def gem(pen):
    pen.polygon("#a8b8d0", (16, 2), (26, 14), (16, 30), (6, 14))
    pen.polygon("white", (16, 2), (16, 30), (6, 14))
    pen.polygon("#e0eaf4", (16, 2), (26, 14), (16, 17))


def spark(pen):
    pen.polygon("#ff9a3c", (2, 8), (24, 5), (24, 11))
    pen.oval(CREAM, 24, 8, 3.2)


def moon(pen):
    pen.oval("#e6f2ff", 16, 16, 11)
    pen.oval((0, 0, 0, 0), 20.5, 13.5, 9)


def bolt(pen):
    path = [(17, 0), (12, 14), (21, 24), (11, 39), (20, 47), (13, 61), (18, 68), (16, 80)]
    pen.oval("#9fc4ff70", 16, 80, 11, 8)
    pen.line("white", 1.1, *path)
    pen.line("white", 0.5, path[3], (6, 47), (8, 54))


def star(pen, color=GOLD, points=4, inner=4):
    turns = [math.pi * n / points for n in range(points * 2)]
    corners = zip(turns, [13, inner] * points, strict=True)
    pen.polygon(color, *[(16 + r * math.sin(a), 16 - r * math.cos(a)) for a, r in corners])
    pen.oval(CREAM, 16, 16, inner * 0.6)


def lightning(pen):
    pen.polygon("#9fd0ff", (19, 3), (8, 18), (15, 18), (12, 29), (24, 13), (17, 13))


def boot(pen):
    pen.line("#c98a52", 8, (13, 9), (13, 22), (22, 23))
    pen.line(CREAM, 4, (9, 7), (17, 7))
    pen.line("#7a4a2c", 2, (9.5, 27), (25, 27))


def magnet(pen):
    bend = [(16 + 7.5 * math.cos(n / 4), 17 + 7.5 * math.sin(n / 4)) for n in range(13)]
    pen.line("#ff5d6c", 6, (23.5, 8), *bend, (8.5, 8))
    for x in (8.5, 23.5):
        pen.polygon("#e6f2ff", (x - 3, 4), (x + 3, 4), (x + 3, 10), (x - 3, 10))


def sword(pen):
    pen.polygon("#e6f2ff", (28, 4), (26, 11), (14, 22), (10, 18), (21, 6))
    pen.line("#a8683c", 3, (11, 21), (6, 26))
    pen.line(GOLD, 2.6, (8, 16), (16, 24))


def herb(pen):
    for x, y in ((16, 9), (9.5, 16), (22.5, 16)):
        pen.oval("#7fd86a", x, y, 5, 5.5)
    for x, y in ((16, 8), (9.5, 15), (22.5, 15)):
        pen.line("#3f8a45", 1.4, (16, 28), (16, 21), (x, y))


def ground():
    """A meadow by night. Everything is drawn nine times, so that the tile has no seams."""
    random = np.random.default_rng(2)
    pen = Pen(128, 128, "#16333b")

    def scatter(count):
        for x, y, size in random.random((count, 3)):
            for across, down in np.ndindex(3, 3):
                yield (x + across - 1) * 128, (y + down - 1) * 128, 0.6 + size * 0.6

    for color in ("#18393f", "#142f38"):
        for x, y, size in scatter(22):
            pen.oval(color, x, y, 12 * size, 6 * size)
    for x, y, size in scatter(80):
        for lean in (-1, 0, 1):
            pen.line("#24524f", 0.4, (x + lean / 2, y), (x + lean * 1.2, y - 2 * size))
    for x, y, size in scatter(7):
        pen.oval("#102630", x, y + 0.8, 2.6 * size, 1.3 * size)
        pen.oval("#2f4c5a", x, y, 2.2 * size, 1.5 * size)
    for x, y, size in scatter(18):
        pen.oval("#4f7a78", x, y, 0.5 * size)
    return pen.image.reduce(2)


def round_fade(color, opacity):
    """`opacity` takes the distance from the middle, which is 1 at the sides."""
    distance = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, 192)] * 2))
    return filled(color, Image.fromarray((opacity(distance).clip(0, 1) * 255).astype("u1")))


def pictures():
    icons = [drawn(star), drawn(moon), drawn(star, "#ff8a3c", 9, 8.5)]
    icons += map(drawn, (lightning, boot, magnet, sword, herb))
    return {
        "hero": walk_sheet(hero, 80),
        "slime": walk_sheet(slime, 56),
        "bat": walk_sheet(bat, 56),
        "ghost": walk_sheet(ghost, 64),
        "brute": walk_sheet(brute, 88),
        "gem": outlined(drawn(gem)).reduce(8),
        "spark": glowing(drawn(spark, size=(32, 16)), "#ff8a3c").reduce(4),
        "moon": glowing(drawn(moon), "#6fa8ff").reduce(3),
        "bolt": glowing(drawn(bolt, size=(32, 96)), "#5f8cff").reduce(2),
        "icons": strip([outlined(icon) for icon in icons], 96),
        "ground": ground(),
        "light": round_fade("#ff9d45", lambda far: 0.36 * (1 - far).clip(0) ** 1.6),
    }
