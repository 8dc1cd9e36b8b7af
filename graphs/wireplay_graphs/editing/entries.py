"""Everything that can be added to a graph, each as the text that it adds."""

from __future__ import annotations

import enum
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from wireplay_graphs import types
from wireplay_graphs.checking.roots import STATE_ROOTS
from wireplay_graphs.checking.unit import Root, Unit, UserRecord, Variable
from wireplay_graphs.editing import accepting, snippets
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.structure import unused_name
from wireplay_graphs.model import OF, Kind, Source
from wireplay_graphs.registry import REQUIRED, Declaration, Parameter, Passing
from wireplay_graphs.types import ANY, BOOL, FLOAT, INT, NOTHING, STRING, Type

_ANYTHING = types.Variable("T")
_ANY_GRID = types.GridOf(_ANYTHING)


class Shape(enum.Enum):
    EXPRESSION = enum.auto()
    ACTION = enum.auto()
    DECLARATION = enum.auto()


@dataclass(frozen=True, slots=True)
class Entry:
    """`inputs` are the pins that a dragged wire may go to, best first. "target.of" is the pin
    `of` of the node on the pin `target`."""

    title: str
    category: str
    doc: str
    text: str
    shape: Shape = Shape.EXPRESSION
    inputs: tuple[tuple[str, Type], ...] = ()
    result: Type = NOTHING
    keywords: str = ""
    local: Source | None = None  # the one that the text names
    aliases: tuple[str, ...] = ()  # what people call it who come from elsewhere
    is_at_hand: bool = False  # it belongs to something that the graph's object has


def all_entries(
    graph: EditableGraph, root: int | None, in_sight: Mapping[str, Source], operand: Type = INT
) -> Iterator[Entry]:
    """`operand` is the type that operators get their first values in."""
    unit = graph.unit
    for name, local in in_sight.items():
        kind, doc = accepting.output_type(graph, local), "A local of this root."
        yield Entry(f"Get {name}", "locals", doc, name, result=kind, local=local)
        if graph.model[local.node].kind is not Kind.NODE:
            yield from _setters(unit, name, kind, "locals", doc, local=local)
    yield from _members(graph, unit, "")
    for name in graph.workspace.global_names():
        if name not in unit.names and (shared := graph.workspace.find_global(unit, name)):
            yield from _variable(unit, shared, name)
    yield from _events_and_roots(graph)
    yield from _flow(graph, root)
    yield from _operators(graph, operand)
    yield from _declarations(graph)
    for kind in graph.registry.types.values():
        yield from _parts(kind)
    on_what = graph.model[root].name if root and graph.model[root].kind is Kind.ON else ""
    for declaration in graph.registry:
        is_hidden = not declaration.is_member and declaration.name in unit.names
        if not is_hidden and (declaration.only_in in ("", on_what) or not on_what):
            yield from _library(graph, declaration)


def _value(unit: Unit, kind: Type) -> str:
    with suppress(Refusal):
        return snippets.first_value(unit, kind)
    return "_"


def _call(
    unit: Unit, parameters: Sequence[Parameter], *, by_name: bool, first_too: bool = False
) -> tuple[str, tuple[tuple[str, Type], ...]]:
    """The brackets of a new call, and its inputs."""
    written: list[str] = []
    for index, each in enumerate(parameters):
        if each.default is REQUIRED:
            fixed = {Passing.PLACE: "_", Passing.NAMED: "{}"}
            value = fixed.get(each.passing) or _value(unit, each.type)
            is_named = (
                index > len(written)
                or (by_name and (index or first_too))
                or "=" in "".join(written)
            )
            written.append(f"{each.name} = {value}" if is_named else value)
    wirable = (it for it in parameters if it.passing not in (Passing.LITERAL, Passing.NAMED))
    return f"({', '.join(written)})", tuple((each.name, each.type) for each in wirable)


