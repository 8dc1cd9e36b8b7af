"""Objects that exist only as rows, which the layer with machine code spawns and destroys.

Such a *bare* object *wakes* when Python first asks for it: it gets its `GameObject` and its
components, and is an ordinary object from then on. Waking runs no callback, and cannot be seen.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from wireplay_engine.scene.batching import Allowance
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.update_set import UpdateSet


class BareObjects(Protocol):
    """What the scene asks of that layer."""

    @property
    def has_doomed(self) -> bool: ...

    def wake_all(self) -> None: ...

    def wake_for(self, name_or_tag: str) -> None:
        """Wakes those whose prefab has that name or tag in it."""

    def wake_switched(self) -> None:
        """Wakes those whose prefab has an object that is persistent or runs when paused."""

    def wake_children(self, row: int) -> None:
        """Wakes those that were spawned under an ordinary object."""

    def note_sought(self, name: str) -> None:
        """From now on, making or deleting an object of that name changes what `find` may give."""

    def stop(self) -> None:
        """Wakes all, and decides afresh what may be bare."""

    def destroy(self, row: int) -> bool:
        """Destroys the object in a row if it is the root of a bare prefab, and says whether."""

    def lay(self, update_set: UpdateSet) -> None:
        """Gives the newcomers their slots."""

    def note_owed_start(self) -> None:
        """A component is about to join those that are owed a start, after all that are bare."""

    def start(self, upto: int) -> None:
        """Starts the newcomers up to a count that `note_owed_start` left in the scene's list."""

    def end_starts(self) -> None:
        """Forgets the newcomers that have had their start."""

    def owed_a_start(self, upto: int) -> list[Component]:
        """Hands over the newcomers up to that count, for Python to start. All must be awake."""

    def wake_doomed(self) -> None:
        """An ordinary object is about to be doomed, and must come after them."""

    def delete_doomed(self, allowance: Allowance) -> bool:
        """Deletes wave after wave. False if it came to an ordinary object, or to the allowance."""
