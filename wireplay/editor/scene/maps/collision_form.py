"""The collision and the properties of the tiles that are chosen in a tileset's tab."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.editing.maps import tilesets
from wireplay.editing.maps.elements import Value
from wireplay.editing.maps.tilesets import FORMS, Tileset
from wireplay.editing.scenes.picking import corners_of
from wireplay.editor.art.pictures import Pictures, box_at
from wireplay.editor.scene import forms
from wireplay.editor.scene.maps.shape_editor import ShapeEditor, fill_shape
from wireplay.editor.scene.maps.tile_grid import TileGrid, tile_box
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.scene.value_widgets import SAME, ValueWidgets
from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.physics.outline import Surface
from wireplay_engine.rendering.view import Rect
from wireplay_engine.tilemaps.model import Tile
from wireplay_engine.world.values import Vec2

_SOLID, _TRIGGER, _ONE_WAY = "#5fe38a", "#ffd84d", "#4cc9ff"
_WHOLE = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
_TIPS = {
    "As its layer": "As its layer: it fills its cell in a solid layer, and else does not collide",
    "Never": "Never: it does not collide, even in a solid layer",
    "Solid": "Solid: it fills its cell, in any layer",
}
_SWITCHES = {
    "one_way": ("One way", "It is solid only from above: a platform to jump up through."),
    "trigger": ("Trigger", "Things pass through it and are reported: water, spikes."),
}


def _color_of(tile: Tile) -> str:
    if tile.settings.get("trigger"):
        return _TRIGGER
    return _ONE_WAY if tile.settings.get("one_way") else _SOLID


class CollisionForm:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._scene = editor, editor.service(SceneSession)
        self._values = ValueWidgets(self._scene)
        self._shapes = ShapeEditor(self._scene, editor.service(Pictures))
        self._chosen: list[int] = []

    def over(self, grid: TileGrid, tileset: Tileset) -> None:
        for number, box in grid.boxes.items():
            _draw_collision(tileset.tiles[number], box)
        if grid.dragged:
            grid.outline(grid.dragged)
        if grid.dragged and grid.is_released:
            io = imgui.get_io()
            kept = self._chosen if io.key_shift or io.key_ctrl else []
            self._chosen = list(dict.fromkeys([*kept, *grid.tiles_in(grid.dragged).values()]))
        grid.frame_tiles(set(self._chosen))

    def draw(self, tileset: Tileset) -> None:
        self._chosen = chosen = [it for it in self._chosen if it in tileset.tiles]
        if not chosen:
            widgets.placeholder(
                icons.ICON_FA_ARROW_POINTER,
                "Click a tile, or drag over several,\nto say how it collides.",
            )
            return
        tile = tileset.tiles[chosen[-1]]
        forms.heading(f"{len(chosen)} tiles" if len(chosen) > 1 else f"Tile {chosen[0]}")
        self._forms(tileset, tile)
        if len(chosen) == 1:
            self._shapes.draw(tileset, chosen[0], _color_of(tile))
        imgui.push_id(repr(chosen))
        for name, (label, tip) in _SWITCHES.items():
            changed, is_set = imgui.checkbox(label, bool(tile.settings.get(name)))
            widgets.tooltip(tip)
            if changed:
                self._set(tileset, name, is_set or None)
            imgui.same_line(0, 18)
        imgui.new_line()
        self._properties(tileset, tile)
        imgui.pop_id()

    def _forms(self, tileset: Tileset, tile: Tile) -> None:
        names, canvas = [*_TIPS, *FORMS], imgui.get_window_draw_list()
        width = (imgui.get_content_region_avail().x + 2) // len(names) - 2
        present = {True: "Solid", False: "Never", None: "As its layer"}[
            tile.settings.get("collision")
        ]
        if outlines := tileset.outlines(self._chosen[-1]):
            shapes = {name: [{tile.size * it for it in corners}] for name, corners in FORMS.items()}
            present = next((it for it in shapes if shapes[it] == list(map(set, outlines))), "")
        for number, name in enumerate(names):
            if number:
                imgui.same_line(0, 2)
            corner = imgui.get_cursor_screen_pos()
            if forms.choice(f"##{name}", name == present, width):
                command = partial(
                    tilesets.set_collision, home=tileset.home, tiles=self._chosen, form=name
                )
                self._scene.attempt("Set collision", command)
            widgets.tooltip(_TIPS.get(name, name))
            box = box_at(corner + ImVec2((width - 15) // 2, 5), 15, 15)
            if name in ("As its layer", "Never"):
                icon = icons.ICON_FA_BAN if name == "Never" else icons.ICON_FA_LAYER_GROUP
                canvas.add_text(
                    box[:2], theme.packed(theme.ERROR if name == "Never" else "#b4bbca"), icon
                )
            else:
                canvas.add_rect(box[:2], box[2:], theme.packed("#ffffff", 0.2))
                fill_shape(_within(box, FORMS.get(name, _WHOLE)), _SOLID, 0.75)
        forms.hint(_TIPS.get(present, f"{present or 'A shape of its own'}, in any layer") + ".")

    def _properties(self, tileset: Tileset, tile: Tile) -> None:
        usual = Surface()
        for name, default, most in (("friction", usual.friction, 10), ("bounce", usual.bounce, 1)):
            forms.label(name.title(), 100)
            value, flags = tile.settings.get(name, default), imgui.SliderFlags_.always_clamp
            changed, value = imgui.drag_float(f"##tile.{name}", value, 0.01, 0, most, "%.3g", flags)
            if changed:
                self._set(tileset, name, None if round(value, 2) == default else round(value, 2))
        forms.label("Physics layer", 100, "The name that colliders and queries know it by.")
        if (
            text := self._values.line("tile.physics_layer", tile.settings.get("physics_layer", ""))
        ) is not None:
            self._set(tileset, "physics_layer", text.strip() or None)
        forms.label("Class", 100, "What the node tile_class_at gives for it.")
        if (text := self._values.line("tile.class", tile.class_name)) is not None:
            self._set(tileset, "class", text.strip())
        forms.label(
            "Prefab",
            100,
            "The tile stands for this prefab among a map's objects, so that Tiled shows it.",
        )
        shown = tile.settings.get("prefab", "").rpartition("/")[2] or "None"
        keys = self._editor.project.files.keys
        prefab = self._values.picker(
            "tile.prefab", shown, lambda: {"None": None} | {it: it for it in keys((".prefab",))}
        )
        if prefab is not SAME:
            self._set(tileset, "prefab", prefab)

    def _set(self, tileset: Tileset, name: str, value: Value) -> None:
        home, chosen = tileset.home, self._chosen
        self._scene.attempt(
            f"Set {name.replace('_', ' ')}",
            lambda change: tilesets.set_property(change, home, chosen, name, value),
            (home, name, *chosen),
        )


def _within(box: Rect, parts: Sequence[tuple[float, float]]) -> list[Vec2]:
    return [Vec2(*box[:2]) + (Vec2(*box[2:]) - box[:2]) * part for part in parts]


def _draw_collision(tile: Tile, cell: Rect) -> None:
    box, collision = tile_box(tile, cell), tile.settings.get("collision")
    if collision is False:
        at = ImVec2(cell.left + 2, cell.top + 2)
        imgui.get_window_draw_list().add_circle_filled(
            at + ImVec2(7, 8), 8, theme.packed(theme.DEEP, 0.8)
        )
        imgui.get_window_draw_list().add_text(at, theme.packed(theme.ERROR), icons.ICON_FA_BAN)
        return
    for convex, _ in tile.shapes:
        round_ones = (
            Vec2(*convex.points[0]) + Vec2(convex.radius, 0).rotated(it) for it in range(0, 360, 20)
        )
        points = convex.rim() if convex.normals else round_ones
        fill_shape(
            _within(box, [(x / tile.size.x, y / tile.size.y) for x, y in points]), _color_of(tile)
        )
    if not tile.shapes and (collision or _color_of(tile) != _SOLID):
        fill_shape(corners_of(box), _color_of(tile), 0.35 if collision else 0.1)
