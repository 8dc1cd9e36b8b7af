"""Attributes of a scene's services, as nodes that read and assign them."""

from collections.abc import Sequence

from wireplay_graphs.ir.hosting import get_attribute, provided, set_attribute
from wireplay_graphs.ir.values import Value
from wireplay_graphs.registry import CallSite, Declaration
from wireplay_graphs.types import Type
from wireplay_nodes.running import references


def setting(
    path: str, service: type, name: str, kind: Type, doc: str, settable: bool = True
) -> Declaration:
    def get(site: CallSite, _: Sequence[Value]) -> Value:
        return get_attribute(provided(site.builder, references.service(service)), name, kind)

    def assign(site: CallSite, _: Sequence[Value], value: Value) -> None:
        set_attribute(provided(site.builder, references.service(service)), name, value)

    return Declaration(
        path, doc, (), kind, get, assign=assign if settable else None, is_property=True
    )
