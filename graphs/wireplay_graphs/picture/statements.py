"""Boxes for a root and its statements, joined into chains that are ready to lay out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from zlib import crc32

from wireplay_graphs.checking.unit import Root, Switch
from wireplay_graphs.model import BODY, ELSE, THEN, VALUE, Branch, Kind, Node, Pin, Source
from wireplay_graphs.picture.expressions import Expressions, comment_lines
from wireplay_graphs.picture.formulas import OPERATORS, TARGET, Formula
from wireplay_graphs.picture.parts import Box, Port, Role
from wireplay_graphs.registry import Declaration, RootKind
from wireplay_graphs.text.printer import print_type
from wireplay_graphs.types import NOTHING, UNKNOWN

AFTERWARDS = "afterwards"
_ENDINGS = (Kind.BREAK, Kind.CONTINUE, Kind.RETURN, Kind.GOTO)
_MAY_HOLD_AN_ACTION = (Kind.LET, Kind.ASSIGN, Kind.RETURN)
_FLOW = {
    Kind.IF: ("If", "Runs the first branch whose condition holds."),
    Kind.WHILE: ("While", "Repeats for as long as the condition holds."),
    Kind.FOR: ("For each", "Runs once for each item, as they were when it began."),
    Kind.FORK: ("Fork", "Starts its branches in order, and goes on when all have ended."),
    Kind.BREAK: ("Break", "Leaves the loop."),
    Kind.CONTINUE: ("Continue", "Goes on to the loop's next turn."),
    Kind.RETURN: ("Return", "Ends this run of the root or func."),
}
# An assignment's title, and the label of its value.
_ASSIGNMENTS = {
    "=": ("Set", "to"),
    "+=": ("Add to", "amount"),
    "-=": ("Subtract from", "amount"),
    "*=": ("Multiply", "by"),
    "/=": ("Divide", "by"),
}


@dataclass(slots=True)
class Step:
    """A box in a chain. With no `entry`, the signal passes over it."""

    box: Box
    entry: Port | None = None
    then: Port | None = None
    branches: list[tuple[Port, list[Step]]] = field(default_factory=list)
    is_second_half: bool = False  # of `x = action()`


class Chains:
    """`chains` has the root's own chain and then its loose ones."""

    def __init__(self, parts: Expressions, key: str, node_id: int, root: Root | None) -> None:
        self._parts, self._model, self._key = parts, parts.unit.model, key
        self._seen: dict[str, int] = {}
        self.chains: list[list[Step]] = []
        first = self._model.signals(node_id).get(BODY)
        if parts.nodes[node_id].kind is Kind.LOOSE:
            self._loose(node_id, first)
        else:
            self.chains.append([self._root(node_id, root)])
            self._chain(self.chains[0], first, False)

    def _loose(self, node_id: int, first: int | None) -> None:
        steps: list[Step] = []
        self.chains.append(steps)
        self._chain(steps, first, True)
        if steps:
            self._parts.absorb(steps[0].box, (node_id,))

    def _root(self, node_id: int, root: Root | None) -> Step:
        parts, node = self._parts, self._parts.nodes[node_id]
        parts.begin(node_id, self._key, False)
        if node.kind is Kind.ON:
            box = parts.box(self._key, node_id, Role.EVENT, f"On {node.name}")
            box.subtitle = node.modifier
            box.doc = root.trigger.doc if root and isinstance(root.trigger, RootKind) else ""
        else:
            box = parts.box(self._key, node_id, Role.FUNC, f"Func {node.name}")
            results = [each.name or print_type(each.type) for each in node.results if each.type]
            box.subtitle = f"gives {', '.join(results)}" if results else ""
        for pin in node.pins:
            parts.add_input(box, node_id, pin, pin.key)
        for branch in node.branches:
            box.comments += comment_lines(branch.comments)
        then = Port((node_id, BODY))
        box.outputs = [then, *(parts.local_output(node_id, each.name) for each in node.fields)]
        return Step(box, None, then)

    def _chain(self, steps: list[Step], node_id: int | None, is_loose: bool) -> None:
        while node_id is not None:
            node, signals = self._parts.nodes[node_id], self._model.signals(node_id)
            if node.kind is Kind.LOOSE:
                self._loose(node_id, signals.get(BODY))
            else:
                key = self._statement_key(node_id, node)
                self._parts.begin(node_id, key, is_loose)
                is_alone = is_loose and not steps and not signals
                self._statement(steps, key, node_id, node, is_alone)
                if steps[-1].entry is not None:
                    self._exits(steps[-1], node_id, node, signals, is_loose)
            node_id = signals.get(THEN)

    def _statement_key(self, node_id: int, node: Node) -> str:
        """A key made of what the statement says, which holds when its neighbours come and go."""
        words, sources = [], self._model.sources(node_id)
        for pin in node.pins:
            if (source := sources.get(pin.key)) is None:
                words.append(pin.literal.spelling if pin.literal else "_")
            else:
                is_local = source.output != VALUE
                words.append(source.output if is_local else self._parts.nodes[source.node].name)
        name = _statement_name(node.kind, node.name, " ".join(words))
        self._seen[name] = number = self._seen.get(name, 0) + 1
        return f"{self._key}/{name}" + (f"#{number}" if number > 1 else "")

    def _statement(
        self, steps: list[Step], key: str, node_id: int, node: Node, is_alone: bool
    ) -> None:
        parts, kind = self._parts, node.kind
        action = None
        if kind in _MAY_HOLD_AN_ACTION and node.pins:
            action = self._action(node_id, node.pin("value") or node.pins[0])
        if kind is Kind.ASSIGN:
            box = self._assign(key, node_id, node, action)
        elif kind in _FLOW:
            box = self._flow(key, node_id, node, action)
        elif kind is Kind.CALL and not is_alone:
            box = self._call(key, node_id)
        elif kind is Kind.LET:
            box = self._let(key, node_id, node, action)
            action = None
        elif kind is Kind.NODE:
            steps.append(Step(self._shared(key, node_id, node)))
            return
        elif kind is Kind.BROKEN:
            box = parts.unread(key, node_id)
            box.outputs += [parts.local_output(node_id, each.name) for each in node.fields]
        elif kind is Kind.GOTO:
            box = parts.box(key, node_id, Role.SEND, f"Go to {node.name}")
            box.doc = "Leaves the current state for this one, and ends this run."
        elif kind is Kind.EMIT or node.branches or self._acts(node_id):
            box = self._call(key, node_id)
        else:
            box = parts.expression_box(node_id)
            if is_alone:
                steps.append(Step(box))
                return
            box.role, box.outputs[0].label = Role.PURE, "result"
        entry = Port(node_id)
        if action is not None:
            first = parts.call(parts.key(parts.nodes[action].name), action)
            first.inputs.insert(0, entry)
            first.outputs = [Port(None), Port(Source(action), "result", parts.type_of(action))]
            steps.append(Step(first, entry, first.outputs[0]))
            entry = Port(None)
        box.inputs.insert(0, entry)
        steps.append(Step(box, entry, is_second_half=action is not None))

    def _acts(self, node_id: int) -> bool:
        if (kind := self._parts.nodes[node_id].kind) is not Kind.CALL:
            return kind is Kind.START
        applied = self._parts.applied(node_id)
        return applied is None or applied.is_action

    def _action(self, node_id: int, pin: Pin) -> int | None:
        """The action call on a pin. An unknown node is taken for one."""
        value = self._parts.expression(node_id, pin)
        return value if value is not None and self._acts(value) else None

    def _call(self, key: str, node_id: int) -> Box:
        parts = self._parts
        box, result = parts.call(key, node_id), parts.type_of(node_id)
        if isinstance(parts.unit.meanings.get(node_id), Switch):
            box.role, box.title, box.doc = Role.FLOW, "Switch", "Runs the case for a value."
        elif result is not NOTHING and result is not UNKNOWN and not parts.nodes[node_id].branches:
            box.outputs.append(Port(Source(node_id), "result", result))
        return box

    def _let(self, key: str, node_id: int, node: Node, action: int | None) -> Box:
        parts = self._parts
        if action is not None:
            box = parts.call(key, action)
            box.node = node_id
            parts.absorb(box, (node_id,))
        else:
            box = parts.box(key, node_id, Role.SET, "Let")
            box.doc = "Works a value out once, here, and names it."
            parts.add_input(box, node_id, node.pin("value") or Pin("value"), "")
        box.outputs.append(parts.local_output(node_id, node.name))
        return box

    def _shared(self, key: str, node_id: int, node: Node) -> Box:
        parts, pin = self._parts, node.pin("value") or Pin("value")
        value = parts.expression(node_id, pin)
        if value is None:
            box = parts.box(key, node_id, Role.PURE, "Value")
            parts.add_input(box, node_id, pin, "")
        else:
            box = parts.expression_box(value)
            parts.absorb(box, (node_id,))
            if parts.nodes[value].kind not in OPERATORS:  # a formula is expanded by its own id
                box.node = node_id
        box.outputs[:1] = [parts.local_output(node_id, node.name)]
        return box

    def _assign(self, key: str, node_id: int, node: Node, action: int | None) -> Box:
        parts, pin = self._parts, node.pin("target") or Pin("target")
        verb, label = _ASSIGNMENTS.get(node.name, ("Set", node.name))
        box = parts.box(key, node_id, Role.SET, verb)
        source = parts.source(node_id, pin)
        if source is not None and source.output != VALUE:
            box.title = f"{verb} {source.output}"
        elif source is not None and (named := parts.nodes[source.node]).kind is Kind.NAME:
            box.title, box.doc = f"{verb} {named.name}", parts.doc_of(source.node)
            parts.absorb(box, (source.node,))
        elif source is not None and parts.is_getter(source.node):
            target = Formula(parts, source.node, has_target=True)
            box.title, box.doc = f"{verb} {target.text.lstrip('.')}", parts.doc_of(source.node)
            parts.absorb(box, target.nodes)
            parts.add_holes(box, target)
            for port in box.inputs:
                port.label = port.label or TARGET
        else:
            parts.add_input(box, node_id, pin, TARGET)
        self._value(box, node_id, node.pin("value") or Pin("value"), label, action)
        return box

    def _value(self, box: Box, node_id: int, pin: Pin, label: str, action: int | None) -> None:
        if action is None:
            self._parts.add_input(box, node_id, pin, label)
        else:
            box.inputs.append(self._parts.bare_input(node_id, pin, label))
            box.inputs[-1].local = Source(action)

    def _flow(self, key: str, node_id: int, node: Node, action: int | None) -> Box:
        title, doc = _FLOW[node.kind]
        box = self._parts.box(key, node_id, Role.FLOW, title)
        box.doc = doc
        for number, pin in enumerate(node.pins):
            label = pin.key
            if node.kind is Kind.IF:
                label = "else if" if number else "condition"
            elif node.kind is Kind.RETURN:
                label = pin.label or "value"
            self._value(box, node_id, pin, label, None if number else action)
        return box

    def _exits(
        self, step: Step, node_id: int, node: Node, signals: Mapping[str, int], is_loose: bool
    ) -> None:
        """Adds the signal outputs, with the chains on them."""
        parts, outputs = self._parts, step.box.outputs
        applied = parts.applied(node_id)
        offered = applied.target.outputs if applied and type(applied.target) is Declaration else {}
        if not node.branches and not offered and node.kind is not Kind.FORK:
            if node.kind not in _ENDINGS or THEN in signals:
                step.then = Port((node_id, THEN))
                outputs.insert(0, step.then)
            return
        for branch in node.branches:
            port, steps = Port((node_id, branch.key), _label(node, branch)), list[Step]()
            names = node.loop_names or [each.name for each in branch.fields]
            outputs += [port, *(parts.local_output(node_id, name) for name in names)]
            step.box.comments += comment_lines(branch.comments)
            step.branches.append((port, steps))
            self._chain(steps, signals.get(branch.key), is_loose)
        written = {branch.label for branch in node.branches}
        outputs += [Port((node_id, label), label) for label in offered if label not in written]
        if node.kind is Kind.IF and all(branch.key != ELSE for branch in node.branches):
            outputs.append(Port((node_id, ELSE), "else"))
        step.then = Port((node_id, THEN), AFTERWARDS)
        outputs.append(step.then)


@lru_cache(maxsize=4096)
def _statement_name(kind: Kind, name: str, words: str) -> str:
    name = name[:40] if name.isidentifier() else kind.value
    return f"{name}~{crc32(words.encode()) & 0xFFFFFF:06x}"


def _label(node: Node, branch: Branch) -> str:
    if node.kind is Kind.IF:
        return "else" if branch.key == ELSE else "then"
    if node.kind is Kind.FORK:
        return "branch"
    if branch.key == BODY:
        return "each" if node.kind is Kind.FOR else "repeat"
    return branch.literal.spelling if branch.literal else branch.label
