"""Python nodes and a component that keep a graph's lists and maps, and change them later."""

import re
from collections.abc import Generator, Iterator
from functools import cache

from support.random_programs.kinds import is_container, is_list, item_of, key_of, parts_of
from wireplay import (
    Color,
    Component,
    Context,
    GameError,
    GameObject,
    Hook,
    Scene,
    Sprite,
    Vec2,
    node,
    pure,
)


class Deliberate(Exception):
    """What `py_fail` raises to stand for a mistake in a game's Python."""


def plain(value):
    """A value as text, with the Python types of its containers and numbers."""
    if isinstance(value, dict):
        entries = ", ".join(f"{plain(key)}: {plain(item)}" for key, item in value.items())
        return f"{type(value).__name__}({entries})"
    if isinstance(value, list | tuple):
        return f"{type(value).__name__}({', '.join(map(plain, value))})"
    if value is None or isinstance(value, int | float | str):
        return repr(value)
    owner = getattr(value, "component", value)  # of a graph's instance
    if not isinstance(owner, GameObject | Component):
        return "task"
    return getattr(owner, "game_object", owner).name if owner.is_valid else "gone"


def stir(held, how):
    """Changes a list or a dict in place, using only what it already holds."""
    if not held:
        return
    first = next(iter(held))
    inner = held[first] if isinstance(held, dict) else first
    if how % 5 == 4 and isinstance(inner, list | dict):
        stir(inner, how // 5)
    elif isinstance(held, dict):
        del held[first]
        if how % 3:
            held[first] = inner
    elif how % 3 == 0:
        held.reverse()
    elif how % 3 == 1:
        held.append(first)
    else:
        held.pop()


class Shelf:
    """The latest few lists and maps that Python was given, each with the text of its type."""

    def __init__(self, scene):
        self.kept = []

    def keep(self, kind, held):
        self.kept = [*self.kept[-3:], (kind, held)]

    def stir(self, how):
        for _, held in self.kept:
            stir(held, how)

    def __str__(self):
        return "; ".join(plain(held) for _, held in self.kept)


class Hoarder(Component):
    """Has a list and a map, which it changes in every frame."""

    numbers: list[int] = [4, 5]
    table: dict[str, int] = {"a": 1}
    on_spilled = Hook("Shows its list, in every third frame.", numbers=list[int])

    def on_update(self, dt):
        frame = self.scene.time.frame
        self.numbers.append(frame)
        del self.numbers[:-8]
        self.table["abé"[frame % 3]] = frame
        if frame % 3 == 0:
            self.fire("on_spilled", self.numbers)

    def adopt(self, numbers: list[int]) -> None:
        """Takes the list for its own."""
        self.numbers = numbers

    @pure
    def hoard(self) -> list[int]:
        """Gives its own list."""
        return self.numbers

    def trickle(self, numbers: list[int]) -> Iterator[None]:
        """Adds to the list in this frame and the next."""
        numbers.append(70)
        yield None
        numbers.append(71)


@node
def py_stir(scene: Scene, how: int) -> None:
    """Changes all that is on the shelf."""
    scene.services[Shelf].stir(how)


@node
def py_drop(scene: Scene) -> None:
    """Lets go of all that is on the shelf."""
    scene.services[Shelf].kept.clear()


@node(pure=True)
def py_shelf(scene: Scene) -> str:
    """What is on the shelf."""
    return str(scene.services[Shelf])


@node
def py_fail(how: int) -> int:
    """Raises, or gives a result of the wrong type."""
    if how % 3 == 2:
        return "seven"
    raise (GameError, Deliberate)[how % 3](f"failed with {how}")


@node(outputs={"split": {"words": list[str]}, "blank": {}})
def py_words(text: str) -> tuple[str, list[str]] | str:
    """Takes `split` with a new list, or `blank`."""
    return ("split", text.split()) if text.strip() else "blank"


COMMON = (Hoarder, py_stir, py_drop, py_shelf, py_fail, py_words)
_ANNOTATIONS = {
    "bool": bool,
    "int": int,
    "float": float,
    "string": str,
    "vec2": Vec2,
    "color": Color,
    "object": GameObject | None,
    "Sprite": Sprite | None,
    "Hoarder": Hoarder | None,
}


def has_annotation(kind):
    return all(is_container(part) or part in _ANNOTATIONS for part in parts_of(kind))


def _annotation(kind):
    if not is_container(kind):
        return _ANNOTATIONS[kind]
    item = _annotation(item_of(kind))
    return list[item] if is_list(kind) else dict[_annotation(key_of(kind)), item]


def node_name(verb, kind):
    return "_".join(["py", verb, *re.findall(r"\w+", kind)])


@cache
def nodes_for(kind):
    """The nodes that take one type of list or map."""
    held_type = _annotation(kind)

    def keep(scene: Scene, held: held_type) -> None:
        """Puts it on the shelf."""
        scene.services[Shelf].keep(kind, held)

    def fetch(scene: Scene, fallback: held_type) -> held_type:
        """The oldest of this type on the shelf."""
        return next((it for its, it in scene.services[Shelf].kept if its == kind), fallback)

    def swap(context: Context, held: held_type) -> held_type:
        """Remembers it, and gives the one from last time."""
        last, context.memory["held"] = context.memory.get("held", held), held
        return last

    def change(one: held_type, other: held_type, how: int) -> bool:
        """Changes the first, and says whether the two are the same one."""
        stir(one, how)
        return one is other

    def hold(held: held_type, how: int) -> Generator[float | None, None, held_type]:
        """Changes it after each of two waits, and gives it back."""
        for pause in (None, 0.1):
            yield pause
            stir(held, how)
        return held

    functions = (keep, fetch, swap, change, hold)
    return [
        node(f"custom/{node_name(it.__name__, kind)}", pure=it is fetch)(it) for it in functions
    ]
