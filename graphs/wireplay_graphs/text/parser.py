"""Graph text to a `Model`."""

from __future__ import annotations

from collections.abc import Iterable

from wireplay_graphs.model import (
    BODY,
    ELSE,
    THEN,
    Branch,
    Comments,
    Field,
    Kind,
    Model,
    Node,
    TypeName,
)
from wireplay_graphs.problems import Code, GraphError, Place
from wireplay_graphs.text.expression_builder import ExpressionBuilder, is_tuple, loop_node
from wireplay_graphs.text.reader import Reader
from wireplay_graphs.text.scopes import Scopes
from wireplay_graphs.text.strings import read_literal
from wireplay_graphs.text.syntax import MODIFIERS, ParseError, Syntax, child, collector_paused
from wireplay_graphs.text.trees import Tree
from wireplay_graphs.text.trivia import ListLayout, with_below, with_closing

_TAKE_DEFAULTS = (Kind.FUNC, Kind.EVENT, Kind.RECORD)


def parse_model(text: str, file: str = "<graph>") -> Model:
    """The model of a graph's text. Raises GraphError with every syntax error."""
    model = read_model(text, file)
    if problems := model.problems:
        raise GraphError(problems)
    return model


def read_model(text: str, file: str = "<graph>") -> Model:
    """The model of as much as can be read; see its `problems`. Raises GraphError if not text."""
    with collector_paused():
        reader, model = Reader(text, file), Model(file)
        model.lines = reader.lines
        tree = reader.parse("graph")
        _Builder(model, reader).graph(tree)
        for number, damage in reader.damage(tree.children).items():
            model[model.declarations[number]].damage = damage
        return model


