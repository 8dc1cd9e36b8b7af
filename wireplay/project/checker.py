"""A scene's or a prefab's document to its template, with every error found."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from wireplay.project.components import OBJECT_PROPERTIES, ComponentChecker
from wireplay.project.files import suffix_of
from wireplay.project.prefab_circles import circle_closed_by
from wireplay.project.refs import RefResolver, Route
from wireplay.project.templates import (
    AlreadyReported,
    ComponentTemplate,
    EntryError,
    ObjectTemplate,
    Origin,
    Ref,
    Template,
)
from wireplay.project.values import ValueReader
from wireplay_engine.inside.components import info_of
from wireplay_engine.scene.component import Component, Script
from wireplay_graphs import types
from wireplay_graphs.problems import Code, GraphError, Place, Problem, did_you_mean, instead
from wireplay_graphs.scenes.document import ComponentEntry, Document, ObjectEntry, Property
from wireplay_nodes.running.references import ComponentType

if TYPE_CHECKING:
    from wireplay.project.project import Project

SCENE_SETTINGS = {
    "background": "color",
    "ambient": "color",
    "gravity": "vec2",
    "music": "sound",
    "show_colliders": "bool",
}
MOST_PARTS = 1_000_000
DEEPEST = 64

_TAGS = types.ListOf(types.STRING)
# What other engines and the web call a component.
_OTHER_NAMES = dict.fromkeys(("Checkbox", "CheckBox", "CheckButton"), "Toggle")
_OTHER_NAMES |= dict.fromkeys(("TextInput", "InputField", "LineEdit", "TextBox"), "TextField")
_OTHER_NAMES |= dict.fromkeys(("OptionButton", "ComboBox", "Select"), "Dropdown")
_OTHER_NAMES |= dict.fromkeys(("Shader", "Material"), "Effect")
_OTHER_NAMES |= dict.fromkeys(("PointLight", "SpotLight", "Light2D"), "Light")


def check_document(project: Project, template: Template, depth: int) -> None:
    """Fills in a template that has only its document. `depth` counts it and the files around it."""
    _Checker(project, template, depth).check()


def _is_prefab_syntax_error(problem: Problem) -> bool:
    return problem.code is Code.SYNTAX and suffix_of(problem.file) == ".prefab"


class _Checker:
    def __init__(self, project: Project, template: Template, depth: int) -> None:
        self._project = project
        self._template = template
        self._depth = depth
        self._values = ValueReader(project, template)
        self._components = ComponentChecker(project, template, self._values)
        self._refs: list[tuple[Ref, Route]] = []

    def check(self) -> None:
        template = self._template
        document, is_prefab = template.document, suffix_of(template.key) == ".prefab"
        entries = document.objects
        if is_prefab:
            self._check_prefab_shape(document)
            entries = entries[:1]
        elif document.settings:
            self._read(document.settings.entries, SCENE_SETTINGS, template.settings, "a scene")
        top = ObjectTemplate("", size=0)
        self._add_children(top, entries, ())
        template.objects = top.children
        resolver = RefResolver(template, is_prefab)
        for ref, holder in self._refs:
            with self._noting():
                resolver.resolve(ref, holder)
        if document.problems:
            real = (
                it
                for it in template.problems
                if it.file != template.key or not document.explains(it)
            )
            template.problems = [*document.problems, *real]
        problems = dict.fromkeys(template.problems)
        template.problems = sorted(problems, key=lambda it: (it.file, it.place))

    def _check_prefab_shape(self, document: Document) -> None:
        if document.settings:
            self._report(
                document.settings.place,
                Code.MISPLACED,
                "a prefab has no `scene { }` block; remove it",
            )
        if not document.objects:
            self._report(
                Place(1, 1), Code.INCOMPLETE, "a prefab holds one object; add `object Name { }`"
            )
        elif len(document.objects) > 1:
            message = "a prefab holds one object; put this one inside the first"
            self._report(document.objects[1].place, Code.MISPLACED, message)

    def _report(self, place: Place, code: Code, message: str) -> None:
        self._template.problems.append(self._template.problem(place, code, message))

    @contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except EntryError as error:
            self._report(error.place, error.code, str(error))
        except AlreadyReported:
            pass

    def _once_each(
        self, entries: Sequence[Property], canonical: Callable[[str], str] = str
    ) -> list[Property]:
        first: dict[str, Property] = {}
        for entry in entries:
            if (other := first.setdefault(canonical(entry.name), entry)) is not entry:
                message = f"`{entry.name}` is already set on line {other.place.line}; remove one"
                self._report(entry.place, Code.DUPLICATE, message)
        return list(first.values())

    def _read(
        self, entries: list[Property], known: Mapping[str, str], into: dict[str, Any], owner: str
    ) -> None:
        for entry in self._once_each(entries):
            with self._noting():
                if entry.name not in known:
                    hint = did_you_mean(entry.name, known) or f"; it has {', '.join(known)}"
                    raise EntryError(
                        entry.place,
                        Code.UNKNOWN_MEMBER,
                        f"{owner} has no property `{entry.name}`" + hint,
                    )
                kind = self._project.registry.types.get(known[entry.name])
                into[entry.name] = self._values.read(entry.value, kind or _TAGS)

    def _object(
        self, entry: ObjectEntry, base: ObjectTemplate | None, route: Route
    ) -> ObjectTemplate:
        """`base` is the child of a prefab that this entry overrides."""
        if entry.prefab is not None:
            base = self._prefab(entry)
        base = base or ObjectTemplate("", is_partial=entry.prefab is not None)
        built = ObjectTemplate(
            entry.name,
            dict(base.properties),
            list(base.components),
            list(base.children),
            (*base.origins, Origin(self._template.key, entry)),
            base.size,
            base.depth,
            base.is_partial,
        )
        self._read(entry.properties, OBJECT_PROPERTIES, built.properties, "an object")
        if built.is_partial:  # its overrides would only give errors that follow from that
            return built
        taken: dict[int, ComponentEntry] = {}
        named = {each.name: index for index, each in enumerate(base.components) if each.name}
        for component in entry.components:
            with self._noting():
                self._add_component(built, component, base.components, named, taken)
        self._refs += [(ref, route) for ref in self._values.refs]
        self._values.refs.clear()
        built.size += len(built.components) - len(base.components)
        self._add_children(built, entry.children, route)
        return built

    def _add_children(
        self, parent: ObjectTemplate, entries: list[ObjectEntry], route: Route
    ) -> None:
        inherited: dict[str, list[int]] = {}
        for index, child in enumerate(parent.children):
            inherited.setdefault(child.name, []).append(index)
        for entry in entries:
            matches = inherited.get(entry.name, []) if entry.prefab is None else []
            if len(matches) > 1:
                message = f"the prefab has several children named `{entry.name}`; rename one there"
                self._report(entry.place, Code.AMBIGUOUS, message)
                continue
            index = matches[0] if matches else len(parent.children)
            base = parent.children[index] if matches else None
            refs_before = len(self._refs)
            child = self._object(entry, base, (*route, index))
            size = parent.size + child.size - (base.size if base else 0)
            if size > MOST_PARTS or child.depth + len(route) > DEEPEST:
                limit = f"more than {MOST_PARTS:,} objects and components"
                limit = limit if size > MOST_PARTS else f"objects nested more than {DEEPEST} deep"
                self._report(entry.place, Code.LIMIT, f"with its prefabs, this file makes {limit}")
                del self._refs[refs_before:]
                return
            parent.children[index : index + 1] = [child]
            parent.size, parent.depth = size, max(parent.depth, child.depth + 1)

    def _prefab(self, entry: ObjectEntry) -> ObjectTemplate | None:
        with self._noting():
            key = self._values.key("prefab", entry.prefab or "", entry.prefab_place)
            template, project = self._template, self._project
            is_new = key not in template.needs
            if is_new and (files := circle_closed_by(project, template.key, key, DEEPEST)):
                circle = " -> ".join(files)
                message = f"a prefab cannot contain itself: {circle}; spawn it from a graph instead"
                raise EntryError(entry.prefab_place, Code.CYCLE, message)
            if self._depth > DEEPEST:
                raise EntryError(
                    entry.prefab_place, Code.LIMIT, f"prefabs are nested more than {DEEPEST} deep"
                )
            template.needs[key] = None
            try:
                prefab = project.draft(key) if template.is_draft else project.template(key)
            except GraphError as error:
                problems, objects = list(error.problems), []
            else:
                problems, objects = prefab.problems, prefab.objects
                template.graphs |= prefab.graphs if is_new else {}
                if any(_is_prefab_syntax_error(each) for each in problems):
                    objects = []  # it lacks parts, so overriding them would be an error too
            if is_new:
                self._template.problems += problems
            return objects[0] if objects else None
        return None

    def _kind(self, entry: ComponentEntry) -> type[Component]:
        known = self._project.registry.types
        if isinstance(kind := known.get(entry.type), ComponentType):
            component_class: type[Component] = kind.python
            return component_class
        names = [name for name, each in known.items() if isinstance(each, ComponentType)]
        other = _OTHER_NAMES.get(entry.type)
        hint = instead(entry.type, other) if other else did_you_mean(entry.type, names)
        hint = hint or "; if it is a Python class of yours, list its file in game.toml's `modules`"
        raise EntryError(
            entry.place, Code.UNKNOWN_TYPE, f"there is no component `{entry.type}`" + hint
        )

    def _add_component(
        self,
        owner: ObjectTemplate,
        entry: ComponentEntry,
        inherited: list[ComponentTemplate],
        named: dict[str, int],
        taken: dict[int, ComponentEntry],
    ) -> None:
        """`named` and `taken` hold, by index, the names so far and what was overridden."""
        kind = self._kind(entry)
        index = named.get(entry.name) if entry.name else _only_of_kind(entry, kind, inherited)
        if index is None:
            base, index = ComponentTemplate(kind, entry.name), len(owner.components)
            named[entry.name] = index
        elif index >= len(inherited):
            raise EntryError(
                entry.place, Code.DUPLICATE, f"another component here is named `{entry.name}`"
            )
        elif (actual := inherited[index].kind) is not kind:
            raise EntryError(
                entry.place, Code.WRONG_TYPE, f"the prefab's `{entry.name}` is a {actual.__name__}"
            )
        elif taken.setdefault(index, entry) is not entry:
            message = f"line {taken[index].place.line} already overrides this {entry.type}"
            raise EntryError(
                entry.place, Code.DUPLICATE, f"{message}; to add another, give it a new name"
            )
        else:
            base = inherited[index]
        origins = (*base.origins, Origin(self._template.key, entry))
        component = replace(base, origins=origins)
        component.fields, component.props = dict(base.fields), dict(base.props)
        component.hooks = dict(base.hooks)
        owner.components[index : index + 1] = [component]
        hooks = info_of(kind).hooks
        entries = self._once_each(entry.entries, lambda it: hooks[it].name if it in hooks else it)
        graph = next((it for it in entries if it.name == "graph"), None)
        if (is_script := issubclass(kind, Script)) and graph:
            entries.remove(graph)
            self._components.set_graph(component, graph.value)
        elif base.origins and is_script and not base.graph and self._template.has_errors:
            return  # the prefab's graph is broken, so its props are unknown
        for each in entries:
            with self._noting():
                self._components.apply(component, each)


def _only_of_kind(
    entry: ComponentEntry, kind: type[Component], inherited: list[ComponentTemplate]
) -> int | None:
    """Which of a prefab's components an entry with no name overrides."""
    matches = [index for index, each in enumerate(inherited) if each.kind is kind]
    if not matches:
        return None
    if len(matches) > 1:
        names = [f"`{entry.type} {inherited[i].name}`" for i in matches if inherited[i].name]
        fix = (
            f"write {' or '.join(names[:8])}" if names else f"name them there: `{entry.type} Name`"
        )
        raise EntryError(
            entry.place,
            Code.AMBIGUOUS,
            f"the prefab has {len(matches)} {entry.type} components; {fix}",
        )
    return matches[0]
