"""What running code calls to grow or copy strings, lists and maps, within the length limit."""

from typing import Any

from wireplay_graphs.conversion import RunFailure

LONGEST_SEQUENCE = 1 << 24


def require_room(length: int) -> None:
    if length > LONGEST_SEQUENCE:
        raise RunFailure(f"a string or a list cannot be longer than {LONGEST_SEQUENCE:,}")


def joined(one: Any, other: Any) -> Any:
    require_room(len(one) + len(other))
    return one + other


def extend(items: list[Any], more: list[Any]) -> None:
    require_room(len(items) + len(more))
    items += more


def concatenated(*pieces: str) -> str:
    require_room(sum(map(len, pieces)))
    return "".join(pieces)


def deep_copy(value: Any) -> Any:
    if isinstance(value, list):
        return [deep_copy(item) for item in value]
    if isinstance(value, dict):
        return {key: deep_copy(item) for key, item in value.items()}
    return tuple.__new__(type(value), map(deep_copy, value)) if isinstance(value, tuple) else value
