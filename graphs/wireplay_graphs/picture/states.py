"""The diagram of a graph's states and the `goto`s between them."""

from __future__ import annotations

from dataclasses import dataclass, field

from wireplay_graphs.checking.unit import Root, Unit
from wireplay_graphs.model import THEN, Kind, Model
from wireplay_graphs.picture.parts import NOWHERE, Curve, Measure, Point, Rect, around, rounded
from wireplay_graphs.picture.sizing import shortened
from wireplay_graphs.picture.theme import NOTE_SIZE, TITLE_SIZE
from wireplay_graphs.text.printer import print_expression

ANY_STATE = "any state"
_ALWAYS = ("enter", "update", "fixed_update", "late_update")
_WAITS = {"wait": "after {} s", "wait_frames": "after {} frames", "wait_until": "when {}"}
_HEIGHT = 40.0
_LANE = 26.0
_PORT_GAP = 14.0


@dataclass(slots=True, eq=False)
class StateBox:
    """`node` is None for the box that stands for the roots and funcs outside every state."""

    node: int | None
    name: str
    is_first: bool
    rect: Rect = NOWHERE


@dataclass(slots=True, eq=False)
class Transition:
    """Every `goto` from one state to another. An arrowhead belongs at the end of `curves`."""

    source: StateBox
    target: StateBox
    gotos: list[int] = field(default_factory=list)
    roots: list[str] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)
    label_at: Point = (0.0, 0.0)  # its centre

    @property
    def label(self) -> str:
        return shortened(", ".join(self.roots), 32)


@dataclass(slots=True, eq=False)
class StateDiagram:
    states: list[StateBox]
    transitions: list[Transition]

    def bounds(self) -> Rect:
        labels = [Rect(each.label_at[0], each.label_at[1] - 8, 0, 24) for each in self.transitions]
        return around([each.rect for each in self.states] + labels)


def state_diagram(unit: Unit, measure: Measure) -> StateDiagram:
    """States stand in a row in file order; arrows go forwards above it and back below it."""
    model = unit.model
    states: dict[str, StateBox] = {}
    for node_id in model.declarations:
        if (node := model[node_id]).kind is Kind.STATE:
            states.setdefault(node.name, StateBox(node_id, node.name, not states))
    outside = StateBox(None, ANY_STATE, False)
    found: dict[tuple[StateBox, StateBox], Transition] = {}
    for root in unit.roots if states else ():
        source = states.get(root.state, outside)
        for goto in _gotos(model, root.node):
            if target := states.get(model[goto].name):
                transition = found.setdefault((source, target), Transition(source, target))
                transition.gotos.append(goto)
                if (label := _cause(model, root, goto)) not in transition.roots:
                    transition.roots.append(label)
    row = [outside] * any(source is outside for source, _ in found) + list(states.values())
    diagram = StateDiagram(row, list(found.values()))
    _lay_out(diagram, measure)
    return diagram


def _cause(model: Model, root: Root, goto: int) -> str:
    """The event. For a root that always runs, the condition or the wait says more."""
    at = goto
    while root.name in _ALWAYS and (before := model.signal_into(at)):
        at, output = before
        node = model[at]
        if node.kind is Kind.IF and node.pin(output):
            return f"if {print_expression(model, at, output)}"
        if node.kind is Kind.CALL and output == THEN and node.name in _WAITS and node.pins:
            return _WAITS[node.name].format(print_expression(model, at, node.pins[0]))
    return f"{root.kind} {root.name}"


def _gotos(model: Model, root: int) -> list[int]:
    reached = [root]
    for node_id in reached:  # which grows as it goes
        is_loose = model[node_id].kind is Kind.LOOSE
        blocks = {branch.key for branch in model[node_id].branches} if is_loose else set()
        reached += [to for output, to in model.signals(node_id).items() if output not in blocks]
    return [node_id for node_id in reached if model[node_id].kind is Kind.GOTO]


def _lay_out(diagram: StateDiagram, measure: Measure) -> None:
    order = {state: number for number, state in enumerate(diagram.states)}
    ends = {each: (order[each.source], order[each.target]) for each in diagram.transitions}
    # On each side of a box, arrows are ordered so that the shorter nests inside the longer.
    sides: dict[tuple[int, bool], list[tuple[tuple[int, int], Transition, bool]]] = {}
    for each, (start, end) in ends.items():
        for here, there, is_start in ((start, end, True), (end, start, False)):
            rank = (0, is_start) if here == there else (1 if there > here else -1, -there)
            sides.setdefault((here, start < end), []).append((rank, each, is_start))
    widest = max((measure(each.label, NOTE_SIZE, False) for each in ends), default=0.0)
    x = 0.0
    stems: dict[tuple[Transition, bool], float] = {}
    for state, number in order.items():
        both = [sides.get((number, above), []) for above in (True, False)]
        width = max(measure(state.name, TITLE_SIZE, True) + 48, 96.0)
        width = round(max(width, _PORT_GAP * (max(map(len, both)) + 1)))
        state.rect = Rect(x, 0, width, _HEIGHT)
        for side in both:
            for place, (_, each, is_start) in enumerate(sorted(side, key=lambda it: it[0]), 1):
                stems[each, is_start] = x + width * place / (len(side) + 1)
        x += width + max(56, round(widest) - 24)
    used: dict[bool, list[int]] = {side: [0] * (2 * len(order)) for side in (True, False)}
    for each in sorted(ends, key=lambda it: abs(ends[it][0] - ends[it][1])):
        start, end = ends[each]
        low, high, above = min(start, end), max(start, end), start < end
        span = slice(2 * low + 1, 2 * high) if low < high else slice(2 * low, 2 * low + 1)
        level = 1 + max(*used[above][span], used[above][2 * low], used[above][2 * high])
        used[above][span] = [level] * (span.stop - span.start)
        edge = 0.0 if above else _HEIGHT
        lane = edge + (-level if above else level) * _LANE
        left, right = stems[each, True], stems[each, False]
        each.curves = rounded([(left, edge), (left, lane), (right, lane), (right, edge)])
        each.label_at = (left + right) / 2, lane + (-9 if above else 10)
