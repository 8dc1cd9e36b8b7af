"""What the Tiles panel and the viewport share: the map in hand, the tool, and what it paints."""

from __future__ import annotations

from collections.abc import Callable
from typing import Concatenate, Literal, ParamSpec, TypeVar

from wireplay.editing.maps.elements import TiledElement
from wireplay.editing.maps.files import parse, refusing_damage
from wireplay.editing.maps.layers import FileLayer, layers_of
from wireplay.editing.maps.marking import Terrain
from wireplay.editing.maps.objects import Address
from wireplay.editing.maps.strokes import Ink, Stamp, TerrainInk
from wireplay.editing.maps.tilesets import Home, Tileset, tilesets_in
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.outline import Path
from wireplay.editing.staged_maps import StagedMap
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay_engine.tilemaps.model import TILE_BITS, Tile
from wireplay_graphs.editing.refusal import Refusal

P = ParamSpec("P")
T = TypeVar("T")

Tool = Literal["brush", "rectangle", "fill", "erase", "pick", "objects"]
SELECT, POINT, AREA = "Select", "Point", "Area"  # what the objects tool places, if not a prefab


class MapSession:
    """Its map is the one last selected, or else the scene's first. Selecting another kind of
    object puts it down.

    `top` is None while there is none or it cannot be read; `trouble` then says why.
    """

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.scene = editor.service(SceneSession)
        self.panel: Panel | None = None  # it shows the tools while a map is in hand
        self.is_in_hand = False
        self.maps: dict[Path, str] = {}  # the scene's, with their keys
        self.path: Path = ()
        self.key = self.trouble = ""
        self.top: TiledElement | None = None
        self.layers: list[FileLayer] = []
        self.tilesets: list[Tileset] = []
        self.staged: StagedMap | None = None  # as the viewport last showed it
        self.tool: Tool = "brush"
        self.layer = -1
        self.stamp: Stamp | None = None
        self.terrain: tuple[Home, Terrain] | None = None  # it comes before the stamp
        self.placing = SELECT
        self.chosen: list[Address] = []
        self._last_layers: dict[str, int] = {}  # by kind
        self._seen: object = None
        self._read: object = None

    @property
    def is_painting(self) -> bool:
        return self.is_in_hand and self.top is not None

    @property
    def ink(self) -> Ink | None:
        for tileset in self.tilesets if self.terrain else ():
            if self.terrain and tileset.home == self.terrain[0]:
                index, color = self.terrain[1]
                for found in tileset.wang_sets[index : index + 1]:
                    return TerrainInk(found, color) if color <= len(found.colors) else self.stamp
        return self.stamp

    def tile(self, number: int) -> Tile | None:
        number &= TILE_BITS
        owners = [it for it in self.tilesets if it.first <= number]
        owner = max(owners, key=lambda it: it.first, default=None)
        return owner.tiles.get(number - owner.first) if owner else None

    def follow(self) -> None:
        scene = self.scene
        scene.follow()
        if self._seen != (seen := (scene.key, self.editor.revision)):
            self._seen, self.maps = seen, self._maps_in_scene()
        if scene.selection and scene.selection[-1] in self.maps:
            self.path = scene.selection[-1]
        else:
            self.put_down()
            self.path = self.path if self.path in self.maps else next(iter(self.maps), ())
        if (key := self.maps.get(self.path, "")) != self.key:
            self.key, self.layer, self.chosen, self._last_layers = key, -1, [], {}
            self.stamp = self.terrain = None
        if self.is_in_hand and self._read != (read := (key, self.editor.revision)):
            self._read = read
            self._read_again()

    def take_up(self, path: Path) -> None:
        """Starts painting one of the scene's maps."""
        self.scene.select([path])
        self.is_in_hand = True
        self.follow()
        if self.panel and not self.panel.is_visible:
            self.editor.show(self.panel)
        if self.editor.scene_panel:
            self.editor.show(self.editor.scene_panel)

    def put_down(self) -> None:
        self.is_in_hand, self.chosen = False, []

    def use(self, tool: Tool) -> None:
        """With a layer that the tool can work on."""
        self.tool, kind = tool, "objectgroup" if tool == "objects" else "layer"
        fitting = [index for index, it in enumerate(self.layers) if it.part.kind == kind]
        if self.layer not in fitting and fitting:
            solid = [index for index in fitting if self.layers[index].is_solid]
            last = self._last_layers.get(kind)
            self.layer = last if last is not None and last in fitting else (solid or fitting)[-1]
        if self.layer in fitting:
            self._last_layers[kind] = self.layer

    def choose_layer(self, index: int) -> None:
        self.follow()
        self.layer, kind = index, self.layers[index].part.kind
        if kind == "objectgroup":
            self.use("objects")
        elif kind == "layer":
            self.use("brush" if self.tool == "objects" else self.tool)

    def paint_with(self, stamp: Stamp | None, terrain: tuple[Home, Terrain] | None = None) -> None:
        self.stamp, self.terrain = stamp, terrain
        self.use(self.tool if self.tool in ("rectangle", "fill") else "brush")

    def run(
        self,
        label: str,
        command: Callable[Concatenate[Change, str, P], T],
        *arguments: P.args,
        **options: P.kwargs,
    ) -> T | None:
        """A command on the map. A refusal goes to the status bar and gives None."""
        return self.scene.attempt(label, lambda it: command(it, self.key, *arguments, **options))

    def _maps_in_scene(self) -> dict[Path, str]:
        found, scene, change = {}, self.scene, Change(self.editor.project)
        for path, item in scene.outline.items.items() if scene.outline else ():
            files = (it.setting("file") for it in item.parts if it.type == "TileMap")
            if file := next((it.string for it in files if it), ""):
                found[path] = change.key_of(file, scene.key)
        return found

    def _read_again(self) -> None:
        change = Change(self.editor.project)
        self.top, self.layers, self.tilesets, self.trouble = None, [], [], ""
        if not self.key:
            return
        try:
            top = parse(change.text(self.key), self.key)
            if top.kind != "map":
                raise Refusal(f"{self.key} is not a map")
            with refusing_damage(self.key):
                self.layers, self.tilesets = layers_of(top), tilesets_in(change, self.key, top)
        except Refusal as refusal:
            self.trouble = refusal.reason
            return
        self.top = top
        if not 0 <= self.layer < len(self.layers):
            self.layer = -1
            self.use(self.tool)
        numbers = {it for row in self.stamp.rows for it in row if it} if self.stamp else ()
        if not all(map(self.tile, numbers)):  # its tileset has gone
            self.stamp = None
