"""A node's pins and result as one line, for the reference and for tooltips."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from wireplay_graphs import types
from wireplay_graphs.conversion import to_text
from wireplay_graphs.registry import REQUIRED, Declaration, Parameter


def type_text(kind: types.Type) -> str:
    if isinstance(kind, types.Choice):
        return "|".join(f'"{choice}"' for choice in kind.choices)
    return f"type[{kind.named}]" if isinstance(kind, types.TypeOf) else kind.name


def literal_text(kind: types.Type, value: Any) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(kind, types.Record) and value is not None:
        parts = map(literal_text, kind.fields.values(), value)
        return f"{kind.name}({', '.join(parts)})"
    if isinstance(value, str):
        return "none" if isinstance(kind, types.Path) and not value else f'"{value}"'
    return to_text(value)


def pins_text(parameters: Iterable[Parameter]) -> str:
    return ", ".join(
        f"{pin.name}: {type_text(pin.type)}"
        + ("" if pin.default is REQUIRED else f" = {literal_text(pin.type, pin.default)}")
        for pin in parameters
    )


def signature_of(node: Declaration, default: Any = REQUIRED) -> str:
    text, pins = node.name, node.parameters
    if node.is_member or (node.is_property and pins):
        text, pins = f"{pins[0].type}.{text}", pins[1:]
    if node.is_property:
        shown = "" if default is REQUIRED else f" = {literal_text(node.result, default)}"
        return f"{text}: {type_text(node.result)}{shown}"
    text += f"({pins_text(pins)})"
    if node.result is not types.NOTHING:
        text += f" -> {type_text(node.result)}"
    outputs = [f"{name}({pins_text(it)})" if it else name for name, it in node.outputs.items()]
    return f"{text} {{ {', '.join(outputs)} }}" if outputs else text