def _setters(
    unit: Unit,
    place: str,
    kind: Type,
    category: str,
    doc: str,
    holder: Type | None = None,
    local: Source | None = None,
    shown: str = "",
) -> Iterator[Entry]:
    is_vector = isinstance(kind, types.Record) and len(kind.fields) == 2 and kind.is_vector
    parts = {f".{name}": part for name, part in getattr(kind, "fields", {}).items() if is_vector}
    for suffix, part in {"": kind, **parts}.items():
        inputs: tuple[tuple[str, Type], ...] = (("value", part),)
        if holder is not None and not suffix:
            inputs = ((f"target.{OF}", holder), *inputs)
        text, name = f"{place}{suffix} = {_value(unit, part)}", f"{shown or place}{suffix}"
        yield Entry(f"Set {name}", category, doc, text, Shape.ACTION, inputs, local=local)
        if part in (INT, FLOAT) or (is_vector and not suffix):
            text = text.replace(" = ", " += ", 1)
            title, words = f"Add to {name}", "increment increase change"
            yield Entry(
                title, category, doc, text, Shape.ACTION, inputs, keywords=words, local=local
            )


def _variable(
    unit: Unit, variable: Variable, name: str, holder: Type | None = None
) -> Iterator[Entry]:
    comments = variable.unit.model[variable.node].comments
    said = " ".join([*comments.above, comments.beside] if comments else []).replace("#", "")
    doc = said.strip() or f"A {variable.kind} of type {variable.type}."
    place, inputs = (f"_.{variable.name}", ((OF, holder),)) if holder else (name, ())
    yield Entry(f"Get {name}", "variables", doc, place, inputs=inputs, result=variable.type)
    if variable.kind is not Kind.CONST:
        yield from _setters(unit, place, variable.type, "variables", doc, holder, shown=name)


def _members(graph: EditableGraph, owner: Unit, prefix: str) -> Iterator[Entry]:
    """What a file declares. `prefix` is "" for this file, else the name of its `use` and a dot."""
    unit = graph.unit
    for short, node_id in owner.names.items():
        member, name = owner.members.get(node_id), prefix + short
        if isinstance(member, Variable):
            is_per_instance = prefix and member.kind in (Kind.PROP, Kind.VAR)
            yield from _variable(
                unit, member, name, owner.instance_type if is_per_instance else None
            )
        elif isinstance(member, Root):
            brackets, inputs = _call(unit, member.parameters, by_name=False)
            text = name + brackets
            if (
                prefix
                and "state" in member.traits
                and any(it.kind is Kind.ON for it in owner.roots)
            ):
                text, inputs = f"_.{short}{brackets}", ((OF, owner.instance_type), *inputs)
            acts = member.traits & {"acts", "waits"} or member.result is NOTHING
            shape = Shape.ACTION if acts else Shape.EXPRESSION
            yield Entry(name, "funcs", "Calls this func.", text, shape, inputs, member.result)
            doc, task = "Runs this func on its own.", graph.registry.task
            yield Entry(f"Start {name}", "funcs", doc, f"start {text}", Shape.ACTION, inputs, task)
        elif isinstance(member, UserRecord):
            brackets, inputs = _call(unit, member.parameters, by_name=True)
            text, doc = name + brackets, "Builds this record."
            yield Entry(f"Make {name}", "records", doc, text, inputs=inputs, result=member.type)
            yield from _parts(member.type)
        elif isinstance(member, types.Enum):
            for choice in member.choices:
                text = f"{name}.{choice}"
                yield Entry(text, "enums", f"A choice of {name}.", text, result=member)
            text, doc = f"choices({name})", f"A list of all the choices of {name}."
            yield Entry(f"All of {name}", "enums", doc, text, result=types.ListOf(member))
            for kind, what in ((INT, "number"), (STRING, "name")):
                text, doc = f"to_enum({name}, {_value(unit, kind)})", f"The choice with a {what}."
                inputs = (("value", kind),)
                yield Entry(f"{name} from {kind}", "enums", doc, text, inputs=inputs, result=member)
        elif isinstance(member, Unit) and not prefix:
            yield _component(graph, name, member.instance_type)
            yield from _members(graph, member, f"{name}.")
        elif owner.model[node_id].kind is Kind.STATE and not prefix:
            doc = "Ends this run and enters the state."
            yield Entry(
                f"Go to {name}", "states", doc, f"goto {name}", Shape.ACTION, keywords="goto"
            )
            yield Entry(name, "states", "This state, to compare.", name, result=unit.states)
    if not prefix and unit.states.choices:
        doc = "The state that this graph is in."
        yield Entry("current_state", "states", doc, "current_state", result=unit.states)


