"""Commands for what a file declares. `nodes.delete` removes one, and `renaming` renames it."""

from __future__ import annotations

from wireplay_graphs.checking.declarations import declared_name
from wireplay_graphs.editing import snippets, structure
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.structure import title
from wireplay_graphs.model import Kind, Model, Node

# A new declaration goes among those of its kind, or else after those of an earlier one.
_ORDER = (
    *(Kind.USE, Kind.ENUM, Kind.RECORD, Kind.CONST, Kind.EVENT, Kind.GLOBAL, Kind.PROP, Kind.VAR),
    *(Kind.ON, Kind.STATE, Kind.FUNC, Kind.LOOSE),
)
_LIFECYCLE = ("awake", "enabled", "start", "fixed_update", "update", "late_update")
_MODIFIERS: dict[Kind, tuple[str, ...]] = {
    **dict.fromkeys((Kind.VAR, Kind.GLOBAL, Kind.EVENT), ("", "sync")),
    Kind.ON: ("", "server", "client"),
}


def add_declaration(graph: EditableGraph, text: str, state: int | None = None) -> int:
    """Adds one, such as `var hits: int = 0` or `on update { }`; a root may go into a `state`."""
    with graph.editing(*([] if state is None else [state])) as draft:
        added = declare(graph, draft, text, state)
        if len(added) != 1:
            raise Refusal("write one declaration, as in `var hits: int = 0`")
    return added[0]


def declare(graph: EditableGraph, draft: Draft, text: str, state: int | None = None) -> list[int]:
    part = snippets.parse(text)
    ids = draft.adopt(part, part.declarations)
    for each in part.declarations:
        place(draft, ids[each], state)
    return [ids[each] for each in part.declarations]


def namesake(model: Model, node: Node) -> int | None:
    """The declaration that a new one would clash with."""
    for each in model.declarations if node.kind not in (Kind.ON, Kind.LOOSE) else ():
        other = model[each]
        are_alike = (other.kind is Kind.EVENT) == (node.kind is Kind.EVENT)
        if other.kind is not Kind.ON and are_alike and declared_name(other) == declared_name(node):
            return each
    return None


def place(draft: Draft, node_id: int, state: int | None = None) -> None:
    """Puts a detached declaration where a person would."""
    model, node = draft.model, draft.model[node_id]
    if (other := namesake(model, node)) is not None:
        raise Refusal(f"there is {title(model, other)} already")
    if state is not None:
        _put_in_state(draft, node_id, state, None)
        return
    ids = list(model.declarations)
    index = _index_for(model, node_id, ids)
    while index < len(ids) and _must_stay_behind(model, ids, index):
        index += 1
    ids.insert(index, node_id)
    draft.set_declarations(ids)
    _space(draft, ids, index)


def _index_for(model: Model, node_id: int, ids: list[int]) -> int:
    """Among those of its kind it goes by its name, and not last.

    Git reports a conflict when two branches add lines at one place, as at the end of a file.
    """
    node = model[node_id]
    earlier_kinds = _ORDER[: _ORDER.index(node.kind) + 1]
    earlier = (at + 1 for at, each in enumerate(ids) if model[each].kind in earlier_kinds)
    end = max(earlier, default=0)
    kin = [at for at, each in enumerate(ids) if model[each].kind is node.kind]
    # A variable whose value is computed may read those above it.
    if node.kind is Kind.LOOSE or structure.operands(model, node_id):
        return end
    order = _sort_key(node)
    before = sum(_sort_key(model[ids[at]]) <= order for at in kin)
    # The first state must stay first, and roots of one name run in the order of the file.
    namesakes = (nth + 1 for nth, at in enumerate(kin) if _sort_key(model[ids[at]]) == order)
    before = max(before, node.kind is Kind.STATE, *namesakes)
    return kin[before] if before < len(kin) else end


def _must_stay_behind(model: Model, ids: list[int], index: int) -> bool:
    """Text with a syntax error may belong to what is above it, or hold the file's header."""
    node = model[ids[index]]
    return bool(node.damage) and (index == 0 or bool(node.unread))


