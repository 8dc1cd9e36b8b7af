"""Tiled maps of every kind, as JSON, with art in which any shift, flip or wrong order shows."""

import base64
import gzip
import json
import random
import struct
import sys
import zlib

import numpy as np
from PIL import Image

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LATTICES = {
    "orthogonal": {"orientation": "orthogonal"},
    "isometric": {"orientation": "isometric", "tilewidth": 32},
    **{
        f"{orientation}-{axis}-{index}": {
            "orientation": orientation,
            "staggeraxis": axis,
            "staggerindex": index,
            "hexsidelength": 8,
            "tilewidth": 24,
        }
        for orientation in ("staggered", "hexagonal")
        for axis in "xy"
        for index in ("odd", "even")
    },
}
_PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}


def blotches(width, height, seed=0):
    """Squares of four pixels, some transparent and some magenta."""
    dice = np.random.default_rng(seed)
    squares = dice.integers(40, 256, (-(-height // 4), -(-width // 4), 4), np.uint8)
    luck = dice.random(squares.shape[:2])
    squares[..., 3] = np.where(luck < 0.25, 0, 255)
    squares[luck > 0.85] = 255, 0, 255, 255
    return Image.fromarray(squares.repeat(4, 0).repeat(4, 1)[:height, :width])


def sheet(root, first=1, size=(16, 16), margin=0, spacing=0, name="sheet.png", **more):
    """A tileset of three tiles by two."""
    width, height = (
        2 * margin + n * (it + spacing) - spacing for n, it in zip((3, 2), size, strict=True)
    )
    blotches(width, height, first).save(root / name)
    cut = {"tilewidth": size[0], "tileheight": size[1], "margin": margin, "spacing": spacing}
    return {"firstgid": first, "name": name, "image": name, **cut, **more}


def collection(root, first, sizes=((12, 28), (32, 20), (8, 8)), **more):
    """Its ids have gaps, as after tiles were deleted."""
    tiles = []
    for index, size in enumerate(sizes):
        blotches(*size, first + index).save(root / f"single{index}.png")
        tiles.append({"id": 2 * index, "image": f"single{index}.png"})
    return {
        "firstgid": first,
        "name": "singles",
        "tilewidth": 32,
        "tileheight": 32,
        "tiles": tiles,
        **more,
    }


def scattered(count, numbers=range(7), flips=0, seed=1):
    """`flips` is how many of the top bits may be set."""
    dice = random.Random(seed)
    picks = (dice.choice(numbers) for _ in range(count))
    return [it and it | dice.getrandbits(flips) << (32 - flips) for it in picks]


def layer(kind, **more):
    return {"type": kind, "name": kind, "opacity": 1, "visible": True, "x": 0, "y": 0, **more}


def tile_layer(numbers, columns=7, compression=None, **more):
    size = {"width": columns, "height": len(numbers) // columns}
    return layer("tilelayer", **size, **_data(numbers, compression), **more)


def chunked_layer(corners, compression=None, **more):
    chunks = [
        {"x": x, "y": y, "width": 16, "height": 16} | _data(scattered(256, seed=x - y), compression)
        for x, y in corners
    ]
    coding = {name: chunks[0][name] for name in ("encoding", "compression") if name in chunks[0]}
    return layer("tilelayer", width=16, height=16, chunks=chunks, **coding, **more)


def object_layer(objects, **more):
    usual = {"name": "", "rotation": 0, "visible": True, "width": 0, "height": 0}
    objects = [
        {"id": number} | ({} if "template" in each else usual) | each
        for number, each in enumerate(objects, 1)
    ]
    return layer("objectgroup", objects=objects, **{"draworder": "topdown"} | more)


def properties(**values):
    """A value is plain, or a pair of its type and itself."""
    types = {bool: "bool", int: "int", float: "float", str: "string", dict: "class"}
    pairs = {it: v if isinstance(v, tuple) else (types[type(v)], v) for it, v in values.items()}
    return [{"name": name, "type": kind, "value": value} for name, (kind, value) in pairs.items()]


def save_map(root, tilesets, layers, lattice="orthogonal", **more):
    header = {"type": "map", "width": 7, "height": 6, "tilewidth": 16, "tileheight": 16}
    document = header | LATTICES[lattice] | {"tilesets": tilesets, "layers": layers} | more
    (root / "level.json").write_text(json.dumps(document))
    return "level.json"


def _data(numbers, compression):
    if compression is None:
        return {"data": numbers}
    packed = _PACKERS[compression](struct.pack(f"<{len(numbers)}I", *numbers))
    coding = {"encoding": "base64", "compression": compression}
    return coding | {"data": base64.b64encode(packed).decode()}
