"""Questions about where things stand in a model."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from wireplay_graphs.model import BODY, EACH, SIGNAL, THEN, VALUE, Kind, Model, Node, Source

Input = tuple[int, str]
Output = tuple[int, str]

UNSEEN = (Kind.LOOSE, Kind.NODE)  # they stand in a chain, but no signal is drawn through them
ENDINGS = (Kind.RETURN, Kind.BREAK, Kind.CONTINUE, Kind.GOTO)
VARIABLES = (Kind.PROP, Kind.VAR, Kind.GLOBAL, Kind.CONST)
WITH_DEFAULTS = (Kind.FUNC, Kind.EVENT, Kind.RECORD)
DECLARATIONS = (*VARIABLES, *WITH_DEFAULTS, Kind.USE, Kind.ENUM, Kind.ON, Kind.STATE)
EXPRESSIONS = (
    *(Kind.LITERAL, Kind.NAME, Kind.MEMBER, Kind.INDEX, Kind.CALL, Kind.START, Kind.UNARY),
    *(Kind.BINARY, Kind.COMPARE, Kind.CHOOSE, Kind.LIST, Kind.MAP, Kind.FORMAT, Kind.COLLECT),
)


class Slot(NamedTuple):
    """A position in the block on one of `owner`'s branches."""

    owner: int
    key: str
    position: int


def block(model: Model, owner: int, key: str) -> list[int]:
    return list(model.chain(model.signals(owner).get(key)))


def readers(model: Model, node_id: int, output: str | None = None) -> list[Input]:
    """The pins that a node feeds, from one output or from all."""
    return [
        (other, str(key))
        for other, edges in model.dag.succ[node_id].items()
        for key, data in edges.items()
        if key != SIGNAL and output in (None, data["output"])
    ]


def consumer(model: Model, node_id: int) -> Input | None:
    """The one pin that an expression node feeds."""
    return next(iter(readers(model, node_id, VALUE)), None)


def statement_of(model: Model, node_id: int) -> int:
    """The statement or declaration that an expression is part of."""
    while fed := consumer(model, node_id):
        node_id = fed[0]
    return node_id


def slot_of(model: Model, statement: int) -> Slot | None:
    position = 0
    while before := model.signal_into(statement):
        if before[1] != THEN:
            return Slot(*before, position)
        statement, position = before[0], position + 1
    return None


def slots_around(model: Model, node_id: int) -> list[Slot]:
    """Where a node stands in each block that holds it, from the outside in."""
    slots, statement = [], statement_of(model, node_id)
    while slot := slot_of(model, statement):
        slots.append(slot)
        statement = slot.owner
    return slots[::-1]


def root_of(model: Model, node_id: int) -> int:
    """The `on`, func, top-level `loose` or other declaration that holds a node."""
    slots = slots_around(model, node_id)
    return slots[0].owner if slots else statement_of(model, node_id)


def loose_around(model: Model, node_id: int) -> list[int]:
    """The `loose` blocks that hold a node, from the outside in."""
    owners = (slot.owner for slot in slots_around(model, node_id))
    return [owner for owner in owners if model[owner].kind is Kind.LOOSE]


def state_of(model: Model, root: int) -> int | None:
    return next((each for each in model.declarations if root in model[each].members), None)


def has_body(node: Node) -> bool:
    return node.kind in (Kind.ON, Kind.FUNC, Kind.LOOSE)


def operands(model: Model, node_id: int) -> list[int]:
    """The expression nodes on a node's pins, in pin order."""
    sources = model.sources(node_id)
    found = (sources.get(pin.key) for pin in model[node_id].pins)
    return [source.node for source in found if source and source.output == VALUE]


def inner_statements(model: Model, node_id: int) -> list[int]:
    """A state's roots, or the statements of a node's own blocks."""
    node = model[node_id]
    return node.members + [it for each in node.branches for it in block(model, node_id, each.key)]


def subtree(model: Model, *ids: int) -> Iterator[int]:
    """Nodes with their expressions and blocks, each before what it holds."""
    stack = list(ids[::-1])
    while stack:
        yield (node_id := stack.pop())
        node = model[node_id]
        if node.branches or node.members:
            stack += inner_statements(model, node_id)[::-1]
        if node.pins and (sources := model.sources(node_id)):
            for pin in reversed(node.pins):
                if (source := sources.get(pin.key)) and source.output == VALUE:
                    stack.append(source.node)


def outermost(model: Model, ids: Iterable[int]) -> list[int]:
    """Those of a selection that no other one of it holds, in file order."""
    chosen = set(ids)
    found, stack = [], model.declarations[::-1]
    while stack:
        if (node_id := stack.pop()) in chosen:
            found.append(node_id)
        else:
            stack += [*operands(model, node_id), *inner_statements(model, node_id)][::-1]
    return found


