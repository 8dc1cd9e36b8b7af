"""Something that has a value in a play, and noticing when that value changes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from wireplay.debugging.inspection import Cells, InstanceId, cells_of_global, field_of, spelt
from wireplay_engine.inside.objects import components_of, id_of, row_of
from wireplay_engine.inside.scenes import last_id_of
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.copying import copy_value, fold
from wireplay_nodes.running.instance import Instance, loaded_of
from wireplay_nodes.running.references import VEC2
from wireplay_nodes.running.runtime import Runtime


@dataclass(frozen=True)
class Subject:
    """A variable of `instance`, the position of the object with an id, a field of the component
    with an id, or else a global."""

    name: str
    instance: InstanceId | None = None
    game_object: int = 0
    component: int = 0

    @property
    def is_global(self) -> bool:
        return self.instance is None and not self.game_object and not self.component

    def component_in(self, scene: Scene) -> Component | None:
        objects = scene.objects if last_id_of(scene) >= self.component else ()
        components = (it for each in objects for it in components_of(each))
        return next((it for it in components if id_of(it) == self.component), None)

    def owner_in(self, scene: Scene) -> Instance | GameObject | None:
        if self.instance is not None:
            return self.instance.find(scene)
        owners = scene.tables["objects"].owners if last_id_of(scene) >= self.game_object > 0 else []
        return next((it for it in owners if it and id_of(it) == self.game_object), None)

    def cells(self, scene: Scene, owner: Instance | GameObject | None) -> Cells | None:
        if self.is_global:
            return cells_of_global(scene.services[Runtime], self.name)
        if owner is None or not (row := getattr(owner, "_row", 0)):
            return None
        if isinstance(owner, GameObject):
            return VEC2, [scene.tables["objects"].columns[it] for it in "xy"], row
        if self.name not in loaded_of(owner).variables:
            return None
        variable, columns = loaded_of(owner).variables[self.name]
        return variable.type, columns, row


class Watch:
    """Notices when a subject's value changes in one scene."""

    def __init__(self, subject: Subject, scene: Scene) -> None:
        self.text = self.exact = ""
        self._subject, self._scene = subject, scene
        self._cells: Cells | None = None
        self._owner: Instance | GameObject | None = None  # of the cells, unless a global's
        self._component: Component | None = None
        self._lanes: Any = None
        self.has_changed()

    @property
    def object_row(self) -> int:
        if self._component is not None:
            return row_of(self._component.game_object)
        if self._cells is None or self._subject.instance is None:
            return self._cells[2] if self._cells else 0
        instance = self._subject.instance.find(self._scene)
        return row_of(instance.game_object) if instance else 0

    def has_changed(self) -> bool:
        if (lanes := self._read_field() if self._subject.component else self._read_cells()) is None:
            return False
        if (exact := repr(fold(lanes, lambda _, parts: parts, _comparable))) == self.exact:
            return False
        self._lanes, self.exact = copy_value(lanes), exact
        if self._cells is not None:
            self.text = spelt(self._cells[0], lanes, self._scene.services[Runtime])
        elif self._component is not None:
            self.text = field_of(self._component, self._subject.name).text
        return True

    def _read_cells(self) -> list[Any] | None:
        """None if there are none, or if they are plainly as they were."""
        # Loading a saved game puts new objects, with the same ids, in place of all.
        if self._cells is None or (self._owner is not None and not self._owner.is_valid):
            self._owner = self._subject.owner_in(self._scene)
            self._cells = self._subject.cells(self._scene, self._owner)
        if self._cells is None:
            return None
        _, columns, row = self._cells
        look = self._scene.services[Runtime].heap.look
        lanes = [look(column, row) for column in columns]
        return None if lanes == self._lanes else lanes

    def _read_field(self) -> list[Any] | None:
        if self._component is None or not self._component.is_valid:
            self._component = self._subject.component_in(self._scene)
        if self._component is None or not self._component.is_valid:
            return None
        return [getattr(self._component, self._subject.name)]

    def look_again(self) -> None:
        """A reload may have given the variable other columns."""
        self._cells = None


def _comparable(value: Any) -> Any:
    """The same in every replay."""
    if isinstance(value, int | float | str | None):
        return value
    return "#", getattr(getattr(value, "_component", value), "_id", 0)
