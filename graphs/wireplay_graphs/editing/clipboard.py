"""Copying nodes as graph text, and pasting any text as nodes."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from wireplay_graphs import types
from wireplay_graphs.checking.unit import Unit, Variable, VariableUse
from wireplay_graphs.editing import accepting, declarations, signals, snippets, structure
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.structure import Output
from wireplay_graphs.model import BODY, OF, THEN, Kind, Model, Node, Source, TypeName
from wireplay_graphs.problems import Code, Problem
from wireplay_graphs.text.printer import print_statements
from wireplay_graphs.text.scanner import without_strings_and_comments
from wireplay_graphs.types import Type

_FENCED = re.compile(r"^[ \t]*(`{3,}|~{3,})[^\n`]*\n(.*?)^[ \t]*\1", re.MULTILINE | re.DOTALL)
_DECLARES = re.compile(
    r"(?:(?:sync|server|client) +)?(?:prop|var|global|const|event|enum|record|on|func|state) +\w"
    r'|use +"'
)


def copy(graph: EditableGraph, ids: Iterable[int]) -> str:
    """The selection with all that it holds, after the declarations that it needs."""
    chosen = list(ids)
    graph.require(*chosen)
    model = graph.model
    tops = structure.outermost(model, chosen)
    declared = [each for each in tops if model[each].kind in structure.DECLARATIONS]
    others = [each for each in tops if each not in declared]
    shared = structure.shared_inputs(model, others)
    inside = list(structure.subtree(model, *tops, *shared))
    text = "".join(_needed(graph, inside)) + print_statements(model, declared)
    groups = structure.runs(model, others)
    for number, group in enumerate(groups):
        chain = print_statements(model, [*shared, *group] if number == 0 else group)
        if number and model[group[0]].kind is not Kind.LOOSE:
            chain = f"loose {{\n{textwrap.indent(chain, '    ')}}}\n"
        text += chain
    return text


def _needed(graph: EditableGraph, inside: list[int]) -> Iterator[str]:
    model, unit = graph.model, graph.unit
    known, pending = set(inside), list(inside)
    wanted: dict[tuple[Unit, int], None] = {}
    stand_ins: dict[str, str] = {}
    for _, local in structure.local_reads(model, inside):
        if local.node not in known and local.output not in unit.names:
            with suppress(Refusal):
                written = snippets.type_text(unit, accepting.output_type(graph, local))
                stand_ins[local.output] = f"var {local.output}: {written}\n"
                names = _type_names(snippets.parse_type(written))
                pending += [unit.names[name] for name in names if name in unit.names]
    while pending:
        node = model[node_id := pending.pop()]
        if node_id not in known:
            wanted[unit, node_id] = None
            known.update(added := list(structure.subtree(model, node_id)))
            pending += added
        elif node.kind in (Kind.EMIT, Kind.ON):
            event = graph.workspace.find_event(unit, node.name)
            if event and not (event.unit is unit and event.node in known):
                wanted[event.unit, event.node] = None
        elif variable := _foreign_global(unit, node_id):
            wanted[variable.unit, variable.node] = None
        found = (unit.names.get(name) for name in _mentions(node))
        pending += [each for each in found if each and each not in known]
    for owner, node_id in sorted(wanted, key=lambda it: it[0].model[it[1]].place):
        yield print_statements(owner.model, [node_id])
    yield from stand_ins.values()


def _foreign_global(unit: Unit, node_id: int) -> Variable | None:
    use = unit.meanings.get(node_id)
    if isinstance(use, VariableUse) and use.variable.kind is Kind.GLOBAL:
        return use.variable if use.variable.unit is not unit else None
    return None


def _type_names(written: TypeName | None) -> list[str]:
    if written is None:
        return []
    inner = (name for each in written.arguments for name in _type_names(each))
    return [written.name.partition(".")[0], *inner]


def _mentions(node: Node) -> list[str]:
    written = [node.type, *(field.type for field in (*node.fields, *node.results))]
    names = [name for each in written for name in _type_names(each)]
    is_bare = node.kind in (Kind.NAME, Kind.CALL, Kind.START, Kind.GOTO) and not node.pin(OF)
    return [node.name, *names] if is_bare else names


def paste(
    graph: EditableGraph, text: str, *, root: int | None = None, after: Output | None = None
) -> list[int]:
    """Adds what a text holds, and gives its outermost nodes.

    Statements go into the chain `after` a signal output, or else loose into `root`. A declaration
    that is there already is used as it is, and a variable that is missing is created. If the
    result would have errors other than empty pins, it is refused.
    """
    graph.require(*([after[0]] if after else [root] if root else []))
    declared, statements = _split(_unfenced(text))
    before = set(map(_gist, graph.unit.errors))
    missing: dict[str, str] = {}
    while True:
        with graph.atomic(keep=False):
            pasted = _paste(graph, declared, statements, missing, root, after)
            inside = set(structure.subtree(graph.model, *pasted))
            faults = [each for each in graph.problems if _is_fault(graph, each, inside, before)]
            found = _missing_variables(graph, faults)
        if not faults:
            return _paste(graph, declared, statements, missing, root, after)
        if found.keys() <= missing.keys():
            raise Refusal(faults[0].message)
        missing |= found


def _unfenced(text: str) -> str:
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    if blocks := [textwrap.dedent(found[2]) for found in _FENCED.finditer(text)]:
        return "\n".join(blocks)
    return textwrap.dedent(text).strip().strip("`")


def _split(text: str) -> tuple[Model, tuple[Model, list[int]]]:
    """Parses the declarations apart from the statements that stand between them."""
    parts: dict[bool, list[str]] = {True: [], False: []}
    above: list[str] = []
    depth, declares = 0, False
    for line in text.split("\n"):
        code = without_strings_and_comments(line)
        if depth <= 0 and not code.strip():
            above.append(line)
            continue
        if depth <= 0:
            declares = bool(_DECLARES.match(line.lstrip()))
        parts[declares] += [*above, line]
        above = []
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
    declared = snippets.parse("\n".join(parts[True]))
    statements = snippets.parse_statements("\n".join(parts[False]))
    if not declared.declarations and not statements[1]:
        raise Refusal("there is nothing in this text to paste")
    return declared, statements


def _paste(
    graph: EditableGraph,
    declared: Model,
    statements: tuple[Model, list[int]],
    missing: Mapping[str, str],
    root: int | None,
    after: Output | None,
) -> list[int]:
    with graph.editing() as draft:
        model, (part, ids) = draft.model, statements
        slot = signals.slot_after(graph, draft, after) if after and ids else None
        in_sight = structure.locals_in(model, root) if root and ids else {}
        if slot:
            root = structure.root_of(model, slot.owner)
            chain = structure.block(model, slot.owner, slot.key)[: slot.position]
            signal = (chain[-1], THEN) if chain else (slot.owner, slot.key)
            in_sight = structure.locals_after(model, signal)
        copies = draft.adopt(part, ids, in_sight)
        pasted = _declare(graph, draft, declared, in_sight, list(copies.values()))
        for name, written in missing.items():
            pasted += declarations.declare(graph, draft, f"var {name}: {written}")
        chain = [copies[each] for each in ids if part[each].kind is not Kind.LOOSE]
        if slot:
            draft.insert(slot, chain)
        elif chain:
            holder = draft.loosen(chain, root)
            root = holder if root is None and len(chain) < len(ids) else root
        for loose in (copies[each] for each in ids if part[each].kind is Kind.LOOSE):
            draft.attach_loose(loose, root)
            chain += structure.block(model, loose, BODY)
    return [each for each in (*pasted, *chain) if each in model.dag]


def _declare(
    graph: EditableGraph,
    draft: Draft,
    part: Model,
    in_sight: Mapping[str, Source],
    users: list[int],
) -> list[int]:
    model, fresh, renamed = draft.model, [], {}
    mentioned = {name for each in part.dag for name in _mentions(part[each])}
    mentioned |= {name for each in users for name in _mentions(model[each])}
    for each in part.declarations:
        node, other = part[each], declarations.namesake(model, part[each])
        if node.kind is Kind.FUNC and other is not None:
            is_same = print_statements(part, [each]) == print_statements(model, [other])
            if not (is_same and node.name in mentioned):
                renamed[node.name] = snippets.fresh_name(graph, node.name, mentioned)
                fresh.append(each)
        elif other is None and not (node.kind is Kind.VAR and node.name in in_sight):
            fresh.append(each)
        elif other is not None and node.kind is Kind.STATE and node.name not in mentioned:
            renamed[node.name] = snippets.fresh_name(graph, node.name, mentioned)
            fresh.append(each)
    copies = draft.adopt(part, fresh)
    for node in map(model.__getitem__, (*copies.values(), *users)):
        if node.kind in (Kind.FUNC, Kind.STATE, Kind.CALL, Kind.START) and not node.pin(OF):
            node.name = renamed.get(node.name, node.name)
    for each in fresh:
        declarations.place(draft, copies[each])
    return [copies[each] for each in fresh]


def _gist(problem: Problem) -> tuple[int | None, Code]:
    return problem.node, problem.code


def _is_fault(
    graph: EditableGraph,
    problem: Problem,
    inside: set[int],
    before: set[tuple[int | None, Code]],
) -> bool:
    if problem.code in (Code.EMPTY_PIN, Code.NO_EFFECT):
        return False
    if not problem.is_warning:
        return _gist(problem) not in before
    # An error in a loose node is only a warning. A loose `return` may yet be wired into a func.
    node_id = problem.node
    if node_id not in inside or graph.model[node_id].kind is Kind.RETURN:
        return False
    return bool(structure.loose_around(graph.model, node_id))


def _missing_variables(graph: EditableGraph, faults: list[Problem]) -> dict[str, str]:
    """The unknown names among the faults, each with the type that its uses suggest."""
    found: dict[str, Type] = {}
    for fault in faults:
        if fault.node and fault.code is Code.UNKNOWN_NAME:
            name = graph.model[fault.node].name
            if found.get(name, types.UNKNOWN) is types.UNKNOWN:
                found[name] = _guess(graph, fault.node)
    sure = {name: kind for name, kind in found.items() if kind is not types.UNKNOWN}
    guesses = sure or dict.fromkeys(found, types.FLOAT)
    return {name: snippets.type_text(graph.unit, kind) for name, kind in guesses.items()}


def _guess(graph: EditableGraph, node_id: int) -> Type:
    fed = structure.consumer(graph.model, node_id)
    if fed is None:
        return types.UNKNOWN
    reader, inputs = graph.model[fed[0]], graph.unit.inputs.get(fed[0], {})
    if fed[1] == OF and reader.kind is not Kind.INDEX:
        owners = (it.parameters for it in graph.registry.nodes.get(reader.name, ()))
        kinds = [each[0].type for each in owners if each]
        kinds[:0] = [
            it for it in graph.registry.types.values() if reader.name in getattr(it, "fields", ())
        ]
    elif reader.kind in (Kind.ASSIGN, Kind.COMPARE) or reader.name in ("+", "-"):
        kinds = [each.type for key, each in inputs.items() if key != fed[1]]
    else:
        kinds = [inputs[fed[1]].wanted] if fed[1] in inputs else []
    unsure = (types.UNKNOWN, types.ANY, types.UNSET, types.NONE)
    kinds = [it for it in kinds if not any(types.contains(it, each) for each in unsure)]
    return kinds[0] if kinds else types.UNKNOWN
