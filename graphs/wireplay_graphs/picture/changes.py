"""What differs between two versions of a graph. Formatting and comments do not count."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from wireplay_graphs.model import BODY, ELSE, VALUE, Branch, Kind, Literal, Model, Node
from wireplay_graphs.picture.build import ROOTS, declaration_detail, declaration_keys
from wireplay_graphs.picture.parts import Box, Picture
from wireplay_graphs.text.printer import print_expression, print_type

ADDED, REMOVED, CHANGED = "added", "removed", "changed"
_EXACT_BELOW = 1000  # statements in one root
_PIECE = 200


class Item(NamedTuple):
    """A declaration or a statement, apart from its blocks."""

    node: int
    root: int  # the declaration that it is, or is in
    root_key: str
    block: tuple[object, ...]  # how deep it is, and on which kind of output
    content: tuple[object, ...]


class Change(NamedTuple):
    what: str
    old: Item | None
    new: Item | None

    @property
    def is_move(self) -> bool:
        return (
            self.old is not None and self.new is not None and self.old.content == self.new.content
        )


@dataclass(slots=True)
class Comparison:
    """`touched_roots` has the new version's declarations in which anything differs."""

    changes: list[Change] = field(default_factory=list)
    touched_roots: set[int] = field(default_factory=set)


def compare(old: Model, new: Model) -> Comparison:
    before, after = _declarations(old), _declarations(new)
    result, partners = Comparison(), _partners(before, after)
    for number, items in enumerate(after):
        was = before[partners[number]] if number in partners else []
        if changes := list(_changes(old, new, was, items)):
            result.changes += changes
            result.touched_roots.add(items[0].root)
    kept = set(partners.values())
    for number, items in enumerate(before):
        if number not in kept:
            result.changes += [Change(REMOVED, item, None) for item in items]
    for number in _reordered(new, after, partners):
        if after[number][0].root not in result.touched_roots:
            result.changes.append(Change(CHANGED, before[partners[number]][0], after[number][0]))
            result.touched_roots.add(after[number][0].root)
    return result


def _partners(before: list[list[Item]], after: list[list[Item]]) -> dict[int, int]:
    """Pairs declarations that are the same, then those of one name, then those of one body."""

    def name(items: list[Item]) -> object:
        return items[0].root_key.partition("#")[0]

    def body(items: list[Item]) -> object:
        return tuple((each.block, each.content) for each in items[1:]) or name(items)

    def whole(items: list[Item]) -> object:
        return name(items), items[0].content, body(items)

    partners: dict[int, int] = {}
    for likeness in (whole, name, body):
        taken, free = set(partners.values()), dict[object, list[int]]()
        for number in reversed(range(len(before))):
            if number not in taken:
                free.setdefault(likeness(before[number]), []).append(number)
        for number, items in enumerate(after):
            if number not in partners and (matches := free.get(likeness(items))):
                partners[number] = matches.pop()
    return partners


def _reordered(new: Model, after: list[list[Item]], partners: dict[int, int]) -> Iterator[int]:
    """Order matters among roots of one kind, which run in it, and for which state is first."""
    latest: dict[str, int] = {}
    first_state = None
    for number, was in sorted(partners.items()):
        head = after[number][0]
        if new[head.node].kind is Kind.ON:
            name = head.root_key.partition("#")[0]
            if was < latest.get(name, -1):
                yield number
            latest[name] = max(was, latest.get(name, -1))
        elif new[head.node].kind is Kind.STATE:
            if first_state is None:
                first_state = number
            elif first_state >= 0 and was < partners[first_state]:
                yield first_state
                first_state = -1


