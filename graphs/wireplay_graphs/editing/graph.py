"""One graph file that is open for editing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from wireplay_graphs.checking.interfaces import written_interface_of
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.checking.workspace import Files, MissingFile, Workspace
from wireplay_graphs.editing.damaged_states import locked
from wireplay_graphs.editing.draft import Draft, Journal
from wireplay_graphs.editing.kept_check import keep_check
from wireplay_graphs.editing.matching import Renumbered
from wireplay_graphs.editing.patching import patch
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.rewriting import refuse_if_damaged
from wireplay_graphs.editing.settling import settle
from wireplay_graphs.editing.structure import root_of, state_of
from wireplay_graphs.editing.writing import TextBefore
from wireplay_graphs.model import Damage, Kind, Model, Node
from wireplay_graphs.problems import GraphError, Place, Problem
from wireplay_graphs.registry import Registry
from wireplay_graphs.text.parser import read_model
from wireplay_graphs.text.syntax import collector_paused


class OpenFiles:
    """Models in memory, in front of a project's files if there are any."""

    def __init__(self, models: Mapping[str, Model], files: Files | None = None) -> None:
        self._models = models
        self._files = files

    def key_of(self, path: str, user: str) -> str:
        if self._files is not None:
            return self._files.key_of(path, user)
        if path not in self._models:
            raise MissingFile(f"there is no file `{path}`")
        return path

    def model(self, key: str) -> Model:
        if self._files is None or key in self._models:
            return self._models[key]
        return self._files.model(key)

    def text(self, key: str) -> str:
        if self._files is None:
            raise MissingFile(f"there is no file `{key}`")
        return self._files.text(key)

    def sharing(self) -> Iterable[str]:
        return dict.fromkeys([*(self._files.sharing() if self._files else ()), *self._models])


class EditableGraph:
    """A file's text, its model and what the checker makes of it, kept in step.

    `key` is its path in the project, and `files` gives the graphs that it uses. Commands change
    `model` in place; `revision` changes whenever the text or the check may have. An id is never
    given to a second node.
    """

    def __init__(
        self, text: str, registry: Registry, key: str = "main.graph", files: Files | None = None
    ) -> None:
        self.registry = registry
        self.key = key
        self.files = files
        self.text = text
        self.revision = 0
        self.model = Model(key)
        self._checked: tuple[Workspace, Unit] | None = None
        self._workspace: Workspace | None = None  # it keeps what it found of the other files
        self._models: dict[str, Model] = {}
        self._changed_files: set[str] = set()
        self._journal: Journal | None = None
        self._load()

    @property
    def syntax_error(self) -> Problem | None:
        """The first. Commands refuse a declaration that has one, and work on the others."""
        return next(iter(self.model.problems), None)

    @property
    def unit(self) -> Unit:
        return self._check()[1]

    @property
    def workspace(self) -> Workspace:
        return self._check()[0]

    @property
    def problems(self) -> list[Problem]:
        return self.unit.problems

    def replace_text(self, text: str) -> None:
        """For undo and the text pane. Nodes that are still there keep their ids."""
        if text != self.text:
            self.text = text
            self._load()

    def recheck(self, others: Iterable[str] | None = ()) -> None:
        """`others` are the other graphs that were edited, or None if more than that has changed."""
        if others is None:
            self._workspace = None
        self._changed_files.update(others or ())
        self._checked = None
        self.revision += 1

    def require(self, *ids: int) -> None:
        if not all(each in self.model.dag for each in ids):
            raise Refusal("that node is no longer in the graph")
        unreadable = locked(self.model)
        for root in (root_of(self.model, each) for each in ids) if unreadable else ():
            if root in unreadable:
                refuse_if_damaged(self.model, state_of(self.model, root) or root)

    @contextmanager
    def atomic(self, *, keep: bool = True) -> Iterator[Journal]:
        """Several commands as one: an exception takes them all back, as `keep=False` does."""
        outer, model = self._journal, self.model
        journal = self._journal = [] if outer is None else outer
        mark, before = len(journal), (self.text, model.lines, self._checked, self.revision)
        is_kept = False
        try:
            yield journal
            is_kept = keep
        finally:
            self._journal = outer
            if not is_kept:
                while len(journal) > mark:
                    journal.pop()()
                self.text, model.lines, checked, self.revision = before
                is_present = checked and checked[0].units.get(self.key) is checked[1]
                self._checked = checked if is_present else None

    @contextmanager
    def editing(self, *ids: int, needs_unit: bool = True) -> Iterator[Draft]:
        """One edit, of the nodes `ids`. Inside it, `unit` describes the graph as it was."""
        self.require(*ids)
        with collector_paused(), self.atomic() as journal:
            if needs_unit:
                self._check()
            before, mark = TextBefore(self.model, self.text), len(journal)
            yield (draft := Draft(self.model, journal))
            if len(journal) > mark:
                self._write(draft, before)

    @contextmanager
    def trying(self, *ids: int) -> Iterator[Draft]:
        """Like `editing`, but only to see whether it is refused: nothing is printed or kept."""
        self.require(*ids)
        self._check()
        with self.atomic(keep=False) as journal:
            yield (draft := Draft(self.model, journal))
            settle(draft)

    def _write(self, draft: Draft, before: TextBefore) -> None:
        respelled = before.respelled(draft)
        self.model.lines = respelled.lines if respelled else before.after(draft)
        self.text = "\n".join(self.model.lines)
        if respelled and self._checked and keep_check(draft, *self._checked, respelled.moves):
            self.revision += 1
        else:
            self.recheck()

    def _load(self) -> None:
        self.recheck()
        with collector_paused():
            if not patch(self.model, self.text):
                model = _model_of(self.text, self.key)
                self.model = Renumbered(model, self.model) if self.revision > 1 else model

    def _check(self) -> tuple[Workspace, Unit]:
        if self._checked is None:
            workspace, self._models[self.key] = self._workspace, self.model
            changed, self._changed_files = {self.key, *self._changed_files}, set()
            with collector_paused():
                if workspace is None or workspace.registry is not self.registry:
                    files = OpenFiles(self._models, self.files)
                    workspace = self._workspace = Workspace(self.registry, files)
                else:
                    workspace.update(sorted(changed))
                unit = workspace.check(self.key)
            written_interface_of(unit)  # now, as commands change the model in place
            self._checked = workspace, unit
        return self._checked


def _model_of(text: str, key: str) -> Model:
    try:
        return read_model(text, key)
    except GraphError as error:  # it is not text at all
        model, damage = Model(key), Damage(error.problems, has_lost_shape=True)
        model.lines = text.split("\n")
        model.declarations.append(model.add(Node(Kind.BROKEN, place=Place(1, 1), damage=damage)))
        return model
