"""Lowers `"{a} of {b:03d}"`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from wireplay_graphs import sequences
from wireplay_graphs.ir.hosting import ask_host, known
from wireplay_graphs.ir.values import Value, constant
from wireplay_graphs.lowering.context import Context
from wireplay_graphs.lowering.converting import as_text
from wireplay_graphs.machine import fast_strings, operators
from wireplay_graphs.model import Source
from wireplay_graphs.types import BOOL, FLOAT, INT, STRING

Piece = tuple[Value, str]  # a string, or an int with its format

_NEVER_A_TAG = (INT, FLOAT, BOOL)
_MOST_PIECES = 32
_LONGEST_LITERAL = 24  # that machine code writes a character at a time


def lower_format(context: Context, node_id: int) -> Value:
    node, builder = context.unit.model[node_id], context.builder
    pieces = [(constant(builder, node.parts[0]), "")]
    for given, form, after in zip(
        context.unit.inputs[node_id].values(), node.formats, node.parts[1:], strict=True
    ):
        pieces += (
            piece(context.value(given), form),
            (constant(builder, after), ""),
        )
    text, markup = joined(pieces), context.lowering.registry.markup
    are_numbers = all(it.type in _NEVER_A_TAG for it in context.unit.inputs[node_id].values())
    if markup is None or are_numbers:
        return text
    shown, is_markup = context.lowering.showing(context.unit, markup)
    if Source(node_id) not in shown:
        return text
    return markup.keep_plain(
        text, node.parts, lambda: [joined([it]) for it in pieces[1::2]], is_markup
    )


def piece(value: Value, form: str) -> Piece:
    if value.type is INT and fast_strings.INT_FORMAT.fullmatch(form):
        return value, form
    if value.type not in (INT, FLOAT):
        value = as_text(value)
    if form or value.type is FLOAT:
        value = ask_host(
            _format_int if value.type is INT else format, STRING, value, known(value.builder, form)
        )
    return value, ""


@lru_cache(256)
def _format_int(number: int, form: str) -> str:
    """A score is shown in every frame. The heap knows a string that it was given before."""
    return format(number, form)


def joined(pieces: Sequence[Piece]) -> Value:
    pieces = [each for each in pieces if each[0].known != ""] or pieces[:1]
    starts = range(0, len(pieces), _MOST_PIECES)
    parts = [_written(pieces[at : at + _MOST_PIECES]) for at in starts]
    return parts[0] if len(parts) == 1 else operators.concatenated(parts)


def _written(pieces: Sequence[Piece]) -> Value:
    plan, values, template = [], [], ""
    for value, form in pieces:
        if isinstance(text := value.known, str) and len(text) <= _LONGEST_LITERAL:
            plan.append(fast_strings.Step(True, text))
            template += text.replace("{", "{{").replace("}", "}}")
        else:
            plan.append(fast_strings.Step(False, form))
            values.append(value)
            template += f"{{:{form}}}"
    native, fixed = fast_strings.interpolated(tuple(plan)), known(pieces[0][0].builder, template)
    return ask_host(sequences.interpolated, STRING, fixed, *values, native=native)