def _component(graph: EditableGraph, name: str, kind: Type) -> Entry:
    doc, inputs = f"An object's {name}, or none.", ((OF, graph.registry.types["object"]),)
    return Entry(
        f"Get {name}", f"components/{name}", doc, f"self.get({name})", inputs=inputs, result=kind
    )


def _parts(kind: Type) -> Iterator[Entry]:
    for name, part in kind.fields.items() if isinstance(kind, types.Record) else ():
        doc = f"The {name} of a {kind}."
        yield Entry(f"{kind}.{name}", "parts", doc, f"_.{name}", inputs=((OF, kind),), result=part)


def _events_and_roots(graph: EditableGraph) -> Iterator[Entry]:
    unit, workspace = graph.unit, graph.workspace

    def root(name: str, doc: str, parameters: Sequence[Parameter], category: str) -> Entry:
        fields = f"({', '.join(each.name for each in parameters)})" if parameters else ""
        return Entry(f"On {name}", category, doc, f"on {name}{fields} {{\n}}", Shape.DECLARATION)

    for name in dict.fromkeys(workspace.event_names(unit)):
        if event := workspace.find_event(unit, name):
            brackets, inputs = _call(unit, event.parameters, by_name=False)
            text, doc = f"emit {name}{brackets}".removesuffix("()"), "Sends this event."
            inputs = (*inputs, ("to", graph.registry.types["object"]))
            yield Entry(f"Emit {name}", "events", doc, text, Shape.ACTION, inputs, keywords="send")
            yield root(name, "When this event is sent.", event.parameters, "events")
    for kind in graph.registry.roots.values():
        yield root(kind.name, kind.doc, kind.parameters, "roots")
    for kind in STATE_ROOTS.values() if unit.states.choices else ():
        yield root(kind.name, kind.doc, (), "states")


def _flow(graph: EditableGraph, root: int | None) -> Iterator[Entry]:
    def flow(title: str, doc: str, text: str, keywords: str, *inputs: tuple[str, Type]) -> Entry:
        return Entry(title, "flow", doc, text, Shape.ACTION, inputs, keywords=keywords)

    taken = snippets.taken_names(graph)
    index, item, key, local = (unused_name(it, taken) for it in ("i", "item", "key", "value"))
    walkable = (types.ListOf(_ANYTHING), types.MapOf(_ANYTHING, _ANYTHING), _ANY_GRID, STRING)
    cases = [
        ("0", kind)
        for kind in (INT, STRING, *graph.unit.members.values())
        if isinstance(kind, Type)
    ]
    yield flow("If", "Goes one way or another.", "if true {\n}", "branch else", ("0", BOOL))
    doc = "Repeats while a condition holds."
    yield flow("While", doc, "while false {\n}", "loop", ("condition", BOOL))
    doc, text = "Repeats a number of times.", f"for {index} in range(0, 10) {{\n}}"
    yield flow("For", doc, text, "loop count repeat range", ("items.1", INT))
    doc, text = "Runs once for each item.", f"for {item} in _ {{\n}}"
    yield flow("For each", doc, text, "loop foreach", *(("items", kind) for kind in walkable))
    doc, text = "Runs once for each item, with its index.", f"for {index}, {item} in _ {{\n}}"
    inputs = ("items", types.ListOf(_ANYTHING)), ("items", STRING)
    yield flow("For each with index", doc, text, "loop enumerate", *inputs)
    doc, text = "Runs once for each key, with its value.", f"for {key}, {local} in _ {{\n}}"
    keyed = ("items", walkable[1]), ("items", _ANY_GRID)
    yield flow("For each entry", doc, text, "loop key value pairs cell", *keyed)
    holders = tuple(("each.items", kind) for kind in walkable)
    for title, doc, tail, words in (
        ("List from each", "A new list with a value for each item.", "", "map select convert"),
        ("Filter list", "A new list of the items that pass a test.", " if true", "where keep"),
    ):
        text = f"[{item} for {item} in _{tail}]"
        yield Entry(title, "list", doc, text, inputs=holders, result=walkable[0], keywords=words)
    doc = "Picks a branch by a value."
    yield flow("Switch", doc, "switch(0) {\nelse { }\n}", "case match", *cases)
    doc, text = "Runs branches side by side.", "fork {\nbranch { }\nbranch { }\n}"
    yield flow("Fork", doc, text, "parallel sequence")
    yield flow("Break", "Leaves the loop.", "break", "stop")
    yield flow("Continue", "Goes on with the loop's next turn.", "continue", "skip")
    doc = "Works a value out once, and names it."
    yield flow("Let", doc, f"let {local} = 0", "local variable", ("value", ANY))
    func = graph.unit.members.get(root or 0)
    results = [] if not isinstance(func, Root) or func.result is NOTHING else [func.result]
    if isinstance(func, Root) and len(graph.model[func.node].results) > 1:
        results = list(getattr(func.result, "fields", {}).values())
    text = f"return {', '.join(_value(graph.unit, kind) for kind in results)}"
    given = ((str(number), kind) for number, kind in enumerate(results))
    yield flow("Return", "Ends this func or run.", text, "result stop", *given)


