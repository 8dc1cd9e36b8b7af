"""A `Model` to its canonical text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from wireplay_graphs.model import (
    BODY,
    ELSE,
    Branch,
    Comments,
    Field,
    Kind,
    Model,
    Node,
    Pin,
    TypeName,
)
from wireplay_graphs.text.expression_printer import ExpressionPrinter
from wireplay_graphs.text.naming import Naming
from wireplay_graphs.text.syntax import Steps, collector_paused, run
from wireplay_graphs.text.writer import Writer

_VARIABLES = (Kind.PROP, Kind.VAR, Kind.GLOBAL, Kind.CONST, Kind.LET, Kind.NODE)
_WITH_NO_LIST = (
    *_VARIABLES,
    *(Kind.USE, Kind.ASSIGN, Kind.IF, Kind.WHILE, Kind.FOR, Kind.BREAK, Kind.CONTINUE),
    *(Kind.FORK, Kind.GOTO, Kind.LOOSE),
)


def print_model(model: Model) -> str:
    """The canonical text. A local is renamed only if its name would otherwise change a wire."""
    return _print(model, _Printer.file)


def print_statements(model: Model, ids: Iterable[int], indent: int = 0) -> str:
    """The text of these statements or declarations, each with its comments and its blocks."""
    chosen = list(ids)
    return _print(model, lambda printer: printer.items(chosen, indent))


def print_expression(model: Model, node_id: int, pin: str | Pin) -> str:
    """What is on a pin, on one line, with no label, comments or outer brackets."""
    key = pin if isinstance(pin, str) else pin.key
    writer = Writer(is_flat=True)
    printer = ExpressionPrinter(model, writer, Naming(model))
    source = model.sources(node_id).get(key)
    run(printer.value(node_id, model[node_id].pin(key) or Pin(key), source, None, bare=True))
    return writer.text()


def print_type(type_name: TypeName) -> str:
    arguments = ", ".join(map(print_type, type_name.arguments))
    return f"{type_name.name}[{arguments}]" if arguments else type_name.name


def _print(model: Model, write: Callable[[_Printer], None]) -> str:
    with collector_paused():
        naming, writer = Naming(model), Writer()
        write(_Printer(model, writer, naming))
        if naming.renamed:
            writer = Writer()
            write(_Printer(model, writer, naming))
        return writer.text()


class _Printer:
    def __init__(self, model: Model, writer: Writer, naming: Naming) -> None:
        self._model = model
        self._writer = writer
        self._write = writer.write
        self._naming = naming
        self._expressions = ExpressionPrinter(model, writer, naming)

    def file(self) -> None:
        comments, declarations = self._model.comments, self._model.declarations
        self._writer.header(comments.above, is_followed=bool(declarations))
        self.items(declarations, 0, are_roots=True)
        self._writer.below(comments.below, 0)

    def items(self, ids: Sequence[int], indent: int, *, are_roots: bool = False) -> None:
        for number, node_id in enumerate(ids):
            node = self._model[node_id]
            self._writer.new_line(indent, node.comments, number == 0)
            if node.comments and node.kind in _WITH_NO_LIST:
                self._writer.hoist(node.comments.below)
            self._item(node_id, node, indent)
            self._writer.beside(node.comments)
            if are_roots:
                self._naming.end_root()

    def _item(self, node_id: int, node: Node, indent: int) -> None:
        write = self._write
        write(f"{node.modifier} " if node.modifier else "")
        match node.kind:
            case kind if kind in _VARIABLES:
                self._variable(node_id, node)
            case Kind.ASSIGN:
                self._pin(node_id, "target")
                write(f" {node.name} ")
                self._pin(node_id, "value")
            case Kind.USE:
                write(f'use "{node.name}"' + (f" as {node.alias}" if node.alias else ""))
            case Kind.ENUM | Kind.RECORD | Kind.EVENT | Kind.ON | Kind.FUNC:
                self._signature(node_id, node)
                if node.kind in (Kind.ON, Kind.FUNC):
                    self._body(node_id, indent, [field.name for field in node.fields])
            case Kind.STATE:
                write(f"state {node.name} {{")
                opened = self._writer.line_count
                self.items(node.members, indent + 1, are_roots=True)
                below = node.comments.below if node.comments else ()
                self._close(node, opened, indent, len(node.members), below)
            case Kind.IF:
                self._arms(node_id, node, indent)
            case Kind.WHILE:
                write("while ")
                self._pin(node_id, "condition")
                self._body(node_id, indent)
            case Kind.FOR:
                write(self._naming.loop_heading(node_id))
                self._pin(node_id, "items")
                self._body(node_id, indent, node.loop_names)
            case Kind.LOOSE:
                write("loose")
                self._body(node_id, indent)
            case Kind.BREAK | Kind.CONTINUE | Kind.GOTO:
                write(f"{node.kind} {node.name}".rstrip())
            case Kind.RETURN:
                self._return(node_id, node)
            case Kind.FORK:
                write("fork")
                self._branches(node_id, node, indent)
            case Kind.EMIT:
                write(f"emit {node.name}")
                if node.arguments or _keeps_brackets(node):
                    run(self._expressions.entries(node_id, ("(", ")")))
                if node.pin("to"):
                    write(" to ")
                    self._pin(node_id, "to")
            case _:
                run(self._expressions.node(node_id, None))
                if node.branches or (node.comments and node.comments.closing):
                    self._branches(node_id, node, indent)

    def _pin(self, node_id: int, key: str) -> None:
        run(self._expressions.pin(node_id, key))

    def _variable(self, node_id: int, node: Node) -> None:
        name = self._naming.shown(node_id, node.name)
        self._write(f"{node.kind} {name}" + (f": {print_type(node.type)}" if node.type else ""))
        is_local = node.kind in (Kind.LET, Kind.NODE)
        if is_local or node.kind is Kind.CONST or node.pin("value"):
            self._write(" = ")
            self._pin(node_id, "value")
        if is_local:
            self._naming.declare(node_id, node.name)

    def _return(self, node_id: int, node: Node) -> None:
        self._write("return")
        is_tuple = len(node.pins) > 1 or any(pin.label for pin in node.pins)
        if is_tuple and _keeps_brackets(node):
            self._write(" ")
            run(self._expressions.entries(node_id, ("(", ")")))
            return
        self._writer.hoist(node.comments.below if node.comments else ())
        sources = self._model.sources(node_id)
        for number, pin in enumerate(node.pins):
            self._write(", " if number else " ")
            if pin.comments:
                self._writer.hoist([*pin.comments.above, pin.comments.beside])
            run(self._expressions.value(node_id, pin, sources.get(pin.key), None))

    def _signature(self, node_id: int, node: Node) -> None:
        comments = node.comments or Comments()
        is_table = node.kind in (Kind.ENUM, Kind.RECORD)
        self._write(f"{node.kind} {node.name}" + (" " if is_table else ""))
        if is_table or node.kind is Kind.FUNC or node.fields or _keeps_brackets(node):
            pins, sources = {pin.key: pin for pin in node.pins}, self._model.sources(node_id)

            def write_field(number: int, wrap: int) -> Steps:
                field = node.fields[number]
                self._write(_spelled(field, self._naming.shown(node_id, field.name)))
                if pin := pins.get(field.name):
                    self._write(" = ")
                    if pin.comments:
                        self._writer.hoist([*pin.comments.above, pin.comments.beside])
                    yield self._expressions.value(node_id, pin, sources.get(pin.key), None)

            steps = self._writer.entries(
                ("{ ", " }") if is_table else ("(", ")"),
                node.fields,
                write_field,
                on_many_lines=node.on_many_lines,
                below=comments.below,
                line_end="" if is_table else ",",
            )
            run(steps)
        results = node.results
        if len(results) == 1 and not results[0].name and results[0].type:
            self._write(f" -> {print_type(results[0].type)}")
            own = results[0].comments or Comments()
            self._writer.hoist([*own.above, own.beside, *comments.closing])
        elif results or comments.closing:
            self._write(" -> ")
            self._plain_fields(results, [field.name for field in results], comments.closing)

    def _plain_fields(self, fields: list[Field], names: list[str], below: Sequence[str]) -> None:
        def write_field(number: int, wrap: int) -> Steps:
            self._write(_spelled(fields[number], names[number]))
            return iter(())

        run(self._writer.entries(("(", ")"), fields, write_field, below=below))

    def _arms(self, node_id: int, node: Node, indent: int) -> None:
        arms = sorted(node.branches, key=lambda branch: branch.key == ELSE)
        pins = {pin.key: pin for pin in node.pins}
        sources, signals = self._model.sources(node_id), self._model.signals(node_id)
        was_one_line = False
        for number, arm in enumerate(arms):
            above = arm.comments.above if arm.comments else []
            if not number:
                self._writer.hoist(above)
            elif any(above) or (arm.on_new_line and was_one_line):
                self._writer.new_line(indent, Comments(list(filter(None, above))))
                self._write("else")
            else:
                self._write(" else")
            if arm.key != ELSE:
                self._write(" if " if number else "if ")
                pin = pins.get(arm.key) or Pin(arm.key)
                if pin.comments:
                    self._writer.hoist([*pin.comments.above, pin.comments.beside])
                run(self._expressions.value(node_id, pin, sources.get(arm.key), None))
            ends_line = number + 1 < len(arms) and arms[number + 1].on_new_line
            was_one_line = self._block(node_id, arm, signals.get(arm.key), indent, (), ends_line)

    def _branches(self, node_id: int, node: Node, indent: int) -> None:
        self._write(" {")
        opened, signals = self._writer.line_count, self._model.signals(node_id)
        for number, branch in enumerate(node.branches):
            self._writer.new_line(indent + 1, branch.comments, number == 0)
            label = branch.literal.spelling if branch.literal else branch.label
            self._write("branch" if node.kind is Kind.FORK else label)
            names = [field.name for field in branch.fields]
            if names:
                shown = [self._naming.shown(node_id, name) for name in names]
                self._plain_fields(branch.fields, shown, ())
            self._block(node_id, branch, signals.get(branch.key), indent + 1, names, True)
        closing = node.comments.closing if node.comments else ()
        self._close(node, opened, indent, len(node.branches), closing)

    def _close(
        self, node: Node, opened: int, indent: int, items: int, below: Sequence[str]
    ) -> None:
        self._writer.below(below, indent + 1, not items)
        self._writer.close(opened, indent, items=items, joined_by=" " if node.on_one_line else None)

    def _body(self, node_id: int, indent: int, names: Iterable[str] = ()) -> None:
        branch = next(iter(self._model[node_id].branches), Branch(BODY))
        if branch.comments:
            self._writer.hoist(branch.comments.above)
        self._block(node_id, branch, self._model.signals(node_id).get(BODY), indent, names, False)

    def _block(
        self,
        owner: int,
        branch: Branch,
        first: int | None,
        indent: int,
        names: Iterable[str],
        ends_line: bool,
    ) -> bool:
        """Says whether the block is on one line. Only one that `ends_line` can keep a comment."""
        writer, comments = self._writer, branch.comments or Comments()
        writer.write(" {")
        writer.beside(comments)
        opened, statements = writer.line_count, list(self._model.chain(first))
        with self._naming.block(is_loose=self._model[owner].kind is Kind.LOOSE):
            for name in names:
                self._naming.declare(owner, name)
            self.items(statements, indent + 1)
        writer.below(comments.below, indent + 1, not statements)
        joins = branch.on_one_line and (ends_line or not comments.beside)
        return writer.close(
            opened, indent, items=len(statements), joined_by="; " if joins else None
        )


def _keeps_brackets(node: Node) -> bool:
    return node.bracketed or bool(node.comments and any(node.comments.below))


def _spelled(field: Field, name: str) -> str:
    return f"{name}: {print_type(field.type)}" if field.type else name
