"""A `node` is lowered again for each action that reads it, so a small file can ask for a lot."""

from __future__ import annotations

from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.model import Kind
from wireplay_graphs.recursion import deep_recursion

STEPS_FOR_EACH_NODE = 20
FREE_STEPS = 50_000


def may_outgrow_budget(unit: Unit) -> bool:
    """Whether its `node`s could take more steps than its size allows. It lowers nothing."""
    sizes: dict[int, int] = {}
    named = {source.node for source in unit.locals if unit.model[source.node].kind is Kind.NODE}

    def size_of(node_id: int) -> int:
        if node_id not in sizes:
            size = 1
            for given in unit.inputs.get(node_id, {}).values():
                if given.source and (given.expression or given.source.node in named):
                    size += size_of(given.source.node)
            sizes[node_id] = size
        return sizes[node_id]

    inputs = (it for each in unit.inputs.values() for it in each.values()) if named else ()
    read = [it.source.node for it in inputs if it.source and it.source.node in named]
    with deep_recursion():
        return sum([size_of(each) for each in read]) > STEPS_FOR_EACH_NODE * len(unit.model.dag)
