"""Python values as a scene file writes them."""

from __future__ import annotations

import enum
import math
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from wireplay.project.templates import Ref
from wireplay_engine.world.curves import Curve
from wireplay_engine.world.values import Color
from wireplay_graphs import types
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes.source import quoted
from wireplay_graphs.grids import CellGrid, rows_of
from wireplay_graphs.types import Type


class Written(NamedTuple):
    """A value that is text already."""

    text: str


def spell(value: Any, kind: Type | None = None) -> str:
    if isinstance(value, Written):
        return value.text
    if isinstance(value, Ref):
        return f"ref({quoted(value.path)})"
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(kind, types.Enum):
        return f"{kind.name}.{value}"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, int | float):
        if not math.isfinite(value):
            raise Refusal(f"{value} cannot be written as a number")
        return str(int(value)) if value == int(value) and abs(value) < 1e15 else repr(value)
    if isinstance(value, Color):
        return f'color("{value.to_hex()}")'
    if isinstance(value, Curve):
        return f"curve({quoted(value.text)})"
    if isinstance(value, dict):
        key, item = (kind.key, kind.value) if isinstance(kind, types.MapOf) else (None, None)
        pairs = (f"{spell(name, key)}: {spell(each, item)}" for name, each in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, CellGrid):
        item = kind.item if isinstance(kind, types.GridOf) else None
        if value.values and value.values.count(value.values[0]) == len(value.values):
            return f"grid({value.columns}, {value.rows}, {spell(value.values[0], item)})"
        return f"grid({spell(rows_of(value), item and types.ListOf(types.ListOf(item)))})"
    if isinstance(kind, types.Record) and not kind.is_vector:
        fields = zip(kind.fields.items(), value, strict=True)
        return f"{kind.name}({', '.join(f'{n} = {spell(it, t)}' for (n, t), it in fields)})"
    if isinstance(value, tuple) and len(value) == 2 and not isinstance(kind, types.ListOf):
        return f"vec2({spell(value[0])}, {spell(value[1])})"
    if isinstance(value, list | tuple):
        item = kind.item if isinstance(kind, types.ListOf) else None
        return f"[{', '.join(spell(each, item) for each in value)}]"
    raise Refusal(f"a scene file cannot hold a {type(value).__name__}")


def rounded(number: float, step: float) -> float:
    """With no more decimals than tell apart two numbers that are `step` apart."""
    return round(number, max(0, math.ceil(-math.log10(step) - 1e-9))) + 0.0


def free_name(wanted: str, taken: Collection[str]) -> str:
    """`Brick`, then `Brick2`; after `Brick7` comes `Brick8`."""
    stem = wanted.rstrip("0123456789") or wanted
    number = int(wanted[len(stem) :][:9] or 1)
    while wanted in taken:
        number += 1
        wanted = f"{stem}{number}"
    return wanted


def name_for_file(key: str) -> str:
    """`art/red_brick.png` gives `RedBrick`."""
    stem = key.rpartition("/")[2].partition(".")[0]
    return "".join(it[:1].upper() + it[1:] for it in re.split(r"[\W_]+", stem)) or "Object"


def file_stem(name: str) -> str:
    """`RedBrick` gives `red_brick`."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|\W+", "_", name)
    return words.strip("_").lower() or "object"
