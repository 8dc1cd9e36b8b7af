"""A checked scene or prefab. Templates share whatever an override leaves unchanged."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_graphs.problems import MOST_HINTS, Code, Place, Problem, did_you_mean

if TYPE_CHECKING:
    from wireplay.project.graph_files import GraphFile
    from wireplay_engine.scene.component import Component
    from wireplay_graphs.scenes.document import ComponentEntry, Document, ObjectEntry
    from wireplay_graphs.types import Type


class Origin(NamedTuple):
    """An entry that made or overrode something, and the key of its file."""

    file: str
    entry: ObjectEntry | ComponentEntry


@dataclass(eq=False)
class Ref:
    """A `ref(...)`. Its route starts at the object that holds it, so it suits every copy."""

    path: str
    wanted: Type | None
    place: Place
    is_resolved: bool = False
    ups: int = 0
    downs: tuple[int, ...] = ()  # which child to take, each time
    component: int | None = None
    graph: GraphFile | None = None


class HookTemplate(NamedTuple):
    """A root or a func of a graph, with props and the func's arguments."""

    graph: GraphFile
    root: str
    arguments: dict[str, Any]


@dataclass
class ComponentTemplate:
    kind: type[Component]
    name: str = ""
    enabled: bool = True
    fields: dict[str, Any] = field(default_factory=dict)
    graph: GraphFile | None = None
    props: dict[str, Any] = field(default_factory=dict)
    hooks: dict[str, HookTemplate] = field(default_factory=dict)
    origins: tuple[Origin, ...] = ()  # the definition, then each override

    @property
    def graphs(self) -> list[GraphFile]:
        """Those of which it will have an instance."""
        bound = [hook.graph for hook in self.hooks.values()]
        return list(dict.fromkeys([self.graph, *bound] if self.graph else bound))


@dataclass
class ObjectTemplate:
    name: str
    properties: dict[str, Any] = field(default_factory=dict)
    components: list[ComponentTemplate] = field(default_factory=list)
    children: list[ObjectTemplate] = field(default_factory=list)
    origins: tuple[Origin, ...] = ()  # the definition, then each override
    size: int = 1  # the objects and components of its whole tree
    depth: int = 1
    is_partial: bool = False  # it is a copy of a prefab that cannot be read


class FileUse(NamedTuple):
    """A file that a value names: an "image", "sound", "font", "prefab", "scene" or "map"."""

    kind: str
    key: str
    place: Place


@dataclass
class Template:
    """One file. What has errors is left out, so that an editor can still show the rest."""

    key: str
    document: Document
    settings: dict[str, Any] = field(default_factory=dict)
    objects: list[ObjectTemplate] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # also of the files that it needs
    uses: list[FileUse] = field(default_factory=list)
    phrases: list[tuple[str, Place]] = field(default_factory=list)  # the keys given to `tr`
    needs: dict[str, None] = field(default_factory=dict)  # the keys of its graphs and prefabs
    graphs: dict[str, None] = field(default_factory=dict)  # the keys of those of its prefabs too
    paths: dict[str, str] = field(default_factory=dict)  # the key of each that is written in it
    is_draft: bool = False  # its graphs' errors were not looked for

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.is_warning]

    @property
    def has_errors(self) -> bool:
        return not all(problem.is_warning for problem in self.problems)

    def problem(self, place: Place, code: Code, message: str) -> Problem:
        return Problem(message, self.key, place, self.document.line_at(place), code=code)

    def hint(self, name: str, known: Iterable[str]) -> str:
        return did_you_mean(name, known) if len(self.problems) < MOST_HINTS else ""


class EntryError(Exception):
    """What is wrong with one entry of the file that is being checked."""

    def __init__(self, place: Place, code: Code, message: str) -> None:
        super().__init__(message)
        self.place, self.code = place, code


class AlreadyReported(Exception):
    """An entry needs a graph or a prefab whose errors are among the template's problems."""
