"""Builds the part of a spawn that takes a prefab's rows and fills them.

It leaves every table as the engine's Python would, and gives out the same rows and ids.
"""

from __future__ import annotations

from typing import Any

from wireplay_engine.inside.components import cells_when_active, column_fields_of
from wireplay_engine.inside.scenes import lookup_of
from wireplay_engine.rendering.effect import EFFECT_ROW, Effect
from wireplay_graphs import types
from wireplay_graphs.ir.values import Value, store, when
from wireplay_graphs.lowering import storage
from wireplay_nodes.spawning import families, finding, props, rows
from wireplay_nodes.spawning.layout import TWIN
from wireplay_nodes.spawning.recipes import Link, Part, Taker
from wireplay_nodes.spawning.rows import Cells
from wireplay_nodes.spawning.writing import RecipeWriter


class Filler(RecipeWriter):
    def fill(self, number: int, root_cells: dict[str, Value], parent: Value | None) -> None:
        recipe, objects, tree = self.recipe, self.objects, self.tree
        count = len(recipe.things) + len(recipe.parts)
        first_id = Cells(self.builder, "ids").add("last", count).minus(count - 1)
        for at, thing in enumerate(recipe.things):
            self._add_object(at, first_id.plus(at), thing.cells | ({} if at else root_cells))
            its_recipe = first_id.like(0).minus(tree[0]) if at else self.linked(number)
            objects.set("recipe", tree[at], its_recipe)
        objects.set("first_id", tree[0], first_id)
        for at, row in enumerate(tree):
            self._list_children(row, [tree[it] for it in recipe.children_of(at)])
        if parent is not None:
            with when(parent != 0):
                families.link(tree[0], parent)
        self.note_for_searches()
        self._latest: dict[tuple[int, str], Value] = {}  # each object's last row in each table
        self._listeners: dict[int, Value] = {}  # each object's last member that hears events
        for at, part in enumerate(recipe.parts):
            if part.own_table:
                self._add_fields(at, part)
            if part.loaded is not None:
                self._add_instance(at, part)

    def _allocate(self, cells: Cells) -> tuple[Value, Value]:
        return rows.allocate(cells, self.runtime.tables[cells.table])

    def _add_object(self, at: int, its_id: Value, cells: dict[str, Any]) -> None:
        thing, objects, lookup = self.recipe.things[at], self.objects, lookup_of(self.runtime.scene)
        row, handle = self._allocate(objects)
        objects.set("valid", row, True)
        objects.set("name", row, finding.number_of_name(self.builder, thing.name))
        for name, value in cells.items():
            objects.set(name, row, self.linked(value))
        if thing.parent is not None:
            objects.set("parent", row, self.tree[thing.parent])
            objects.set("next_in_recipe", self.tree[-1], row)
        if "run_when_paused" in thing.switches:
            objects.set("unpausable", row, True)
            Cells(self.builder, "time").add("unpausables", 1)
        for tag in thing.tags:
            lookup.tag_column(tag)
            objects.set(f"tag:{tag}", row, True)
            if thing.is_active:
                rows.enrol(self.builder, lookup.keep_roster(tag), its_id, handle)
        self.tree.append(row)

    def _list_children(self, parent: Value, children: list[Value]) -> None:
        column, row = "first_child", parent
        for child in children:
            self.objects.set(column, row, child)
            column, row = "next_sibling", child
        self.objects.set(column, row, -1)

    def _add_row(self, table: str, part: Part) -> tuple[Cells, Value]:
        cells, owner = Cells(self.builder, table), self.tree[part.owner]
        row, handle = self._allocate(cells)
        if (earlier := self._latest.get((part.owner, table))) is None:
            self.objects.set(table, owner, handle)
        else:
            cells.set(TWIN, earlier, handle)
        self._latest[part.owner, table] = row
        cells.set("object", row, owner)
        cells.set("active", row, part.is_active)
        return cells, row

    def _add_fields(self, at: int, part: Part) -> None:
        cells, row = self._add_row(part.own_table, part)
        stored = self.runtime.tables[part.own_table].columns
        cells.set("order", row, self.id_of(self.recipe.id_offset(at)))
        for name, value in part.cells.items():
            is_float = stored[name].kind == "float"
            cells.set(name, row, float(value) if is_float else self.linked(value))
        for name, value in cells_when_active(part.kind).items() if part.is_active else ():
            cells.set(name, row, value)

    def _add_instance(self, at: int, part: Part) -> None:
        loaded, members, owner = self.graph_of(at), self.members, self.tree[part.owner]
        cells, row = self._add_row(loaded.kind.table, part)
        if part.kind is Effect:
            cells.set(EFFECT_ROW, row, self._latest[part.owner, part.own_table])
        if not loaded.has_members:
            return
        member, _ = self._allocate(members)
        store(storage.member(loaded.graph.unit), row, member)
        members.set("graph", member, self.linked(loaded.row))
        for name, value in (("row", row), ("object", owner), ("is_active", part.is_active)):
            members.set(name, member, value)
        if not part.hears:
            return
        members.set("hears", member, True)
        for roster in loaded.rosters:
            rows.enrol(self.builder, roster, self.place_in_rosters(loaded, at), member)
        if part.owner in self._listeners:
            members.set("next_on_object", self._listeners[part.owner], member)
        else:
            self.objects.set("first_member", owner, member)
        self._listeners[part.owner] = member

    def set_props(self, given: dict[str, Value]) -> None:
        """Once every row is there, since a prop may refer to any of them."""
        for at, part in enumerate(self.recipe.parts):
            for name, value in part.props.items():
                if Taker(at, True) not in self.recipe.takers.get(name, ()):
                    kind = self._type_of(at, name)
                    built = props.build_written(self.builder, kind, value, self._follow)
                    self._set_prop(at, name, built)
        for name, takers in self.recipe.takers.items():
            for at, is_for_graph in takers:
                if is_for_graph:
                    built = props.build_given(given[name], self._type_of(at, name))
                    self._set_prop(at, name, built)
                else:
                    self._set_field(at, name, given[name])

    def _follow(self, link: Link, kind: types.Reference) -> Value:
        if link.is_component:
            return self.handle_in(kind.table, link.number)
        return self.objects.get("handle", self.tree[link.number])

    def _type_of(self, at: int, name: str) -> types.Type:
        return self.graph_of(at).graph.program.variables[name][0].type

    def _set_prop(self, at: int, name: str, value: Value) -> None:
        loaded = self.graph_of(at)
        _, row = self.row_in(loaded.kind.table, at)
        for column, lane in zip(loaded.graph.program.variables[name][1], value.lanes, strict=True):
            self.builder.store(column, row.lane, lane)

    def _set_field(self, at: int, name: str, whole: Value) -> None:
        part = self.recipe.parts[at]
        cells, row = self.row_in(part.own_table, at)
        field = column_fields_of(part.kind)[name]
        for lane, value in zip(field.lanes, whole.split(), strict=True):
            cells.set(lane, row, value.as_float() if field.kind == "float" else value)
