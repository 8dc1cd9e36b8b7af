"""Decides, in each step, which joints and grips have a link in pymunk, and which break."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_engine.physics.building import origin_in
from wireplay_engine.physics.geometry import Point, Pose
from wireplay_engine.physics.joint_reading import is_body, is_joint, layout_of, tuning_of
from wireplay_engine.physics.rig import AT_ORIGIN, Rig
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.values import RADIANS_PER_DEGREE

if TYPE_CHECKING:
    from wireplay_engine.physics.body import Body
    from wireplay_engine.physics.joint import Joint
    from wireplay_engine.physics.links import Link
    from wireplay_engine.physics.rigs import Rigs
    from wireplay_engine.physics.space import Space


class End(NamedTuple):
    """One end of a joint. Without a dynamic rig it follows its object, and nothing moves it."""

    game_object: GameObject | None = None
    rig: Rig | None = None
    origin: Pose = AT_ORIGIN  # of the object, in a dynamic rig's space
    scale: Point = (1.0, 1.0)
    solids: tuple[Rig, ...] = ()  # what the other end passes through

    @property
    def is_dynamic(self) -> bool:
        return self.rig is not None and self.rig.kind == "dynamic"


class Joints:
    def __init__(self, rigs: Rigs) -> None:
        self._rigs = rigs
        self.members: dict[Joint | Body, None] = {}  # a Body is one while it is held
        self.links: dict[Joint | Body, Link] = {}
        self._is_sorted = True
        self._generation = -1  # of the rigs, when the ends were last looked at
        self._wanted: list[tuple[Joint | Body, End, End]] = []
        self._orphans: list[Joint] = []
        self._last_problem: dict[Joint, str] = {}

    def add(self, member: Joint | Body) -> None:
        self.members[member], self._is_sorted = None, False

    def review(self) -> None:
        """Takes out the links that no longer fit. It comes before pymunk loses any body."""
        if not self._is_sorted:
            self.members = dict.fromkeys(sorted(self.members, key=lambda it: it._order))
            self._is_sorted = True
        self._wanted.clear()
        problems = []
        for member in list(self.members):
            if is_body(member):
                self._review_grip(member)
            elif not member._active:
                self._leave(member)
            elif is_joint(member):
                try:
                    self._review_joint(member)
                except GameError as error:
                    self._unlink(member)
                    if self._last_problem.get(member) != str(error):
                        self._last_problem[member] = str(error)
                        problems.append((error, member))
        self._generation = self._rigs.generation
        for problem, joint in problems:
            joint.scene.report(problem, joint, "physics")

    def connect(self, open_space: Callable[[], Space], dt: float) -> None:
        for member, own, other in self._wanted:
            from wireplay_engine.physics.links import GripLink, JointLink  # and so pymunk

            kind: Any = GripLink if is_body(member) else JointLink
            self.links[member] = kind(open_space(), member, own, other)
        self._wanted.clear()
        for link in self.links.values():
            link.prepare(dt)

    def settle(self, dt: float) -> None:
        """After a step: notes the forces, and ends the joints that broke or lost an end."""
        broken = []
        for joint, link in self.links.items():
            if is_joint(joint):
                joint._force = link.impulse / dt
                if 0 < joint.break_force < joint._force:
                    broken.append((joint, joint._force))
        orphans, self._orphans = self._orphans, []
        for joint, force in broken:
            try:
                joint.fire("on_joint_broken", joint.other, force)
            finally:
                if joint.is_valid:
                    joint.enabled = False
        for joint in orphans:
            if joint.is_valid and joint._is_orphaned:
                joint.enabled = False

    def close(self) -> None:
        for member in list(self.links):
            self._unlink(member)

    def _review_grip(self, body: Body) -> None:
        rig, link = self._rigs.rig_of.get(body), self.links.get(body)
        if body._grip is None or rig is None or rig.kind != "dynamic":
            body._grip = None
            self._leave(body)
        elif link is None or link.made_for != (rig, body._grip.point):
            self._unlink(body)
            self._wanted.append((body, End(body.game_object, rig), End()))

    def _review_joint(self, joint: Joint) -> None:
        link, other = self.links.get(joint), joint.other
        is_same = joint._rest is not None and layout_of(joint) == joint._rest_layout
        is_kept = link is not None and is_same and link.made_for == joint.collide
        if not is_kept or (link and link.tuning != tuning_of(joint)):
            joint._check()
        if joint._is_orphaned or (other is not None and not other.active_in_hierarchy):
            self._unlink(joint)
            joint._rest = None
            self._orphans += [joint] * joint._is_orphaned
            return
        if link and is_kept and link.is_steady and self._generation == self._rigs.generation:
            return
        ends = self._end(joint.game_object), self._end(other)
        if link and is_kept and link.ends == ends:
            if not link.is_steady:
                link.check_posts()
            return
        self._unlink(joint)
        joint._check()
        if ends[0].rig is ends[1].rig is not None:
            raise GameError("both ends of a joint are on the same body")
        if not any(_has_body(it.game_object) for it in ends):
            raise GameError("a joint needs a Body on its object, or on the other")
        joint._rest, joint._rest_layout = joint._current_rest(), layout_of(joint)
        joint._has_lost_other = False
        self._last_problem.pop(joint, None)
        if ends[0].is_dynamic or ends[1].is_dynamic:
            self._wanted.append((joint, *ends))

    def _end(self, game_object: GameObject | None) -> End:
        if game_object is None:
            return End()
        rigs = self._rigs
        rig = rigs.driver_of(game_object)
        position, degrees, scale = game_object._world()
        if rig is None:
            parts: list[Any] = game_object._components
            solids = tuple(rigs.rig_of[it] for it in parts if it in rigs.rig_of)
            return End(game_object, None, AT_ORIGIN, scale, solids)
        origin = AT_ORIGIN
        if rig.kind == "dynamic" and rig.part.game_object is not game_object:
            origin = origin_in(rig, position, degrees * RADIANS_PER_DEGREE)
        return End(game_object, rig, origin, scale, (rig,))

    def _unlink(self, member: Joint | Body) -> None:
        if link := self.links.pop(member, None):
            link.remove()
            if is_joint(member):
                member._force = 0.0

    def _leave(self, member: Any) -> None:
        self._unlink(member)
        del self.members[member]
        self._last_problem.pop(member, None)


def _has_body(game_object: GameObject | None) -> bool:
    lineage = game_object._lineage() if game_object else ()
    return any(is_body(it) for each in lineage for it in each._components)
