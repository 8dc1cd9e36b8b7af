"""Commands that change one node: its values, its operator, its pins, branches and comments."""

from __future__ import annotations

from dataclasses import replace

from wireplay_graphs import types
from wireplay_graphs.checking.fitting import a
from wireplay_graphs.checking.scope import LITERAL_TYPES
from wireplay_graphs.checking.unit import Switch
from wireplay_graphs.editing import accepting, snippets, structure
from wireplay_graphs.editing.draft import Draft, unused_key
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.structure import Input, Output, title
from wireplay_graphs.ir.arithmetic import BIT_OPERATORS
from wireplay_graphs.model import ELSE, OF, VALUE, Branch, Comments, Field, Kind, Node, Pin, Source
from wireplay_graphs.picture.formulas import Reading
from wireplay_graphs.text.printer import print_expression, print_statements
from wireplay_graphs.text.strings import literal_of

ARITHMETIC = ("+", "-", "*", "/", "//", "%", "**", *BIT_OPERATORS)
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "not in")
ASSIGNMENTS = ("=", *(f"{symbol}=" for symbol in ARITHMETIC))
OPTIONAL_PINS = {Kind.EMIT: "to", Kind.COLLECT: "condition"}


def ensure_pin(graph: EditableGraph, draft: Draft, at: Input) -> Input:
    """The address of the pin itself, which is added if it is not in the text yet."""
    unit, (node_id, key) = graph.unit, at
    node = draft.model[node_id]
    if written := accepting.pin_key(unit, at):
        return node_id, written
    if accepting.parameter_at(unit, at) is not None:
        if node.kind in (Kind.MEMBER, Kind.NAME):
            draft.edit(node_id).kind = Kind.CALL
        return draft.add_pin(node_id, key)
    optional = OPTIONAL_PINS | dict.fromkeys(structure.VARIABLES, "value")
    fields = [field.name for field in node.fields if node.kind in structure.WITH_DEFAULTS]
    if key == optional.get(node.kind) or key in fields:
        draft.edit(node_id).pins.append(Pin(key))
        return at
    if node.kind in (Kind.CALL, Kind.START, Kind.EMIT) and node_id not in unit.meanings:
        snippets.require_name(key)
        return draft.add_pin(node_id, key)
    raise Refusal(f"{title(draft.model, node_id)} has no pin `{key}`")


def release(graph: EditableGraph, draft: Draft, at: Input) -> None:
    """Empties a pin. What was drawn as a box is kept as loose, and what was in the pin goes."""
    old = draft.model.sources(at[0]).get(at[1])
    is_in_pin = old and old.output == VALUE and Reading(graph.unit).fits_in_pin(old.node)
    (draft.discard if is_in_pin else draft.clear)(at)


def set_literal(graph: EditableGraph, at: Input, value: bool | int | float | str | None) -> None:
    """Types a value into a pin. An expression that was wired to it is kept as loose."""
    with graph.editing(at[0]) as draft:
        try:
            literal = literal_of(value)
        except ValueError as error:
            raise Refusal(str(error)) from None
        wanted, given = accepting.wanted_at(graph, at), LITERAL_TYPES[type(literal.value)]
        is_named = isinstance(value, str) and isinstance(wanted.type, types.Path | types.Enum)
        if not is_named and not wanted.takes(given):
            raise Refusal(f"this pin needs {a(wanted.type)}, not {a(given)}")
        at = ensure_pin(graph, draft, at)
        release(graph, draft, at)
        draft.fill(at, literal)


def pin_text(graph: EditableGraph, at: Input) -> str:
    return print_expression(graph.model, *at)


def set_text(graph: EditableGraph, at: Input, text: str) -> None:
    """Replaces all that is on a pin by an expression. Only its syntax has to be right."""
    with graph.editing(at[0]) as draft:
        content = snippets.expression(draft, text, structure.locals_at(draft.model, at[0]))
        at = ensure_pin(graph, draft, at)
        old = draft.model.sources(at[0]).get(at[1])
        if all(isinstance(it, Source) and it.output == VALUE for it in (old, content)):
            assert old is not None and isinstance(content, Source)
            _become(draft, old.node, content.node)
        else:
            draft.discard(at)
            draft.fill(at, content)
        draft.readers_before.clear()  # typing never undoes a `node`


