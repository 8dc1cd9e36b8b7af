"""Makes the types of records that hold lists of themselves, or of each other."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from hashlib import blake2s
from typing import TypeVar

import networkx as nx

from wireplay_graphs.types import Record, Type, record_signature

MOST_LANES = 256
T = TypeVar("T", bound=Hashable)


class BadRecord(Exception):
    def __init__(self, record: Record, is_endless: bool) -> None:
        self.record = record
        self.is_endless = is_endless  # it holds itself with no list between; else it is too large


def groups_from(start: T, named_by: Callable[[T], Iterable[T]]) -> list[tuple[list[T], bool]]:
    """The records that `start` leads to, in groups, each after the groups that it names.

    Each comes with whether its members lead back to themselves. If not, it has only one.
    """
    named = {start: list(named_by(start))}
    if not named[start]:
        return [([start], False)]
    waiting = list(named[start])
    for each in waiting:  # which grows as it goes
        if each not in named:
            named[each] = list(named_by(each))
            waiting += named[each]
    order = {each: number for number, each in enumerate(named)}
    graph: nx.DiGraph[T] = nx.DiGraph([(each, other) for each in named for other in named[each]])
    # Tarjan's algorithm gives a group only after all that it leads to.
    groups = [sorted(it, key=order.__getitem__) for it in nx.strongly_connected_components(graph)]
    return [(group, len(group) > 1 or group[0] in named[group[0]]) for group in groups]


def tie(group: Sequence[Record], fields_of: Callable[[Record], Mapping[str, Type]]) -> None:
    """Gives a group its signatures and its fields. Raises BadRecord.

    A list's signature is made of its item's, so `fields_of` is asked twice: first while the
    members go by their bare names, and again when they have their signatures.
    """
    for record in group:
        record.is_recursive, record.signature = True, record.name
    drafts = sorted(record_signature(it.name, fields_of(it)) for it in group)
    digest = blake2s(";".join(drafts).encode(), digest_size=8).hexdigest()
    for record in group:
        record.signature = f"{record.name}#{digest}"
    by_id = {id(record): (record, fields_of(record)) for record in group}
    holds = {
        key: [id(it) for it in fields.values() if id(it) in by_id]
        for key, (_, fields) in by_id.items()
    }
    try:
        order = list(TopologicalSorter(holds).static_order())
    except CycleError as error:
        raise BadRecord(by_id[error.args[1][0]][0], is_endless=True) from None
    for record, fields in map(by_id.__getitem__, order):
        record.lay_out(fields)
        if len(record.lanes) > MOST_LANES:
            raise BadRecord(record, is_endless=False)
