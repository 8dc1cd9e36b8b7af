"""Between a graph's values and plain data. What comes in is checked against the local type."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wireplay.network.messages import BadMessage
from wireplay.project.building import Built
from wireplay_engine.inside.components import attachments_of
from wireplay_engine.inside.objects import id_of, lineage_of
from wireplay_engine.networking.networked import Networked, origin_of
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_graphs import types
from wireplay_graphs.conversion import along_type, checked
from wireplay_graphs.types import Type
from wireplay_nodes.running.instance import Instance, loaded_of
from wireplay_nodes.running.references import OBJECT, TASK, GraphType
from wireplay_nodes.running.runtime import Runtime

SCENE = 0  # in place of an object's id
_NUMBERS = types.ListOf(types.INT)


class Writer:
    """A reference goes as a step of the scene file, or of a networked object's file."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._scene_steps: dict[int, int] = {}

    def use_scene(self, built: Built | None) -> None:
        lists = (built.objects, built.components) if built else ()
        self._scene_steps = {
            id_of(it): step for each in lists for step, it in enumerate(each) if it
        }

    def write(self, kind: Type, value: Any) -> Any:
        """Raises TypeError for a Python field that holds something else than it declares."""
        return along_type(kind, value, self._leaf, self._runtime)

    def _leaf(self, kind: Type, value: Any, runtime: Runtime) -> Any:
        if isinstance(kind, types.Reference):
            return None if kind is TASK else self.place_of(getattr(value, "_component", value))
        value = checked(kind, value, runtime)
        return value.encode(errors="replace").decode() if isinstance(value, str) else value

    def place_of(self, thing: GameObject | Component | None) -> tuple[int, int] | None:
        if thing is None or not thing.is_valid:
            return None
        if id_of(thing) in self._scene_steps:
            return SCENE, self._scene_steps[id_of(thing)]
        is_object = isinstance(thing, GameObject)
        for above in lineage_of(thing if isinstance(thing, GameObject) else thing.game_object):
            if (networked := above.get_component(Networked)) and (
                built := origin_of(networked).built
            ):
                for step, each in enumerate(built.objects if is_object else built.components):
                    if each is thing:
                        return id_of(networked), step
        return None


class Reader:
    """`built_of` gives what was built along with the object that has an id."""

    def __init__(self, runtime: Runtime, built_of: Callable[[int], Built | None]) -> None:
        self._runtime = runtime
        self._built_of = built_of

    def read(self, kind: Type, data: Any) -> Any:
        """Raises BadMessage."""
        try:
            return along_type(kind, data, self._leaf, self._runtime)
        except (TypeError, ValueError, OverflowError) as error:
            raise BadMessage(f"a wrong value: {error}") from None

    def _leaf(self, kind: Type, data: Any, runtime: Runtime) -> Any:
        if isinstance(kind, types.Reference) and data is not None:
            data = self._thing(kind, *checked(_NUMBERS, data, None))
        return checked(kind, data, runtime)

    def _thing(self, kind: Type, owner: int, step: int) -> Any:
        if (built := self._built_of(owner)) is None:
            return None
        things = built.objects if kind is OBJECT else built.components
        if not 0 <= step < len(things):
            raise ValueError(f'"{built.plan.template.key}" has no step {step}')
        thing = things[step]
        if thing is None or not thing.is_valid:
            return None
        if not isinstance(kind, GraphType):
            return thing
        instances = (it for it in attachments_of(thing) if isinstance(it, Instance))
        return next((it for it in instances if loaded_of(it).kind.table == kind.table), None)
