"""Boxes for calls and expressions, and the value inputs that they feed."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import dataclass

from wireplay_graphs import types
from wireplay_graphs.checking.unit import Applied, DefaultPin, Root, Unit, VariableUse
from wireplay_graphs.model import EACH, OF, VALUE, Comments, Kind, Node, Pin, Source
from wireplay_graphs.picture.formulas import OPERATORS, TARGET, Formula, Reading
from wireplay_graphs.picture.parts import Box, Port, Role
from wireplay_graphs.picture.sizing import shortened
from wireplay_graphs.problems import Problem
from wireplay_graphs.registry import REQUIRED, Declaration, Effect, Parameter
from wireplay_graphs.text.printer import print_expression
from wireplay_graphs.text.strings import literal_of, spelled_parts
from wireplay_graphs.types import BOOL, UNKNOWN, Record, Type

_TITLES = {Kind.CHOOSE: "Choose", Kind.LIST: "List", Kind.MAP: "Map", Kind.LITERAL: "Value"}
_BOXED = (Kind.ON, Kind.FUNC, Kind.LOOSE, Kind.STATE)
_SIGNS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "//": "floor divide"}
_SIGNS |= {"%": "remainder", "**": "power", "==": "equal", "!=": "not equal"}
_SIGNS |= {"&": "bit and", "|": "bit or", "^": "bit xor", "~": "bit not"}
_SIGNS |= {"<<": "shift left", ">>": "shift right"}
_DOCS = {
    Kind.CHOOSE: "One of two values, by a condition. Only the chosen one is evaluated.",
    Kind.LIST: "A new list of these items.",
    Kind.MAP: "A new map of these keys and values.",
}


@dataclass(frozen=True, slots=True)
class Opened:
    """The formulas to show operator by operator, and the calls that show every optional pin."""

    expanded: Container[int]
    expanded_keys: Container[str]
    unfolded: Container[int]


def comment_lines(comments: Comments | None) -> tuple[str, ...]:
    if comments is None:
        return ()
    lines = (*comments.above, comments.beside)
    return tuple(text for line in lines if (text := line.lstrip("#").strip()))


class Expressions(Reading):
    def __init__(self, unit: Unit, opened: Opened, more_problems: Iterable[Problem] = ()) -> None:
        super().__init__(unit)
        self._opened = opened
        self._statement, self._key, self._is_loose = 0, "", False
        self._seen: dict[str, int] = {}
        self.problems: dict[int | None, tuple[Problem, ...]] = {}
        # As notes, syntax errors would push the boxes about at every keystroke.
        unsaid = {each for each in unit.model.problems if self.nodes[each.node or 0].kind in _BOXED}
        for problem in (each for each in (*unit.problems, *more_problems) if each not in unsaid):
            self.problems[problem.node] = (*self.problems.get(problem.node, ()), problem)

    def begin(self, statement: int, key: str, is_loose: bool) -> None:
        """The boxes that follow are parts of this statement."""
        self._statement, self._key, self._is_loose, self._seen = statement, key, is_loose, {}

    def key(self, name: str) -> str:
        self._seen[name] = number = self._seen.get(name, 0) + 1
        return f"{self._key}/{name[:40]}" + (f"#{number}" if number > 1 else "")

    def box(self, key: str, node_id: int, role: Role, title: str) -> Box:
        box = Box(key, node_id, role, title, [], [], [], self._statement, self._is_loose)
        self.absorb(box, (node_id,))
        return box

    def absorb(self, box: Box, node_ids: Iterable[int]) -> None:
        """Makes the box stand for these nodes too."""
        for node_id in node_ids:
            box.nodes.append(node_id)
            if node_id in self.problems:
                box.problems += self.problems[node_id]
            if comments := self.nodes[node_id].comments:
                box.comments += comment_lines(comments)

    def type_of(self, node_id: int) -> Type:
        return self.unit.node_types.get(node_id, UNKNOWN)

    def local_output(self, node_id: int, name: str) -> Port:
        local = Source(node_id, name)
        return Port(local, name, self.unit.locals.get(local, UNKNOWN))

    def bare_input(self, node_id: int, pin: Pin, label: str) -> Port:
        try:
            given = self.unit.inputs[node_id][pin.key]
        except KeyError:  # the checker gave up before this pin
            return Port((node_id, pin.key), label, UNKNOWN)
        is_open = given.wanted is UNKNOWN or given.wanted is types.ANY
        return Port((node_id, pin.key), label, given.type if is_open else given.wanted)

    def add_input(
        self, box: Box, node_id: int, pin: Pin, label: str, expanding: bool = False
    ) -> Port:
        port = self.bare_input(node_id, pin, label)
        box.inputs.append(port)
        if pin.comments:
            box.comments += comment_lines(pin.comments)
        if pin.literal is not None:
            port.value = pin.literal.spelling
        elif (source := self.sources(node_id).get(pin.key)) is None:
            port.value = "_"
        elif source.output != VALUE:
            port.local = source
        elif (fits := self.fits_in_pin(source.node)) and not self._is_opened(source.node):
            written = Formula(self, source.node)
            port.value = written.text
            self.absorb(box, written.nodes)
        else:
            port.feeder = self.expression_box(source.node, expanding)
            port.feeder.is_expanded |= fits and self.is_written_out(source.node)
        return port

    def _is_opened(self, node_id: int) -> bool:
        """Whether a value such as `vec2(1, 1)` was asked for as a box, to wire its parts."""
        name = self.nodes[node_id].name or self.nodes[node_id].kind
        key = self.key(name)  # even in a pin it takes its number, so that its namesakes keep theirs
        is_opened = node_id in self._opened.expanded or key in self._opened.expanded_keys
        self._seen[name] -= is_opened
        return is_opened

    def expression_box(self, node_id: int, expanding: bool = False) -> Box:
        node = self.nodes[node_id]
        if node.kind in OPERATORS:
            key = self.key("operator" if expanding else "formula")
            is_top = node_id in self._opened.expanded or key in self._opened.expanded_keys
            if expanding or is_top:
                box = self._operator(key, node_id, node)
                box.is_expanded = not expanding
            else:
                box = self._text(key, node_id)
        elif self.is_getter(node_id):
            box = self._text(self.key(node.name or "item"), node_id)
        elif node.kind is Kind.CALL or node.kind is Kind.START:
            box = self.call(self.key(node.name), node_id)
        elif node.kind is Kind.BROKEN:
            box = self.unread(self.key(node.kind), node_id)
        elif node.kind is Kind.COLLECT:
            box = self._collect(self.key(node.kind), node_id, node)
        else:
            box = self._collection(self.key(node.kind), node_id, node)
        box.outputs.insert(0, Port(Source(node_id), "", self.type_of(node_id)))
        return box

    def unread(self, key: str, node_id: int) -> Box:
        first_line = self.nodes[node_id].unread.strip().partition("\n")[0]
        box = self.box(key, node_id, Role.UNKNOWN, shortened(first_line, 40) or "?")
        box.doc = "This has a syntax error. Mend it in the text."
        return box

    def _text(self, key: str, node_id: int) -> Box:
        if not (node := self.nodes[node_id]).pins:  # a bare name, as most are
            box = self.box(key, node_id, Role.GETTER, node.name)
            box.doc = self.doc_of(node_id)
            return box
        formula = Formula(self, node_id, node.kind in OPERATORS, has_target=True)
        role = Role.FORMULA if formula.has_operators else Role.GETTER
        box = self.box(key, node_id, role, formula.text)
        box.doc = self.doc_of(node_id)
        self.add_holes(box, formula)
        self.absorb(box, formula.nodes[1:])
        return box

    def add_holes(self, box: Box, formula: Formula) -> None:
        if formula.target:
            self.add_input(box, formula.target.node, formula.target.pin, TARGET)
        for holder, pin, name in formula.holes:
            port = self.add_input(box, holder, pin, name)
            port.is_in_title = port.local is not None

    def _operator(self, key: str, node_id: int, node: Node) -> Box:
        title = " ".join(node.parts) or node.name
        if node.kind is Kind.FORMAT:
            title = '"' + "{}".join(spelled_parts(node)) + '"'
        box = self.box(key, node_id, Role.PURE, title)
        box.subtitle = "negate" if (title, len(node.pins)) == ("-", 1) else _SIGNS.get(title, "")
        box.subtitle = "format text" if node.kind is Kind.FORMAT else box.subtitle
        for number, pin in enumerate(node.pins):
            label = "ab"[number] if len(node.pins) == 2 and node.kind is not Kind.FORMAT else ""
            self.add_input(box, node_id, pin, label, expanding=True)
        return box

    def _collection(self, key: str, node_id: int, node: Node) -> Box:
        box = self.box(key, node_id, Role.PURE, _TITLES[node.kind])
        box.doc = _DOCS.get(node.kind, "")
        if names := self.unit.named_maps.get(node_id):
            for name_pin, pin in zip(node.pins[::2], node.pins[1::2], strict=True):
                if (name_node := self.expression(node_id, name_pin)) is not None:
                    self.absorb(box, (name_node,))
                self.add_input(box, node_id, pin, names.get(pin.key, ""))
            return box
        for number, pin in enumerate(node.pins):
            label = ("key", "value")[number % 2] if node.kind is Kind.MAP else pin.key
            self.add_input(box, node_id, pin, label)
        return box

    def _collect(self, key: str, node_id: int, node: Node) -> Box:
        box = self.box(key, node_id, Role.PURE, "List from each")
        box.doc = "A new list, with a value for each item for which the condition holds."
        each = self.unit.model.sources(node_id)[EACH].node
        self.absorb(box, (each,))
        self.add_input(box, each, self.nodes[each].pins[0], "items")
        if condition := node.pin("condition"):
            self.add_input(box, node_id, condition, "if")
        else:
            box.inputs.append(Port((node_id, "condition"), "if", BOOL, "true", is_default=True))
        self.add_input(box, node_id, node.pin("value") or Pin("value"), "value")
        box.outputs += [self.local_output(each, name) for name in self.nodes[each].loop_names]
        return box

    def doc_of(self, node_id: int) -> str:
        meaning = self.unit.meanings.get(node_id)
        if isinstance(meaning, VariableUse):
            unit, declared = meaning.variable.unit, meaning.variable.node
        elif not isinstance(meaning, Applied):
            return ""
        elif isinstance(meaning.target, Declaration):
            return meaning.target.doc
        elif hasattr(meaning.target, "unit") and hasattr(meaning.target, "node"):
            unit, declared = meaning.target.unit, meaning.target.node
        else:
            return ""
        comments = unit.model[declared].comments
        return " ".join(comment_lines(comments)) if comments else ""

    def applied(self, node_id: int) -> Applied | None:
        meaning = self.unit.meanings.get(node_id)
        return meaning if isinstance(meaning, Applied) else None

    def call(self, key: str, node_id: int) -> Box:
        """A call, `start` or `emit` with its inputs. The caller adds the outputs."""
        node, applied = self.nodes[node_id], self.applied(node_id)
        box = self.box(key, node_id, _role(node, applied), node.name)
        box.doc = self.doc_of(node_id)
        pins = node.pins
        receiver = node.pin(OF)
        holder = self.expression(node_id, receiver)
        if holder is not None and self.is_qualifier(holder):
            qualifier = Formula(self, holder)
            box.title = f"{qualifier.text}.{node.name}"
            self.absorb(box, qualifier.nodes)
            pins = [pin for pin in pins if pin.key != OF]
        elif receiver and (target := self.target_of(node_id)):
            box.title = f"{target.component}.{node.name}"
            self.absorb(box, target.hidden)
            self.add_input(box, target.node, target.pin, TARGET)
            pins = [pin for pin in pins if pin.key != OF]
        if node.kind is not Kind.CALL:
            box.title = f"{node.kind.capitalize()} {box.title}"
        if applied is None:
            for pin in pins:
                self.add_input(
                    box, node_id, pin, pin.label or ("" if pin.key.isdigit() else pin.key)
                )
        else:
            self._arguments(box, node_id, pins, applied)
        if node.kind is Kind.EMIT and applied and not node.pin("to"):
            box.doc = box.doc or "Sends this event to every graph that listens, or to one object."
        return box

    def _arguments(self, box: Box, node_id: int, pins: list[Pin], applied: Applied) -> None:
        """Adds the inputs in the order of the parameters, however the text has them."""
        has_target = bool(box.inputs)
        left = {pin.key: pin for pin in pins}
        if applied.receiver is not None and OF in left:
            self.add_input(box, node_id, left.pop(OF), TARGET)
        counts_all = has_target and applied.receiver is None
        by_position = [
            pin
            for pin in self.nodes[node_id].pins
            if not pin.label and (pin.key in left or counts_all)
        ]
        absent = []
        for index, parameter in enumerate(applied.parameters):
            if (given := applied.arguments[index]) is not None:
                if given.pin.key in left:  # else it is the target, which is shown already
                    label = TARGET if parameter.name == "self" else parameter.name
                    self.add_input(box, node_id, left.pop(given.pin.key), label)
                continue
            # A pin that holds `_` stands for the default.
            blank = next((pin for pin in pins if pin.label == parameter.name), None)
            if blank is None and index < len(by_position) and by_position[index].key != "to":
                blank = by_position[index]
            blank = left.pop(blank.key, None) if blank else None
            address = node_id, blank.key if blank else parameter.name
            port = Port(address, parameter.name, parameter.type, default_text(parameter), not blank)
            box.inputs.append(port)
            absent += [] if blank or isinstance(parameter.type, types.Choice) else [port]
        for pin in left.values():
            self.add_input(box, node_id, pin, pin.label or pin.key)
        if len(absent) > 1 and node_id not in self._opened.unfolded:
            box.folded = tuple(absent)
            box.inputs = [port for port in box.inputs if port not in absent]


def _role(node: Node, applied: Applied | None) -> Role:
    if node.kind is Kind.EMIT:
        return Role.SEND
    if applied is None:
        return Role.UNKNOWN
    target = applied.target
    if not isinstance(target, Declaration):
        runs = isinstance(target, Root) and (applied.is_action or node.kind is Kind.START)
        return Role.FUNC if runs else Role.PURE
    if target.effect is Effect.WAITS:
        return Role.WAIT
    if target.outputs:
        return Role.FLOW
    return Role.ACTION if target.is_action else Role.PURE


def default_text(parameter: Parameter) -> str:
    value = parameter.default
    if isinstance(value, DefaultPin):
        return print_expression(value.unit.model, value.node, value.key)
    return "_" if value is REQUIRED else _spelled(value, parameter.type)


def _spelled(value: object, kind: Type) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    if value is None or isinstance(value, bool | int | str):
        return literal_of(value).spelling
    if isinstance(kind, Record) and isinstance(value, Iterable):
        return f"{kind.name}({', '.join(map(_spelled, value, kind.fields.values()))})"
    return "[]" if value in ([], ()) else "{}" if value == {} else "default"
