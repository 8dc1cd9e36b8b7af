"""Writes expression nodes, with the brackets that they need."""

from __future__ import annotations

from wireplay_graphs.model import EACH, OF, VALUE, Comments, Kind, Model, Node, Pin, Source
from wireplay_graphs.text.naming import Naming
from wireplay_graphs.text.precedence import needs_brackets
from wireplay_graphs.text.strings import spelled_parts
from wireplay_graphs.text.syntax import Steps, run
from wireplay_graphs.text.writer import Writer


class ExpressionPrinter:
    """`wrap` is the indent for a line break, or None where brackets do not allow one."""

    def __init__(self, model: Model, writer: Writer, naming: Naming) -> None:
        self._model = model
        self._writer = writer
        self._naming = naming

    def pin(self, node_id: int, key: str, wrap: int | None = None) -> Steps:
        """What is on a pin that has no place for comments of its own."""
        pin = _pin_of(self._model[node_id], key)
        self._hoist(pin.comments)
        return self.value(node_id, pin, self._model.sources(node_id).get(key), wrap)

    def value(
        self, node_id: int, pin: Pin, source: Source | None, wrap: int | None, bare: bool = False
    ) -> Steps:
        writer, parent = self._writer, self._model[node_id]
        node = self._model[source.node] if source and source.output == VALUE else None
        operand = node if source else pin.literal
        bracketed = not bare and (pin.parenthesised or needs_brackets(parent, pin.key, operand))
        # `start {` would read as a variable named `start` before a block.
        bracketed |= parent.kind is Kind.START and pin.key == OF and self._opens_with_map(source)
        inside = pin.in_brackets if bracketed and not writer.is_flat else None
        indent = writer.indent
        if pin.label and not bare:
            writer.write(f"{pin.label} = ")
        if bracketed:
            writer.write("(")
            wrap = None if writer.is_flat else indent + 1
        if inside:
            writer.new_line(indent + 1, inside, True)
        else:
            self._hoist(pin.in_brackets)
        if source and node:
            if node.comments:
                writer.hoist([*node.comments.above, node.comments.beside, *node.comments.closing])
            yield self.node(source.node, wrap)
        elif source:
            writer.write(self._naming.read(source.output, source))
        else:
            writer.write(pin.literal.spelling if pin.literal else "_")
        if inside:
            writer.beside(inside)
            writer.below(inside.below, indent + 1)
            writer.new_line(indent)
        if bracketed:
            writer.write(")")

    def node(self, node_id: int, wrap: int | None) -> Steps:
        node, write = self._model[node_id], self._writer.write
        if node.comments and node.kind not in (Kind.CALL, Kind.START, Kind.LIST, Kind.MAP):
            self._writer.hoist(node.comments.below)
        match node.kind:
            case Kind.NAME:
                write(self._naming.read(node.name, None))
            case Kind.LITERAL:
                pin = _pin_of(node, "value")
                self._hoist(pin.comments)
                yield self.value(
                    node_id, pin, self._model.sources(node_id).get("value"), wrap, True
                )
            case Kind.MEMBER:
                yield self.pin(node_id, OF, wrap)
                write(f".{node.name}")
            case Kind.INDEX:
                yield self.pin(node_id, OF, wrap)
                write("[")
                yield self.pin(node_id, "index", self._writer.indent + 1)
                write("]")
            case Kind.CALL | Kind.START:
                write("start " if node.kind is Kind.START else "")
                if node.pin(OF):
                    yield self.pin(node_id, OF, wrap)
                    write(".")
                write(node.name)
                yield self.entries(node_id, ("(", ")"))
            case Kind.UNARY:
                write("not " if node.name == "not" else node.name)
                yield self.pin(node_id, "a", wrap)
            case Kind.BINARY:
                pins = [_pin_of(node, key) for key in "ab"]
                yield self._operation(node_id, pins, (node.name,), wrap)
            case Kind.COMPARE:
                yield self._operation(node_id, node.pins, node.parts, wrap)
            case Kind.CHOOSE:
                pins = [_pin_of(node, key) for key in ("yes", "condition", "no")]
                yield self._operation(node_id, pins, ("if", "else"), wrap)
            case Kind.LIST:
                yield self.entries(node_id, ("[", "]"))
            case Kind.MAP:
                yield self.entries(node_id, ("{", "}"))
            case Kind.FORMAT:
                self._template(node_id)
            case Kind.COLLECT:
                yield self._collect(node_id)
            case Kind.EACH:
                write(self._naming.loop_heading(node_id))
                yield self.pin(node_id, "items", wrap)
            case Kind.BROKEN:
                write(" ".join(node.unread.split()))
            case _:
                raise ValueError(f"a {node.kind} node is not an expression")

    def entries(self, node_id: int, brackets: tuple[str, str]) -> Steps:
        """A node's numbered pins, between brackets."""
        node, sources = self._model[node_id], self._model.sources(node_id)
        pins = node.arguments

        def write_entry(number: int, wrap: int) -> Steps:
            return self.value(node_id, pins[number], sources.get(pins[number].key), wrap)

        def write_pair(number: int, wrap: int) -> Steps:
            key = pins[2 * number]
            value = pins[2 * number + 1] if 2 * number + 1 < len(pins) else Pin("")
            yield self.value(node_id, key, sources.get(key.key), None)
            self._writer.write(": ")
            self._hoist(value.comments)
            yield self.value(node_id, value, sources.get(value.key), None)

        is_map = node.kind is Kind.MAP
        return self._writer.entries(
            brackets,
            pins[::2] if is_map else pins,
            write_pair if is_map else write_entry,
            on_many_lines=node.on_many_lines,
            below=node.comments.below if node.comments else (),
        )

    def _operation(
        self, node_id: int, pins: list[Pin], operators: tuple[str, ...], wrap: int | None
    ) -> Steps:
        writer, sources = self._writer, self._model.sources(node_id)
        wrap = None if writer.is_flat else wrap
        breaks = [number > 0 and pin.on_new_line for number, pin in enumerate(pins)] + [False]
        for number, pin in enumerate(pins):
            if wrap is not None and breaks[number]:
                writer.new_line(wrap, pin.comments)
                writer.write(f"{operators[number - 1]} ")
            else:
                writer.write(f" {operators[number - 1]} " if number else "")
                if pin.comments:
                    writer.hoist(pin.comments.above)
            yield self.value(node_id, pin, sources.get(pin.key), wrap)
            if wrap is not None and breaks[number + 1]:
                writer.beside(pin.comments)
            elif pin.comments:
                writer.hoist([pin.comments.beside])

    def _collect(self, node_id: int) -> Steps:
        node, writer = self._model[node_id], self._writer
        each, indent = self._model.sources(node_id)[EACH].node, writer.indent
        names, hangs = self._model[each].loop_names, node.on_many_lines and not writer.is_flat
        wrap = None if writer.is_flat else indent + 1 + hangs

        def begin(gap: str, words: str = "", depth: int = 1) -> None:
            if hangs:
                writer.new_line(indent + depth)
            writer.write(words if hangs else gap + words)

        writer.write("[")
        begin("")
        with self._naming.inside(each, names):
            yield self.pin(node_id, "value", wrap)
        begin(" ")
        yield self.node(each, wrap)
        if node.pin("condition"):
            begin(" ", "if ")
            with self._naming.inside(each, names):
                yield self.pin(node_id, "condition", wrap)
        begin("", "]", 0)

    def _template(self, node_id: int) -> None:
        node, sources = self._model[node_id], self._model.sources(node_id)
        first, *pieces = spelled_parts(node)
        text = [first]
        for number, (pin, piece) in enumerate(zip(node.pins, pieces, strict=True)):
            flat = Writer(is_flat=True)
            inner = ExpressionPrinter(self._model, flat, self._naming)
            inner._hoist(pin.comments)
            run(inner.value(node_id, pin, sources.get(pin.key), None))
            self._writer.hoist(flat.left_out)
            hole = flat.text()
            spec = node.formats[number] if number < len(node.formats) else ""
            text += ["{ " if hole[0] == "{" else "{", hole, f":{spec}}}" if spec else "}", piece]
        self._writer.write(f'"{"".join(text)}"')

    def _opens_with_map(self, source: Source | None) -> bool:
        while source and source.output == VALUE:
            node = self._model[source.node]
            if node.kind is Kind.MAP:
                return True
            if _pin_of(node, OF).parenthesised:
                break
            source = self._model.sources(source.node).get(OF)
        return False

    def _hoist(self, comments: Comments | None) -> None:
        if comments:
            self._writer.hoist([*comments.above, comments.beside, *comments.below])


def _pin_of(node: Node, key: str) -> Pin:
    return node.pin(key) or Pin(key)
