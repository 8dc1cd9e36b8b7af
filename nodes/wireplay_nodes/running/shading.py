"""A graph's `on pixel` and its instances, in the form that the renderer asks for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from wireplay_engine.frames.shading import Shader
from wireplay_engine.inside.objects import row_of
from wireplay_engine.rendering.effect import EFFECT_ROW, Effect
from wireplay_engine.scene.component import Component
from wireplay_graphs.backends.glsl.printer import GlslModule, print_glsl
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.code import Column, Site
from wireplay_graphs.lowering.pixels import PixelLowering
from wireplay_nodes.running.failures import GraphRunError
from wireplay_nodes.running.instance import component_under

if TYPE_CHECKING:
    from wireplay_engine.rendering.drawable import Array
    from wireplay_nodes.binding.graph import Graph
    from wireplay_nodes.running.loaded import Loaded


def glsl_of(graph: Graph) -> GlslModule:
    """Of a graph that has `on pixel`. Raises GraphError."""
    assert graph.pixel_root is not None
    program = PixelLowering(graph.unit, graph.library.registry).pixels(graph.pixel_root)
    return print_glsl(program, _site_of(graph))


def shader_of(module: GlslModule) -> Shader:
    return Shader(module.text, len(module.numbers), len(module.images), module.size, module.samples)


def _site_of(graph: Graph) -> Site:
    assert graph.pixel_root is not None
    model, node = graph.unit.model, graph.pixel_root.node
    place = model[node].place
    return Site(model.file, node, place, "on pixel", model.line_at(place))


class GraphShading:
    """One version of a graph, in one scene. It only reads, so that drawing changes no game."""

    def __init__(self, loaded: Loaded, graph: Graph) -> None:
        self.table = loaded.table
        self._runtime, self._site = loaded.runtime, _site_of(graph)
        self._table_name = graph.kind.table
        self._module = module = glsl_of(graph)
        self.reads_the_time = any(column.table == "time" for column in module.numbers)
        self.shader = shader_of(module)

    def error(self, message: str) -> Exception:
        return GraphRunError(RunFailure(Cause.BAD_VALUE, message), [self._site])

    def component_at(self, row: int) -> Component | None:
        owner = self.table.owner_at(row)
        return owner and component_under(owner)

    def effect_row_at(self, row: int) -> int:
        if (owner := self.table.owners[row]) is None:
            return int(self.table.column(EFFECT_ROW, "int").cells[row])
        return row_of(it) if isinstance(it := component_under(owner), Effect) else 0

    def numbers(self) -> list[Any]:
        return [self._values(column) for column in self._module.numbers]

    def images(self) -> list[tuple[list[str], Array]]:
        found = []
        for source in self._module.images:
            if isinstance(source, str):
                found.append(([source], np.zeros(len(self.table), np.int64)))
                continue
            cells = np.broadcast_to(self._values(source), len(self.table))
            is_one = (cells[1:] == cells[-1]).all()
            handles = cells[-1:] if is_one else np.unique(cells[1:])
            picks = handles.searchsorted(cells).clip(0, len(handles) - 1)
            paths = (self._runtime.heap.peek(it) for it in handles.tolist())
            found.append(([it if isinstance(it, str) else "" for it in paths], picks))
        return found

    def _values(self, column: Column) -> Any:
        """One for each row, or a single one that all share."""
        table = self._runtime.tables.by_name.get(column.table)
        if table is None or column.name not in table.columns:
            return 0
        array = table.columns[column.name].array
        return array[: len(table)] if column.table == self._table_name else array[0]