def formula_text(graph: EditableGraph, node_id: int) -> str:
    if fed := structure.consumer(graph.model, node_id):
        return pin_text(graph, fed)
    lines = print_statements(graph.model, [node_id]).splitlines()
    return "\n".join(line for line in lines if not line.startswith("#"))


def set_formula(graph: EditableGraph, node_id: int, text: str) -> None:
    """Replaces an expression node, with all that feeds it. It keeps its id if it stays a node."""
    graph.require(node_id)
    node = graph.model[node_id]
    if fed := (
        (node_id, "value") if node.kind is Kind.NODE else structure.consumer(graph.model, node_id)
    ):
        set_text(graph, fed, text)
        return
    if node.kind not in structure.EXPRESSIONS or node.branches:
        raise Refusal(f"{title(graph.model, node_id)} is not an expression")
    with graph.editing() as draft:
        content = snippets.expression(draft, text, structure.locals_at(draft.model, node_id))
        if not isinstance(content, Source) or content.output != VALUE:
            holder = draft.add(Node(Kind.LITERAL, pins=[Pin("value")]))
            draft.fill((holder, "value"), content)
            content = Source(holder)
        _become(draft, node_id, content.node)
        draft.readers_before.clear()


def _become(draft: Draft, old: int, new: int) -> None:
    model = draft.model
    for pin in model[old].pins:
        draft.discard((old, pin.key))
    draft.put(old, replace(model[new], comments=model[old].comments))
    for key, source in model.sources(new).items():
        draft.join(*source, old, key)
    draft.remove(new)


def operators_for(node: Node) -> tuple[str, ...]:
    """What `set_operator` can change a node to."""
    if node.kind is Kind.BINARY or (node.kind is Kind.COMPARE and len(node.pins) == 2):
        return *ARITHMETIC, *COMPARISONS, "and", "or"
    if node.kind is Kind.UNARY:
        return "-", "+", "~", "not"
    return {Kind.COMPARE: COMPARISONS, Kind.ASSIGN: ASSIGNMENTS}.get(node.kind, ())


def set_operator(graph: EditableGraph, node_id: int, symbol: str, position: int = 0) -> None:
    """`position` picks one operator of a chained comparison."""
    with graph.editing(node_id) as draft:
        node = draft.edit(node_id)
        if symbol not in operators_for(node) or not 0 <= position < max(len(node.parts), 1):
            raise Refusal(f"{title(draft.model, node_id)} cannot become `{symbol}`")
        compares = symbol in COMPARISONS
        if compares != (node.kind is Kind.COMPARE):
            for pin, key in zip(node.pins, "01" if compares else "ab", strict=True):
                content = draft.take((node_id, pin.key))
                pin.key = key
                draft.fill((node_id, key), content)
            node.kind, node.name, node.parts = Kind.COMPARE if compares else Kind.BINARY, "", ()
        if compares:
            node.parts = (*node.parts[:position], symbol, *node.parts[position + 1 :])
        else:
            node.name = symbol


def set_target(graph: EditableGraph, node_id: int, name: str) -> None:
    """Points a call, a getter, an `emit`, a `goto` or an `on` at something else."""
    with graph.editing(node_id) as draft:
        kinds = (Kind.CALL, Kind.START, Kind.MEMBER, Kind.NAME, Kind.EMIT, Kind.GOTO, Kind.ON)
        if draft.model[node_id].kind not in kinds:
            raise Refusal(f"{title(draft.model, node_id)} does not refer to anything by name")
        snippets.require_name(name)
        draft.edit(node_id).name = name


