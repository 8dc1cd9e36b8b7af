"""Builds expression nodes and their wires from parse trees."""

from __future__ import annotations

from wireplay_graphs.model import EACH, OF, Comments, Kind, Model, Node, Pin, Source
from wireplay_graphs.problems import Code
from wireplay_graphs.text.precedence import needs_brackets
from wireplay_graphs.text.scopes import Scopes
from wireplay_graphs.text.strings import escape, read_literal, unescape
from wireplay_graphs.text.syntax import CONSTANTS, ParseError, Steps, Syntax, run
from wireplay_graphs.text.trees import Template
from wireplay_graphs.text.trivia import Trivia, with_below

_LITERALS = frozenset({"NUMBER", "STRING", *CONSTANTS})


class ExpressionBuilder:
    """`may_break` says that an expression is inside brackets that keep its line breaks."""

    def __init__(self, model: Model, trivia: Trivia, scopes: Scopes) -> None:
        self._model = model
        self._trivia = trivia
        self._scopes = scopes

    def feed(self, node_id: int, key: str, syntax: Syntax) -> None:
        """Give a node a pin, with `syntax` on it."""
        run(self._feed(node_id, Pin(key), syntax, False))

    def feed_all(self, node_id: int, entries: list[Syntax]) -> None:
        for number, entry in enumerate(entries):
            self.feed(node_id, str(number), entry)

    def feed_arguments(self, node_id: int, brackets: Syntax) -> None:
        run(self._entries(node_id, brackets))

    def statement(self, syntax: Syntax) -> int:
        """The node for an expression that stands as a statement."""
        syntax = _without_brackets(syntax)
        if syntax.kind != "NAME" and not _is_literal(syntax):
            node_id = self._scopes.add(_node_for(syntax))
            run(self._operands(node_id, syntax, False))
            return node_id
        pin = Pin("value", place=syntax.place)
        node_id = self._scopes.add(Node(Kind.LITERAL, pins=[pin], place=syntax.place))
        if syntax.kind != "NAME":
            pin.literal = read_literal(syntax)
        elif syntax.text != "_":
            self._scopes.read(syntax.text, syntax.place, node_id, None)
        return node_id

    def _feed(self, node_id: int, pin: Pin, syntax: Syntax, may_break: bool) -> Steps:
        parent = self._model[node_id]
        parent.pins.append(pin)
        pin.place = syntax.place
        if syntax.kind == "labelled":
            pin.label, syntax = syntax.first.text, syntax.children[2]
        written, syntax = syntax, _without_brackets(syntax)
        if written is not syntax:
            may_break = True
            if written.children[1].first.starts_line and written.first.line != written.last.line:
                pin.in_brackets = self._comments_in(written)
        node = None
        if syntax.kind == "NAME":
            if syntax.text != "_":
                self._scopes.read(syntax.text, syntax.place, node_id, pin.key)
        elif _is_literal(syntax):
            pin.literal = read_literal(syntax)
        else:
            node = _node_for(syntax)
            source = self._scopes.add(node)
            self._model.wire(Source(source), node_id, pin.key)
            yield self._operands(source, syntax, may_break)
        if written is not syntax:
            pin.parenthesised = not needs_brackets(parent, pin.key, node or pin.literal)

    def _comments_in(self, group: Syntax) -> Comments:
        self._trivia.lower(group.first)
        comments = self._trivia.around(group.children[1], is_first=True) or Comments()
        comments.below = self._trivia.below(group.last)
        return comments

    def _operands(self, node_id: int, syntax: Syntax, may_break: bool) -> Steps:
        parts = syntax.children
        match syntax.kind:
            case "binary":
                yield self._operation(node_id, ["a", "b"], parts, may_break)
            case "compare":
                keys = [str(number) for number in range(len(parts) // 2 + 1)]
                yield self._operation(node_id, keys, parts, may_break)
            case "choose":
                yield self._operation(node_id, ["yes", "condition", "no"], parts, may_break)
            case "unary":
                yield self._feed(node_id, Pin("a"), parts[1], may_break)
            case "member":
                yield self._feed(node_id, Pin(OF), parts[0], may_break)
            case "index":
                yield self._feed(node_id, Pin(OF), parts[0], may_break)
                yield self._feed(node_id, Pin("index"), parts[2], True)
            case "start":
                yield self._operands(node_id, parts[1], may_break)
            case "call":
                if len(parts) > 2:
                    yield self._feed(node_id, Pin(OF), parts[0], may_break)
                yield self._entries(node_id, parts[-1])
            case "list" | "map":
                yield self._entries(node_id, syntax)
            case "collect":
                yield self._collect(node_id, syntax)
            case "TEMPLATE":
                assert isinstance(syntax, Template)
                # A hole's tokens are numbered afresh, so they must not claim the file's comments.
                inner = ExpressionBuilder(self._model, Trivia(), self._scopes)
                for number, hole in enumerate(syntax.holes):
                    yield inner._feed(node_id, Pin(str(number)), hole, False)

    def _collect(self, node_id: int, syntax: Syntax) -> Steps:
        node, (_, value, keyword, names, _, items, *rest) = self._model[node_id], syntax.children
        node.on_many_lines = any(it.first.starts_line for it in (value, keyword, *rest[:-1]))
        each = self._scopes.add(loop := loop_node(Kind.EACH, names))
        self._model.wire(Source(each), node_id, EACH)
        with self._scopes.inside(each, loop.loop_names):
            yield self._feed(node_id, Pin("value"), value, True)
        yield self._feed(each, Pin("items"), items, True)
        if len(rest) > 1:
            with self._scopes.inside(each, loop.loop_names):
                yield self._feed(node_id, Pin("condition"), rest[1], True)
        node.pins = [Pin(EACH, place=keyword.place), *reversed(node.pins)]

    def _operation(
        self, node_id: int, keys: list[str], parts: list[Syntax], may_break: bool
    ) -> Steps:
        """Operands with an operator between each two. A line may break at an operator."""
        pins = [Pin(key) for key in keys]
        for number, pin in enumerate(pins):
            operand = parts[2 * number]
            if number and may_break and parts[2 * number - 2].last.line != operand.first.line:
                left, operator, trivia = pins[number - 1], parts[2 * number - 1], self._trivia
                pin.on_new_line = True
                left.comments = trivia.beside(parts[2 * number - 2].last, left.comments)
                if left.comments and left.comments.beside:
                    trivia.lower(operator.last)
                else:
                    left.comments = trivia.beside(operator.last, left.comments)
                above = [*trivia.above(operator.first), *trivia.above(operand.first)]
                if any(above):
                    pin.comments = Comments(list(filter(None, above)))
            yield self._feed(node_id, pin, operand, may_break)

    def _entries(self, node_id: int, brackets: Syntax) -> Steps:
        node, layout = self._model[node_id], self._trivia.layout(brackets)
        node.on_many_lines = layout.on_many_lines
        node.comments = with_below(node.comments, layout.below)
        for number, entry in enumerate(brackets.children[1:-1]):
            pin = Pin(str(2 * number if entry.kind == "pair" else number))
            pin.on_new_line, pin.comments = layout.entries[number]
            if entry.kind == "pair":
                yield self._feed(node_id, pin, entry.children[0], False)
                yield self._feed(node_id, Pin(str(2 * number + 1)), entry.children[2], False)
            else:
                yield self._feed(node_id, pin, entry, True)


def loop_node(kind: Kind, names: Syntax) -> Node:
    """The FOR or EACH that declares `item`, or `i, item`."""
    *first, last = names.children
    alias = first[0].text if first else ""
    if alias == last.text:
        raise ParseError(last.place, f"`{alias}` is named twice; rename one", Code.DUPLICATE)
    return Node(kind, last.text, alias=alias, place=names.place)


def is_tuple(syntax: Syntax) -> bool:
    """Brackets around several values or a named one, which only `return` takes."""
    parts = syntax.children
    return syntax.kind == "group" and (len(parts) > 3 or parts[1].kind == "labelled")


def _without_brackets(syntax: Syntax) -> Syntax:
    while syntax.kind == "group":
        if len(syntax.children) > 3:
            raise ParseError(
                syntax.place,
                "brackets hold one value; write `vec2(x, y)` for a vector, `[a, b]` for a list, "
                "and a point, not a decimal comma, in a number",
            )
        syntax = syntax.children[1]
        if syntax.kind == "labelled":
            message = "`=` assigns, and only as a statement of its own; write `==` to compare"
            raise ParseError(syntax.children[1].place, message)
    return syntax


def _is_literal(syntax: Syntax) -> bool:
    if syntax.kind == "unary":
        return syntax.first.kind == "-" and syntax.children[1].kind == "NUMBER"
    return syntax.kind in _LITERALS


def _node_for(syntax: Syntax) -> Node:
    parts = syntax.children
    match syntax.kind:
        case "binary":
            return Node(Kind.BINARY, parts[1].text, place=parts[1].place)
        case "unary":
            return Node(Kind.UNARY, parts[0].text, place=syntax.place)
        case "compare":
            operators = (" ".join(word.text for word in part.children) for part in parts[1::2])
            return Node(Kind.COMPARE, parts=tuple(operators), place=parts[1].place)
        case "choose" | "index":
            return Node(Kind(syntax.kind), place=parts[1].place)
        case "member":
            return Node(Kind.MEMBER, parts[2].text, place=parts[2].place)
        case "call":
            return Node(Kind.CALL, parts[-2].text, place=parts[-2].place)
        case "start":
            if parts[1].kind != "call":
                raise ParseError(parts[1].place, "`start` needs a call, as in `start blink()`")
            name = parts[1].children[-2]
            return Node(Kind.START, name.text, place=name.place)
        case "list" | "map" | "collect":
            return Node(Kind(syntax.kind), place=syntax.place)
        case "BROKEN":
            return Node(Kind.BROKEN, place=syntax.place, unread=syntax.text)
    assert isinstance(syntax, Template)
    node = Node(Kind.FORMAT, formats=tuple(syntax.formats), place=syntax.place)
    node.parts = tuple(map(unescape, syntax.pieces))
    if list(map(escape, node.parts)) != syntax.pieces:
        node.spellings = tuple(syntax.pieces)
    return node
