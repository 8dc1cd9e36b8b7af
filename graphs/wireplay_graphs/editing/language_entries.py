"""The entries for the language's own statements, operators and declarations."""

from __future__ import annotations

from collections.abc import Iterator

from wireplay_graphs import types
from wireplay_graphs.checking.unit import Root
from wireplay_graphs.editing import accepting, snippets
from wireplay_graphs.editing.entry import Entry, Shape, component_entry, harmless_value
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.structure import unused_name
from wireplay_graphs.model import OF
from wireplay_graphs.types import ANY, BOOL, FLOAT, INT, NOTHING, STRING, Type

_ANYTHING = types.Variable("T")
_ANY_GRID = types.GridOf(_ANYTHING)


def flow_entries(graph: EditableGraph, root: int | None) -> Iterator[Entry]:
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
    text = f"return {', '.join(harmless_value(graph.unit, kind) for kind in results)}"
    given = ((str(number), kind) for number, kind in enumerate(results))
    yield flow("Return", "Ends this func or run.", text, "result stop", *given)


_ARITHMETIC = {"+": "Add", "-": "Subtract", "*": "Multiply", "/": "Divide"}
_ARITHMETIC |= {"//": "Floor divide", "%": "Remainder", "**": "Power"}
_OF_BITS = {"&": "Bit and", "|": "Bit or", "^": "Bit xor", "<<": "Shift left", ">>": "Shift right"}
_COMPARISONS = {"==": "Equal", "!=": "Not equal", "<": "Less", "<=": "Less or equal"}
_COMPARISONS |= {">": "Greater", ">=": "Greater or equal"}
_OTHER_WORDS = {"+": "plus sum", "-": "minus", "*": "times scale", "%": "modulo", "**": "pow"}


def operator_entries(graph: EditableGraph, operand: Type) -> Iterator[Entry]:
    def entry(
        title: str, doc: str, text: str, result: Type, *inputs: tuple[str, Type], words: str = ""
    ) -> Entry:
        return Entry(title, "operators", doc, text, inputs=inputs, result=result, keywords=words)

    unit = graph.unit
    for symbol, name in _ARITHMETIC.items():
        kind = operand if accepting.arithmetic_result(symbol, operand, operand) else INT
        value, doc = harmless_value(unit, kind), f"{name}: a {symbol} b."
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
    text = f"-({harmless_value(unit, signed)})"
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
    value, doc = harmless_value(unit, operand), "One of two values, by a condition."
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
    text, doc = f"[{harmless_value(unit, getattr(operand, 'item', operand))}]", "A list of values."
    yield entry("Make list", doc, text, types.ListOf(_ANYTHING), ("0", ANY), words="array")
    kind = types.MapOf(_ANYTHING, _ANYTHING)
    yield entry("Make map", "Values by key.", "{_: _}", kind, ("1", ANY), words="dictionary")
    doc = "Text with values in it."
    yield entry("Format text", doc, '"{_}"', STRING, ("0", ANY), words="string interpolate")
    for name, kind_of in (("Integer", INT), ("Float", FLOAT), ("Text", STRING), ("Boolean", BOOL)):
        doc, text = "A value that you type.", harmless_value(unit, kind_of)
        yield Entry(name, "values", doc, text, result=kind_of, keywords="literal number")
    yield Entry("None", "values", "No object.", "none", result=types.NONE, keywords="null")
    for name, component in graph.registry.types.items():
        if isinstance(component, types.Reference) and name[0].isupper():
            yield component_entry(graph, name, component)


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


def declaration_entries(graph: EditableGraph) -> Iterator[Entry]:
    taken = snippets.taken_names(graph)
    for keyword, name, text, doc in _DECLARATIONS:
        text = text.format(unused_name(name, taken))
        yield Entry(f"New {keyword}", "declarations", doc, text, Shape.DECLARATION)