def add_pin(graph: EditableGraph, node_id: int) -> None:
    """One more item, map entry, compared value, interpolated value, argument or result."""
    with graph.editing(node_id) as draft:
        node, inputs = draft.edit(node_id), graph.unit.inputs.get(node_id, {})
        if node.kind not in _VARIADIC:
            raise Refusal(f"{title(draft.model, node_id)} has a fixed set of pins")
        last = node.arguments[-2 if node.kind is Kind.MAP else -1 :]
        if any(pin.label for pin in last):
            raise Refusal("its other pins have names; wire the new one by its name")
        if node.kind is Kind.COMPARE:
            node.parts += node.parts[-1:]
        elif node.kind is Kind.FORMAT:
            node.parts, node.formats = (*node.parts, ""), (*node.formats, "")
        repeats = node.kind in (Kind.LIST, Kind.MAP, Kind.COMPARE)
        kinds = [inputs[it.key].wanted for it in last if repeats and it.key in inputs]
        for kind in kinds or [types.UNKNOWN] * (1 + (node.kind is Kind.MAP)):
            value = snippets.expression(draft, snippets.first_value(graph.unit, kind))
            draft.add_pin(node_id, content=value)


_VARIADIC = (
    *(Kind.LIST, Kind.MAP, Kind.COMPARE, Kind.FORMAT),
    *(Kind.RETURN, Kind.CALL, Kind.START, Kind.EMIT),
)


def remove_pin(graph: EditableGraph, at: Input) -> None:
    """Removes an item, a map entry, an argument or a default. What fed it is kept as loose."""
    node_id, key = at
    with graph.editing(node_id) as draft:
        draft.pin(at)
        node = draft.edit(node_id)
        fewest = {Kind.COMPARE: 2, Kind.FORMAT: 1}.get(node.kind, 0)
        optional = (*_VARIADIC, *structure.WITH_DEFAULTS, Kind.PROP, Kind.VAR, Kind.GLOBAL)
        may_go = node.kind in optional or key == OPTIONAL_PINS.get(node.kind)
        if not may_go or key == OF or len(node.pins) <= fewest:
            raise Refusal(f"{title(draft.model, node_id)} needs this pin")
        index = int(key) if key.isdigit() else len(node.pins)
        if node.kind is Kind.MAP:
            draft.remove_pin((node_id, str(index ^ 1)))
        elif node.kind is Kind.COMPARE:
            node.parts = (*node.parts[: max(index - 1, 0)], *node.parts[max(index, 1) :])
        elif node.kind is Kind.FORMAT:
            joined = node.parts[index] + node.parts[index + 1]
            node.parts = (*node.parts[:index], joined, *node.parts[index + 2 :])
            node.formats = (*node.formats[:index], *node.formats[index + 1 :])
        elif applied := accepting.applied_at(graph.unit, node_id):
            for pin in node.arguments[index + 1 :]:  # or they would slide to other parameters
                if (later := accepting.parameter_at(graph.unit, (node_id, pin.key))) is not None:
                    pin.label = applied.parameters[later].name
        release(graph, draft, at)
        draft.remove_pin(at)


def add_branch(graph: EditableGraph, node_id: int, label: str = "") -> None:
    """An `else if` or a fork's branch (no label), "else", a case's text or a named output."""
    with graph.editing(node_id) as draft:
        new_branch(graph, draft, node_id, label)


def new_branch(graph: EditableGraph, draft: Draft, node_id: int, label: str) -> Branch:
    node, name = draft.edit(node_id), title(draft.model, node_id)
    branch = Branch(unused_key(node), on_one_line=True)
    if node.kind is Kind.IF and label in ("", ELSE):
        branch.on_one_line = False
        if label:
            branch.key = ELSE
        else:
            draft.add_pin(node_id, content=literal_of(False))
    elif node.kind is Kind.CALL and draft.model.signal_into(node_id):
        outputs = accepting.offered_values(graph.unit, node_id)
        if accepting.applied_at(graph.unit, node_id) and label not in outputs:
            raise Refusal(f"{name} has no output `{label}`")
        if isinstance(graph.unit.meanings.get(node_id), Switch) or label not in outputs:
            _label(branch, label)
        else:
            branch.label = label
    elif node.kind is not Kind.FORK or label:
        raise Refusal(f"{name} cannot have such a branch")
    if label and any(_is_same(each, branch) for each in node.branches):
        raise Refusal(f"{name} has `{label}` already")
    node.branches.append(branch)
    node.branches.sort(key=lambda each: ELSE in (each.key, each.label))
    return branch