def local_reads(model: Model, ids: Iterable[int]) -> list[tuple[Input, Source]]:
    return [
        ((node_id, key), source)
        for node_id in ids
        for key, source in model.sources(node_id).items()
        if source.output != VALUE
    ]


def declared_on(node: Node, output: str) -> list[str]:
    """The locals that come into sight along one of a node's signal outputs."""
    if node.kind is Kind.BROKEN:
        return [each.name for each in node.fields if (output == BODY) == bool(node.branches)]
    if output == THEN:
        return [node.name] if node.kind in (Kind.LET, Kind.NODE) else []
    if node.kind is Kind.FOR:
        return node.loop_names
    branches = (each for each in node.branches if each.key == output)
    return [field.name for field in (*node.fields, *(it for b in branches for it in b.fields))]


def declared_by(node: Node) -> list[str]:
    if node.kind is Kind.EACH:
        return node.loop_names
    outputs = [THEN, *(branch.key for branch in node.branches)]
    return [name for output in outputs for name in declared_on(node, output)]


def locals_after(model: Model, signal: Output | None) -> dict[str, Source]:
    """The locals that a statement on this signal output may read, by name."""
    found: dict[str, Source] = {}
    is_loose, top = False, 0
    while signal:
        top, output = signal
        for name in declared_on(model[top], output):
            found.setdefault(name, Source(top, name))
        is_loose |= model[top].kind is Kind.LOOSE and output == BODY
        signal = model.signal_into(top)
    return locals_in(model, top) | found if is_loose else found


def locals_at(model: Model, node_id: int) -> dict[str, Source]:
    """The locals that a node's pins may read, by name."""
    inner: dict[str, Source] = {}
    at: Input | None = node_id, ""
    while at:
        if model[node_id := at[0]].kind is Kind.COLLECT and at[1] != EACH:
            inner = {it.output: it for it in locals_of_list(model, node_id)} | inner
        at = consumer(model, node_id)
    return locals_after(model, model.signal_into(node_id)) | inner


def loop_of(model: Model, node_id: int) -> int:
    """The node that declares the locals of a `for`: for a COLLECT its EACH, else itself."""
    return model.sources(node_id)[EACH].node if model[node_id].kind is Kind.COLLECT else node_id


def locals_of_list(model: Model, collect: int) -> list[Source]:
    each = loop_of(model, collect)
    return [Source(each, name) for name in model[each].loop_names]


def reads_an_outer_item(model: Model, node_id: int) -> bool:
    """Whether an expression reads a local of a list's `for` that it does not itself hold."""
    inside = set(subtree(model, node_id))
    read = (source.node for _, source in local_reads(model, inside))
    return any(model[each].kind is Kind.EACH and each not in inside for each in read)


def locals_in(model: Model, root: int) -> dict[str, Source]:
    """The first local of each name in a root, which is what its loose nodes read."""
    found: dict[str, Source] = {}
    for node_id in subtree(model, root):
        for name in declared_by(model[node_id]):
            found.setdefault(name, Source(node_id, name))
    return found


def title(model: Model, node_id: int) -> str:
    """How a message names a node."""
    node = model[node_id]
    if node.kind in (Kind.LET, Kind.FOR, Kind.EMIT, Kind.GOTO, *DECLARATIONS):
        return f"`{node.kind} {node.name}`"
    if node.kind in (Kind.COLLECT, Kind.EACH):
        return "`List from each`"
    if node.kind is Kind.COMPARE:
        return f"`{node.parts[0]}`"
    return "`Set`" if node.kind is Kind.ASSIGN else f"`{node.name or node.kind}`"


def unused_name(wanted: str, taken: Collection[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}_{number}"
    return name


def runs(model: Model, ids: Iterable[int]) -> list[list[int]]:
    """Groups nodes, given in file order, into the chains that they form."""
    groups: list[list[int]] = []
    for node_id in ids:
        before = model.signal_into(node_id)
        while before and model[before[0]].kind in UNSEEN and before[1] == THEN:
            if groups and groups[-1][-1] == before[0]:
                break
            before = model.signal_into(before[0])
        joins = groups and before == (groups[-1][-1], THEN)
        if joins and Kind.LOOSE not in (model[node_id].kind, model[groups[-1][0]].kind):
            groups[-1].append(node_id)
        else:
            groups.append([node_id])
    return groups


def shared_inputs(model: Model, ids: Iterable[int]) -> list[int]:
    """The `node`s outside these nodes that they read, at any remove, in file order."""
    inside = set(subtree(model, *ids))
    found: list[int] = []
    pending = list(inside)
    while pending:
        for source in model.sources(pending.pop()).values():
            if model[source.node].kind is Kind.NODE and source.node not in inside:
                found.append(source.node)
                added = list(subtree(model, source.node))
                inside.update(added)
                pending += added
    return sorted(found, key=lambda each: model[each].place)
