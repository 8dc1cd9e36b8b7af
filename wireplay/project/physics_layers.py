"""Finding a physics layer that is asked for but that nothing is on, which would match nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from wireplay.project.project import Project
from wireplay.project.spawn_checks import node_calls
from wireplay.project.templates import Template
from wireplay_graphs import types
from wireplay_graphs.checking.unit import Input, Unit
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import MOST_HINTS, Code, Problem, did_you_mean
from wireplay_graphs.scenes.document import ListValue, LiteralValue

_LAYER_FIELDS = ("layer", "physics_layer")
_FILTERS = dict.fromkeys(("Collider", "CharacterController"), "collides_with")
_FILTERS["Light"] = "blocked_by"
_QUERIES = ("raycast", "ray_hit", "overlap_circle", "overlap_box", "overlap_point")
_QUOTED = re.compile(r"""(?<=["'])[^"'\n]+(?=["'])""")


class PhysicsLayers:
    """Those that one file gives, and those that it asks for."""

    def __init__(self) -> None:
        self.given: set[str] = set()
        self.asked: list[tuple[str, Problem]] = []  # each problem only holds a place so far
        self.is_computed = False  # a graph works a layer's name out, so any may exist

    def add_names(self, names: Iterable[str]) -> None:
        self.given.update(names)

    def add_scene(self, template: Template) -> None:
        objects = template.document.objects
        for each in objects:  # which grows as it goes
            objects += each.children
            for component in each.components:
                for entry in component.entries:
                    value = entry.value
                    if entry.name in _LAYER_FIELDS and isinstance(value, LiteralValue):
                        self.given.add(str(value.literal.value))
                    elif entry.name == _FILTERS.get(component.type):
                        self._ask_in_scene(template, value)

    def add_graph(self, unit: Unit) -> None:
        for name, arguments in node_calls(unit):
            if name in _QUERIES and "layers" in arguments:
                self._ask_in_graph(unit, arguments["layers"])
        for field, value in settings_in(unit):
            if field in _FILTERS.values():
                self._ask_in_graph(unit, value)
            elif field in _LAYER_FIELDS and value.type == types.STRING:
                if value.pin.literal is None:
                    self.is_computed = True
                else:
                    self.given.add(str(value.pin.literal.value))

    def _ask_in_scene(self, template: Template, layers: object) -> None:
        for item in layers.items if isinstance(layers, ListValue) else ():
            if isinstance(item.value, LiteralValue):
                name = str(item.value.literal.value)
                self.asked.append(
                    (name, template.problem(item.value.place, Code.UNKNOWN_LAYER, ""))
                )

    def _ask_in_graph(self, unit: Unit, layers: Input) -> None:
        model, node = unit.model, layers.expression
        if node is None or model[node].kind is not Kind.LIST:
            return
        for pin in model[node].pins:
            if pin.literal is not None:
                problem = Problem(
                    "",
                    model.file,
                    pin.place,
                    model.line_at(pin.place),
                    node,
                    code=Code.UNKNOWN_LAYER,
                )
                self.asked.append((str(pin.literal.value), problem))


def layer_warnings(project: Project, files: list[PhysicsLayers]) -> Iterator[Problem]:
    """`files` has those of every file of the project."""
    asked = [each for it in files if it.asked for each in it.asked]
    if not asked or any(it.is_computed for it in files):
        return
    given = {"default"}.union(*[it.given for it in files if it.given])
    unknown = [(name, problem) for name, problem in asked if name not in given]
    for number, (name, problem) in enumerate(unknown):
        if name not in _strings_in_python(project):
            hint = did_you_mean(name, sorted(given)) if number < MOST_HINTS else ""
            message = f"nothing in this project is on the physics layer `{name}`" + hint
            yield replace(problem, message=message, is_warning=True)


def settings_in(unit: Unit) -> Iterator[tuple[str, Input]]:
    """Each `x.name = value` of a graph, and each `name: value` such as a spawn's props have."""
    model = unit.model
    for node, inputs in unit.inputs.items():
        if model[node].kind is Kind.ASSIGN and "target" in inputs and "value" in inputs:
            target = inputs["target"].expression
            if target is not None and model[target].kind is Kind.MEMBER:
                yield model[target].name, inputs["value"]
        for pin_key, name in unit.named_maps.get(node, {}).items():
            yield name, inputs[pin_key]


def _strings_in_python(project: Project) -> set[str]:
    """Python code can put a collider on a layer in any way, so all that it quotes counts."""
    return project.dependencies.result(
        ("strings in Python",),
        lambda: {it for text in project.files.python_texts() for it in _QUOTED.findall(text)},
    )