def _is_same(one: Branch, other: Branch) -> bool:
    is_labelled = one.label or one.literal
    same_label = (one.label, one.literal) == (other.label, other.literal)
    return one.key == other.key or bool(is_labelled and same_label)


def _label(branch: Branch, text: str) -> None:
    model, statements = snippets.parse_statements(f"switch(0) {{ {text} {{ }} }}")
    cases = model[statements[0]].branches
    if len(model.dag) != 2 or len(cases) != 1 or cases[0].fields:
        raise Refusal("a case is one value, a choice or `else`")
    branch.label, branch.literal = cases[0].label, cases[0].literal


def set_case(graph: EditableGraph, output: Output, text: str) -> None:
    with graph.editing(output[0]) as draft:
        node, branch = draft.model[output[0]], _branch(draft, output)
        if node.kind is not Kind.CALL:
            raise Refusal("this branch has no label")
        _label(branch, text)


def _branch(draft: Draft, output: Output) -> Branch:
    for branch in draft.edit(output[0]).branches:
        if output[1] in (branch.key, branch.label):
            return branch
    raise Refusal(f"{title(draft.model, output[0])} has no branch `{output[1]}`")


def remove_branch(graph: EditableGraph, output: Output) -> None:
    """What was on the branch is kept as loose."""
    node_id = output[0]
    with graph.editing(node_id) as draft:
        model, branch, node = draft.model, _branch(draft, output), draft.edit(node_id)
        is_arm = node.kind is Kind.IF and branch.key != ELSE
        if node.kind not in (Kind.IF, Kind.FORK, Kind.CALL) or (is_arm and len(node.pins) == 1):
            raise Refusal(f"{title(model, node_id)} needs this branch")
        draft.clear_block(node_id, branch.key)
        if is_arm:
            draft.remove_pin((node_id, branch.key))
        node.branches = [each for each in node.branches if each is not branch]
        for field in branch.fields:
            if field.name not in structure.declared_by(node):
                draft.redirect(Source(node_id, field.name), None)


def name_carried_value(graph: EditableGraph, draft: Draft, source: Source) -> Source:
    """Writes the name of a value that a root or a named output carries but has left out."""
    node_id, wanted = source
    node = draft.edit(node_id)
    for label, values in accepting.offered_values(graph.unit, node_id).items():
        names = [each.name for each in values]
        if wanted in names:
            fields = node.fields
            if label:
                branches = (each for each in node.branches if each.label == label)
                fields = (next(branches, None) or new_branch(graph, draft, node_id, label)).fields
            for name in names[len(fields) : names.index(wanted) + 1]:
                fields.append(Field(structure.unused_name(name, [it.name for it in fields])))
            return Source(node_id, fields[names.index(wanted)].name)
    raise Refusal(f"{title(draft.model, node_id)} has no output `{wanted}`")


def comment_of(graph: EditableGraph, node_id: int | None) -> str:
    """A node's comment, or with None the file's, without the `#`s."""
    model = graph.model
    comments: Comments | None = model.comments
    if node_id is not None:
        comments = model[structure.statement_of(model, node_id)].comments
    lines = [*comments.above, comments.beside] if comments else []
    return "\n".join(line[1:].removeprefix(" ") for line in lines if line)


def set_comment(graph: EditableGraph, node_id: int | None, text: str) -> None:
    """An expression's comment goes to its statement. One that stood beside its line stays there."""
    lines = [f"# {line}".rstrip() for line in text.strip().splitlines()]
    with graph.editing(*([] if node_id is None else [node_id])) as draft:
        if node_id is None:
            below = draft.model.comments.below if draft.model.declarations else []
            draft.set_file_comments(Comments(lines, below=below))
            return
        node = draft.edit(structure.statement_of(draft.model, node_id))
        comments = node.comments = node.comments or Comments()
        comments.beside = lines.pop() if comments.beside and lines else ""
        comments.above = [line for line in comments.above[:1] if not line] + lines
