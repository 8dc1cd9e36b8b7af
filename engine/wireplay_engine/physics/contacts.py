"""Who touches whom, and the hooks that tell them of a change."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.scene.component import DYING, GONE
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.physics.geometry import Point
    from wireplay_engine.physics.part import PhysicsPart
    from wireplay_engine.physics.rig import Fixture

# The creation order of two components, older first, and whether a trigger is involved.
Key = tuple[int, int, bool]


class Contact(NamedTuple):
    """Each side is a component with a shape, then the one that moves it."""

    first: tuple[PhysicsPart, PhysicsPart]
    second: tuple[PhysicsPart, PhysicsPart]
    point: Point = (0.0, 0.0)
    normal: Point = (0.0, 0.0)  # away from the second

    @property
    def is_live(self) -> bool:
        return self.first[0]._active and self.second[0]._active


def key_of(a: Fixture, b: Fixture) -> Key:
    first, second = a.order[0], b.order[0]
    trigger = bool(a.surface.trigger or b.surface.trigger)
    return (first, second, trigger) if first < second else (second, first, trigger)


class Contacts:
    """A step fills `found`, and `announce` compares that with what the game was last told.

    A contact lasts while each step finds it again, or while the solver holds it.
    """

    def __init__(self) -> None:
        self.found: dict[Key, Contact] = {}
        self.known: dict[Key, Contact] = {}
        self._holds: dict[Key, int] = {}
        self._in_doubt: dict[Key, object] = {}  # those that end unless they are found or held
        self._keys_of: dict[PhysicsPart, dict[Key, None]] = {}
        self._starting: Key | None = None
        self._untold: list[Callable[[], None]] = []

    def add(
        self, a: Fixture, b: Fixture, point: Point = (0.0, 0.0), normal: Point = (0.0, 0.0)
    ) -> None:
        """Notes a contact whose normal points away from `b`."""
        key = key_of(a, b)
        if key not in self.found:
            if a.order > b.order:
                a, b, normal = b, a, (-normal[0], -normal[1])
            self.found[key] = Contact((a.part, a.rig.part), (b.part, b.rig.part), point, normal)

    def keep(self, key: Key) -> bool:
        """Notes a contact again, if the game knows of it. That needs no point and no normal."""
        if contact := self.known.get(key):
            self.found[key] = contact
        return contact is not None

    def hold(self, key: Key) -> None:
        self._holds[key] = self._holds.get(key, 0) + 1

    def let_go(self, key: Key) -> None:
        self._holds[key] -= 1
        if not self._holds[key]:
            del self._holds[key]
            self._in_doubt[key] = None

    def recall(self, contact: Contact, is_trigger: bool) -> None:
        """Takes a contact for one that the game has been told of."""
        key = contact.first[0]._order, contact.second[0]._order, is_trigger
        self._know(key, contact)
        self._in_doubt[key] = None

    def announce(self) -> None:
        """Fires the hooks: ends, then starts, each in the order the components were made."""
        found, doubted, known = self.found, self._in_doubt, self.known
        if not found and not doubted:
            return
        self.found = {}
        if list(found) == list(doubted) and found.keys() <= known.keys():
            return
        ends = [key for key in doubted if key not in found and key not in self._holds]
        # Those that are to end stay in doubt until they have, in case a hook raises.
        self._in_doubt = {**found, **dict.fromkeys(ends)}
        for key in sorted(ends):
            self._end(key)
            del self._in_doubt[key]
        for key in sorted([key for key in found if key not in known]):
            # An earlier hook may have used one up: a bullet hits only one of two enemies.
            if found[key].is_live:
                self._start(key, found[key])

    def end_all(self, part: PhysicsPart) -> None:
        for key in sorted(self._keys_of.get(part, ())):
            if key == self._starting:
                # An end waits until both have heard the start, unless the object is about to go.
                if part.game_object._life != DYING:
                    continue
                self._tell_of_start()
            self._end(key)

    def _know(self, key: Key, contact: Contact) -> None:
        self.known[key] = contact
        self._keys_of.setdefault(contact.first[0], {})[key] = None
        self._keys_of.setdefault(contact.second[0], {})[key] = None

    def _start(self, key: Key, contact: Contact) -> None:
        self._know(key, contact)
        first, second, point, normal = contact
        hook, zero = "on_trigger_enter" if key[2] else "on_collision_start", Vec2(0.0, 0.0)
        if not _may_hear(hook, first) and not _may_hear(hook, second):
            return
        self._untold = [
            partial(_tell, side, hook, other[0], *(() if key[2] else (Vec2(*point), away)))
            for side, other, away in (
                (first, second, zero + normal),
                (second, first, zero - normal),
            )
        ]
        self._starting = key
        try:
            self._tell_of_start()
        finally:
            self._starting = None
        if not contact.is_live:
            self._end(key)

    def _tell_of_start(self) -> None:
        while self._untold:
            self._untold.pop(0)()

    def _end(self, key: Key) -> None:
        contact = self.known.pop(key, None)
        if contact is None:
            return
        for part in (contact.first[0], contact.second[0]):
            self._keys_of[part].pop(key)
            if not self._keys_of[part]:
                del self._keys_of[part]
        hook = "on_trigger_exit" if key[2] else "on_collision_end"
        if _may_hear(hook, contact.first) or _may_hear(hook, contact.second):
            _tell(contact.first, hook, contact.second[0])
            _tell(contact.second, hook, contact.first[0])


def _may_hear(hook: str, side: tuple[PhysicsPart, PhysicsPart]) -> bool:
    """Most of the contacts in a pile have no listener."""
    part, mover = side
    if part.game_object is not mover.game_object:
        return True
    for each in part.game_object._components:
        if each._attachments or each._hooks.values or callable(getattr(type(each), hook, None)):
            return True
    return False


def _tell(
    side: tuple[PhysicsPart, PhysicsPart], hook: str, other: PhysicsPart, *rest: Vec2
) -> None:
    part, mover = side
    listeners = (part,) if part.game_object is mover.game_object else side
    for listener in listeners:
        if other.game_object._life != GONE:
            listener.fire(hook, other.game_object, *rest)
