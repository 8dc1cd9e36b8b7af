"""The pixel font. A line of glyphs.txt has a character, its first row's number, and its rows."""

import unicodedata
from pathlib import Path

from drawing import INK, blank

SIZE, LINE_HEIGHT, ABOVE_CAPITALS = 10, 12, 2

# Cyrillic letters that are written as Latin ones are.
TWINS = dict(zip("АВЕКМНОРСТХаеорсух", "ABEKMHOPCTXaeopcyx", strict=True))  # noqa: RUF001
ACCENTED = "ÀÁÂÄÈÉÊËÍÑÓÔÖÚÜàáâäèéêëíîïñóôöùúûüЁЙёй"
ACCENTS = {
    "GRAVE ACCENT": [(1, -1), (2, 0)],
    "ACUTE ACCENT": [(2, -1), (1, 0)],
    "CIRCUMFLEX ACCENT": [(0, 0), (1, -1), (2, 0)],
    "TILDE": [(0, 0), (1, -1), (2, 0), (3, -1)],
    "BREVE": [(1, 0), (2, 0)],
}


def glyphs():
    """Each character's pixels, as x and y from the top left of a capital."""
    found = {}
    for line in Path(__file__).with_name("glyphs.txt").read_text(encoding="utf-8").splitlines():
        character, top, *rows = line.split()
        found[character] = {
            (x, y) for y, row in enumerate(rows, int(top)) for x, it in enumerate(row) if it == "#"
        }
    found |= {twin: found[latin] for twin, latin in TWINS.items()}
    for character in ACCENTED:
        letter, mark = unicodedata.normalize("NFD", character)
        body = found["\N{LATIN SMALL LETTER DOTLESS I}" if letter == "i" else letter]
        dots = [(0, 0), (max(2, width_of(body) - 1), 0)]
        accent = ACCENTS.get(unicodedata.name(mark).removeprefix("COMBINING "), dots)
        if letter.isupper():  # there is room for one row above a capital
            accent = [(x, -2) for x, _ in accent]
        found[character] = body | set(accent)
    return found


def width_of(pixels):
    return max(x for x, _ in pixels) + 1


def write(path):
    """A BMFont. Its letters are white with a dark shadow, so that a colour tints only them."""
    shapes = glyphs()
    page = blank(16 * 10, (len(shapes) // 16 + 1) * (LINE_HEIGHT + 1))
    lines = [
        f'info face="Emberdeep" size={SIZE} unicode=1',
        f"common lineHeight={LINE_HEIGHT} base={ABOVE_CAPITALS + 7} pages=1",
        f'page id=0 file="{path.stem}.png"',
        "char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=3 page=0",
    ]
    for number, (character, pixels) in enumerate(sorted(shapes.items())):
        left, top, width = number % 16 * 10, number // 16 * (LINE_HEIGHT + 1), width_of(pixels)
        for color, drop in ((INK, 1), ("white", 0)):
            for x, y in pixels:
                corner = left + x, top + ABOVE_CAPITALS + y + drop
                page.paste(color, (*corner, corner[0] + 1, corner[1] + 1))
        lines.append(
            f"char id={ord(character)} x={left} y={top} width={width} height={LINE_HEIGHT} "
            f"xoffset=0 yoffset=0 xadvance={width + 1} page=0"
        )
    page.save(path.with_suffix(".png"), optimize=True)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
