"""Fonts for tests: tiny ones that are built here, and Debian's Noto where it is installed."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from PIL import Image

# Three squares wide and five high, in an em of eight.
SHAPES = {
    "O": "### #.# #.# #.# ###",
    "S": "### #.. ### ..# ###",
    "I": ".#. .#. .#. .#. .#.",
    "♥": "#.# ### ### .#. ...",
}
NOTO = {
    "latin": ("fonts-noto-core", "truetype/noto/NotoSans-Regular.ttf"),
    "arabic": ("fonts-noto-core", "truetype/noto/NotoSansArabic-Regular.ttf"),
    "hindi": ("fonts-noto-core", "truetype/noto/NotoSansDevanagari-Regular.ttf"),
    "japanese": ("fonts-noto-cjk", "opentype/noto/NotoSansCJK-Regular.ttc"),
    "emoji": ("fonts-noto-color-emoji", "truetype/noto/NotoColorEmoji.ttf"),
}


def noto(folder, script):
    """Copies one into a game's folder, and gives its path there."""
    package, path = NOTO[script]
    file = Path("/usr/share/fonts", path)
    if not file.is_file():
        pytest.skip(f"this needs {file.name}, from Debian's {package}")
    shutil.copyfile(file, folder / file.name)
    return file.name


def squares(letter):
    return np.array([[it == "#" for it in row] for row in SHAPES[letter].split()])


def pixel_font(units=1000, is_variable=False, is_colored=False):
    """A TTF. A variable one gets wider with its weight, and in a coloured one the heart is red."""
    side, names = units / 8, {ord(it): f"u{ord(it)}" for it in (" ", *SHAPES)}
    glyphs = {name: TTGlyphPen(None).glyph() for name in (".notdef", "u32")}
    for letter in SHAPES:
        pen = TTGlyphPen(None)
        for row, column in np.argwhere(squares(letter)):
            corners = [(column + x, 4 - row + y) for x, y in ((0, 0), (0, 1), (1, 1), (1, 0))]
            for number, (x, y) in enumerate(corners):
                (pen.lineTo if number else pen.moveTo)((round(x * side), round(y * side)))
            pen.closePath()
        glyphs[names[ord(letter)]] = pen.glyph()
    builder = FontBuilder(units, isTTF=True)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(names)
    builder.setupGlyf(glyphs)
    lefts = {name: getattr(glyph, "xMin", 0) for name, glyph in glyphs.items()}
    builder.setupHorizontalMetrics({name: (round(4 * side), lefts[name]) for name in glyphs})
    builder.setupHorizontalHeader(ascent=round(6 * side), descent=round(-2 * side))
    builder.setupNameTable({"familyName": "Squares", "styleName": "Regular"})
    if is_variable:
        builder.setupFvar([("wght", 100, 100, 900, "Weight")], [])
        phantoms = [(0, 0), (800, 0), (0, 0), (0, 0)]
        still = {
            name: [(0, 0)] * len(getattr(it, "coordinates", ())) for name, it in glyphs.items()
        }
        builder.setupGvar(
            {name: [TupleVariation({"wght": (0, 1, 1)}, still[name] + phantoms)] for name in glyphs}
        )
    if is_colored:
        builder.setupCPAL([[(1, 0, 0, 1)]])
        builder.setupCOLR({"u9829": [("u9829", 0)]})
    builder.save(file := io.BytesIO())
    return file.getvalue()


def bitmap_font(name="squares", is_opaque=False):
    """The files of a BMFont, in its text form. `S` is kerned one pixel closer to `O`."""
    ink = np.hstack([np.pad(squares(it), [(0, 0), (0, 1)]) for it in SHAPES]).astype(np.uint8) * 255
    pixels = ink if is_opaque else np.dstack([np.full_like(ink, 255)] * 3 + [ink])
    Image.fromarray(pixels).save(page := io.BytesIO(), "png")
    lines = [
        'info face="Two words" size=-8 bold=0 padding=0,0,0,0',
        "common lineHeight=8 base=6 scaleW=16 scaleH=5 pages=1 packed=0",
        f'page id=0 file="{name.rpartition("/")[2]} 0.png"',
        "chars count=5",
        "char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=4 page=0 chnl=15",
        *(
            f"char id={ord(it)}   x={4 * n} y=0 width=3 height=5 xoffset=0 yoffset=1 xadvance=4 "
            "page=0 chnl=15"
            for n, it in enumerate(SHAPES)
        ),
        "kerning first=79 second=83 amount=-1",
    ]
    return {f"{name}.fnt": "\n".join(lines) + "\n", f"{name} 0.png": page.getvalue()}
