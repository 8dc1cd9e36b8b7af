"""Makes the Python objects of a prefab that has so far existed only as rows."""

from __future__ import annotations

from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.component import ALIVE, MARKED, Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.columns import ROW_MASK
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.layout import HAS_STARTED, BareCells
from wireplay_nodes.spawning.recipes import Part, Recipe


def wake(runtime: Runtime, cells: BareCells, recipe: Recipe, root: int) -> list[Component]:
    """Gives the components, in their order."""
    scene, first_id, is_alive = runtime.scene, cells.first_id[root], cells.valid[root]
    tree: list[GameObject] = []
    row = root
    for number, thing in enumerate(recipe.things):
        runtime.objects.owners[row] = it = GameObject._blank(
            scene, first_id + number, row, thing.name
        )
        it._life, it._active_in_hierarchy = ALIVE if is_alive else MARKED, is_alive
        if thing.parent is not None:
            it._parent = parent = tree[thing.parent]
            parent._children = {**(parent._children or {}), it: None}
        scene._lookup.adopt(it, thing.tags)
        tree.append(it)
        cells.recipe[row], row = 0, cells.next_in_recipe[row]
    scene._roots[tree[0]], scene._are_roots_sorted = 2 * first_id, False
    return [
        _component(runtime, part, tree[part.owner], first_id + recipe.id_offset(number))
        for number, part in enumerate(recipe.parts)
    ]


def _component(runtime: Runtime, part: Part, owner: GameObject, number: int) -> Component:
    it = part.kind._blank(owner, number, enabled=True)
    it.component_name, it._active = part.name, owner._active_in_hierarchy
    it._awake = it._told_enabled = it._started = True
    owner._components.append(it)
    if not part.table:
        return it
    table = runtime.tables[part.table]
    row = runtime.objects.columns[part.table].cells[owner._row] & ROW_MASK
    if isinstance(it, ColumnComponent):
        it._table, it._row, table.owners[row] = table, row, it
    elif loaded := part.loaded:
        table.owners[row] = instance = loaded.graph.instance_class._adopt(loaded, it, row)
        if instance._member:
            runtime.members.owners[instance._member] = instance
        it._hooks, it._started = loaded.graph.hooks, table.columns[HAS_STARTED].cells[row]
        for update_set in it._gate[it._hooks.bits] if it._active else ():
            update_set._adopt(it)
    return it
