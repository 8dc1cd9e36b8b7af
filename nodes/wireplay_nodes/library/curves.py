"""Curves that are drawn, for `ease`, `tween` and particles."""

from collections.abc import Mapping
from typing import Annotated, Any

from wireplay_engine.world.curves import Curve, pieces_of, value_in
from wireplay_graphs import types
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.hosting import ask_host
from wireplay_graphs.ir.values import record
from wireplay_nodes.binding.inlining import Text, inline
from wireplay_nodes.library import maths
from wireplay_nodes.running.references import CURVE

Drawn = Annotated[Any, CURVE]


def _verify_points(literals: Mapping[str, Any]) -> str | None:
    try:
        pieces_of(literals.get("text", ""))
    except ValueError as error:
        return str(error)
    return None


@inline("math/curve", verify=_verify_points)
def curve(text: Text) -> Drawn:
    """A smooth line through points such as `"0 0, 0.3 1.2, 1 1"`, each a time and a value."""
    return record(CURVE, text)


def _value_at(points: str, amount: float) -> float:
    try:
        return Curve(points).at(amount)
    except ValueError as error:
        raise RunFailure(Cause.BAD_VALUE, str(error)) from None


def value_at(drawn: Any, amount: Any) -> Any:
    """Builds a curve's value. One that is written out needs no Python."""
    points = drawn.text.known
    if points is None or _verify_points({"text": points}):
        return ask_host(_value_at, types.FLOAT, drawn.text, amount)
    pieces, amount = pieces_of(points), maths.saturate(amount)
    value = amount.like(pieces[0].value)
    for piece in pieces:
        value = (amount >= piece.start).select(value_in(piece, amount), value)
    return value
