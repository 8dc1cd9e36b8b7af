"""Turns the physics world into a `PhysicsState`, and back."""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeGuard

from wireplay_engine.physics.building import kind_of
from wireplay_engine.physics.contacts import Contact, key_of
from wireplay_engine.physics.joint_reading import is_body, is_joint
from wireplay_engine.physics.rig import Fixture, Placement
from wireplay_engine.physics.state import FormerPlace, KnownContact, Overlap, PhysicsState, RigState

if TYPE_CHECKING:
    from wireplay_engine.physics.part import PhysicsPart
    from wireplay_engine.physics.rigs import Rigs
    from wireplay_engine.physics.world import World

_ORDER = attrgetter("_order")


def capture(world: World) -> PhysicsState:
    """Syncing would change the run, so pending changes are stored as pending."""
    rigs = world.rigs
    moved = rigs.moved()
    for part in rigs.changed:
        if not part._active:  # its riders are about to lose it
            build = rigs.build_of.get(part)
            if build and build.rig.part is part:
                moved |= {fixture.part: None for fixture in build.rig.fixtures}
    seen = rigs.watch.parts
    places = dict(rigs.came_from)
    for part in (*moved, *rigs.changed):
        if (build := rigs.build_of.get(part)) and build.fixtures:
            places.setdefault(part, build.placement(build.rig.step_pose))
    return PhysicsState(
        is_exact=world.solver.space is None,
        parts=_active(seen),
        unbuilt=_active(it for it in rigs.changed if it not in seen),
        changed=_active(it for it in rigs.changed if it in seen),
        moved=_active(moved),
        rigs=_rig_states(rigs, moved),
        former_places=tuple(FormerPlace(it, *places[it]) for it in _active(places)),
        overlaps=tuple(
            Overlap(a.part, a.order[1], b.part, b.order[1])
            for a, b in _overlaps(world)
            if a.part._active and b.part._active
        ),
        contacts=tuple(
            KnownContact(*contact.first, *contact.second, key[2])
            for key, contact in sorted(world.contacts.known.items())
        ),
        joints=_active(world.joints.members),
    )


def _active(components: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(sorted([it for it in components if it._active], key=_ORDER))


def _overlaps(world: World) -> list[tuple[Fixture, Fixture]]:
    pairs = sorted(world.triggers.overlaps.items())
    return [(a, b) if a.order < b.order else (b, a) for _, (a, b) in pairs]


def _rig_states(rigs: Rigs, moved: dict[PhysicsPart, None]) -> tuple[RigState, ...]:
    stirred = rigs.stirred | {it.rig: None for it in rigs.added}
    stirred |= {rigs.build_of[it].rig: None for it in rigs.edited if it in rigs.build_of}
    scenery = [
        it for it in rigs.by_kind["static"] if it.has_moved or it in stirred or it.part in moved
    ]
    scenery.sort(key=lambda it: it.part._order)
    movers = (it for kind in ("kinematic", "dynamic", "character") for it in rigs.by_kind[kind])
    return tuple(
        RigState(it.part, it.kind, it.pose, it.step_pose, it.has_moved, it in stirred, it.is_asleep)
        for it in (*scenery, *movers)
        if it.part._active
    )


def seen_parts(state: PhysicsState) -> dict[PhysicsPart, None]:
    return _parts(state.parts)


def restore(world: World, state: PhysicsState) -> None:
    """Into a world whose rigs are `emptied`. A part that the game no longer has is None."""
    rigs = world.rigs
    rigs.changed = {it: None for it in seen_parts(state) if it not in rigs.edited}
    rigs.catch_up({})  # its problems were reported before, or their parts are in `state.changed`
    rigs.stirred.clear()
    rigs.added.clear()
    for saved in state.rigs:
        _restore_rig(rigs, saved)
    rigs.changed |= _parts(state.unbuilt) | _parts(state.changed)
    rigs.carried = _parts(state.moved)
    rigs.came_from = {
        part: Placement(frame, mark) for part, frame, mark in state.former_places if _is_part(part)
    }
    for first, first_key, second, second_key in state.overlaps:
        a, b = rigs.fixture(first, first_key), rigs.fixture(second, second_key)
        if a and b:
            world.triggers.overlaps[key_of(a, b)] = a, b
        elif left := a or b:  # the shape that it overlapped was rebuilt
            rigs.added[left] = None
    for known in state.contacts:
        sides = _side(*known[:2]), _side(*known[2:4])
        if sides[0] and sides[1] and sides[0][0] is not sides[1][0]:
            pair = sorted(filter(None, sides), key=lambda it: it[0]._order)
            world.contacts.recall(Contact(pair[0], pair[1]), known.is_trigger)
    for member in state.joints:
        if is_joint(member) or is_body(member):
            world.joints.add(member)
    world.solver.is_restored = not state.is_exact


def _is_part(component: object) -> TypeGuard[PhysicsPart]:
    return getattr(component, "_role", "") in ("collider", "terrain", "body", "character")


def _parts(components: Iterable[object]) -> dict[PhysicsPart, None]:
    return {it: None for it in components if _is_part(it) and it._active}


def _restore_rig(rigs: Rigs, saved: RigState) -> None:
    part = saved.part
    if not _is_part(part) or not (rig := rigs.rig_of.get(part)):
        return
    if kind_of(part) != saved.kind:  # the next step makes it anew
        rigs.remove(part)
        rigs.changed[part] = None
        return
    rigs.move(rig, saved.pose)
    rig.step_pose, rig.has_moved, rig.is_asleep = saved.step_pose, saved.has_moved, saved.is_asleep
    if saved.is_stirred:
        rigs.stirred[rig] = None
    else:
        rigs.stirred.pop(rig, None)
    rigs.generation += 1
    rig.serial = rigs.generation
    rigs.by_kind[rig.kind][rig] = rigs.by_kind[rig.kind].pop(rig)


def _side(part: object, mover: object) -> tuple[PhysicsPart, PhysicsPart] | None:
    if not _is_part(part):
        return None
    return part, mover if _is_part(mover) else part