class _Builder:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._model = model
        self._reader = reader
        self._trivia = reader.trivia
        self._scopes = Scopes(model)
        self._expressions = ExpressionBuilder(model, reader.trivia, self._scopes)

    def graph(self, tree: Tree) -> None:
        comments = self._model.comments
        if tree.children:
            comments.above = self._trivia.header(tree.first)
        self._model.declarations.extend(self._roots(tree.children))
        comments.below = self._trivia.below(tree.last, is_first=not tree.children)

    def _roots(self, trees: list[Syntax], only: Kind | None = None) -> list[int]:
        roots: list[int] = []
        for tree in trees:
            root = self._item(tree, is_first=not roots, is_root=True)
            if only and self._model[root].kind is not only:
                self._scopes.take_back(root)
            else:
                roots.append(root)
            self._scopes.end_root()
        return roots

    def _item(self, tree: Syntax, *, is_first: bool, is_root: bool = False) -> int:
        """A declaration or a statement, with its comments."""
        node_id = self._model.next_id
        try:
            if tree.kind == "evaluate":
                self._evaluation(tree)
            elif tree.kind == "broken":
                self._unread(tree.first.text, tree.place, child(tree, "block"), is_root)
            else:
                self._fill(self._scopes.add(_heading(tree)), tree)
        except ParseError as mistake:
            self._reader.note(mistake)
            self._scopes.take_back(node_id)
            first_line = self._model.line_at(tree.place)[tree.place.column - 1 :]
            node_id = self._unread(first_line, tree.place, child(tree, "block"), is_root)
        node = self._model[node_id]
        comments = self._trivia.around(tree, is_first=is_first, comments=node.comments)
        node.comments = self._trivia.sweep(tree, comments)
        return node_id

    def _unread(self, text: str, place: Place, body: Syntax | None, is_root: bool) -> int:
        from wireplay_graphs.text import salvage

        node = (salvage.declaration_in if is_root else salvage.statement_in)(text, place)
        node_id = self._scopes.add(node)
        names = salvage.parameters_in(text) if is_root else [field.name for field in node.fields]
        if body:
            self._block(node_id, Branch(BODY, place=body.place), body, names)
        elif node.kind in (Kind.ON, Kind.FUNC):
            node.branches.append(Branch(BODY, place=place))
        elif not is_root:
            for name in names:
                self._scopes.declare(name, node_id)
        return node_id

    def _fill(self, node_id: int, tree: Syntax) -> None:
        node, parts, feed = self._model[node_id], tree.children, self._expressions.feed
        match tree.kind:
            case "use":
                node.name = parts[1].text[1:-1]
                node.alias = parts[3].text if len(parts) > 2 else ""
            case "variable" | "const" | "local":
                node.type = _annotation(tree)
                if initial := child(tree, "initial"):
                    feed(node_id, "value", initial.children[1])
                if tree.kind == "local":
                    self._scopes.declare(node.name, node_id)
            case "event" | "table" | "on" | "func":
                self._signature(node_id, tree)
                if body := child(tree, "block"):
                    names = [field.name for field in node.fields]
                    self._block(node_id, Branch(BODY, place=body.place), body, names)
            case "state":
                self._trivia.lower(parts[2].first)
                node.members = self._roots(parts[2].children[1:-1], only=Kind.ON)
                node.on_one_line = _is_one_line(parts[2])
                below = self._trivia.below(tree.last, is_first=not node.members)
                node.comments = with_below(node.comments, below)
            case "assign":
                feed(node_id, "target", parts[0])
                feed(node_id, "value", parts[2])
            case "if":
                self._arms(node_id, parts)
            case "while":
                feed(node_id, "condition", parts[1])
                self._block(node_id, Branch(BODY, place=parts[2].place), parts[2])
            case "for":
                feed(node_id, "items", parts[3])
                self._block(node_id, Branch(BODY, place=parts[4].place), parts[4], node.loop_names)
            case "loose":
                self._block(node_id, Branch(BODY, place=parts[1].place), parts[1])
            case "return" if len(parts) == 2 and is_tuple(parts[1]):
                node.bracketed = True
                self._expressions.feed_arguments(node_id, parts[1])
            case "return":
                self._expressions.feed_all(node_id, parts[1:])
            case "fork":
                self._branches(node_id, parts[1])
            case "emit":
                if arguments := child(tree, "arguments"):
                    self._expressions.feed_arguments(node_id, arguments)
                    node.bracketed = not node.pins
                if target := child(tree, "target"):
                    feed(node_id, "to", target.children[1])

    def _evaluation(self, tree: Syntax) -> None:
        expression, *branches = tree.children
        if branches and expression.kind != "call":
            raise ParseError(
                branches[0].place,
                "only a call takes branches; add its brackets, as in `once() { first { } }`",
            )
        node_id = self._expressions.statement(expression)
        if branches:
            # `If (x) { }` would otherwise pass as a call with no branches.
            if len(branches[0].children) == len(expression.children) == 2:
                from wireplay_graphs.text.foreign import keyword_advice

                if message := keyword_advice(expression.first.text):
                    raise ParseError(expression.place, message)
            self._branches(node_id, branches[0])

    def _signature(self, node_id: int, tree: Syntax) -> None:
        node = self._model[node_id]
        if brackets := child(tree, "fields") or child(tree, "table_fields"):
            layout = self._trivia.layout(brackets)
            owner = node_id if node.kind in _TAKE_DEFAULTS else None
            node.fields = self._fields(brackets, layout, owner)
            node.on_many_lines = layout.on_many_lines
            node.comments = with_below(node.comments, layout.below)
            node.bracketed = tree.kind in ("event", "on") and not node.fields
            typed = (field for field in node.fields if field.type)
            if node.kind is Kind.ENUM and (field := next(typed, None)):
                raise ParseError(field.place, "an enum's choices are plain names; remove the type")
        if results := child(tree, "results"):
            written = results.children[1]
            if written.kind == "type":
                node.results = [Field("", _type(written), place=written.place)]
                return
            layout = self._trivia.layout(written)
            node.results = self._fields(written, layout, None)
            for field in node.results:
                field.on_new_line |= layout.on_many_lines
            node.comments = with_closing(node.comments, layout.below)

    def _fields(
        self, brackets: Syntax, layout: ListLayout | None, owner: int | None
    ) -> list[Field]:
        """`owner` gets a pin for each default. With none, defaults are refused."""
        fields: list[Field] = []
        has_default: dict[str, bool] = {}
        for number, tree in enumerate(brackets.children[1:-1]):
            field = Field(tree.first.text, _annotation(tree), place=tree.place)
            if layout:
                field.on_new_line, field.comments = layout.entries[number]
            initial = child(tree, "initial")
            # A default's pin is keyed by its field's name, so the model cannot hold this.
            if field.name in has_default and (initial or has_default[field.name]):
                raise ParseError(
                    field.place, f"`{field.name}` is declared twice; rename one", Code.DUPLICATE
                )
            has_default[field.name] = initial is not None
            if initial:
                if owner is None:
                    message = f"`{field.name}` cannot be given a value here; remove the `=` part"
                    raise ParseError(initial.place, message)
                self._expressions.feed(owner, field.name, initial.children[1])
            fields.append(field)
        return fields

    def _arms(self, node_id: int, arms: list[Syntax]) -> None:
        for number, arm in enumerate(arms):
            branch = Branch(ELSE if arm.kind == "last_arm" else str(number), place=arm.place)
            if number:
                before = arms[number - 1].children[-1]
                branch.on_new_line = arm.first.starts_line and _is_one_line(before)
                beside = self._trivia.beside(before.last)
                above = [text for text in self._trivia.above(arm.first) if text]
                if beside and branch.on_new_line:
                    # A block on one line has no comment after its `{`, so this takes that place.
                    previous = self._model[node_id].branches[-1]
                    previous.comments = previous.comments or Comments()
                    previous.comments.beside = beside.beside
                    previous.comments.column = beside.column
                elif beside:
                    above.insert(0, beside.beside)
                branch.comments = Comments(above) if above else None
            if branch.key != ELSE:
                self._expressions.feed(node_id, branch.key, arm.children[-2])
            self._block(node_id, branch, arm.children[-1])

    def _branches(self, node_id: int, braces: Syntax) -> None:
        node, trivia = self._model[node_id], self._trivia
        trivia.lower(braces.first)
        for number, tree in enumerate(braces.children[1:-1]):
            label, body = tree.children[0], tree.children[-1]
            branch = Branch(str(number), place=tree.place)
            if node.kind is Kind.FORK:
                if label.text != "branch" or len(tree.children) > 2:
                    raise ParseError(tree.place, "a `fork` holds only blocks written `branch { }`")
            elif label.kind == "literal":
                branch.literal = read_literal(label)
            else:
                branch.label = label.text
            if fields := child(tree, "fields"):
                branch.fields = self._fields(fields, None, None)
            if above := trivia.above(tree.first, is_first=not number):
                branch.comments = Comments(above)
            self._block(node_id, branch, body, [field.name for field in branch.fields])
            branch.comments = trivia.sweep(
                Tree("heading", [tree.first, body.first]), branch.comments
            )
            if branch.on_one_line:
                branch.comments = trivia.beside(body.last, branch.comments)
            else:
                trivia.lower(body.last)
        closing = trivia.below(braces.last, is_first=not node.branches)
        node.comments = with_closing(node.comments, closing)
        node.on_one_line = _is_one_line(braces) and (bool(node.branches) or node.kind is Kind.FORK)

    def _block(self, owner: int, branch: Branch, block: Syntax, names: Iterable[str] = ()) -> None:
        node = self._model[owner]
        node.branches.append(branch)
        branch.on_one_line = _is_one_line(block)
        branch.comments = self._trivia.beside(block.first, branch.comments)
        previous, output = owner, branch.key
        with self._scopes.block(is_loose=node.kind is Kind.LOOSE):
            for name in names:
                self._scopes.declare(name, owner)
            for tree in block.children[1:-1]:
                statement = self._item(tree, is_first=previous == owner)
                self._model.link(previous, output, statement)
                previous, output = statement, THEN
        below = self._trivia.below(block.last, is_first=previous == owner)
        branch.comments = with_below(branch.comments, below)


def _heading(tree: Syntax) -> Node:
    """The node of something that starts with a keyword, or of an assignment."""
    parts = tree.children
    if tree.kind == "assign":
        return Node(Kind.ASSIGN, parts[1].text, place=parts[1].place)
    if tree.kind == "for":
        return loop_node(Kind.FOR, parts[1])
    if tree.kind in ("if", "while", "return", "use", "jump", "fork", "loose"):
        return Node(Kind(tree.first.kind), place=tree.place)
    modifier = parts[0].kind if parts[0].kind in MODIFIERS else ""
    keyword, name = parts[1:3] if modifier else parts[:2]
    return Node(Kind(keyword.kind), name.text, modifier=modifier, place=name.place)


def _is_one_line(tree: Syntax) -> bool:
    return tree.first.line == tree.last.line


def _annotation(tree: Syntax) -> TypeName | None:
    annotation = child(tree, "annotation")
    return _type(annotation.children[1]) if annotation else None


def _type(tree: Syntax) -> TypeName:
    return TypeName(tree.children[0].text, tuple(map(_type, tree.children[2:-1])), tree.place)
