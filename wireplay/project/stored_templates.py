"""Large scenes as they are once checked, kept on disk, so that a game need not read them again.

An entry is found by the scene's text. It is used only if each file that the scene names still
gives it the same. It lacks the scene's document, which only checks and the editor need.
"""

from __future__ import annotations

import enum
import io
import pickle
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wireplay_engine
import wireplay_graphs
import wireplay_nodes
from wireplay.project.templates import (
    ComponentTemplate,
    HookTemplate,
    ObjectTemplate,
    Ref,
    Template,
)
from wireplay_engine.inside.components import info_of
from wireplay_engine.translation.messages import Translated
from wireplay_graphs import types
from wireplay_graphs.checking.unit import DeclaredRecord
from wireplay_graphs.checking.workspace import INTERFACE, MissingFile
from wireplay_graphs.disk_cache import DiskCache, code_version
from wireplay_graphs.grids import CellGrid
from wireplay_graphs.problems import GraphError, Place
from wireplay_graphs.scenes.document import Document
from wireplay_graphs.text.printer import print_expression
from wireplay_nodes.running.references import ComponentType

if TYPE_CHECKING:
    from wireplay.project.project import Project

SCENES = DiskCache("scenes", largest=200 << 20)
_GAME_PACKAGE = re.compile(r"\b_game\d+")  # its number differs from run to run


def stored_template(project: Project, key: str) -> Template | None:
    """None if there is no entry that is still right."""
    if (content := SCENES.read(_cache_key(project, key))) is None:
        return None
    file = io.BytesIO(content)
    with suppress(GraphError, MissingFile, pickle.UnpicklingError):
        paths, needs, graphs, has_hooks, taken = _Unpickler(file, {}).load()
        template = Template(key, Document(file=key), paths=paths, needs=needs, graphs=graphs)
        if _taken_from_others(project, template, has_hooks) == taken:
            things = _things(project, template)
            template.settings, template.objects = _Unpickler(file, things).load()
            return template
    return None


def store_template(project: Project, template: Template) -> None:
    """Only for a template that has no problems."""
    file, has_hooks = io.BytesIO(), _has_hooks(template)
    taken = _taken_from_others(project, template, has_hooks)
    with suppress(pickle.PicklingError):  # such as for a value of a class that graphs do not know
        _Pickler(file, {}).dump((template.paths, template.needs, template.graphs, has_hooks, taken))
        _Pickler(file, _things(project, template)).dump((template.settings, template.objects))
        SCENES.write(_cache_key(project, template.key), file.getvalue())


def _cache_key(project: Project, key: str) -> str:
    modules = project.config.modules
    code = [*modules, *project.files.python_texts()] if modules else []
    return "\0".join([_engine_version(), key, *code, project.files.text(key)])


@cache
def _engine_version() -> str:
    packages = (wireplay_engine, wireplay_graphs, wireplay_nodes)
    tops = [Path(next(iter(package.__path__))) for package in packages]
    folders = [it.parent for top in tops for it in sorted(top.glob("**/__init__.py"))]
    return code_version(Path(__file__).parent, *folders)


def _has_hooks(template: Template) -> bool:
    objects = list(template.objects)
    for each in objects:  # which grows as it goes
        objects += each.children
    return any(component.hooks for each in objects for component in each.components)


def _taken_from_others(project: Project, template: Template, has_hooks: bool) -> list[object]:
    """All that checking the scene took from other files, as plain values to compare."""
    files, taken, checked = project.files, list[object](), [template]
    seen = {template.key, *template.graphs}
    for each in checked:  # which grows as it goes
        taken += [
            (files.key_of(it, each.key), files.case_warning(it, each.key)) for it in each.paths
        ]
        for key in [key for key in each.needs if key not in seen]:
            seen.add(key)
            checked.append(prefab := project.draft(key))
            taken += [files.text(key), len(prefab.problems), list(prefab.graphs)]
    for graph in map(project.graph_file, template.graphs):
        roots = graph.roots if has_hooks else []
        taken.append([(it.kind.value, it.name, it.waits, it.required) for it in roots])
        for inputs in (graph.props, *(root.inputs for root in roots)):
            taken.append([(name, kind.signature) for name, kind in inputs.items()])
            taken += [_defaults(project, it) for it in _records_in(inputs.values())]
    return taken


def _records_in(kinds: Iterable[types.Type]) -> Iterator[DeclaredRecord]:
    waiting, seen = list(kinds), set()
    for kind in map(types.innermost_item, waiting):  # which grows as it goes
        if isinstance(kind, DeclaredRecord) and kind not in seen:
            seen.add(kind)
            waiting += kind.fields.values()
            yield kind


def _defaults(project: Project, record: DeclaredRecord) -> list[tuple[str, str]]:
    pins = [field.default for field in record.optional_fields]
    for pin in pins:
        project.dependencies.note((INTERFACE, pin.unit.key))
    return [(pin.key, print_expression(pin.unit.model, pin.node, pin.key)) for pin in pins]


def _things(project: Project, template: Template) -> dict[str, Any]:
    """The classes and graphs that an entry may refer to. A name changes if its meaning does."""
    own = (ObjectTemplate, ComponentTemplate, HookTemplate, Ref, Place, Translated, CellGrid)
    things: dict[str, Any] = {it.__name__: it for it in own} | {"tuple": tuple.__new__}
    for name, kind in project.registry.types.items():
        if isinstance(kind, ComponentType):
            info = info_of(kind.python)
            things[_GAME_PACKAGE.sub("", f"{name} {info.types} {list(info.hooks)}")] = kind.python
            for choices in (it for it in info.types.values() if isinstance(it, enum.EnumType)):
                members: Iterable[enum.Enum] = choices.__members__.values()
                things |= {f"{name} {it!r}": it for it in members}
        elif isinstance(kind, types.Record | types.Path):
            things[name] = kind.python
    for graph in map(project.graph_file, template.graphs):
        things[f"graph {graph.key}"] = graph
        things |= {it.signature: it.python for it in _records_in(graph.props.values())}
    return things


def _thing(name: str) -> str:
    """A thing is pickled as a call of this with its name. `_Unpickler` looks the name up."""
    return name


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, things: dict[str, Any]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._names = {id(thing): name for name, thing in things.items()}

    def reducer_override(self, it: Any) -> Any:
        if it is _thing:
            return NotImplemented
        if id(it) in self._names:
            return _thing, (self._names[id(it)],)
        kind = type(it)
        if kind is ComponentTemplate:
            return kind, (it.kind, it.name, it.enabled, it.fields, it.graph, it.props, it.hooks)
        if kind is ObjectTemplate:
            return kind, (it.name, it.properties, it.components, it.children, (), it.size, it.depth)
        if kind is Ref:
            return kind, (it.path, None, it.place, True, it.ups, it.downs, it.component, it.graph)
        if isinstance(it, tuple):
            return tuple.__new__, (kind, tuple(it))
        if isinstance(it, str) and not isinstance(it, enum.Enum):
            return kind, (str.__str__(it),)
        raise pickle.PicklingError(f"a {kind.__name__} cannot be stored")


class _Unpickler(pickle.Unpickler):
    """An entry can name nothing but the `things`."""

    def __init__(self, file: io.BytesIO, things: dict[str, Any]) -> None:
        super().__init__(file)
        self._things = things

    def find_class(self, module: str, name: str) -> Any:
        return self._look_up

    def _look_up(self, name: str) -> Any:
        if name not in self._things:
            raise pickle.UnpicklingError(f"there is no {name} any more")
        return self._things[name]
