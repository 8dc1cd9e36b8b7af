"""Attributes of a scene's services, as nodes that read and assign them."""

from collections.abc import Sequence

from wireplay_graphs.ir import boxing
from wireplay_graphs.ir.values import Value
from wireplay_graphs.registry import CallSite, Declaration
from wireplay_graphs.types import Type


def setting(
    path: str, service: type, name: str, kind: Type, doc: str, settable: bool = True
) -> Declaration:
    held = boxing.external(service)
    template = f"scene.services[{{0}}].{name}"

    def get(site: CallSite, _: Sequence[Value]) -> Value:
        return boxing.from_python(site.builder, kind, template, (held,), pure=True)

    def assign(site: CallSite, _: Sequence[Value], value: Value) -> None:
        site.builder.python(f"{template} = {{1}}", (held, boxing.box(value)))

    return Declaration(
        path, doc, (), kind, get, assign=assign if settable else None, is_property=True
    )
