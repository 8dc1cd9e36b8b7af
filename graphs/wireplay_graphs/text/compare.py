"""Whether two models are the same graph."""

from __future__ import annotations

from collections.abc import Iterator

from wireplay_graphs.model import Comments, Field, Model, Node
from wireplay_graphs.text.syntax import collector_paused


@collector_paused()
def same_graph(a: Model, b: Model, *, layout: bool = False) -> bool:
    """Equal up to node numbering and places: the same nodes, wires, spellings and comments.

    Line breaks, blank lines and optional brackets count only with `layout`.
    """
    if len(a.dag) != len(b.dag) or len(a.declarations) != len(b.declarations):
        return False
    if _file_comments(a, layout) != _file_comments(b, layout):
        return False
    partner: dict[int, int] = {}
    taken: set[int] = set()
    pending = list(zip(a.declarations, b.declarations, strict=True))
    while pending:
        left, right = pending.pop()
        if left in partner or right in taken:
            if partner.get(left) != right:
                return False
            continue
        partner[left] = right
        taken.add(right)
        if list(_facts(a[left], layout)) != list(_facts(b[right], layout)):
            return False
        ours, theirs = _neighbours(a, left), _neighbours(b, right)
        if ours.keys() != theirs.keys():
            return False
        pending += ((other, theirs[way]) for way, other in ours.items())
    return True


def _neighbours(model: Model, node_id: int) -> dict[tuple[object, ...], int]:
    """The nodes that one leads to, by the way there."""
    found: dict[tuple[object, ...], int] = {}
    for key, source in model.sources(node_id).items():
        found["value", key, source.output] = source.node
    for output, other in model.signals(node_id).items():
        found["signal", output] = other
    for number, member in enumerate(model[node_id].members):
        found["member", number] = member
    return found


def _facts(node: Node, layout: bool) -> Iterator[object]:
    yield node.kind, node.name, node.parts, node.formats, node.type, node.alias, node.modifier
    yield node.spellings, _said(node.comments, layout)
    yield layout and (node.on_many_lines, node.on_one_line, node.bracketed)
    yield _fields(node.fields, layout), _fields(node.results, layout)
    yield {
        pin.key: (
            pin.label,
            pin.literal,
            _said(pin.comments, layout),
            _said(pin.in_brackets, layout),
            layout and (pin.parenthesised, pin.on_new_line, pin.in_brackets is None),
        )
        for pin in node.pins
    }
    for branch in node.branches:
        yield branch.key, branch.label, branch.literal, _fields(branch.fields, layout)
        yield _said(branch.comments, layout), layout and (branch.on_one_line, branch.on_new_line)


def _fields(fields: list[Field], layout: bool) -> list[object]:
    return [
        (field.name, field.type, _said(field.comments, layout), layout and field.on_new_line)
        for field in fields
    ]


def _said(comments: Comments | None, layout: bool) -> list[tuple[int, str]]:
    if comments is None:
        return []
    places = (comments.above, comments.beside.split("\n"), comments.below, comments.closing)
    return [
        (where, text)
        for where, texts in enumerate(places)
        for text in texts
        if text or (layout and texts is not places[1])
    ]


def _file_comments(model: Model, layout: bool) -> object:
    if model.declarations:
        return _said(model.comments, layout)
    # With nothing between them, a file's opening and closing comments are one run.
    return [text for _, text in _said(model.comments, layout)]