_ARITHMETIC = {"+": "Add", "-": "Subtract", "*": "Multiply", "/": "Divide"}
_ARITHMETIC |= {"//": "Floor divide", "%": "Remainder", "**": "Power"}
_OF_BITS = {"&": "Bit and", "|": "Bit or", "^": "Bit xor", "<<": "Shift left", ">>": "Shift right"}
_COMPARISONS = {"==": "Equal", "!=": "Not equal", "<": "Less", "<=": "Less or equal"}
_COMPARISONS |= {">": "Greater", ">=": "Greater or equal"}
_OTHER_WORDS = {"+": "plus sum", "-": "minus", "*": "times scale", "%": "modulo", "**": "pow"}


def _operators(graph: EditableGraph, operand: Type) -> Iterator[Entry]:
    def entry(
        title: str, doc: str, text: str, result: Type, *inputs: tuple[str, Type], words: str = ""
    ) -> Entry:
        return Entry(title, "operators", doc, text, inputs=inputs, result=result, keywords=words)

    unit = graph.unit
    for symbol, name in _ARITHMETIC.items():
        kind = operand if accepting.arithmetic_result(symbol, operand, operand) else INT
        value, doc = _value(unit, kind), f"{name}: a {symbol} b."
        is_scaled = symbol not in "+-" and kind is not STRING
        text = f"{value} {symbol} {'1' if is_scaled else value}"
        result = accepting.arithmetic_result(symbol, kind, kind) or kind
        words = f"{symbol} {_OTHER_WORDS.get(symbol, '')}"
        yield entry(f"{name} ({symbol})", doc, text, result, ("a", kind), words=words)
    for symbol, name in _OF_BITS.items():
        doc, words = f"Works on the bits of ints: a {symbol} b.", f"{symbol} bitwise mask flags"
        yield entry(f"{name} ({symbol})", doc, f"0 {symbol} 0", INT, ("a", INT), words=words)
    yield entry("Bit not (~)", "Flips every bit of an int.", "~0", INT, ("a", INT), words="bitwise")
    signed = operand if accepting.arithmetic_result("-", operand, operand) else INT
    text = f"-({_value(unit, signed)})"
    yield entry("Negate", "The opposite of a number or vector.", text, signed, ("a", signed))
    for symbol, name in _COMPARISONS.items():
        taken = [("0", kind) for kind in ((ANY,) if symbol in ("==", "!=") else (FLOAT, STRING))]
        doc, words = f"Whether a {symbol} b.", f"{symbol} compare"
        yield entry(f"{name} ({symbol})", doc, f"0 {symbol} 0", BOOL, *taken, words=words)
    for symbol, doc in (("in", "holds"), ("not in", "lacks")):
        doc, holder = f"Whether a list, map or string {doc} it.", ("1", types.ListOf(_ANYTHING))
        yield entry(symbol.capitalize(), doc, f"_ {symbol} _", BOOL, holder, ("0", ANY))
    yield entry("And", "Whether both are true.", "true and true", BOOL, ("a", BOOL), words="&&")
    yield entry("Or", "Whether either is true.", "false or false", BOOL, ("a", BOOL), words="||")
    yield entry("Not", "True for false.", "not false", BOOL, ("a", BOOL), words="!")
    value, doc = _value(unit, operand), "One of two values, by a condition."
    inputs = ("condition", BOOL), ("yes", ANY)
    yield entry("Choose", doc, f"{value} if true else {value}", operand, *inputs, words="select")
    holders = (OF, types.ListOf(_ANYTHING)), (OF, types.MapOf(_ANYTHING, _ANYTHING)), ("index", INT)
    doc = "One item of a list, map or string."
    yield entry("Item", doc, "_[0]", _ANYTHING, *holders, words="[] index element")
    doc, cell = "The value in a cell of a grid.", graph.registry.types["vec2"]
    yield entry("Cell", doc, "_[vec2(0, 0)]", _ANYTHING, (OF, _ANY_GRID), ("index", cell))
    doc, text = "Changes the value in a cell of a grid.", "_[vec2(0, 0)] = _"
    pins = (f"target.{OF}", _ANY_GRID), ("target.index", cell)
    yield Entry("Set cell", "grid", doc, text, Shape.ACTION, pins)
    text, doc = f"[{_value(unit, getattr(operand, 'item', operand))}]", "A list of values."
    yield entry("Make list", doc, text, types.ListOf(_ANYTHING), ("0", ANY), words="array")
    kind = types.MapOf(_ANYTHING, _ANYTHING)
    yield entry("Make map", "Values by key.", "{_: _}", kind, ("1", ANY), words="dictionary")
    doc = "Text with values in it."
    yield entry("Format text", doc, '"{_}"', STRING, ("0", ANY), words="string interpolate")
    for name, kind_of in (("Integer", INT), ("Float", FLOAT), ("Text", STRING), ("Boolean", BOOL)):
        doc, text = "A value that you type.", _value(unit, kind_of)
        yield Entry(name, "values", doc, text, result=kind_of, keywords="literal number")
    yield Entry("None", "values", "No object.", "none", result=types.NONE, keywords="null")
    for name, component in graph.registry.types.items():
        if isinstance(component, types.Reference) and name[0].isupper():
            yield _component(graph, name, component)


