"""Makes the Python objects of a prefab that has so far existed only as rows."""

from __future__ import annotations

from wireplay_engine.inside.components import wake_component, wake_hooks
from wireplay_engine.inside.objects import row_of, wake_object
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.columns import ROW_MASK
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.layout import HAS_STARTED, BareCells
from wireplay_nodes.spawning.recipes import Part, Recipe


def wake(runtime: Runtime, cells: BareCells, recipe: Recipe, root: int) -> list[Component]:
    """Gives the components, in their order."""
    scene, first_id = runtime.scene, cells.first_id[root]
    tree: list[GameObject] = []
    row = root
    for number, (name, parent, tags, _) in enumerate(recipe.things):
        above = None if parent is None else tree[parent]
        tree.append(wake_object(scene, first_id + number, row, name, tags, above))
        cells.recipe[row], row = 0, cells.next_in_recipe[row]
    return [
        _component(runtime, part, tree[part.owner], first_id + recipe.id_offset(number))
        for number, part in enumerate(recipe.parts)
    ]


def _component(runtime: Runtime, part: Part, owner: GameObject, number: int) -> Component:
    row = runtime.objects.columns[part.table].cells[row_of(owner)] & ROW_MASK if part.table else 0
    it = wake_component(part.kind, owner, number, row)
    it.component_name = part.name
    if loaded := part.loaded:
        loaded.table.owners[row] = instance = loaded.graph.instance_class._adopt(loaded, it, row)
        if instance._member:
            runtime.members.owners[instance._member] = instance
        wake_hooks(it, loaded.graph.hooks, loaded.table.columns[HAS_STARTED].cells[row])
    return it
