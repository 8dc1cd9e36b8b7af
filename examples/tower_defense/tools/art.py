"""Picnic Patrol's pictures. Each is drawn large, around its middle, and then shrunk."""

import math
import random

from PIL import Image, ImageDraw, ImageFilter

INK, CREAM, LEAF, DARK_LEAF = "#2a2230", "#fff8e0", "#7fd648", "#3c9a40"
FINE = 6  # drawn pixels for each pixel of the game; two are kept


def polar(degrees, length):
    return length * math.cos(math.radians(degrees)), length * math.sin(math.radians(degrees))


class Canvas:
    def __init__(self, width=52, height=None):
        self.image = Image.new("RGBA", (width * FINE, (height or width) * FINE))
        self.draw = ImageDraw.Draw(self.image)

    def at(self, x, y):
        return self.image.width / 2 + x * FINE, self.image.height / 2 + y * FINE

    def polygon(self, points, color):
        self.draw.polygon([self.at(*point) for point in points], color)

    def oval(self, x, y, across, down, color, turn=0):
        cos, sin = polar(turn, 1)
        rim = [(across * c, down * s) for c, s in (polar(a, 1) for a in range(0, 360, 6))]
        self.polygon([(x + a * cos - b * sin, y + a * sin + b * cos) for a, b in rim], color)

    def dot(self, x, y, radius, color):
        self.oval(x, y, radius, radius, color)

    def ball(self, x, y, across, down, dark, light):
        self.oval(x, y, across, down, dark)
        self.oval(x - across * 0.1, y - down * 0.14, across * 0.84, down * 0.8, light)
        self.oval(x - across * 0.35, y - down * 0.45, across * 0.24, down * 0.14, CREAM, -30)

    def line(self, points, width, color):
        self.draw.line([self.at(*point) for point in points], color, round(width * FINE))
        for point in points:
            self.dot(*point, width / 2, color)

    def done(self, outline=True, shadow=False):
        shape, result = self.image.getchannel("A"), Image.new("RGBA", self.image.size, INK + "00")
        if shadow:
            result.paste(INK + "50", (FINE, 3 * FINE), shape.filter(ImageFilter.GaussianBlur(FINE)))
        if outline:
            grown = shape.filter(ImageFilter.GaussianBlur(FINE * 0.8))
            result.paste(INK, mask=grown.point(lambda alpha: 255 * (alpha > 16)))
        result.alpha_composite(self.image)
        return result.reduce(FINE // 2)


def sheet(frames, columns=None):
    (width, height), columns = frames[0].size, columns or len(frames)
    picture = Image.new("RGBA", (width * columns, height * len(frames) // columns))
    for index, frame in enumerate(frames):
        picture.paste(frame, (index % columns * width, index // columns * height))
    return picture


def bug(kind, step):
    """Seen from above, heading right. `step` is 1 or -1, for the two frames of its walk."""
    c = Canvas()
    legs = {"spider": (-13, -5, 4, 12), "wasp": ()}.get(kind, (-11, -1, 9))
    for side in (-1, 1):
        for index, x in enumerate(legs):
            swing = 3 * step * side * (-1) ** index
            c.line([(x / 3, 0), (x + swing / 2, side * 11), (x * 1.3 + swing, side * 16)], 0.9, INK)
    if kind == "ant":
        c.ball(-12, 0, 9, 7, "#a03c24", "#dc6434")
        c.dot(0, 0, 4.5, "#c0502c")
        c.ball(10, 0, 7, 7, "#a03c24", "#dc6434")
    elif kind == "spider":
        c.ball(-5, 0, 11, 9, "#5a3a9a", "#9264dc")
        c.dot(9, 0, 6.5, "#6a48b0")
    elif kind == "ladybird":
        c.dot(11, 0, 7.5, "#40344a")
        c.ball(-3, 0, 15, 13, "#b01c38", "#f04048")
        c.line([(-18, 0), (11, 0)], 1, INK)
        for x, y in ((-11, 5), (-3, 8), (4, 4), (-12, -4), (-2, -7), (5, -5)):
            c.dot(x, y, 2.3, INK)
    elif kind == "wasp":
        c.polygon([(-23, 0), (-15, -3), (-15, 3)], INK)
        c.ball(-6, 0, 12, 8, "#e09a1c", "#ffd83e")
        for x in (-11, -4):
            c.oval(x, 0, 1.8, 7.5, INK)
        for side in (-1, 1):
            c.oval(-1 + step * 2, side * 12, 9, 4.5, "#e4f6ff", side * (110 - step * 18))
        c.dot(10, 0, 6.5, "#ffc830")
    else:
        for side in (-1, 1):
            c.line([(12, side * 5), (18, side * (9 + step)), (23, side * 3)], 2.8, "#f0c878")
        c.oval(9, 0, 7, 8.5, "#2c4a80")
        c.ball(-8, 0, 14, 11.5, "#2c4a80", "#4a80c8")
        c.line([(-21, 0), (5, 0)], 0.8, INK)
    for side in (-1, 1):
        c.dot(12.5, side * 3.6, 3, "white")
        c.dot(13.5, side * 3.4, 1.6, INK)
    return c.done()


def pot(level):
    c = Canvas()
    dark, light = (("#b85c38", "#e88a54"), ("#3c6cc0", "#78b4f4"), ("#d8941c", "#ffdc58"))[level]
    for petal in range(level * 6):
        c.dot(*polar(petal * 60 / level, 18), 4, light)
    c.dot(0, 0, 19, dark)
    c.dot(-0.5, -1, 17.6, light)
    c.dot(0, 0, 14.5, "#54362e")
    return c.done(shadow=True)


def head(kind):
    c = Canvas()
    if kind == "mint":
        for turn in range(0, 360, 72):
            c.oval(*polar(turn, 9), 8.5, 5, "#8cf0dc", turn + 20)
            c.line([(0, 0), polar(turn + 8, 13)], 1, "#34b0a8")
        c.ball(0, 0, 5, 5, "#bfe4f0", "white")
        return c.done()
    for side in (-1, 1):
        c.oval(-10, side * 6, 7, 3.5, DARK_LEAF, -side * 35)
    if kind == "pea":
        c.line([(4, 0), (16, 0)], 8, "#62bc40")
        c.oval(19, 0, 2.6, 5.5, LEAF)
        c.ball(0, 0, 10, 10, DARK_LEAF, "#a4e854")
    elif kind == "cherry":
        c.ball(1, 0, 12, 12, "#a01438", "#f03858")
        c.dot(8, 0, 6.5, "#ff8a98")
        c.dot(8.5, 0, 4.6, "#4a1028")
    else:
        c.line([(12, 0), (19, 0)], 2.5, "#d8e0ec")
        c.dot(20, 0, 2.8, "#8ce8ff")
        c.ball(1, 0, 13.5, 10, "#e0a818", "#ffec50")
    for side in (-1, 1):
        c.dot(-0.5 if kind == "cherry" else 4, side * 4, 1.6, INK)
    return c.done()


def cake(eaten):
    c = Canvas(72)
    c.draw.rectangle((c.at(-28, -28), c.at(28, 28)), CREAM)
    for row in range(7):
        for column in range(7):
            shade = (CREAM, "#f8a8a8", "#e8485e")[2 - row % 2 - column % 2]
            x, y = column * 8 - 28, row * 8 - 28
            c.polygon([(x, y), (x + 8, y), (x + 8, y + 8), (x, y + 8)], shade)
    c.dot(0, 1, 25, "#8c7890")
    c.dot(0, 0, 24, "white")
    for turn in range(180 + eaten * 30, 540, 30):
        for radius, color in ((21, "#8a4a3a"), (19, "#ff9cb8" if turn % 60 else "#ffb0c8")):
            c.polygon([(0, 0), *(polar(turn + a, radius) for a in range(0, 31, 5))], color)
        c.dot(*polar(turn + 15, 14.5), 3.2, CREAM)
        c.dot(*polar(turn + 15, 14.5), 1.8, "#d81e44")
    if eaten < 12:
        c.ball(0, 0, 5, 5, "#a01438", "#f03858")
    return c.done(shadow=True)


def rock(is_bush):
    c = Canvas()
    for x, y, size in ((3, -7, 13), (-8, 3, 13), (9, 8, 11)):
        dark, light = ("#24683c", "#388c48") if is_bush else ("#7c8498", "#b0b8c4")
        c.dot(x, y, size, dark)
        c.dot(x - 1, y - 2, size - 2.5, light)
        c.oval(x - 3, y - 4, 2.6, 2.6 if is_bush else 1.4, "#a8b8ff" if is_bush else "#e0e4ec")
    return c.done(shadow=True)


def nest():
    c = Canvas(64)
    for turn in range(0, 360, 40):
        c.dot(*polar(turn, 17), 9, "#a87444")
    for radius, color in ((20, "#c89458"), (14, "#8a5a38"), (11, INK)):
        c.dot(0, 0, radius, color)
    return c.done(shadow=True)


def coin():
    c = Canvas(36)
    c.ball(0, 0, 13, 13, "#d8941c", "#ffd75e")
    c.line([(0, -5), (0, 5)], 3.5, "#d8941c")
    return c.done()


def lawn():
    c, dice = Canvas(720, 528), random.Random(2)
    for row in range(11):
        for column in range(15):
            x, y = column * 48 - 360, row * 48 - 264
            shade = ("#86c460", "#7ebc5a")[(row + column) % 2]
            c.polygon([(x, y), (x + 48, y), (x + 48, y + 48), (x, y + 48)], shade)
    for index in range(170):
        x, y = dice.uniform(-350, 350), dice.uniform(-254, 254)
        if index % 5:
            for lean in (-3, 0, 3):
                c.line([(x + lean / 2, y), (x + lean * 1.3, y - 6 + abs(lean) / 2)], 1.3, "#68a84e")
        else:
            for dx, dy in (polar(turn, 2.8) for turn in range(0, 360, 72)):
                c.dot(x + dx, y + dy, 1.9, CREAM if index % 3 else "#ffc0cc")
            c.dot(x, y, 1.6, "#f8c040")
    corners = Image.new("L", c.image.size)
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *corners.size), 14 * FINE, 255)
    c.image.putalpha(corners)
    return c.done(outline=False).quantize(128)


def pictures():
    bugs = [bug(k, step) for k in ("ant", "spider", "ladybird", "wasp", "stag") for step in (1, -1)]
    heads = [head(kind) for kind in ("pea", "cherry", "mint", "lemon")]
    icons = [Image.alpha_composite(pot(0), each) for each in heads]
    banner = Image.new("RGBA", (880, 240))
    for picture, x, y in ((bugs[4], 0, 110), (bugs[6], 90, 20), (bugs[0], 170, 110)):
        banner.alpha_composite(picture.resize((130, 130), Image.Resampling.LANCZOS), (x, y))
    for picture, x, y in ((icons[0], 590, 10), (icons[1], 640, 115), (icons[3], 740, 40)):
        turned = picture.rotate(180).resize((125, 125), Image.Resampling.LANCZOS)
        banner.alpha_composite(turned, (x, y))
    banner.alpha_composite(cake(0).resize((240, 240), Image.Resampling.LANCZOS), (320, 0))
    return {
        "bugs": sheet(bugs, 2),
        "heads": sheet(heads),
        "icons": sheet(icons),
        "pots": sheet([pot(level) for level in range(3)]),
        "cake": sheet([cake(eaten) for eaten in range(13)]),
        "rocks": sheet([rock(False), rock(True)]),
        "nest": nest(),
        "coin": coin(),
        "lawn": lawn(),
        "banner": banner.quantize(255),
    }
