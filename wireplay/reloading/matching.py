"""Which objects and components of a scene's or a prefab's new version are which of the old."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

from wireplay.project.plan import NO_PARENT, ComponentStep, ObjectStep, Plan

Step = TypeVar("Step", ObjectStep, ComponentStep)


class Matching:
    """`objects` and `components` give the old step for each new one that has any."""

    def __init__(self, old: Plan, new: Plan, is_prefab: bool) -> None:
        self.old, self.new = old, new
        self.objects: dict[int, int] = {0: 0} if is_prefab else {}
        self.components: dict[int, int] = {}
        parents = [*self.objects.items()] or [(NO_PARENT, NO_PARENT)]
        for now, was in parents:  # which grows as it goes
            before, after = old.children_of(was), new.children_of(now)
            pairs = _pairs(old.objects, before, new.objects, after, _OBJECT_LIKENESSES)
            self.objects |= pairs
            parents += pairs.items()
        for now, was in self.objects.items():
            before, after = old.components_of(was), new.components_of(now)
            self.components |= _pairs(
                old.components, before, new.components, after, _COMPONENT_LIKENESSES
            )


def _pairs(
    old: Sequence[Step],
    before: Sequence[int],
    new: Sequence[Step],
    after: Sequence[int],
    likenesses: Sequence[Callable[[Step], object]],
) -> dict[int, int]:
    """Pairs off, in order, those that are alike in the first way, and then in the next."""
    pairs: dict[int, int] = {}
    for likeness in likenesses:
        if not before or not after:
            break
        alike: dict[object, deque[int]] = {}
        for was in before:
            alike.setdefault(likeness(old[was]), deque()).append(was)
        for now in after:
            if candidates := alike.get(likeness(new[now])):
                pairs[now] = candidates.popleft()
        before = sorted(was for left in alike.values() for was in left)
        after = [now for now in after if now not in pairs]
    return pairs


def _kind_of(step: ComponentStep) -> object:
    return step.template.kind, step.template.name, step.template.graph


# Untouched objects are paired first, so that deleting one of many namesakes leaves the rest alone.
# Then come those that were moved, and then those that were renamed.
_OBJECT_LIKENESSES: list[Callable[[ObjectStep], object]] = [
    lambda step: (step.name, step.position, step.rotation),
    lambda step: step.name,
    lambda step: (step.position, step.rotation, *[it.kind for it in step.template.components]),
]
_COMPONENT_LIKENESSES: list[Callable[[ComponentStep], object]] = [
    lambda step: (_kind_of(step), *step.lanes),
    _kind_of,
]
