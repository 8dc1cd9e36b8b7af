"""Commands on a map's objects. Points are in the map's pixels, as they are drawn."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from wireplay.editing.maps import layers
from wireplay.editing.maps.elements import TiledElement, Value
from wireplay.editing.maps.files import editing, path_from, refusing_damage, texts_of
from wireplay.editing.maps.users import follow_name
from wireplay.editing.scenes.change import Change
from wireplay.project.names import Named
from wireplay_engine.tilemaps.lattices import Lattice
from wireplay_engine.tilemaps.loading import MapLoader
from wireplay_engine.tilemaps.model import Map, ObjectId
from wireplay_engine.world.values import Color, Vec2
from wireplay_graphs.editing.refusal import Refusal


class Address(NamedTuple):
    """Places in `Map.layers` and in that layer's objects. Old files have no ids."""

    layer: int
    number: int


def loaded(change: Change, key: str) -> Map:
    with refusing_damage(key):
        return MapLoader(change.project.root, key, texts_of(change)).load()


def place(
    change: Change,
    key: str,
    index: int | None,
    centers: Sequence[Vec2],
    prefab: str = "",
    size: Vec2 | None = None,
    name: str = "",
) -> list[Address]:
    """Prefabs, points, or with a `size` areas. With no layer, they go in a new one.

    A prefab that some tile stands for becomes an object of that tile, which Tiled can show.
    """
    index = layers.add_layer(change, key, "objectgroup") if index is None else index
    tiled = loaded(change, key)
    tiles = (it for it in tiled.tiles.items() if prefab and it[1].settings.get("prefab") == prefab)
    number, tile = next(tiles, (None, None))
    size = tile.size if tile else size
    with editing(change, key) as top:
        layer = layers.open_layer(top, index, "objectgroup")
        first, offset = len(layer.children("object")), tiled.layers[index].offset
        for center, free in zip(centers, layers.new_ids(top, "object", len(centers)), strict=True):
            if tile:
                center -= tile.size * (Vec2(0.5, 0.5) - tile.anchor)
            x, y = _unprojected(tiled.lattice, center - offset) - (
                size / 2 if size and not tile else (0, 0)
            )
            element = layer.add("object", id=free, name=name or None, gid=number, x=x, y=y)
            if prefab and not tile:
                element.set_property("prefab", path_from(key, prefab), "file")
            if size:
                element.set("width", float(size.x))
                element.set("height", float(size.y))
            else:
                element.set_shape("point")
    return [Address(index, first + it) for it in range(len(centers))]


def move(change: Change, key: str, addresses: Collection[Address], shift: Vec2) -> None:
    lattice = loaded(change, key).lattice
    shift = _unprojected(lattice, shift) - _unprojected(lattice, Vec2())
    with editing(change, key) as top:
        for _, element in _elements(top, addresses):
            for axis, amount in zip("xy", shift, strict=True):
                if amount:
                    element.set(axis, element.number(axis) + amount)


def duplicate(
    change: Change, key: str, addresses: Collection[Address], shift: Vec2
) -> list[Address]:
    """Copies that were linked to each other's originals are linked to each other."""
    made = []
    with editing(change, key) as top:
        elements, ids = _elements(top, addresses), layers.new_ids(top, "object", len(addresses))
        twins = {
            int(element.number("id")): new for (_, element), new in zip(elements, ids, strict=True)
        }
        counts = {layer: len(layer.children("object")) for layer in dict(elements)}
        for address, (layer, element), new in zip(addresses, elements, ids, strict=True):
            (twin := layer.duplicate(element)).set("id", new)
            for link in _links(twin):
                link.set("value", twins.get(old := int(link.number("value")), old))
            made.append(Address(address.layer, counts[layer]))
            counts[layer] += 1
    move(change, key, made, shift)
    return made


def delete(change: Change, key: str, addresses: Collection[Address]) -> None:
    with editing(change, key) as top:
        elements = _elements(top, addresses)
        for layer, element in elements:
            layer.remove(element)
        gone = {element.number("id") for _, element in elements}
        left = (it for layer, _ in layers.layers_of(top) for it in layer.children("object"))
        for user in left:
            for link in (it for it in _links(user) if it.number("value") in gone):
                link.set("value", 0)
                change.notes.append(f'"{link.get("name")}" of object {user.get("id")} is now none')
    for name in dict.fromkeys(str(element.get("name")) for _, element in elements):
        follow_name(change, key, Named.MAP_OBJECT, name)


def rename(change: Change, key: str, address: Address, name: str) -> None:
    if not name.isprintable():
        raise Refusal("a name is one line of text")
    with editing(change, key) as top:
        _, element = _elements(top, [address])[0]
        old = str(element.get("name"))
        element.set("name", name.strip())
    follow_name(change, key, Named.MAP_OBJECT, old, name.strip())


def resize(change: Change, key: str, address: Address, size: Vec2) -> None:
    with editing(change, key) as top:
        _, element = _elements(top, [address])[0]
        if element.shape()[0] not in ("", "ellipse") or min(size) <= 0:
            raise Refusal("only a rectangle, an ellipse or a tile has a size, which is above zero")
        element.set("width", float(size.x))
        element.set("height", float(size.y))


def set_property(
    change: Change,
    key: str,
    addresses: Collection[Address],
    name: str,
    value: Value | Color | ObjectId,
) -> None:
    """A prop of the objects' prefab, or with the name "prefab" that itself. None takes it out."""
    kind = ""
    if isinstance(value, Color):
        digits = bytes(value.to_bytes()).hex()
        value, kind = f"#{digits[6:]}{digits[:6]}", "color"
    elif isinstance(value, ObjectId):
        value, kind = value.id, "object"
    elif name == "prefab" and isinstance(value, str) and value:
        value, kind = path_from(key, value), "file"
    if isinstance(value, str) and not value.replace("\n", "").isprintable():
        raise Refusal("a map cannot hold control characters")
    with editing(change, key) as top:
        for _, element in _elements(top, addresses):
            element.set_property(name, value, kind)


def _elements(
    top: TiledElement, addresses: Collection[Address]
) -> list[tuple[TiledElement, TiledElement]]:
    """Each one's layer, and the object."""
    groups = {
        it: layers.open_layer(top, it, "objectgroup") for it in {at.layer for at in addresses}
    }
    members = {index: layer.children("object") for index, layer in groups.items()}
    if any(not 0 <= it.number < len(members[it.layer]) for it in addresses):
        raise Refusal("that object is no longer there")
    return [(groups[it.layer], members[it.layer][it.number]) for it in addresses]


def _links(element: TiledElement) -> list[TiledElement]:
    """Its properties that name another object."""
    return [it for it in element.walk() if it.get("type") == "object" and it.number("value")]


def _unprojected(lattice: Lattice, point: Vec2) -> Vec2:
    """The coordinates of an object layer that are drawn at a point."""
    origin = lattice.project(Vec2())
    across, down = (lattice.project(it) - origin for it in (Vec2(1.0, 0.0), Vec2(0.0, 1.0)))
    (x, y), area = point - origin, across.x * down.y - across.y * down.x
    return Vec2(x * down.y - y * down.x, y * across.x - x * across.y) / area
