"""A checked file to its picture."""

from __future__ import annotations

from collections.abc import Container, Iterable
from math import ceil

from wireplay_graphs.checking.unit import Unit, Variable
from wireplay_graphs.model import Kind, Model
from wireplay_graphs.picture.arrangement import Arrangement
from wireplay_graphs.picture.expressions import Expressions, Opened, comment_lines
from wireplay_graphs.picture.layout import Layout
from wireplay_graphs.picture.parts import Entry, Frame, Measure, Picture, Rect, Section, around
from wireplay_graphs.picture.sizing import Sizer
from wireplay_graphs.picture.statements import Chains
from wireplay_graphs.picture.theme import HEADER, TITLE_SIZE
from wireplay_graphs.recursion import deep_recursion
from wireplay_graphs.text.printer import print_expression, print_type

ROOTS = (Kind.ON, Kind.FUNC, Kind.LOOSE)
_ROOT_GAP = 32.0
_GRID = 24  # roots start on it, so that a small edit does not move those below
_FRAME_PADDING = 20.0


def picture_of(
    unit: Unit,
    measure: Measure,
    arrangement: Arrangement | None = None,
    *,
    expanded: Container[int] = (),
    unfolded: Container[int] = (),
    previous: Picture | None = None,
    only: Container[int] | None = None,
    kept: Iterable[Section] = (),
) -> Picture:
    """Builds and lays out the picture of a file, which may have errors.

    `expanded` has the formulas to show operator by operator, besides the arrangement's, and
    `unfolded` the calls that show every optional pin. Roots stay where they were in `previous`
    unless one above needs the room. `only` picks some roots and leaves the others out. `kept`
    has sections of an earlier picture that are known to be unchanged; they are moved into this one.
    """
    opened = Opened(expanded, arrangement.expanded if arrangement else (), unfolded)
    with deep_recursion():
        picture = _Stack(Expressions(unit, opened), measure, previous, only, kept).picture
    if arrangement is not None:
        arrangement.apply(picture)
    return picture


def declaration_keys(model: Model) -> dict[int, str]:
    """A name for each declaration and each root of a state, such as `Idle: on update#2`."""
    keys: dict[int, str] = {}
    seen: dict[str, int] = {}

    def name(node_id: int, prefix: str) -> None:
        key = f"{prefix}{model[node_id].kind} {model[node_id].name}".rstrip()
        seen[key] = seen.get(key, 0) + 1
        keys[node_id] = key if seen[key] == 1 else f"{key}#{seen[key]}"

    for node_id in model.declarations:
        name(node_id, "")
        for member in model[node_id].members:
            name(member, f"{model[node_id].name}: ")
    return keys


def roots_by_name(model: Model) -> dict[str, list[int]]:
    """The roots of each name, for `only`. A state's name gives it and all of its roots."""
    named: dict[str, list[int]] = {}
    for node_id in declaration_keys(model):
        if (node := model[node_id]).kind in (Kind.ON, Kind.FUNC, Kind.STATE):
            named.setdefault(node.name, []).extend((node_id, *node.members))
    return named


def declaration_detail(model: Model, node_id: int) -> str:
    """The text that follows a declaration's name, on one line."""
    node = model[node_id]

    def default(key: str) -> str:
        return f" = {print_expression(model, node_id, key)}" if node.pin(key) else ""

    if node.kind is Kind.USE:
        return f" as {node.alias}" if node.alias else ""
    if node.kind in (Kind.PROP, Kind.VAR, Kind.GLOBAL, Kind.CONST):
        return (f": {print_type(node.type)}" if node.type else "") + default("value")
    fields = ", ".join(
        each.name + (f": {print_type(each.type)}" if each.type else "") + default(each.name)
        for each in node.fields
    )
    if node.kind in (Kind.ENUM, Kind.RECORD):
        return f" {{ {fields} }}"
    return f"({fields})" if fields else ""


class _Stack:
    """Puts the roots one below another, in file order."""

    def __init__(
        self,
        parts: Expressions,
        measure: Measure,
        previous: Picture | None,
        only: Container[int] | None,
        kept: Iterable[Section],
    ) -> None:
        self._kept = {each.node: each for each in kept}
        self._parts, self._measure, self._sizer = parts, measure, Sizer(measure)
        model = parts.unit.model
        self._keys = declaration_keys(model)
        self._roots = {root.node: root for root in parts.unit.roots}
        self._was_at = {each.key: each.rect.y for each in previous.sections} if previous else {}
        self._y = 0.0
        self.picture = Picture()
        for node_id in model.declarations:
            node = model[node_id]
            if node.kind is Kind.STATE:
                members = [each for each in node.members if only is None or each in only]
                if members or only is None or node_id in only:
                    self._state(node_id, members)
            elif only is not None and node_id not in only:
                continue
            elif node.kind in ROOTS:
                self._root(node_id, 0)
            else:
                self.picture.declarations.append(self._entry(node_id))

    def _root(self, node_id: int, left: float, above: float = 0.0) -> Rect:
        parts, section = self._parts, Section(self._keys[node_id], node_id)
        top = max(ceil(self._y / _GRID) * _GRID + above, self._was_at.get(section.key, 0.0))
        if (kept := self._kept.get(node_id)) and kept.key == section.key:
            section = kept
            section.move_down(top - section.rect.y)
        else:
            chains = Chains(parts, section.key, node_id, self._roots.get(node_id)).chains
            Layout(section, self._sizer, parts.unit.assigned).place(chains, left, top)
        self.picture.sections.append(section)
        self._y = top + section.rect.height + _ROOT_GAP
        return section.rect

    def _state(self, node_id: int, members: list[int]) -> None:
        name, above = self._parts.nodes[node_id].name, HEADER + _FRAME_PADDING / 2
        rects = [
            self._root(member, _FRAME_PADDING, 0 if number else above)
            for number, member in enumerate(members)
        ]
        inside = around(rects) if rects else Rect(0, self._y + above, 0, 0)
        title = f"State {name}"
        width = max(inside.width, self._measure(title, TITLE_SIZE, True) + 90) + 2 * _FRAME_PADDING
        rect = Rect(0, inside.y - above, width, inside.height + above + _FRAME_PADDING)
        subtitle = "starts here" if self._parts.unit.states.choices[:1] == (name,) else ""
        problems = self._parts.problems.get(node_id, ())
        self.picture.frames.append(Frame(node_id, title, subtitle, rect, problems))
        self._y = rect.y + rect.height + _ROOT_GAP / 2

    def _entry(self, node_id: int) -> Entry:
        parts, node = self._parts, self._parts.nodes[node_id]
        model, member = parts.unit.model, parts.unit.members.get(node_id)
        inside = [node_id]
        for each in inside:  # which grows as it goes
            inside += [source.node for source in model.sources(each).values()]
        return Entry(
            node_id,
            f"{node.modifier} {node.kind}".strip(),
            node.name,
            declaration_detail(model, node_id),
            member.type if isinstance(member, Variable) else None,
            comment_lines(node.comments),
            tuple(problem for each in inside for problem in parts.problems.get(each, ())),
        )
