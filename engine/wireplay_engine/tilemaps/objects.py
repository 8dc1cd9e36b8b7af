"""Tiled's objects and their templates, in the engine's terms."""

from __future__ import annotations

from typing import Any

from wireplay_engine.files.assets import AssetError, beside
from wireplay_engine.physics.limits import checked
from wireplay_engine.rendering.batch import BLACK, Align, TextDraw, VerticalAlign
from wireplay_engine.tilemaps.documents import Node, blaming, is_on, unsupported
from wireplay_engine.tilemaps.model import (
    TILE_BITS,
    Layer,
    Map,
    MapObject,
    Properties,
    Shape,
    Unsupported,
)
from wireplay_engine.tilemaps.properties import color_of, settings_of
from wireplay_engine.tilemaps.shapes import (
    convexes_of,
    corners_of,
    label,
    placed,
    rotation_of,
    size_of,
)
from wireplay_engine.tilemaps.tilesets import Tilesets
from wireplay_engine.world.values import Vec2

_ALIGNS: dict[Any, tuple[Align, float]] = {"center": ("center", 0.5), "right": ("right", 1.0)}
_VERTICAL_ALIGNS: dict[Any, tuple[VerticalAlign, float]] = {
    "center": ("middle", 0.5),
    "bottom": ("bottom", 1.0),
}


class ObjectReader:
    def __init__(self, path: str, tiled: Map, tilesets: Tilesets) -> None:
        self._path, self._map, self._tilesets = path, tiled, tilesets
        self._templates: dict[str, tuple[Node, Properties]] = {}

    def fill(self, layer: Layer, group: Node) -> None:
        for node in group.get("objects", ()):
            properties = self._tilesets.properties.of(node, self._path)
            if node.get("template"):
                base, inherited = self._template(beside(self._path, node["template"]))
                node, properties = base | node, inherited | properties
            found = self._object(node, properties, layer)
            if group.get("draworder") != "index":
                found.depth = float(node.get("y", 0))
            layer.objects.append(found)
            if node.get("text") and found.visible and not found.prefab:
                layer.texts.append(self._text(node))
            if not found.prefab:
                own = self._tilesets.settings(properties, f"{self._path}: {label(node)}")
                if (layer.settings | own).get("collision"):
                    layer.shapes += [Shape(it, own) for it in convexes_of(node, self._map.lattice)]

    def _template(self, path: str) -> tuple[Node, Properties]:
        if path not in self._templates:
            self._templates[path] = {}, {}
            try:
                with blaming(self._path):
                    document = self._tilesets.read(path, "template")
                self._map.documents.append(path)
                with blaming(path):
                    self._templates[path] = self._object_of_template(document, path)
            except AssetError as error:
                self._tilesets.problems[str(error)] = None
        return self._templates[path]

    def _object_of_template(self, document: Node, path: str) -> tuple[Node, Properties]:
        node = dict(document["object"])
        if int(node.get("gid", 0)):  # it counts from the template's own tileset
            tileset = document["tileset"]
            first = self._tilesets.first_of(beside(path, tileset["source"]))
            node["gid"] = int(node["gid"]) - int(tileset["firstgid"]) + first
        return node, self._tilesets.properties.of(node, path)

    def _object(self, node: Node, properties: Properties, layer: Layer) -> MapObject:
        lattice, size = self._map.lattice, size_of(node)
        number = int(checked(f"the gid of {label(node)}", int(node.get("gid", 0)), 0, 2**32 - 1))
        tile = self._map.tiles.get(number & TILE_BITS)
        properties = (tile.properties if tile else {}) | properties
        own = settings_of(properties, lambda warning: None)
        prefab = str((layer.settings | own).get("prefab", ""))
        properties.pop("prefab", None)
        if "fit_collider" in own:
            properties["fit_collider"] = own["fit_collider"]
        is_visible = is_on(node.get("visible", True))
        if number & TILE_BITS:
            is_shown = is_visible and layer.visible and not prefab
            self._tilesets.use(number, label(node), is_shown)
            if is_shown and float(node.get("opacity", 1)) != 1:
                raise unsupported(f"{label(node)}: an object's own opacity is", "use its layer's")
        if tile:
            size = Vec2(size.x or tile.size.x, size.y or tile.size.y)
            points = placed(node, lattice, [size * (Vec2(0.5, 0.5) - tile.anchor)], is_flat=False)
            center = points[0]
        else:
            is_flat = not node.get("text")
            points = placed(node, lattice, corners_of(node), is_flat)
            (center,) = placed(node, lattice, [size / 2], is_flat)
            if is_flat:  # of the box around it
                across = lattice.project(Vec2(size.x, 0)) - lattice.project(Vec2(0, size.y))
                size = Vec2(across.x, (lattice.project(size) - lattice.project(Vec2())).y)
        if prefab:
            _require_known_types(properties, label(node))
        return MapObject(
            id=int(node.get("id", 0)),
            name=str(node.get("name", "")),
            center=center,
            size=size,
            rotation=rotation_of(node),
            points=points,
            tile=number if tile else 0,
            visible=is_visible,
            prefab=prefab,
            properties=properties,
            is_open=bool(node.get("polyline")),
        )

    def _text(self, node: Node) -> TextDraw:
        text, size = node["text"], size_of(node)
        align, across = _ALIGNS.get(text.get("halign"), ("left", 0.0))
        vertical_align, down = _VERTICAL_ALIGNS.get(text.get("valign"), ("top", 0.0))
        (position,) = placed(node, self._map.lattice, [size * (across, down)], is_flat=False)
        return TextDraw(
            str(text.get("text", "")),
            position,
            checked(f"the size of the text of {label(node)}", float(text.get("pixelsize", 16))),
            color_of(text.get("color") or "#000000"),
            align,
            vertical_align,
            is_on(text.get("bold")),
            size.x if is_on(text.get("wrap")) else 0.0,
            rotation_of(node),
            0.0,
            BLACK,
        )


def _require_known_types(properties: Properties, owner: str) -> None:
    for name, value in properties.items():
        if isinstance(value, dict):
            _require_known_types(value, owner)
        elif isinstance(value, Unsupported):
            what = f'{owner}: "{name}" is a property of type {value.type}, which is'
            raise unsupported(what, "use a plain type, an object or a class")
