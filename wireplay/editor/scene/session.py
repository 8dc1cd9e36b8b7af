"""What the scene's panels share: the edited file, the selection, and the way to run a command."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from wireplay.editing.file_names import usual_folder
from wireplay.editing.pictures import holds_frames
from wireplay.editing.scenes import copying, objects, properties
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.fields import Describer, Description, label_of
from wireplay.editing.scenes.outline import Path, Placement, SceneOutline, names_of
from wireplay.editing.scenes.properties import Holder
from wireplay.editing.scenes.spelling import file_stem, name_for_file
from wireplay.editor.state.editor import Editor, Question
from wireplay.project.components import root_name
from wireplay.project.file_kinds import SUFFIXES
from wireplay.project.files import suffix_of
from wireplay_engine.rendering.image_files import PICTURE_SUFFIXES
from wireplay_engine.rendering.image_sheets import SHEET_SUFFIX
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes.source import document_of
from wireplay_graphs.problems import GraphError, Problem
from wireplay_graphs.text.syntax import collector_paused
from wireplay_graphs.types import Type

P = ParamSpec("P")
T = TypeVar("T")

PRESETS: dict[str, dict[str, dict[str, Any]]] = {
    "Empty": {},
    "Shape": {"Shape": {"size": Vec2(64, 64)}},
    "Circle": {"Shape": {"kind": "circle", "radius": 32}},
    "Sprite": {"Sprite": {}},
    "Text": {"Text": {"text": "Text"}},
    "Camera": {"Camera": {}},
    "Light": {"Light": {}},
    "Button": {"Button": {"text": "Button"}},
    "Label": {"Label": {"text": "Label"}},
    "Panel": {"Panel": {}, "Column": {}},
    "Slider": {"Slider": {}},
    "Toggle": {"Toggle": {"text": "Toggle"}},
    "Dropdown": {"Dropdown": {"options": ["One", "Two"]}},
    "TextField": {"TextField": {}},
    "Scroll": {"Scroll": {"size": Vec2(300, 200)}, "Column": {}},
}
DROPPABLE = (*PICTURE_SUFFIXES, SHEET_SUFFIX, ".prefab", *SUFFIXES["map"])


class Adjustment(NamedTuple):
    """A value that is being dragged in the inspector. It is written when the button comes up."""

    holders: list[Holder]
    name: str
    value: Any
    kind: Type | None


class SceneSession:
    """`outline` is None while no file is open or it cannot be read; `error` then says why."""

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        editor.project.parse_scene = document_of
        self.key = ""
        self.last_scene = ""  # to go back to from a prefab
        self.outline: SceneOutline | None = None
        self.error = ""
        self.faulty: dict[Path, str] = {}  # the first error of each object that has one
        self.selection: list[Path] = []
        self.to_reveal: Path = ()  # for the hierarchy to scroll to
        self.renaming: Path = ()
        self.dragged: list[Path] = []
        self.adjustment: Adjustment | None = None
        self.view_center = Vec2(0.0, 0.0)
        self._revision = -1
        self._describer: Describer | None = None
        self._descriptions: dict[Holder, Description] = {}

    def follow(self) -> None:
        """Catches up with the files. Each panel calls it before it reads anything."""
        editor = self.editor
        if (self.key, self._revision) != (editor.scene_key, editor.revision):
            with collector_paused():
                self._read_again()

    def _read_again(self) -> None:
        editor = self.editor
        if self.key != editor.scene_key:
            self.selection, self.renaming, self.adjustment = [], (), None
        self.key, self._revision = editor.scene_key, editor.revision
        if suffix_of(self.key) == ".scene":
            self.last_scene = self.key
        self.outline, self.error, self.faulty = None, "No scene is open", {}
        self._describer, self._descriptions = None, {}
        if self.key:
            try:
                self.outline, self.error = Change(editor.project).outline(self.key), ""
            except Refusal as refusal:
                self.error = refusal.reason[:1].upper() + refusal.reason[1:]
                return
            self.selection = [path for path in self.selection if path in self.outline.items]
            with suppress(GraphError):
                for problem in editor.project.template(self.key).errors[:200]:
                    self.faulty.setdefault(self.path_at(problem), problem.message)

    @property
    def describer(self) -> Describer:
        if self._describer is None:
            self._describer = Describer(self.editor.project, self.key)
        return self._describer

    def describe(self, holder: Holder) -> Description:
        assert self.outline is not None
        if holder not in self._descriptions:
            self._descriptions[holder] = self.describer.describe(holder.in_(self.outline))
        return self._descriptions[holder]

    def path_at(self, problem: Problem) -> Path:
        """The innermost object whose text has a problem's place."""
        found: Path = ()
        items = self.outline.items if self.outline and problem.file == self.key else {}
        for path, item in items.items():
            tree = item.entry.tree if item.entry else None
            if tree and tree.first.place <= problem.place <= tree.last.place:
                found = path
        return found

    def select(self, paths: Iterable[Path]) -> None:
        self.selection = [path for path in dict.fromkeys(paths) if path]
        self.to_reveal = self.selection[-1] if self.selection else ()
        self.editor.wake()

    def toggle(self, path: Path) -> None:
        others = [each for each in self.selection if each != path]
        self.select(others if path in self.selection else [*others, path])

    def commit(self, label: str, command: Callable[[Change], T], gesture: Hashable = None) -> T:
        """One undo step. Raises Refusal."""
        change = Change(self.editor.project)
        with collector_paused():
            result = command(change)
        self.editor.documents.change(label, change.texts, gesture)
        if change.notes:
            self.editor.say("; ".join(dict.fromkeys(change.notes)), True)
        return result

    def attempt(
        self, label: str, command: Callable[[Change], T], gesture: Hashable = None
    ) -> T | None:
        """As `commit`, but a refusal goes to the status bar and gives None."""
        with self.editor.attempt():
            return self.commit(label, command, gesture)
        return None

    def run(
        self,
        label: str,
        command: Callable[Concatenate[Change, str, P], T],
        *arguments: P.args,
        **options: P.kwargs,
    ) -> T | None:
        """A command on the edited file. A refusal goes to the status bar and gives None."""
        return self.attempt(label, lambda it: command(it, self.key, *arguments, **options))

    def set_value(self, holders: list[Holder], name: str, value: Any, kind: Type | None) -> None:
        """Edits of one field in a row are one undo step."""
        arguments = self.key, holders, properties.set_value, name, value, kind
        label, gesture = f"Set {label_of(name).lower()}", (self.key, *holders, name)
        self.attempt(label, lambda change: properties.on_each(change, *arguments), gesture)

    def place(
        self, label: str, placements: dict[Path, Placement], gesture: Hashable = None
    ) -> None:
        self.attempt(label, lambda it: properties.place_all(it, self.key, placements), gesture)

    def create(self, preset: str, parent: Path = (), at: Vec2 | None = None) -> None:
        """`at` is in the world. Without it, a child starts at its parent, and others in view."""
        is_widget = properties.is_widget(self.editor.project, preset)
        position = None if is_widget else self._local(parent, at)
        name = "Object" if preset == "Empty" else preset
        made = self.run(f"Create {name}", objects.create, parent, name, position, PRESETS[preset])
        self.select([made] if made else self.selection)

    def drop(self, file: str, parent: Path = (), at: Vec2 | None = None) -> None:
        """An instance of a prefab, or an object that shows an image or a map."""
        label, position, suffix = f"Add {file}", self._local(parent, at), suffix_of(file)
        if suffix == ".prefab":
            made = self.run(label, objects.add_instance, parent, file, position)
        elif suffix == SHEET_SUFFIX and not holds_frames(self.editor.project.root, file):
            self.editor.say(f"{file} is not a sheet of frames from Aseprite or TexturePacker", True)
            return
        else:
            parts = (
                {"Sprite": {"image": file}}
                if suffix in (*PICTURE_SUFFIXES, SHEET_SUFFIX)
                else {"TileMap": {"file": file}}
            )
            made = self.run(label, objects.create, parent, name_for_file(file), position, parts)
        self.select([made] if made else self.selection)

    def rename(self, path: Path, name: str) -> None:
        if new := self.run(f"Rename to {name}", objects.rename, path, name.strip()):
            self.select(new if each == path else each for each in self.selection)

    def move(self, paths: list[Path], parent: Path, before: Path | None = None) -> None:
        moved = self.run("Move in the hierarchy", objects.move, paths, parent, before)
        self.select(moved or self.selection)

    def duplicate(self) -> None:
        self.select(self.run("Duplicate", copying.duplicate, self.selection) or self.selection)

    def delete(self) -> None:
        self.run("Delete", objects.delete, self.selection)

    def copy(self) -> str:
        return self.run("Copy", copying.copy, self.selection) or ""

    def paste(self, text: str, parent: Path = ()) -> None:
        self.select(self.run("Paste", copying.paste, parent, text) or self.selection)

    def ask_for_prefab(self, path: Path) -> None:
        key = self.key

        def make() -> None:
            file = (question.entry or "").strip().removesuffix(".prefab") + ".prefab"
            self.commit("Make a prefab", lambda it: copying.make_prefab(it, key, path, file))

        question = Question(
            "Make a prefab",
            "The object moves to this file, and an instance of it takes its place.",
            {"Create": make, "Cancel": None},
            entry=self.new_key(names_of(path)[-1], ".prefab"),
        )
        self.editor.ask(question)

    def create_graph(self, holder: Holder, hook: str) -> None:
        """Binds a new graph to a hook, and opens it."""
        is_plain = hook in ("graph", "on_component_update")
        name = names_of(holder.path)[-1] + ("" if is_plain else f" {root_name(hook)}")
        file = self.new_key(name, ".graph")
        self.run(f"Create {file}", properties.create_graph, holder, hook, file)
        if self.editor.documents.exists(file):
            self.open(file)

    def open(self, path: str) -> None:
        key = Change(self.editor.project).key_of(path, self.key)
        self.editor.later(lambda: self.editor.open(key))

    def new_key(self, name: str, suffix: str) -> str:
        """In the folder that has most files of the kind."""
        folder = usual_folder(self.editor.project, (suffix,))
        return Change(self.editor.project).free_key(posixpath.join(folder, file_stem(name)), suffix)

    def _local(self, parent: Path, at: Vec2 | None) -> Vec2 | None:
        if self.outline is None or (at is None and (parent or self.outline.is_prefab)):
            return None
        roots = self.outline.top.children
        home = roots[0].path if self.outline.is_prefab and roots and not parent else parent
        world = Placement(self.view_center if at is None else at)
        return Vec2(*map(round, world.relative_to(self.outline.world(home)).position))