def _changes(old: Model, new: Model, before: list[Item], after: list[Item]) -> Iterator[Change]:
    ours, theirs = ([(it.block, it.content) for it in items] for items in (before, after))
    if ours == theirs:
        return
    start = end = 0
    shorter = min(len(ours), len(theirs))
    while start < shorter and ours[start] == theirs[start]:
        start += 1
    while start + end < shorter and ours[-1 - end] == theirs[-1 - end]:
        end += 1
    ours, theirs = ours[start : len(ours) - end], theirs[start : len(theirs) - end]
    lost: list[tuple[int, Item]] = []
    gained: list[tuple[int, Item]] = []
    for gap, (low, high, first, last) in enumerate(_gaps(ours, theirs)):
        lost += [(gap, item) for item in before[start + low : start + high]]
        gained += [(gap, item) for item in after[start + first : start + last]]
    # One that says the same has moved; one of the same sort in the same gap has been changed.
    was: dict[int, Item] = {}
    for moved in (True, False):
        taken, free = {item.node for item in was.values()}, dict[object, list[Item]]()
        for gap, item in reversed(lost):
            if item.node not in taken:
                likeness = item.content if moved else (gap, _sort(old, item.node))
                free.setdefault(likeness, []).append(item)
        for gap, item in gained:
            likeness = item.content if moved else (gap, _sort(new, item.node))
            if item.node not in was and (matches := free.get(likeness)):
                was[item.node] = matches.pop()
    taken = {item.node for item in was.values()}
    found = [(gap, Change(REMOVED, item, None)) for gap, item in lost if item.node not in taken]
    for gap, item in gained:
        found.append(
            (gap, Change(CHANGED if item.node in was else ADDED, was.get(item.node), item))
        )
    yield from (change for _, change in sorted(found, key=lambda each: each[0]))