def _sort_key(node: Node) -> tuple[int, str]:
    is_lifecycle = node.kind is Kind.ON and node.name in _LIFECYCLE
    return _LIFECYCLE.index(node.name) if is_lifecycle else len(_LIFECYCLE), node.name.casefold()


def _space(draft: Draft, ids: list[int], index: int) -> None:
    """A blank line parts a declaration with a block from its neighbours."""
    model, blocks = draft.model, _ORDER[_ORDER.index(Kind.ON) :]
    for at in range(max(index, 1), min(index + 2, len(ids))):
        comments = model[ids[at]].comments
        is_spaced = comments and comments.above[:1] == [""]
        has_block = any(model[each].kind in blocks for each in ids[at - 1 : at + 1])
        if has_block and not is_spaced and not model[ids[at]].damage:
            draft.space_out(ids[at])


def _put_in_state(draft: Draft, root: int, state: int, index: int | None) -> None:
    if draft.model[state].kind is not Kind.STATE or draft.model[root].kind is not Kind.ON:
        raise Refusal("a state holds only `on` roots")
    node = draft.edit(state)
    node.members.insert(len(node.members) if index is None else index, root)
    node.on_one_line = False


def move_declaration(
    graph: EditableGraph, node_id: int, index: int, state: int | None = None
) -> None:
    """Makes it the `index`th of the file's declarations, or of a state's roots."""
    with graph.editing(node_id, *([] if state is None else [state])) as draft:
        model = draft.model
        if node_id not in model.declarations and structure.state_of(model, node_id) is None:
            raise Refusal(f"{title(model, node_id)} is not a declaration")
        draft.detach(node_id)
        if state is not None:
            _put_in_state(draft, node_id, state, index)
        else:
            ids = list(model.declarations)
            ids.insert(index, node_id)
            draft.set_declarations(ids)
            _space(draft, ids, ids.index(node_id))


def set_kind(graph: EditableGraph, node_id: int, kind: Kind) -> None:
    """Among prop, var, global and const; between `let` and `node`; between a call and `start`."""
    with graph.editing(node_id) as draft:
        node = draft.edit(node_id)
        families = (structure.VARIABLES, (Kind.LET, Kind.NODE), (Kind.CALL, Kind.START))
        if node.branches or not any(node.kind in each and kind in each for each in families):
            raise Refusal(f"{title(draft.model, node_id)} cannot become a `{kind}`")
        if kind is Kind.CONST and not node.pins:
            raise Refusal("a const needs a value; give it one first")
        node.kind, node.modifier = kind, node.modifier if kind in _MODIFIERS else ""


def set_type(graph: EditableGraph, node_id: int, text: str) -> None:
    """The type of a variable or a local. With no text, its value decides."""
    with graph.editing(node_id) as draft:
        node = draft.edit(node_id)
        if node.kind not in (*structure.VARIABLES, Kind.LET, Kind.NODE):
            raise Refusal(f"{title(draft.model, node_id)} has no type to set")
        node.type = snippets.parse_type(text) if text.strip() else None


def set_modifier(graph: EditableGraph, node_id: int, modifier: str) -> None:
    """`sync` for a var, `server` or `client` for a root, or "" for none."""
    with graph.editing(node_id) as draft:
        node = draft.edit(node_id)
        if modifier not in _MODIFIERS.get(node.kind, ("",)):
            raise Refusal(f"{title(draft.model, node_id)} cannot be `{modifier}`")
        node.modifier = modifier


def set_use_path(graph: EditableGraph, node_id: int, path: str) -> None:
    """Points a `use` at another file, under the name that it had."""
    with graph.editing(node_id) as draft:
        node = draft.edit(node_id)
        if node.kind is not Kind.USE or any(letter in path for letter in '"\n\r'):
            raise Refusal("only a `use` has a path, and it cannot hold quotes or line breaks")
        name, node.name = declared_name(node), path.replace("\\", "/")
        if declared_name(node) != name and name.isidentifier():
            node.alias = name
