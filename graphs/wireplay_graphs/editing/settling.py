"""Tidies a draft so that it can be written as text: each `node` stands before its readers."""

from __future__ import annotations

from collections.abc import Iterator

from wireplay_graphs.editing import structure
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.refusal import OutOfReach, Refusal
from wireplay_graphs.editing.structure import title
from wireplay_graphs.model import BODY, EACH, THEN, VALUE, Kind, Model, Source
from wireplay_graphs.text.scopes import without_cycles


def settle(draft: Draft) -> list[int]:
    """Gives the roots and declarations that changed."""
    _refuse_split_lists(draft)
    _inline_unshared(draft)
    moves_left = len(draft.model.dag)
    while True:
        _drop_empty_loose(draft)
        roots = _touched_roots(draft)
        strays = [stray for root in roots for stray in _strays(draft.model, root)]
        if not strays:
            _refuse_captures(draft.model, roots)
            return roots
        movable = (it for source, reader in strays for it in (source.node, reader))
        shared = dict.fromkeys(it for it in movable if draft.model[it].kind is Kind.NODE)
        moves_left -= len(shared)
        if not sum(_place(draft, each) for each in shared) or moves_left < 0:
            raise _out_of_reach(draft.model, *strays[0])


def _refuse_split_lists(draft: Draft) -> None:
    model = draft.model
    for node_id in filter(model.dag.__contains__, draft.touched):
        if model[node_id].kind is Kind.COLLECT:
            source = model.sources(node_id).get(EACH)
            is_whole = source and source.output == VALUE and model[source.node].kind is Kind.EACH
        else:
            fed = model[node_id].kind is Kind.EACH and structure.consumer(model, node_id)
            is_whole = model[node_id].kind is not Kind.EACH or (fed and fed[1] == EACH)
        if not is_whole:
            raise Refusal(f"{title(model, node_id)} cannot be taken apart")


def _out_of_reach(model: Model, source: Source, reader: int) -> OutOfReach:
    what = f"`{source.output}` would not reach {title(model, reader)}"
    if structure.root_of(model, source.node) != structure.root_of(model, reader):
        return OutOfReach(f"{what}, which is in another root; carry it through a variable")
    if structure.loose_around(model, source.node):
        return OutOfReach(f"{what}, as no signal reaches {title(model, source.node)}")
    rule = "an output reaches only what follows it in its own block"
    if model[source.node].kind is Kind.EACH:
        return OutOfReach(f"{what}: it reaches only its list's `if` and `value`")
    return OutOfReach(f"{what}: {rule}; carry it through a variable")


def _refuse_captures(model: Model, roots: list[int]) -> None:
    """In text, a loose name reads a loose local of that name, wherever in the root that is.

    The name need not have been touched: the local may have come to it.
    """
    for root in roots if any(it.kind is Kind.LOOSE for it in model.nodes.values()) else ():
        chains = (it for it in structure.subtree(model, root) if model[it].kind is Kind.LOOSE)
        statements = (each for it in chains for each in structure.block(model, it, BODY))
        loose = dict.fromkeys(structure.subtree(model, *statements))
        first = {name: it for it in reversed(loose) for name in structure.declared_by(model[it])}
        names = (it for it in loose if model[it].kind is Kind.NAME and model[it].name in first)
        wires = [(first[model[it].name], it) for it in names]
        if not wires:
            continue
        # A read that would close a cycle stays a name, but cuts the wires between chains on it.
        crossing = [
            (source.node, at[0])
            for at, source in structure.local_reads(model, loose)
            if structure.loose_around(model, source.node) != structure.loose_around(model, at[0])
        ]
        if without_cycles(model, loose, wires + crossing) != set(crossing):
            name = model[wires[0][1]].name
            raise Refusal(f"a loose local is named `{name}` too; rename that first")


def _inline_unshared(draft: Draft) -> None:
    model = draft.model
    while draft.readers_before:
        shared, before = draft.readers_before.popitem()
        if shared not in model.dag or model[shared].kind is not Kind.NODE:
            continue
        node, readers = model[shared], structure.readers(model, shared)
        comments = node.comments
        is_annotated = node.type or (comments and (any(comments.above) or comments.beside))
        if len(readers) >= min(before, 2) or is_annotated:
            continue
        if readers:
            draft.redirect(Source(shared, node.name), draft.take((shared, "value")))
        else:
            draft.clear((shared, "value"))
        draft.detach(shared)
        draft.remove(shared)


