"""The steps that commands are made of. Each can be taken back."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise

from wireplay_graphs.editing import structure
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.structure import Input, Slot
from wireplay_graphs.model import (
    BODY,
    SIGNAL,
    THEN,
    VALUE,
    Branch,
    Comments,
    Kind,
    Literal,
    Model,
    Node,
    Pin,
    Source,
)

Content = Source | Literal | None  # what a pin holds
Journal = list[Callable[[], object]]


class Draft:
    """Changes a model in place, and notes in `journal` how to undo that.

    Numbered pins and branches need only distinct keys; they are renumbered when the edit ends.
    """

    def __init__(self, model: Model, journal: Journal) -> None:
        self.model = model
        self.journal = journal
        self.touched: dict[int, None] = {}
        self.readers_before: dict[int, int] = {}  # how many, for each `node` that has lost one
        self.respelled: dict[int, str] = {}  # each one's former name; these are not `touched`
        self._own: set[int] = set()

    def add(self, node: Node) -> int:
        node_id = self.model.add(node)
        self.journal.append(partial(self.model.remove, [node_id]))
        self._own.add(node_id)
        self.touched[node_id] = None
        return node_id

    def put(self, node_id: int, node: Node) -> None:
        self.journal.append(partial(self.model.put, node_id, self.model[node_id]))
        self.model.put(node_id, node)
        self._own.add(node_id)
        self.touched[node_id] = None

    def edit(self, node_id: int) -> Node:
        """The node, to be changed freely."""
        if node_id not in self._own:
            self.put(node_id, copy.deepcopy(self.model[node_id]))
        return self.model[node_id]

    def respell(self, node_id: int, name: str) -> None:
        """Gives a node another name."""
        node = self.model[node_id]
        self.respelled.setdefault(node_id, node.name)
        self.assign(node, "name", name)

    def assign(self, holder: object, attribute: str, value: object) -> None:
        self.journal.append(partial(setattr, holder, attribute, getattr(holder, attribute)))
        setattr(holder, attribute, value)

    def remove(self, *ids: int) -> None:
        """Removes just these nodes and their wires. A pin that read one is left empty."""
        dag = self.model.dag
        for node_id in ids:
            for source, target, key in [
                *dag.in_edges(node_id, keys=True),
                *dag.out_edges(node_id, keys=True),
            ]:
                self.cut(source, target, str(key))
            self.journal.append(partial(self.model.put, node_id, self.model[node_id]))
            self.model.remove([node_id])

    def join(self, source: int, output: str, target: int, key: str) -> None:
        self.model.join(source, output, target, key)
        self.journal.append(partial(self.model.cut, source, target, key))
        self.touched[source] = self.touched[target] = None

    def cut(self, source: int, target: int, key: str) -> None:
        dag = self.model.dag
        is_shared = key != SIGNAL and self.model[source].kind is Kind.NODE
        if is_shared and source not in self.readers_before:
            self.readers_before[source] = len(structure.readers(self.model, source))
        output = dag.edges[source, target, key]["output"]
        self.model.cut(source, target, key)
        self.journal.append(partial(self.model.join, source, output, target, key))
        self.touched[source] = self.touched[target] = None

    def set_declarations(self, ids: Iterable[int]) -> None:
        graph = self.model.dag.graph
        self.journal.append(partial(graph.__setitem__, "declarations", graph["declarations"]))
        graph["declarations"] = list(ids)

    def set_file_comments(self, comments: Comments) -> None:
        graph = self.model.dag.graph
        self.journal.append(partial(graph.__setitem__, "comments", graph["comments"]))
        graph["comments"] = comments

    # Pins.

    def pin(self, at: Input) -> Pin:
        pin = self.edit(at[0]).pin(at[1])
        if pin is None:
            raise Refusal(f"{structure.title(self.model, at[0])} has no pin `{at[1]}`")
        return pin

    def add_pin(self, node_id: int, label: str = "", content: Content = None) -> Input:
        node = self.edit(node_id)
        key = unused_key(node)
        node.pins.append(Pin(key, label))
        self.fill((node_id, key), content)
        return node_id, key

    def take(self, at: Input) -> Content:
        """Empties a pin, and gives what it held."""
        pin = self.pin(at)
        literal, pin.literal, pin.parenthesised = pin.literal, None, False
        if source := self.model.sources(at[0]).get(at[1]):
            self.cut(source.node, *at)
        return source or literal

    def fill(self, at: Input, content: Content) -> None:
        """Puts something on an empty pin."""
        if isinstance(content, Source):
            self.join(*content, *at)
        else:
            self.pin(at).literal = content

    def clear(self, at: Input) -> None:
        """Empties a pin. An expression that was on it is kept as loose."""
        content = self.take(at)
        if isinstance(content, Source) and content.output == VALUE:
            self.loosen([content.node], structure.root_of(self.model, at[0]))

    def discard(self, at: Input) -> None:
        """Empties a pin, and removes the expression that was on it."""
        content = self.take(at)
        if isinstance(content, Source) and content.output == VALUE:
            self.remove(*structure.subtree(self.model, content.node))

    def remove_pin(self, at: Input) -> None:
        self.clear(at)
        node = self.edit(at[0])
        node.pins = [pin for pin in node.pins if pin.key != at[1]]

    def redirect(self, old: Source, new: Content) -> None:
        for reader in structure.readers(self.model, *old):
            self.take(reader)
            self.fill(reader, new)

    # Blocks.

    def set_block(self, owner: int, key: str, statements: Sequence[int]) -> None:
        def links(ids: Sequence[int]) -> dict[tuple[int, int], None]:
            return dict.fromkeys(pairwise([owner, *ids]))

        before = structure.block(self.model, owner, key)
        old, new = links(before), links(statements)
        for source, target in (link for link in old if link not in new):
            self.cut(source, target, SIGNAL)
        for source, target in (link for link in new if link not in old):
            self.join(source, key if source == owner else THEN, target, SIGNAL)
        if len(statements) > max(len(before), self.model[owner].kind is Kind.LOOSE):
            node = self.edit(owner)
            node.on_one_line = False
            next(each for each in node.branches if each.key == key).on_one_line = False

    def clear_block(self, owner: int, key: str) -> None:
        """Empties a block. What was in it is kept as loose."""
        if chain := structure.block(self.model, owner, key):
            self.set_block(owner, key, [])
            self.loosen(chain, structure.root_of(self.model, owner))

    def insert(self, slot: Slot, statements: Sequence[int]) -> None:
        chain = structure.block(self.model, slot.owner, slot.key)
        chain[slot.position : slot.position] = statements
        self.set_block(slot.owner, slot.key, chain)

    def slot(self, statement: int, offset: int = 0) -> Slot:
        slot = structure.slot_of(self.model, statement)
        if slot is None:
            raise Refusal(f"{structure.title(self.model, statement)} is not part of a chain")
        return slot._replace(position=slot.position + offset)

    def detach(self, *ids: int) -> None:
        """Takes neighbouring statements, or roots, out of what holds them, which closes up."""
        model, gone = self.model, set(ids)
        if slot := structure.slot_of(model, ids[0]):
            chain = structure.block(model, slot.owner, slot.key)
            self.set_block(slot.owner, slot.key, [each for each in chain if each not in gone])
        elif (state := structure.state_of(model, ids[0])) is not None:
            self.edit(state).members = [each for each in model[state].members if each not in gone]
        elif ids[0] in model.declarations:
            self.set_declarations(each for each in model.declarations if each not in gone)

    def loosen(self, statements: Sequence[int], root: int | None) -> int:
        """Keeps detached statements, or an expression, in a new `loose` block."""
        loose = self.add(Node(Kind.LOOSE, branches=[Branch(BODY, on_one_line=True)]))
        self.set_block(loose, BODY, statements)
        if root is not None and self.model[root].kind is Kind.LOOSE:
            inside = list(structure.subtree(self.model, loose))
            declares = any(structure.declared_by(self.model[each]) for each in inside)
            root = root if declares or structure.local_reads(self.model, inside) else None
        self.attach_loose(loose, root)
        return loose

    def attach_loose(self, loose: int, root: int | None) -> None:
        if root is not None and structure.has_body(self.model[root]):
            self.set_block(root, BODY, [*structure.block(self.model, root, BODY), loose])
        else:
            self.space_out(loose)
            self.set_declarations([*self.model.declarations, loose])

    def space_out(self, node_id: int) -> None:
        """Puts a blank line above a node."""
        node = self.edit(node_id)
        node.comments = node.comments or Comments()
        if node.comments.above[:1] != [""]:
            node.comments.above.insert(0, "")

    def adopt(
        self, other: Model, ids: Sequence[int], in_sight: Mapping[str, Source] | None = None
    ) -> dict[int, int]:
        """Copies nodes with all that they hold, detached, and gives each one's new id.

        A name among `in_sight` becomes a wire from that local.
        """
        old_ids = list(structure.subtree(other, *ids))
        new = {each: self.add(copy.deepcopy(other[each])) for each in old_ids}
        for old, new_id in new.items():
            node = self.model[new_id]
            node.members = [new[each] for each in node.members]
            for key, source in other.sources(old).items():
                self.join(new.get(source.node, source.node), source.output, new_id, key)
            for output, target in other.signals(old).items():
                if output != THEN or old not in ids:
                    self.join(new_id, output, new[target], SIGNAL)
        for old in old_ids:
            node = self.model[new[old]]
            if node.kind is Kind.NAME and (local := (in_sight or {}).get(node.name)):
                if fed := structure.consumer(self.model, new[old]):
                    self.remove(new.pop(old))
                    self.fill(fed, local)
                else:
                    node.kind, node.name, node.pins = Kind.LITERAL, "", [Pin("value")]
                    self.fill((new[old], "value"), local)
        return new


def unused_key(node: Node) -> str:
    keys = [each.key for each in node.pins] + [each.key for each in node.branches]
    return str(max((int(key) for key in keys if key.isdigit()), default=-1) + 1)
