"""Turns the sketch in level.txt into a map and a tileset, in the form that Tiled saves.

The sketch's stretches, with empty lines between them, are joined from left to right.
"""

import random
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import scenery
from scenery import BACKDROPS, COLUMNS, ROWS, THING_NAMES, THINGS

HEIGHT = 16
VERSION = {"version": "1.8", "tiledversion": "1.8.2"}
TILES = {"/": scenery.SLOPE_UP, "\\": scenery.SLOPE_DOWN, "=": scenery.PLANK, "^": scenery.THORNS}
OBJECTS = {
    "o": ("coin", {}),
    "b": ("beetle", {}),
    "f": ("frog", {}),
    "v": ("bat", {}),
    "C": ("lantern", {}),
    "m": ("mushroom", {}),
    "-": ("raft", {"travel_x": 160.0, "seconds": 3.0}),
    "|": ("raft", {"travel_y": -96.0}),
    "H": ("home", {}),
}
PROPERTY_TYPES = {bool: "bool", int: "int", float: "float", str: "file"}


def add(parent, tag, properties=None, **attributes):
    element = SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})
    if properties:
        listed = SubElement(element, "properties")
        for name, value in sorted(properties.items()):
            text = f"{value:g}" if isinstance(value, float) else str(value).lower()
            add(listed, "property", name=name, type=PROPERTY_TYPES[type(value)], value=text)
    return element


def write(root, path):
    indent(root, " ")
    text = tostring(root, "unicode").replace(" />", "/>")
    path.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n', newline="\n")


def tileset():
    size = {"tilewidth": 16, "tileheight": 16, "tilecount": COLUMNS * ROWS, "columns": COLUMNS}
    root = add(Element("file"), "tileset", **VERSION, name="woods", **size)
    add(root, "image", source="../art/tiles.png", width=COLUMNS * 16, height=ROWS * 16)

    def shapes(number, properties=None):
        tile = add(root, "tile", properties, id=number)
        return tile, add(tile, "objectgroup", draworder="index", id=2)

    for number, top in ((scenery.SLOPE_UP, 16), (scenery.SLOPE_DOWN, 0)):
        shape = add(shapes(number)[1], "object", id=1, x=0, y=16)
        add(shape, "polygon", points=f"0,0 16,0 {top},-16")
    _, group = shapes(scenery.PLANK, {"one_way": True})
    add(group, "object", id=1, x=0, y=0, width=16, height=5)
    _, group = shapes(scenery.THORNS, {"trigger": True})
    add(group, "object", id=1, x=3, y=10, width=10, height=6)
    tile, group = shapes(scenery.WATER, {"trigger": True})
    add(group, "object", id=1, x=0, y=10, width=16, height=6)
    animation = add(tile, "animation")
    for frame in range(4):
        add(animation, "frame", tileid=scenery.WATER + frame, duration=160)
    for number, name in enumerate(THING_NAMES, THINGS):
        add(root, "tile", {"prefab": f"../prefabs/{name}.prefab"}, id=number)
    return root


def read_sketch():
    rows = [""] * HEIGHT
    for stretch in Path(__file__).with_name("level.txt").read_text().split("\n\n"):
        lines = stretch.splitlines()
        lines = [""] * (HEIGHT - len(lines)) + lines
        rows = [row + line.ljust(len(lines[-1])) for row, line in zip(rows, lines, strict=True)]
    return {(x, y): letter for y, row in enumerate(rows) for x, letter in enumerate(row)}


def paint(sketch):
    """The tiles of the three layers, by cell."""
    behind, ground, water, dice = {}, {}, {}, random.Random(3)
    for (x, y), letter in sketch.items():
        above, left, right = (sketch.get(at, "#") for at in ((x, y - 1), (x - 1, y), (x + 1, y)))
        if letter == "#":
            sides = sum(bit for bit, it in ((4, above), (2, left), (1, right)) if it not in "#/\\")
            plain = dice.choice([0] * 7 + [scenery.STONES, scenery.ROOTS])
            under = {"/": scenery.UNDER_UP, "\\": scenery.UNDER_DOWN}
            ground[x, y] = under.get(above, sides or plain)
            if sides == 4 and above == " " and dice.random() < 0.5:
                behind.setdefault((x, y - 1), scenery.PLANTS + dice.randrange(3))
        elif letter == "~":
            water[x, y] = scenery.DEEP_WATER if above == "~" else scenery.WATER
        elif letter in TILES:
            ground[x, y] = TILES[letter]
        elif letter == "T":
            for row in range(4):
                for column in range(3):
                    behind[x - 1 + column, y - 3 + row] = scenery.TREE + row * COLUMNS + column
            if right == " " and sketch.get((x + 2, y + 1)) == "#" and sketch[x + 2, y] == " ":
                behind[x + 1, y], behind[x + 2, y] = scenery.BUSH, scenery.BUSH + 1
    return behind, ground, water


def level():
    sketch = read_sketch()
    size = {"width": len(sketch) // HEIGHT, "height": HEIGHT}
    grid = {"orientation": "orthogonal", "renderorder": "right-down", **size}
    root = add(Element("file"), "map", **VERSION, **grid, tilewidth=16, tileheight=16, infinite=0)
    add(root, "tileset", firstgid=1, source="woods.tsx")
    for name, (picture, parallax) in BACKDROPS.items():
        # With the camera at its lowest, the clouds hang from the top and the rest stand.
        top = -90 if name == "clouds" else 90 - picture.height
        place = {"offsetx": -160, "offsety": round(top + (HEIGHT * 16 - 90) * parallax)}
        scroll = {"parallaxx": parallax, "parallaxy": parallax, "repeatx": 1}
        layer = add(root, "imagelayer", id=len(root), name=name, **place, **scroll)
        add(layer, "image", source=f"../art/{name}.png", width=picture.width, height=picture.height)
    layers = {"scenery": {}, "ground": {"collision": True}, "water": {"draw_layer": 5}}
    for (name, properties), tiles in zip(layers.items(), paint(sketch), strict=True):
        layer = add(root, "layer", properties, id=len(root), name=name, **size)
        rows = [[tiles.get((x, y), -1) + 1 for x in range(size["width"])] for y in range(HEIGHT)]
        text = ",\n".join(",".join(map(str, row)) for row in rows)
        add(layer, "data", encoding="csv").text = f"\n{text}\n"
    things = add(root, "objectgroup", id=len(root), name="things")
    for (x, y), letter in sorted(sketch.items()):
        number = len(things) + 1
        if letter == "P":
            add(add(things, "object", id=number, name="Start", x=x * 16 + 8, y=y * 16 + 8), "point")
        elif letter in OBJECTS:
            name, properties = OBJECTS[letter]
            box = {"x": x * 16, "y": y * 16 + 16, "width": 16, "height": 16}
            gid = THINGS + THING_NAMES.index(name) + 1
            add(things, "object", properties, id=number, gid=gid, **box)
    walls = add(root, "objectgroup", {"collision": True}, id=len(root), name="walls")
    for number, x in enumerate((-16, size["width"] * 16), len(things) + 1):
        add(walls, "object", id=number, x=x, y=-128, width=16, height=HEIGHT * 16 + 128)
    root.attrib |= {"nextlayerid": str(len(root)), "nextobjectid": str(len(things) + 3)}
    return root
