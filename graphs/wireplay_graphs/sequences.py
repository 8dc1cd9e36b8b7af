"""The operators on strings, lists and maps, as Python runs them, and the limits on their size."""

from collections.abc import Iterator
from typing import Any

from wireplay_graphs.conversion import is_none, to_text
from wireplay_graphs.failures import Cause, RunFailure

LONGEST_SEQUENCE = 1 << 24
TOO_LONG = f"a string, a list or a map cannot be longer than {LONGEST_SEQUENCE:,}"
MOST_VALUES = 1 << 26
TOO_HEAVY = f"a list or a map cannot hold more than {MOST_VALUES:,} values and characters in all"
_FEWEST_TO_WEIGH = 8
_HOLDERS = (list, dict, tuple)


def require_room(length: int) -> None:
    if length > LONGEST_SEQUENCE:
        raise RunFailure(Cause.TOO_LARGE, TOO_LONG)


def require_room_in(holder: Any, more: int) -> None:
    """Before a list or a map grows. It is weighed each time that its length doubles."""
    length = len(holder)
    if length + more > LONGEST_SEQUENCE:
        raise RunFailure(Cause.TOO_LARGE, TOO_LONG)
    if (length + more) ^ length > length >= _FEWEST_TO_WEIGH:
        latest = holder[next(reversed(holder))] if isinstance(holder, dict) else holder[-1]
        if _weight(latest) * length > MOST_VALUES < _weight(holder):
            raise RunFailure(Cause.TOO_LARGE, TOO_HEAVY)


def parts_in(value: Any, opens_numbers: bool = True) -> Iterator[Any]:
    """The value and all that it holds, at any depth. A list or a map is looked into only once."""
    waiting, opened = [value], set()
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, tuple):
            waiting += part
        elif isinstance(part, _HOLDERS) and id(part) not in opened:
            opened.add(id(part))
            if opens_numbers or not _is_list_of_numbers(part):
                waiting += [*part, *part.values()] if isinstance(part, dict) else part


def _is_list_of_numbers(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], int | float)


def _weight(value: Any) -> int:
    """One for each part but a record. Characters and listed numbers count once, if shared."""
    count, lengths = 0, {}
    for part in parts_in(value, opens_numbers=False):
        count += not isinstance(part, tuple)
        if isinstance(part, str) or _is_list_of_numbers(part):
            lengths[id(part)] = len(part)
    return count + sum(lengths.values())


def joined(one: Any, other: Any) -> Any:
    require_room(len(one) + len(other))
    return one + other


def append(items: list[Any], item: Any) -> None:
    require_room_in(items, 1)
    items.append(item)


def values_of(entries: dict[Any, Any]) -> list[Any]:
    return list(entries.values())


def extend(items: list[Any], more: list[Any]) -> None:
    require_room_in(items, len(more))
    items += more


def interpolated(template: str, *values: Any) -> str:
    text = template.format(*values)
    require_room(len(text))
    return text


def concatenated(*pieces: str) -> str:
    require_room(sum(map(len, pieces)))
    return "".join(pieces)


def list_of(*items: Any) -> list[Any]:
    return list(items)


def deep_copy(value: Any) -> Any:
    if isinstance(value, list):
        return [deep_copy(item) for item in value]
    if isinstance(value, dict):
        return {key: deep_copy(item) for key, item in value.items()}
    return tuple.__new__(type(value), map(deep_copy, value)) if isinstance(value, tuple) else value


def get_item(holder: Any, index: Any) -> Any:
    try:
        return holder[index]
    except LookupError:
        raise no_such_item(holder, index) from None


def set_item(items: list[Any], index: int, value: Any) -> None:
    try:
        items[index] = value
    except LookupError:
        raise no_such_item(items, index) from None


def set_entry(entries: dict[Any, Any], key: Any, value: Any) -> None:
    if key not in entries:
        require_room_in(entries, 1)
    entries[key] = value


def no_such_item(holder: Any, index: Any) -> RunFailure:
    if isinstance(holder, dict):
        return RunFailure(Cause.MISSING_ITEM, f"the map has no key `{to_text(index)[:60]}`")
    what = "string" if isinstance(holder, str) else "list"
    message = f"there is no item {index} in a {what} of length {len(holder)}"
    return RunFailure(Cause.MISSING_ITEM, message)


def has_nan(value: Any) -> bool:
    """Such a value equals nothing, although Python finds it in a list by its identity."""
    if not isinstance(value, _HOLDERS):
        return bool(value != value)
    for part in parts_in(value):  # noqa: SIM110 (a second generator costs a third more)
        if isinstance(part, float) and part != part:
            return True
    return False


def equal_with_floats(one: Any, other: Any) -> bool:
    return one == other and not has_nan(one)


def holds_floats(holder: Any, item: Any) -> bool:
    return item in holder and not has_nan(item)


def holds_gone(holder: Any) -> bool:
    """As for `==`, whatever is destroyed equals none."""
    return any(map(is_none, holder))
