"""Lists. A list is shared by everything that refers to it."""

from typing import Annotated, Any, TypeVar, cast

from wireplay_engine.world.sums import plain_sum
from wireplay_graphs import types
from wireplay_graphs.conversion import is_none
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.hosting import ask_host, known
from wireplay_graphs.ir.values import Mutable, Value, counting, when
from wireplay_graphs.machine import fast_lists as fast
from wireplay_graphs.machine import operators
from wireplay_graphs.registry import CallSite, Effect
from wireplay_graphs.sequences import has_nan, no_such_item, require_room, require_room_in
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.binding.inlining import Each, inline

T = TypeVar("T")
Numbers = Annotated[Any, Each(types.ListOf(types.INT), types.ListOf(types.FLOAT))]


@built_in("list/range", native=fast.between)
def range_between(start: int, end: int, step: int = 1) -> list[int]:
    """The ints from `start` (or 0) up to, but not including, `end`."""
    if step == 0:
        raise RunFailure(Cause.BAD_VALUE, "a range cannot have a step of zero")
    require_room((end - start) // step)
    return list(range(start, end, step))


@built_in("list/range", native=fast.between)
def range_from_zero(end: int) -> list[int]:
    """The ints from `start` (or 0) up to, but not including, `end`."""
    return range_between(0, end)


@built_in("list/repeat", native=fast.repeat)
def repeat(item: T | None, count: int) -> list[T]:
    """A list that holds one item so many times."""
    require_room(count)
    return [cast(T, item)] * count


@built_in("list/length", native=fast.length)
def length(items: list[T]) -> int:
    """How many items a list has."""
    return len(items)


@built_in("list/is_empty", native=fast.is_empty)
def is_empty(items: list[T]) -> bool:
    """Whether a list has no items."""
    return not items


@built_in("list/append", Effect.CHANGES_FIRST, native=fast.append)
def append(items: list[T], item: T | None) -> None:
    """Adds an item at the end."""
    require_room_in(items, 1)
    items.append(item)  # type: ignore[arg-type]


@built_in("list/insert", Effect.CHANGES_FIRST, native=fast.insert)
def insert(items: list[T], index: int, item: T | None) -> None:
    """Adds an item before the one at `index`."""
    require_room_in(items, 1)
    items.insert(index, item)  # type: ignore[arg-type]


@built_in("list/remove", Effect.CHANGES_FIRST, native=fast.remove)
def remove(items: list[T], item: T | None) -> bool:
    """Takes out the first item that equals this one, and says whether there was one."""
    index = index_of(items, item)
    if index >= 0:
        del items[index]
    return index >= 0


@built_in("list/pop", Effect.CHANGES_FIRST, native=fast.pop)
def pop(items: list[T], index: int = -1) -> T:
    """Takes out an item, the last by default, and gives it."""
    if not -len(items) <= index < len(items):
        raise no_such_item(items, index)
    return items.pop(index)


@built_in("list/clear", Effect.CHANGES_FIRST, native=fast.clear)
def clear(items: list[T]) -> None:
    """Takes out every item."""
    items.clear()


@built_in("list/index_of", native=fast.index_of)
def index_of(items: list[T], item: T | None) -> int:
    """Where an item first stands, from 0, or -1. Whatever is destroyed is found as `none`."""
    if is_none(item):
        gone = (at for at, it in enumerate(items) if is_none(it))
        return items.index(item) if item is not None and item in items else next(gone, -1)
    return items.index(item) if item in items and not has_nan(item) else -1


@built_in("list/slice", native=fast.slice_of, gives_from_first=True)
def slice_of(items: list[T], start: int, end: int | None = None) -> list[T]:
    """A new list of the items from `start` up to `end`, or to the last."""
    return items[start:end]


@built_in("list/copy", native=fast.copy, gives_from_first=True)
def copy(items: list[T]) -> list[T]:
    """A new list with the same items."""
    return items.copy()


@built_in("list/reversed", native=fast.reversed_list, gives_from_first=True)
def reversed_list(items: list[T]) -> list[T]:
    """A new list, last item first."""
    return items[::-1]


def _rank(kind: types.Type, item: Any) -> Any:
    """What an item is ordered by. Python sees an enum's names, not its declared order."""
    if isinstance(kind, types.Enum):
        return kind.indexes[item]
    if isinstance(kind, types.Record):
        return tuple(map(_rank, kind.fields.values(), item))
    return [_rank(kind.item, each) for each in item] if isinstance(kind, types.ListOf) else item


def _sorted(kind: types.Type, items: list[T], by: list[float] | None) -> list[T]:
    keys = _rank(kind, items) if by is None else by
    if len(keys) != len(items):
        raise RunFailure(Cause.BAD_VALUE, f"`by` has {len(keys)} numbers for {len(items)} items")
    try:
        return [items[index] for index in sorted(range(len(items)), key=keys.__getitem__)]
    except TypeError:
        raise RunFailure(
            Cause.BAD_VALUE, "these items have no order; give `by` a number for each"
        ) from None


@inline("list/sorted", is_constant=True)
def sorted_list(site: CallSite, items: list[T], by: list[float] | None = None) -> list[T]:
    """A new list, smallest first: by the items themselves, or by a number for each."""
    kind, pins = site.result_type, cast(tuple[Value, Value], (items, by))
    call = ask_host(_sorted, kind, known(site.builder, kind), *pins, native=fast.sorted_list)
    return cast(list[T], call)


def _best(site: CallSite, items: Any, by: Any, symbol: str) -> Any:
    count = operators.length(items)
    (count == 0).is_an_error("the list is empty", Cause.MISSING_ITEM)
    (operators.length(by) != count).is_an_error("`by` needs one number for each item")
    best, rank = (
        Mutable(count.like(0)),
        Mutable(operators.get_item(by, count.like(0), by.type.item)),
    )
    with counting(count.like(1), count) as index:
        other = operators.get_item(by, index, by.type.item)
        with when(other.compare(symbol, rank.get())):
            best.set(index)
            rank.set(other)
    return operators.get_item(items, best.get(), site.result_type)


@inline("list/smallest", is_constant=True)
def smallest_by(site: CallSite, items: list[T], by: Numbers) -> T:
    """The first item with the smallest number in `by`, which has one for each."""
    return cast(T, _best(site, items, by, "<"))


@inline("list/largest", is_constant=True)
def largest_by(site: CallSite, items: list[T], by: Numbers) -> T:
    """The first item with the largest number in `by`, which has one for each."""
    return cast(T, _best(site, items, by, ">"))


@inline("list/any")
def any_true(tests: list[bool]) -> bool:
    """Whether at least one is true."""
    values = cast(Value, tests)
    return cast(bool, operators.contains(values, values.like(True)))


@inline("list/all")
def all_true(tests: list[bool]) -> bool:
    """Whether none is false."""
    values = cast(Value, tests)
    return cast(bool, ~operators.contains(values, values.like(False)))


@built_in("list/sum", native=fast.sum_of)
def sum_of_ints(items: list[int]) -> int:
    """All the items added up."""
    return sum(items)


@built_in("list/sum", native=fast.sum_of)
def sum_of_floats(items: list[float]) -> float:
    """All the items added up."""
    return plain_sum(items)
