"""Which roots of a graph run on a server, and which on a client."""

from __future__ import annotations

from wireplay_graphs.ir.values import load, when
from wireplay_graphs.lowering.context import Context
from wireplay_graphs.lowering.program import Observer
from wireplay_graphs.model import Kind
from wireplay_nodes.library.network import IS_REMOTE, IS_SERVER

_ROOTS_FOR_SHOWING = ("pre_render", "render", "refresh", "validate")


class Side(Observer):
    """Makes the roots that are not for this side return at once.

    They are not left out, since a scene file may name them, and one graph may be on both
    networked objects and others.
    """

    def __init__(self, is_server: bool) -> None:
        self._is_server = is_server

    def reached(self, context: Context, node_id: int) -> None:
        root, builder = context.root, context.builder
        if node_id != root.node or root.kind is not Kind.ON:
            return
        modifier = root.unit.model[node_id].modifier
        if self._is_server:
            if modifier != "client":
                return
            is_skipped = load(builder, IS_SERVER)
        elif modifier == "server":
            is_skipped = ~load(builder, IS_SERVER)
        elif modifier == "client" or root.name in _ROOTS_FOR_SHOWING:
            for state in root.unit.states.choices:  # for following the server's state
                context.lowering.transition(root.unit, state)
            return
        else:
            is_skipped = load(builder, IS_REMOTE, context.object_row)
        with when(is_skipped):
            builder.give()
