"""The one walk over objects and their components, for whatever copies or stores them.

Clones, snapshots, saved games and a test's `state_hash` each say only what they keep of a value,
and what they add. A checkpoint copies the tables whole, and asks the same schema about the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from wireplay_engine.scene.component import Component
from wireplay_engine.scene.hooks import Attachment
from wireplay_engine.scene.schema import schema_of

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject

Entry = dict[str, Any]
TRANSFORM = ("position", "rotation", "scale")
FLAGS = ("run_when_paused", "persistent")


class Walker:
    """Gives an entry for each object, which holds one for each of its components."""

    def walk(self, objects: Iterable[GameObject]) -> list[Entry]:
        return [
            {
                "id": it._id,
                "name": str(it._name),
                "parent": it._parent._id if it._parent else None,
                "active": it._active,
                "tags": [str(tag) for tag in it._tags],
                **self.more_of_object(it),
                "components": [self._component(each) for each in self.components_of(it)],
            }
            for it in objects
        ]

    def _component(self, it: Component) -> Entry:
        fields = {name: getattr(it, name) for name in schema_of(type(it)).fields}
        return {
            "id": it._id,
            "class": self.class_of(it),
            "name": it.component_name,
            "enabled": it._enabled,
            "fields": self.keep(fields, it),
            **self.more_of_component(it),
        }

    def components_of(self, it: GameObject) -> list[Component]:
        return it._components

    def class_of(self, it: Component) -> Any:
        return type(it)

    def keep(self, values: Mapping[str, Any], owner: Component) -> Mapping[str, Any]:
        return values

    def more_of_object(self, it: GameObject) -> Entry:
        return {name: getattr(it, name) for name in TRANSFORM + FLAGS}

    def more_of_component(self, it: Component) -> Entry:
        return {}


def fill_object(it: GameObject, entry: Entry, names: Iterable[str]) -> None:
    for name in names:
        setattr(it, name, entry[name])


def fill_component(it: Component, entry: Entry, copy: Callable[[Any], Any]) -> None:
    it.component_name = entry["name"]
    for name, value in entry["fields"].items():
        setattr(it, name, copy(value))


def fill_attachment(it: Attachment, values: Mapping[str, Any], copy: Callable[[Any], Any]) -> None:
    it._restore({name: copy(value) for name, value in values.items()})
