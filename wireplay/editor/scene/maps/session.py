"""What the Tiles panel and the viewport share: the map, the tool, and what it paints."""

from __future__ import annotations

from collections.abc import Callable
from typing import Concatenate, Literal, ParamSpec, TypeVar

from wireplay.editing.maps.elements import TiledElement
from wireplay.editing.maps.files import parse, refusing_damage
from wireplay.editing.maps.layers import FileLayer, layers_of
from wireplay.editing.maps.marking import Terrain
from wireplay.editing.maps.objects import Address
from wireplay.editing.maps.strokes import Ink, Stamp, TerrainInk
from wireplay.editing.maps.tilesets import Tileset, TilesetAddress, tilesets_in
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
    object stops the painting.

    `top` is None while there is no map or it cannot be read; `error` then says why.
    """

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.scene = editor.service(SceneSession)
        self.panel: Panel | None = None  # the Inspector, which shows the tools
        self.is_open = False  # whether the Tiles panel shows, also for a damaged map
        self.maps: dict[Path, str] = {}  # the scene's, with their keys
        self.path: Path = ()
        self.key = self.error = ""
        self.top: TiledElement | None = None
        self.layers: list[FileLayer] = []
        self.tilesets: list[Tileset] = []
        self.staged: StagedMap | None = None  # as the viewport last showed it
        self.tool: Tool = "brush"
        self.layer = -1
        self.stamp: Stamp | None = None
        self.terrain: tuple[TilesetAddress, Terrain] | None = None  # if set, the stamp is not used
        self.placing = SELECT
        self.chosen: list[Address] = []
        self._last_layers: dict[str, int] = {}  # by kind
        self._seen: object = None
        self._read: object = None

    @property
    def is_painting(self) -> bool:
        return self.is_open and self.top is not None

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
            self.stop_painting()
            self.path = self.path if self.path in self.maps else next(iter(self.maps), ())
        if (key := self.maps.get(self.path, "")) != self.key:
            self.key, self.layer, self.chosen, self._last_layers = key, -1, [], {}
            self.stamp = self.terrain = self._read = None
        if self.is_open and self._read != (read := (key, self.editor.revision)):
            self._read = read
            self._read_again()

    def start_painting(self, path: Path) -> None:
        """Starts painting one of the scene's maps."""
        self.scene.select([path])
        self.is_open = True
        self.follow()
        if self.panel and not self.panel.is_visible:
            self.editor.show(self.panel)
        if self.editor.scene_panel:
            self.editor.show(self.editor.scene_panel)

    def stop_painting(self) -> None:
        self.is_open, self.chosen = False, []

    def use(self, tool: Tool) -> None:
        """With a layer that the tool can work on."""
        self.tool, kind = tool, "objectgroup" if tool == "objects" else "layer"
        fitting = [index for index, it in enumerate(self.layers) if it.element.kind == kind]
        if self.layer not in fitting and fitting:
            solid = [index for index in fitting if self.layers[index].is_solid]
            last = self._last_layers.get(kind)
            self.layer = last if last is not None and last in fitting else (solid or fitting)[-1]
        if self.layer in fitting:
            self._last_layers[kind] = self.layer

    def choose_layer(self, index: int) -> None:
        self.follow()
        self.layer, kind = index, self.layers[index].element.kind
        if kind == "objectgroup":
            self.use("objects")
        elif kind == "layer":
            self.use("brush" if self.tool == "objects" else self.tool)

    def paint_with(
        self, stamp: Stamp | None, terrain: tuple[TilesetAddress, Terrain] | None = None
    ) -> None:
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
            if file := item.string_of("TileMap", "file"):
                found[path] = change.key_of(file, scene.key)
        return found

    def _read_again(self) -> None:
        change = Change(self.editor.project)
        self.top, self.layers, self.tilesets, self.error = None, [], [], ""
        if not self.key:
            return
        try:
            top = parse(change.text(self.key), self.key)
            if top.kind != "map":
                raise Refusal(f"{self.key} is not a map")
            with refusing_damage(self.key):
                self.layers, self.tilesets = layers_of(top), tilesets_in(change, self.key, top)
        except Refusal as refusal:
            self.error = refusal.reason
            return
        self.top = top
        if not 0 <= self.layer < len(self.layers):
            self.layer = -1
            self.use(self.tool)
        numbers = {it for row in self.stamp.rows for it in row if it} if self.stamp else ()
        if not all(map(self.tile, numbers)):  # its tileset has gone
            self.stamp = None
