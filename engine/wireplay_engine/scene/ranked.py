"""Objects in the order in which they joined, although a bare one is listed only when it wakes."""

from __future__ import annotations

from collections.abc import Iterable
from operator import itemgetter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject


class Ranked(dict["GameObject", int]):
    """Each has a rank: twice its id if it joined as it was made, or else `rank_after`."""

    __slots__ = ("_is_sorted",)

    def __init__(self, members: Iterable[GameObject] = ()) -> None:
        super().__init__(dict.fromkeys(members, 0))
        self._is_sorted = True

    def add_new(self, game_object: GameObject) -> None:
        self[game_object] = 2 * game_object._id

    def add_woken(self, game_object: GameObject) -> None:
        self.add_new(game_object)
        self._is_sorted = False

    def in_order(self) -> Ranked:
        if not self._is_sorted:
            members, self._is_sorted = sorted(self.items(), key=itemgetter(1)), True
            self.clear()
            self.update(members)
        return self


def rank_after(last_id: int) -> int:
    return 2 * last_id + 1
