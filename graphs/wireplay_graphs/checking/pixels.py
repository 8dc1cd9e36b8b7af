"""Checks that `on pixel`, with the funcs that it calls, is something that a shader can do."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from wireplay_graphs import types
from wireplay_graphs.checking.fitting import a
from wireplay_graphs.checking.unit import (
    Applied,
    CurrentState,
    Input,
    Namespace,
    Root,
    Unit,
    Variable,
    VariableUse,
)
from wireplay_graphs.model import BODY, Kind
from wireplay_graphs.problems import Code, Place
from wireplay_graphs.registry import Declaration, Effect, RootKind

MOST_TURNS = 10_000  # of all the loops of one pixel
MOST_NODES = 10_000  # with each func written out wherever it is called, as a driver does
MOST_IMAGES = 4
MOST_NUMBERS = 256
DEEPEST_CALL = 32
MARGIN = "pixel/pixel.margin"

_LARGEST_INT, _LARGEST_FLOAT = 2**31 - 1, 3.4e38
_RANGE, _COLOR = "list/range", "color/color"
_COPY_IT = "work it out in `on update`, and keep the result in a var"
_STATEMENTS = {
    Kind.WHILE: "`while` might never end, so `on pixel` has only `for i in range(a, b)`",
    Kind.FORK: "`fork` does not work in `on pixel`; write the branches one after another",
    Kind.EMIT: "`on pixel` never changes the game, so it cannot `emit`",
    Kind.GOTO: "`on pixel` never changes the game, so it cannot `goto`",
    Kind.START: "`start` does not work in `on pixel`; call the func instead",
}


@dataclass
class _Needs:
    """What one root asks of a shader, with all that it calls."""

    nodes: int = 0
    turns: int = 0  # as far as the bounds are written out
    reads_the_pixel: bool = False
    variables: dict[Variable, None] = field(default_factory=dict)
    images: set[str] = field(default_factory=set)  # those that are written out
    # The first one in another file's func. It is reported at the call, as gameplay may use it too.
    mistake: str = ""


def check_pixels(unit: Unit) -> None:
    """Also notes in `unit.shaded` the variables that its `on pixel` reads."""
    roots = [root for root in unit.roots if root.is_per_pixel]
    for root in (*unit.roots, *unit.initialisers):
        if root.kind is not Kind.FUNC and not root.is_per_pixel:
            for link in (it for it in root.links if "shades" in it.callee.traits):
                message = f"`{link.callee.name}` uses the pixel, so only `on pixel` can call it"
                unit.report(link.node, Code.MISPLACED, message)
    for root in roots:
        if root.state:
            message = "`on pixel` belongs outside the states; it can read `current_state`"
            unit.report(root.node, Code.MISPLACED, message)
        elif root is not next(it for it in roots if not it.state):
            message = (
                "a graph has one `on pixel`; to chain another, give the object a second Effect"
            )
            unit.report(root.node, Code.DUPLICATE, message)
        elif not unit.errors:
            _Checker(root).check()


def margin_statement(root: Root) -> int | None:
    """The `pixel.margin = ...` that `on pixel` begins with, if it does."""
    unit = root.unit
    first = next(unit.block(root.node, BODY), None)
    if first is None or unit.model[first].kind is not Kind.ASSIGN or unit.model[first].name != "=":
        return None
    return first if _path_at(unit, unit.inputs[first]["target"].expression) == MARGIN else None


def _path_at(unit: Unit, node_id: int | None) -> str:
    target = getattr(unit.meanings.get(node_id or 0), "target", None)
    return target.path if isinstance(target, Declaration) and not target.is_custom else ""


def _is_image(kind: types.Type) -> bool:
    return isinstance(kind, types.Path) and kind.name == "image"


def _fits(kind: types.Type) -> bool:
    """Whether a shader has such values."""
    if isinstance(kind, types.Record):
        return all(map(_fits, kind.fields.values()))
    is_plain = isinstance(kind, types.Enum) or kind in (types.BOOL, types.INT, types.FLOAT)
    is_no_value = not kind.lanes or isinstance(kind, Namespace) or kind is types.UNKNOWN
    return is_plain or is_no_value or _is_image(kind)


class _Checker:
    def __init__(self, root: Root) -> None:
        assert isinstance(root.trigger, RootKind)
        self._root, self._kind = root, root.trigger
        self._known: dict[Root, _Needs] = {}
        self._calling: list[Root] = []
        self._margin = margin_statement(root)

    def check(self) -> None:
        unit, needs = self._root.unit, self._needs_of(self._root)
        unit.shaded = list(needs.variables)
        given = [it for it in unit.shaded if it.kind is not Kind.CONST]
        parts = [part for it in unit.shaded for part in types.parts_of(it.type)]
        for count, most, what in (
            (needs.nodes, MOST_NODES, "nodes, counting a func's at each call"),
            (needs.turns, MOST_TURNS, "turns of loops"),
            (sum(map(_is_image, parts)) + len(needs.images), MOST_IMAGES, "images"),
            (sum(len(it.type.lanes) for it in given), MOST_NUMBERS, "numbers from variables"),
        ):
            if count > most:
                message = f"`on pixel` may have {most:,} {what}; this has {count:,}"
                unit.report(self._root.node, Code.LIMIT, message)

    def _needs_of(self, root: Root) -> _Needs:
        if root not in self._known:
            self._calling.append(root)
            needs = _Needs()
            needs.turns = self._block(root.unit, root.node, BODY, needs)
            self._known[self._calling.pop()] = needs
        return self._known[root]

    def _refuse(
        self, unit: Unit, node_id: int, needs: _Needs, message: str, place: Place | None = None
    ) -> None:
        if unit is self._root.unit:
            unit.report(node_id, Code.MISPLACED, message, place)
        elif not needs.mistake:
            needs.mistake = f"{unit.model.file}:{unit.model[node_id].place.line}: {message}"

    def _block(self, unit: Unit, owner: int, output: str, needs: _Needs) -> int:
        """Gives the most loop turns that it takes, as the methods below do."""
        return sum(self._statement(unit, it, needs) for it in unit.block(owner, output))

    def _statement(self, unit: Unit, node_id: int, needs: _Needs) -> int:
        node, inputs = unit.model[node_id], unit.inputs.get(node_id, {})
        if node.kind is Kind.LOOSE:
            return 0
        if node.kind is Kind.FOR:
            return self._loop(unit, node_id, needs)
        if node_id == self._margin and unit is self._root.unit:
            turns = self._input(unit, inputs["value"], needs)
            if needs.reads_the_pixel:
                message = "the margin is the same for every pixel, so it cannot depend on one"
                self._refuse(unit, node_id, needs, message)
            return turns
        if node.kind is Kind.ASSIGN and (name := _assigned_variable(unit, inputs["target"])):
            fix = "copy it into a `let`, or set it in `on update`"
            message = f"`on pixel` never changes the game, so it cannot set `{name}`; {fix}"
            self._refuse(unit, node_id, needs, message, inputs["target"].pin.place)
            return 0
        turns = self._node(unit, node_id, needs)
        blocks = (self._block(unit, node_id, it.key, needs) for it in node.branches)
        return turns + max(blocks, default=0)

    def _loop(self, unit: Unit, node_id: int, needs: _Needs) -> int:
        items = unit.inputs[node_id]["items"]
        meaning, turns, count = unit.meanings.get(items.expression or 0), 0, 1
        if _path_at(unit, items.expression) != _RANGE:
            message = "in `on pixel`, `for` walks only a `range(a, b)`"
            self._refuse(unit, node_id, needs, message, items.pin.place)
        elif isinstance(meaning, Applied) and any(meaning.arguments[2:]):
            message = "in `on pixel`, a `range` has no step; multiply the count instead"
            self._refuse(unit, node_id, needs, message, items.pin.place)
        elif isinstance(meaning, Applied):
            bounds = [it for it in meaning.arguments if it]
            turns = sum(self._input(unit, it, needs) for it in bounds)
            first, end = [0, *(_written_int(unit, it) for it in bounds)][-2:]
            count = 1 if first is None or end is None else max(0, end - first)
        return turns + count * (1 + self._block(unit, node_id, BODY, needs))

    def _input(self, unit: Unit, given: Input, needs: _Needs) -> int:
        if given.expression is not None:
            return self._node(unit, given.expression, needs)
        value, message = given.pin.literal and given.pin.literal.value, ""
        if given.source or isinstance(given.wanted, types.Enum | types.Choice):
            return 0
        if _is_image(given.wanted):
            needs.images.add(str(value))
        elif isinstance(value, str) and _path_at(unit, given.node) != _COLOR:
            message = "`on pixel` has no strings"
        elif isinstance(value, int | float):
            largest = _LARGEST_INT if given.wanted is types.INT else _LARGEST_FLOAT
            if abs(value) > largest:
                message = "numbers have 32 bits in `on pixel`, and this one needs more"
        if message:
            self._refuse(unit, given.node, needs, message, given.pin.place)
        return 0

    def _node(self, unit: Unit, node_id: int, needs: _Needs) -> int:
        """A chain of operators may be thousands long, so this does not recurse along it."""
        turns, waiting = 0, [node_id]
        while waiting:
            needs.nodes += 1
            if message := self._mistake_at(unit, node_id := waiting.pop()):
                self._refuse(unit, node_id, needs, message)
                continue
            turns += self._note(unit, node_id, needs)
            for given in unit.inputs.get(node_id, {}).values():
                if given.expression is None:
                    self._input(unit, given, needs)
                else:
                    waiting.append(given.expression)
        return turns

    def _mistake_at(self, unit: Unit, node_id: int) -> str:
        node, meaning = unit.model[node_id], unit.meanings.get(node_id)
        target, kind = getattr(meaning, "target", None), unit.node_types.get(node_id, types.NOTHING)
        if node.kind in _STATEMENTS:
            return _STATEMENTS[node.kind]
        compared = unit.inputs.get(node_id, {}).values() if node.kind is Kind.COMPARE else ()
        if any(_is_image(part) for it in compared for part in types.parts_of(it.type)):
            return "`on pixel` cannot compare images; sampling one that is none gives no colour"
        if isinstance(target, Declaration):
            if target.path == MARGIN:
                return "`pixel.margin` can only be set, by the first statement of `on pixel`"
            if not self._kind.allows(target):
                fix = "use `noise`" if target.effect is Effect.RANDOM else _COPY_IT
                fix = "do it in `on update`" if target.is_action else fix
                return f"`{target.name}` does not work in `on pixel`; {fix}"
        elif isinstance(meaning, Applied | VariableUse | CurrentState) and meaning.receiver:
            return f"`on pixel` cannot reach another instance; {_COPY_IT}"
        elif isinstance(target, Root):
            if target in self._calling:
                return f"`{target.name}` calls itself, which a func of `on pixel` cannot do"
            if len(self._calling) > DEEPEST_CALL:
                return f"the funcs of `on pixel` may call each other {DEEPEST_CALL} deep"
            if target.unit is not unit and "state" in target.traits:
                return f"`{target.name}` uses its own file's variables; pass it values instead"
        if not _fits(kind):
            has = "numbers, bools, vectors, colours, enums, images and records of these"
            return f"this is {a(kind)}, and `on pixel` has only {has}"
        return ""

    def _note(self, unit: Unit, node_id: int, needs: _Needs) -> int:
        meaning = unit.meanings.get(node_id)
        target = getattr(meaning, "target", None)
        if isinstance(meaning, VariableUse):
            needs.variables[meaning.variable] = None
        needs.reads_the_pixel |= isinstance(target, Declaration) and bool(target.only_in)
        if isinstance(meaning, Applied) and not isinstance(target, Declaration):
            for kind in _defaulted(meaning):
                if not _fits(kind):
                    self._refuse(unit, node_id, needs, f"`on pixel` cannot pass {a(kind)}")
        if not isinstance(target, Root):
            return 0
        inner = self._needs_of(target)
        needs.nodes += inner.nodes
        needs.reads_the_pixel |= inner.reads_the_pixel
        needs.variables |= inner.variables
        needs.images |= inner.images
        if inner.mistake and unit is self._root.unit:
            self._refuse(unit, node_id, needs, f"`{target.name}` cannot run here: {inner.mistake}")
        else:
            needs.mistake = needs.mistake or inner.mistake
        return inner.turns


def _defaulted(call: Applied) -> Iterator[types.Type]:
    pairs = zip(call.parameters, call.arguments, strict=True)
    return (parameter.type for parameter, given in pairs if given is None)


def _assigned_variable(unit: Unit, target: Input) -> str:
    meaning = unit.meanings.get(target.expression or 0)
    while (receiver := getattr(meaning, "receiver", None)) and not isinstance(meaning, VariableUse):
        meaning = unit.meanings.get(receiver.expression or 0)
    return meaning.variable.name if isinstance(meaning, VariableUse) else ""


def _written_int(unit: Unit, given: Input | None) -> int | None:
    """The value of an int literal, or of a const that is one."""
    meaning = unit.meanings.get((given and given.expression) or 0)
    if isinstance(meaning, VariableUse) and meaning.variable.kind is Kind.CONST:
        const = meaning.variable
        return _written_int(const.unit, const.unit.inputs.get(const.node, {}).get("value"))
    value = given.pin.literal.value if given and given.pin.literal else None
    return value if isinstance(value, int) else None
