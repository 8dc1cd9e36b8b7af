import random
import re
import struct

import pytest

from support.fonts import bitmap_font, pixel_font
from support.projects import png, write_files
from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.typesetting.bmfont import read_description
from wireplay_engine.rendering.typesetting.font_files import load_face

TEXT = bitmap_font()["squares.fnt"]
CLEAN = read_description(TEXT.encode(), "a.fnt")


def as_xml(separator):
    entries = (re.sub(r'=([^" ]+)', r'="\1"', line) for line in TEXT.splitlines())
    return f'<?xml version="1.0"?><font>{separator.join(f"<{it}/>" for it in entries)}</font>'


def as_binary():
    blocks = [
        struct.pack("<h12x", -8) + b"Two words\0",
        struct.pack("<5H5B", 8, 6, 16, 5, 1, 0, 0, 0, 0, 0),
        b"squares 0.png\0",
        b"".join(struct.pack("<I4H3h2B", code, *cell) for code, cell in CLEAN.cells.items()),
        struct.pack("<IIh", 79, 83, -1),
    ]
    return b"BMF\3" + b"".join(
        struct.pack("<BI", n, len(it)) + it for n, it in enumerate(blocks, 1)
    )


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r").replace("Two", "Déjà").encode("cp1252"),
        TEXT.encode("utf-16"),
        TEXT.replace("xadvance=4", "xadvance=4.0")
        .replace(" page=0 chnl=15", ' letter="="')
        .encode(),
        as_xml("\n  ").encode(),
        as_xml("").replace('"', "'").encode(),
        as_binary(),
    ],
    ids=["windows", "old mac", "utf-16", "other tools", "xml", "xml on one line", "binary"],
)
def test_every_form_of_a_bmfont_reads_the_same(data):
    assert (CLEAN.size, CLEAN.cells[83], CLEAN.kerning) == (
        8,
        (4, 0, 3, 5, 0, 1, 4, 0, 15),
        {(79, 83): -1},
    )
    assert read_description(data, "a.fnt") == CLEAN


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ttf", png(), "is not a TTF, OTF or BMFont"),
        ("a.ttf", b"", "is not a TTF, OTF or BMFont"),
        ("a.ttf", pixel_font()[:-40], "damaged or cut short"),
        ("a.woff2", b"wOF2" + bytes(60), "is a web font"),
        ("a.fnt", "hello", "is not a BMFont file"),
        ("a.fnt", as_binary()[:-3], "damaged or cut short"),
        ("a.fnt", TEXT.replace("x=4 ", "x=four "), 'line 7: `x` must be a number, not "four"'),
        ("a.fnt", TEXT.replace(" base=6", ""), "line 2: `base` is missing"),
        ("a.fnt", TEXT.replace("x=12", "x=15"), 'character 9829 lies outside "squares 0.png"'),
        ("a.fnt", TEXT.replace("page id=0", "page id=1"), "is on page 0, which it lacks"),
        (
            "a.fnt",
            TEXT.replace("squares 0", "gone"),
            'needs a picture: there is no file "gone.png"',
        ),
        ("a.fnt", TEXT.replace("squares 0", "../out"), "outside the project"),
    ],
    ids=lambda it: it if isinstance(it, str) and len(it) < 50 else "",
)
def test_a_bad_font_is_refused_with_its_cause(tmp_path, name, content, message):
    write_files(tmp_path, bitmap_font() | {name: content})
    with pytest.raises(AssetError, match=message):
        load_face(tmp_path, name, False)


@pytest.mark.parametrize("name", ["a.ttf", "a.fnt"])
def test_a_font_with_wrong_bytes_works_or_is_refused(tmp_path, name):
    write_files(tmp_path, bitmap_font())
    chance, worked = random.Random(0), 0
    for _ in range(150):
        data = bytearray(pixel_font() if name == "a.ttf" else as_binary())
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        (tmp_path / name).write_bytes(data)
        try:
            face = load_face(tmp_path, name, True)
        except AssetError:
            continue
        worked += 1
        for glyph in face.shape("OS", range(2), range(2), False) if name == "a.ttf" else ():
            face.bitmap(glyph.id, face.detail(20, True), None)
    assert 0 < worked < 150