def _drop_empty_loose(draft: Draft) -> None:
    model = draft.model
    pending = list(draft.touched)
    while pending:
        loose = pending.pop()
        if loose in model.dag and model[loose].kind is Kind.LOOSE:
            comments = model[loose].comments
            if BODY not in model.signals(loose) and not (comments and any(comments.above)):
                pending += [slot.owner for slot in structure.slots_around(model, loose)[-1:]]
                draft.detach(loose)
                draft.remove(loose)


def _touched_roots(draft: Draft) -> list[int]:
    model, roots, seen = draft.model, [], set()
    for node_id in draft.touched:
        while node_id in model.dag and node_id not in seen:
            seen.add(node_id)
            above = model.signal_into(node_id) or structure.consumer(model, node_id)
            if above is None:
                roots.append(node_id)
            else:
                node_id = above[0]
    return roots


def _strays(model: Model, root: int) -> Iterator[tuple[Source, int]]:
    """Each local that is read where it cannot be, with the statement that reads it."""
    in_sight: dict[Source, None] = {}
    loose_of: dict[int, int | None] = {}
    unseen: list[tuple[Source, int]] = []
    nodes, no_items = model.nodes, frozenset[Source]()

    def visit(statement: int, loose: int | None) -> None:
        node, stack = nodes[statement], [(statement, no_items)]
        while stack:
            reader, outer = stack.pop()
            loose_of[reader], items = loose, outer
            if not (sources := model.sources(reader)):
                continue
            if EACH in sources and nodes[reader].kind is Kind.COLLECT:
                items = outer.union(structure.locals_of_list(model, reader))
            for key, source in sources.items():
                if source.output == VALUE:
                    stack.append((source.node, outer if key == EACH else items))
                elif source not in in_sight and source not in items:
                    unseen.append((source, statement))
        for branch in node.branches:
            count = len(in_sight)
            for name in structure.declared_on(node, branch.key):
                in_sight[Source(statement, name)] = None
            for inner in structure.block(model, statement, branch.key):
                visit(inner, statement if node.kind is Kind.LOOSE else loose)
            while len(in_sight) > count:
                in_sight.popitem()
        for name in structure.declared_on(node, THEN):
            in_sight[Source(statement, name)] = None

    visit(root, None)
    for source, reader in unseen:
        loose = loose_of[reader]
        is_late = loose in (root, loose_of.get(source.node))
        is_misplaced = is_late and model[source.node].kind is Kind.NODE
        if loose is None or source.node not in loose_of or is_misplaced:
            yield source, reader


def _place(draft: Draft, shared: int) -> bool:
    """Moves a `node` to just before its readers, in the innermost block that holds them all."""
    model = draft.model
    by_loose: dict[int | None, list[int]] = {}
    for reader, _ in structure.readers(model, shared):
        around = structure.loose_around(model, reader)
        by_loose.setdefault(around[-1] if around else None, []).append(reader)
    own = structure.loose_around(model, shared)
    if not by_loose:
        if not own:
            root = structure.root_of(model, shared)
            draft.detach(shared)
            draft.loosen([shared], root)
        return not own
    hosts = (None, structure.root_of(model, shared), *own[-1:])
    readers = next((by_loose[host] for host in hosts if host in by_loose), None)
    paths = [structure.slots_around(model, it) for it in readers or next(iter(by_loose.values()))]
    target = None
    for slots in zip(*paths, strict=False):
        if len({slot[:2] for slot in slots}) > 1:
            break
        target = min(slots)
    if target is None:
        return False
    chain = structure.block(model, target.owner, target.key)
    if shared in chain[: target.position]:
        between = chain[chain.index(shared) + 1 : target.position]
        needed = structure.local_reads(model, structure.subtree(model, shared))
        if not any(source.node in between for _, source in needed):
            return False
    first = chain[target.position]
    draft.detach(shared)
    draft.insert(draft.slot(first), [shared])
    return True
