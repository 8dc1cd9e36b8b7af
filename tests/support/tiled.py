"""Writes small Tiled maps, in both of its formats, from rows of characters."""

import base64
import json
import struct
import zlib
from xml.sax.saxutils import quoteattr

from PIL import Image, ImageDraw

# A full tile, a slope that rises to the right, its mirror image, a one-way ledge, water, mud.
NUMBERS = {".": 0, "#": 1, "/": 2, "\\": 2 | 1 << 31, "-": 3, "~": 4, "m": 6}
TYPES = {bool: "bool", int: "int", float: "float", str: "string"}

TILESET = """<?xml version="1.0" encoding="UTF-8"?>
<tileset name="ground" tilewidth="16" tileheight="16" tilecount="6" columns="3">
 <image source="tiles.png" width="48" height="32"/>
 <tile id="0" type="rock"/>
 <tile id="1"><objectgroup>
  <object id="1" x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object>
 </objectgroup></tile>
 <tile id="2">
  <properties><property name="one_way" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="0" width="16" height="4"/></objectgroup>
 </tile>
 <tile id="3">
  <properties>
   <property name="trigger" type="bool" value="true"/>
   <property name="physics_layer" value="water"/>
  </properties>
  <animation><frame tileid="3" duration="100"/><frame tileid="4" duration="100"/></animation>
 </tile>
 <tile id="5"><properties>
  <property name="collision" type="bool" value="false"/>
  <property name="cost" type="float" value="9"/>
 </properties></tile>
</tileset>
"""


def write_map(root, rows, suffix="tmx", objects=(), packed=False, **layer):
    """Gives the map's path from `root`. An object's `properties` is a dict."""
    for folder in ("art", "maps"):
        (root / folder).mkdir(exist_ok=True)
    (root / "art/ground.tsx").write_text(TILESET)
    _sheet().save(root / "art/tiles.png")
    numbers = [NUMBERS[character] for row in rows for character in row]
    size = {"width": len(rows[0]), "height": len(rows)}
    header = {"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, **size}
    tileset = {"firstgid": 1, "source": "../art/ground.tsx"}
    layer = {"id": 1, "name": "Ground", "properties": {"collision": True}, **size, **layer}
    data, coding = numbers, {"encoding": "csv"}
    if packed:
        data = base64.b64encode(zlib.compress(struct.pack(f"<{len(data)}I", *data))).decode()
        coding = {"encoding": "base64", "compression": "zlib"}
    objects = [{"id": number, **each} for number, each in enumerate(objects, 1)]
    if suffix == "tmx":
        cells = _xml("data", coding, data if packed else ",".join(map(str, data)))
        things = _xml(
            "objectgroup", {"name": "Things"}, "".join(_xml("object", o) for o in objects)
        )
        text = _xml("map", header, _xml("tileset", tileset) + _xml("layer", layer, cells) + things)
    else:
        usual = {"name": "Things", "opacity": 1, "visible": True, "x": 0, "y": 0}
        blank = {"name": "", "width": 0, "height": 0, "rotation": 0, "visible": True}
        things = {"type": "objectgroup", "draworder": "topdown"}
        layers = [
            _json(usual | layer | coding | {"type": "tilelayer", "data": data}),
            usual | things | {"objects": [_json(blank | each) for each in objects]},
        ]
        text = json.dumps(header | {"type": "map", "tilesets": [tileset], "layers": layers})
    (root / f"maps/level.{suffix}").write_text(text)
    return f"maps/level.{suffix}"


def _properties(node):
    return [
        {"name": name, "type": "file" if name == "prefab" else TYPES[type(value)], "value": value}
        for name, value in node.get("properties", {}).items()
    ]


def _json(node):
    return node | {"properties": _properties(node)}


def _xml(tag, node, inside=""):
    if properties := _properties(node):
        inside = _xml("properties", {}, "".join(_xml("property", it) for it in properties)) + inside
    attributes = "".join(
        f" {name}={quoteattr(value if isinstance(value, str) else json.dumps(value))}"
        for name, value in node.items()
        if name != "properties"
    )
    return f"<{tag}{attributes}>{inside}</{tag}>"


def _sheet():
    sheet = Image.new("RGBA", (48, 32))
    pen = ImageDraw.Draw(sheet)
    pen.rectangle((0, 0, 15, 15), "#7a5c44")
    pen.polygon([(16, 15), (31, 0), (31, 15)], "#4c9a55")
    pen.rectangle((32, 0, 47, 3), "#d9a441")
    for index, color in enumerate(("#3070d0", "#4890f0", "#403020")):
        pen.rectangle((16 * index, 16, 16 * index + 15, 31), color)
    return sheet
