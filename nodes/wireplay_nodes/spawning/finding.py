"""Builds `find` under a bare object, whose name is a number in a column."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from wireplay_engine.world.columns import ROW_MASK
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.values import Mutable, Value, scalar, when
from wireplay_graphs.machine.fast_paths import FastPath, Native, native
from wireplay_nodes.running.references import OBJECT, OBJECTS
from wireplay_nodes.spawning.families import each_child
from wireplay_nodes.spawning.rows import Cells


@dataclass(frozen=True)
class Name:
    """The scene gives each a number."""

    text: str


def number_of_name(builder: Builder, text: str) -> Value:
    return scalar(builder, builder.number(Name(text)))


@cache
def finder_of(path: str) -> Native:
    """`GameObject.find`, for as long as it looks only under bare objects."""

    def find_below(fast: FastPath, searcher: Value, _: Value) -> Value:
        builder, objects = fast.builder, Cells(fast.builder, OBJECTS)
        row = searcher.apply("bit_and", ROW_MASK)
        for name in (it for it in path.split("/") if it not in ("", ".")):
            fast.give_if(row == 0, 0)
            if name == "..":
                row = objects.get("parent", row)
                continue
            fast.leave_if(objects.get("recipe", row) == 0)
            found, number = Mutable(fast.int(0)), number_of_name(builder, name)
            with each_child(row) as child, when(objects.get("name", child) == number):
                found.set(child)
                builder.jump("break")
            row = found.get()
        return OBJECT.at(row)

    return native(find_below)