def _gaps(ours: Sequence[object], theirs: Sequence[object]) -> Iterator[tuple[int, int, int, int]]:
    """The stretches that differ. Exact matching costs too much on a long root, so there the rare
    statements are matched first, and what lies between them piece by piece.
    """
    is_long = len(theirs) > _EXACT_BELOW
    if is_long and len(ours) == len(theirs):
        # Where statements repeat, the longest match may pair the wrong repeats.
        unlike = [at for at, each in enumerate(ours) if each != theirs[at]]
        if len(unlike) < len(ours) // 4:
            yield from ((at, at + 1, at, at + 1) for at in unlike)
            return
    for tag, low, high, first, last in SequenceMatcher(None, ours, theirs, is_long).get_opcodes():
        if tag == "replace" and is_long:
            pieces = max(high - low, last - first) // _PIECE + 1
            cuts = [
                (low + (high - low) * n // pieces, first + (last - first) * n // pieces)
                for n in range(pieces + 1)
            ]
            for (a, b), (a_end, b_end) in pairwise(cuts):
                for i, j, k, m in _gaps(ours[a:a_end], theirs[b:b_end]):
                    yield a + i, a + j, b + k, b + m
        elif tag != "equal":
            yield low, high, first, last


def _sort(model: Model, node_id: int) -> tuple[Kind, str]:
    node = model[node_id]
    if node.kind is Kind.ASSIGN:
        return node.kind, print_expression(model, node_id, "target")
    return node.kind, node.name if node.kind in (Kind.CALL, Kind.LET, Kind.NODE) else ""


def _declarations(model: Model) -> list[list[Item]]:
    """For each declaration: itself, and then its statements in the order of the text."""
    found = []
    for root, key in declaration_keys(model).items():
        items: list[Item] = []
        pending: list[tuple[int, int, str]] = [(root, 0, "")]
        while pending:
            node_id, depth, output = pending.pop()
            block = (depth, output) if depth else (key.rpartition(": ")[0],)
            items.append(Item(node_id, root, key, block, _content(model, node_id)))
            node, signals = model[node_id], model.signals(node_id)
            for branch in reversed(node.branches):
                chain = list(model.chain(signals.get(branch.key)))
                pending += [(each, depth + 1, _output(branch)) for each in reversed(chain)]
        found.append(items)
    return found


def _output(branch: Branch) -> str:
    return repr(branch.literal.value) if branch.literal else branch.label or branch.key


def _value(literal: Literal | None) -> str | None:
    return repr(literal.value) if literal else None


def _content(model: Model, node_id: int) -> tuple[object, ...]:
    content: list[object] = []
    nodes = [node_id]
    for each in nodes:  # which grows as it goes
        node = model[each]
        content += node.kind, node.name, node.parts, node.formats, node.alias, node.modifier
        content += node.type, len(node.pins)
        content += [(it.name, it.type) for it in (*node.fields, *node.results)]
        content += [(_output(it), *(one.name for one in it.fields)) for it in node.branches]
        sources = model.sources(each)
        for pin in node.pins:
            source = sources.get(pin.key)
            content.append((pin.key, pin.label, source.output if source else _value(pin.literal)))
            if source and source.output == VALUE:
                nodes.append(source.node)
    return tuple(content)


def summary(model: Model, node_id: int) -> str:
    """A declaration or statement on one line, without what is in its blocks."""
    node = model[node_id]

    def pin(key: str) -> str:
        return print_expression(model, node_id, key)

    match node.kind:
        case Kind.ASSIGN:
            return f"{pin('target')} {node.name} {pin('value')}"
        case Kind.LET | Kind.NODE:
            kind = f": {print_type(node.type)}" if node.type else ""
            return f"{node.kind} {node.name}{kind} = {pin('value')}"
        case Kind.IF:
            ending = " … else" * any(branch.key == ELSE for branch in node.branches)
            return " … else ".join(f"if {pin(each.key)}" for each in node.pins) + ending
        case Kind.WHILE:
            return f"while {pin('condition')}"
        case Kind.FOR:
            return f"for {', '.join(node.loop_names)} in {pin('items')}"
        case Kind.RETURN:
            return f"return {_arguments(model, node_id, node)}".rstrip()
        case Kind.EMIT:
            to = f" to {pin('to')}" if node.pin("to") else ""
            return f"emit {node.name}({_arguments(model, node_id, node)}){to}"
        case Kind.CALL | Kind.START:
            start = "start " * (node.kind is Kind.START) + (
                f"{pin('of')}." if node.pin("of") else ""
            )
            return f"{start}{node.name}({_arguments(model, node_id, node)}){_outputs(node)}"
        case Kind.BREAK | Kind.CONTINUE | Kind.GOTO | Kind.FORK | Kind.LOOSE | Kind.STATE:
            return f"{node.kind} {node.name}".rstrip() + _outputs(node)
        case kind if kind in _DECLARATIONS:
            results = ", ".join(
                f"{each.name}: " * bool(each.name) + print_type(each.type)
                for each in node.results
                if each.type
            )
            head = f"{node.modifier} {node.kind} {node.name}".lstrip()
            return head + declaration_detail(model, node_id) + f" -> {results}" * bool(results)
    return model.line_at(node.place).strip()


_DECLARATIONS = (
    *(Kind.USE, Kind.PROP, Kind.VAR, Kind.GLOBAL, Kind.CONST, Kind.ENUM, Kind.RECORD, Kind.EVENT),
    *ROOTS,
)


def _arguments(model: Model, node_id: int, node: Node) -> str:
    return ", ".join(
        f"{pin.label} = " * bool(pin.label) + print_expression(model, node_id, pin)
        for pin in node.arguments
    )


def _outputs(node: Node) -> str:
    labels = [
        (branch.literal.spelling if branch.literal else branch.label or "branch")
        + (f"({', '.join(each.name for each in branch.fields)})" if branch.fields else "")
        for branch in node.branches
        if branch.key != BODY
    ]
    return f" {{ {', '.join(labels)} }}" if labels else ""


def box_marks(
    changes: list[Change], before: Picture, after: Picture
) -> tuple[dict[Box, str], dict[Box, str]]:
    """Which boxes of each version to colour. Of a changed statement, only those that differ."""
    olds, news = _by_statement(before), _by_statement(after)
    marks: tuple[dict[Box, str], dict[Box, str]] = {}, {}
    for change in changes:
        old = olds.get(change.old.node, []) if change.old else []
        new = news.get(change.new.node, []) if change.new else []
        differing = _differing(old, new), _differing(new, old)
        for side, boxes, unlike in zip(marks, (old, new), differing, strict=True):
            side.update(dict.fromkeys(unlike if any(differing) else boxes, change.what))
    return marks


def _by_statement(picture: Picture) -> dict[int, list[Box]]:
    found: dict[int, list[Box]] = {}
    for box in picture.boxes:
        found.setdefault(box.statement, []).append(box)
    return found


def _differing(boxes: list[Box], others: list[Box]) -> list[Box]:
    def look(box: Box) -> object:
        inputs = [(it.label, it.value, it.local and it.local.output) for it in box.inputs]
        return box.title, box.subtitle, *inputs, *(port.label for port in box.outputs)

    spare, found = Counter(map(look, others)), []
    for box in boxes:
        spare[look(box)] -= 1
        if spare[look(box)] < 0:
            found.append(box)
    return found
