"""A checked file to its picture."""

from __future__ import annotations

from collections.abc import Container, Iterable

from wireplay_graphs.checking.unit import Unit, Variable
from wireplay_graphs.model import Kind, Model
from wireplay_graphs.picture.arrangement import Arrangement
from wireplay_graphs.picture.expressions import Expressions, Opened, comment_lines
from wireplay_graphs.picture.layout import Layout
from wireplay_graphs.picture.parts import DeclarationRow, Frame, Measure, Picture, Section
from wireplay_graphs.picture.sizing import Sizer
from wireplay_graphs.picture.statements import Chains
from wireplay_graphs.picture.theme import TITLE_SIZE
from wireplay_graphs.problems import Problem
from wireplay_graphs.recursion import deep_recursion
from wireplay_graphs.text.printer import print_expression, print_type

ROOTS = (Kind.ON, Kind.FUNC, Kind.LOOSE)


def picture_of(
    unit: Unit,
    measure: Measure,
    arrangement: Arrangement | None = None,
    *,
    expanded: Container[int] = (),
    unfolded: Container[int] = (),
    only: Container[int] | None = None,
) -> Picture:
    """Builds and lays out the picture of a file, which may have errors.

    `expanded` has the formulas to show operator by operator, besides the arrangement's, and
    `unfolded` the calls that show every optional pin. `only` picks some roots.
    """
    arrangement = arrangement or Arrangement()
    picture = unplaced_picture(
        unit, measure, Opened(expanded, arrangement.expanded, unfolded), only
    )
    arrangement.apply(picture, measure, is_whole=only is None)
    return picture


def unplaced_picture(
    unit: Unit,
    measure: Measure,
    opened: Opened,
    only: Container[int] | None = None,
    kept: Iterable[Section] = (),
    more_problems: Iterable[Problem] = (),
) -> Picture:
    """Each root is laid out at the origin, apart from those of `kept`.

    Those are sections of an earlier picture that are known to be unchanged, and are used as they
    are. `more_problems` are shown beside the checker's.
    """
    with deep_recursion():
        return _Builder(Expressions(unit, opened, more_problems), measure, only, kept).picture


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


class _Builder:
    def __init__(
        self,
        parts: Expressions,
        measure: Measure,
        only: Container[int] | None,
        kept: Iterable[Section],
    ) -> None:
        self._kept = {each.node: each for each in kept}
        self._parts, self._measure, self._sizer = parts, measure, Sizer(measure)
        model = parts.unit.model
        self._keys = declaration_keys(model)
        self._roots = {root.node: root for root in parts.unit.roots}
        self.picture = Picture()
        for node_id in model.declarations:
            node = model[node_id]
            if node.kind is Kind.STATE:
                members = [each for each in node.members if only is None or each in only]
                if members or only is None or node_id in only:
                    self.picture.blocks.append(self._state(node_id, members))
            elif only is not None and node_id not in only:
                continue
            elif node.kind in ROOTS:
                self.picture.blocks.append(self._root(node_id))
            else:
                self.picture.declarations.append(self._entry(node_id))

    def _root(self, node_id: int) -> Section:
        parts, section = self._parts, Section(self._keys[node_id], node_id)
        if (kept := self._kept.get(node_id)) and kept.key == section.key:
            section = kept
        else:
            chains = Chains(parts, section.key, node_id, self._roots.get(node_id)).chains
            Layout(section, self._sizer, parts.unit.assigned).place(chains)
        self.picture.sections.append(section)
        return section

    def _state(self, node_id: int, members: list[int]) -> Frame:
        name = self._parts.nodes[node_id].name
        title, sections = f"State {name}", [self._root(each) for each in members]
        subtitle = "starts here" if self._parts.unit.states.choices[:1] == (name,) else ""
        width = self._measure(title, TITLE_SIZE, True) + 90
        problems = self._parts.problems.get(node_id, ())
        frame = Frame(self._keys[node_id], node_id, title, subtitle, width, sections, problems)
        self.picture.frames.append(frame)
        return frame

    def _entry(self, node_id: int) -> DeclarationRow:
        parts, node = self._parts, self._parts.nodes[node_id]
        model, member = parts.unit.model, parts.unit.members.get(node_id)
        inside = [node_id]
        for each in inside:  # which grows as it goes
            inside += [source.node for source in model.sources(each).values()]
        return DeclarationRow(
            node_id,
            f"{node.modifier} {node.kind}".strip(),
            node.name,
            declaration_detail(model, node_id),
            member.type if isinstance(member, Variable) else None,
            comment_lines(node.comments),
            tuple(problem for each in inside for problem in parts.problems.get(each, ())),
        )
