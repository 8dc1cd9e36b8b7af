"""A stretch of level ground with no scenery in the way, which need not be searched again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.physics.casting import TOUCHING
from wireplay_engine.physics.contacts import Key, key_of
from wireplay_engine.physics.geometry import UPRIGHT
from wireplay_engine.physics.grid import Index, met_by
from wireplay_engine.physics.riding import footing_on

if TYPE_CHECKING:
    from wireplay_engine.physics.footing import Footing
    from wireplay_engine.physics.rig import Fixture
    from wireplay_engine.physics.rigs import Rigs

_LOOK_AHEAD = 160.0


class Lane:
    def __init__(
        self, index: Index, box: Fixture, ground: Fixture, footing: Footing, room: float
    ) -> None:
        self.ground = ground
        self.key: Key = key_of(box, ground)
        self.left, self.floor, self.right, _ = ground.measure()
        self._footing, self._pose, self._changes = footing, ground.rig.pose, index.scenery_changes
        left, top, right, _ = box.measure()
        self._from, self._to = left - room - _LOOK_AHEAD, right + room + _LOOK_AHEAD
        self._top = top - room - TOUCHING
        seen = self._from, self._top, self._to, self.floor + room
        for other in met_by(box, (index.scenery,), *seen):
            if other is not ground:
                other_left, _, other_right, _ = other.measure()
                if other_right < right:
                    self.left = max(self.left, other_right)
                else:
                    self.right = min(self.right, other_left)

    def is_known(
        self, footing: Footing, index: Index, left: float, top: float, right: float
    ) -> bool:
        """Whether it is as it was found, and was searched as far as this."""
        return (
            self._from < left
            and right < self._to
            and self._top <= top
            and footing is self._footing
            and index.scenery_changes == self._changes
            and self.ground.rig.pose is self._pose
            and self.ground.grid is not None
        )


def find_lane(rigs: Rigs, box: Fixture, footing: Footing, room: float) -> Lane | None:
    """None unless the character stands on a level box that has not moved."""
    ground = rigs.fixture(footing.part, footing.key)
    if ground is None or ground.rig.pose != ground.rig.step_pose:
        return None
    is_as_it_was = footing == footing_on(ground, ground.build.placement(ground.rig.pose))
    if not (is_as_it_was and ground.convex.normals is UPRIGHT and box.meets(ground)):
        return None
    return Lane(rigs.index, box, ground, footing, room)