_DECLARATIONS = (
    ("var", "value", "var {}: int = 0", "A variable that each instance has."),
    ("prop", "setting", "prop {}: float = 0", "A variable that is set in the inspector."),
    ("global", "shared", "global {}: int = 0", "A variable that the whole game shares."),
    ("const", "LIMIT", "const {} = 0", "A named constant."),
    ("func", "new_func", "func {}() {{\n}}", "A function: a graph that others call."),
    ("event", "happened", "event {}", "A custom event, to emit and to handle."),
    ("state", "Idle", "state {} {{\n}}", "A state of this graph's state machine."),
    ("enum", "Mode", "enum {} {{ First, Second }}", "A type with named choices."),
    ("record", "Item", "record {} {{ amount: int }}", "A struct: a type with named fields."),
    ("use", "other", 'use "{}.graph"', "Imports another graph's funcs and type."),
)


def _declarations(graph: EditableGraph) -> Iterator[Entry]:
    taken = snippets.taken_names(graph)
    for keyword, name, text, doc in _DECLARATIONS:
        text = text.format(unused_name(name, taken))
        yield Entry(f"New {keyword}", "declarations", doc, text, Shape.DECLARATION)


def _library(graph: EditableGraph, declaration: Declaration) -> Iterator[Entry]:
    unit, parameters = graph.unit, declaration.parameters
    name = text = declaration.name
    category, doc = declaration.category, declaration.doc
    inputs: tuple[tuple[str, Type], ...] = ()
    holder = None
    if parameters and (declaration.is_member or declaration.is_property):
        holder, parameters = parameters[0].type, parameters[1:]
        owner, shown = "_", holder.name.partition("[")[0]
        if holder.name == "object":
            owner = shown = "self"
        elif isinstance(holder, types.Reference) and holder.name[0].isupper():
            owner = "component" if holder.name == "Component" else f"self.get({holder})"
        name, text, inputs = f"{shown}.{name}", f"{owner}.{name}", ((OF, holder),)
    if declaration.is_property:
        result = declaration.result
        yield Entry(name, category, doc, text, inputs=inputs, result=result, keywords="get")
        if declaration.assign:
            yield from _setters(unit, text, result, category, doc, holder, shown=name)
        return
    brackets, others = _call(unit, parameters, by_name=True, first_too=declaration.is_custom)
    shape = Shape.ACTION if declaration.is_action else Shape.EXPRESSION
    yield Entry(name, category, doc, text + brackets, shape, inputs + others, declaration.result)
