"""Text, and the files that text can name."""

import math
from typing import Annotated, Any

from wireplay_engine.scene.scene import Scene
from wireplay_graphs.conversion import to_text
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.values import Value
from wireplay_graphs.lowering import converting, interpolation
from wireplay_graphs.machine import fast_strings as fast
from wireplay_graphs.registry import Effect
from wireplay_graphs.sequences import require_room
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.binding.inlining import Text, inline
from wireplay_nodes.running.references import FONT, IMAGE, PREFAB, SCENE_FILE, SOUND
from wireplay_nodes.running.runtime import Runtime


@built_in("debug/log", Effect.ACTION, only_looks=True)
def log(scene: Scene, value: object) -> None:
    """Prints one line to standard output."""
    scene.services[Runtime].on_log(to_text(value))


@inline("string/string")
def string(value: object) -> Text:
    """Any value as text, as `log` would print it."""
    assert isinstance(value, Value)
    return interpolation.joined([interpolation.piece(value, "")])


@built_in("string/length", native=fast.length)
def length(text: str) -> int:
    """How many characters a string has."""
    return len(text)


@built_in("string/is_empty", native=fast.is_empty)
def is_empty(text: str) -> bool:
    """Whether a string has no characters."""
    return not text


@built_in("string/upper")
def upper(text: str) -> str:
    """The text in capitals."""
    return text.upper()


@built_in("string/lower")
def lower(text: str) -> str:
    """The text in small letters."""
    return text.lower()


@built_in("string/trim", native=fast.trim)
def trim(text: str) -> str:
    """The text without the spaces at its ends."""
    return text.strip()


@built_in("string/starts_with", native=fast.starts_with)
def starts_with(text: str, prefix: str) -> bool:
    """Whether the text begins that way."""
    return text.startswith(prefix)


@built_in("string/ends_with", native=fast.ends_with)
def ends_with(text: str, suffix: str) -> bool:
    """Whether the text ends that way."""
    return text.endswith(suffix)


@built_in("string/index_of", native=fast.index_of)
def index_of(text: str, part: str) -> int:
    """Where a part first stands in the text, from 0, or -1."""
    return text.find(part)


@built_in("string/slice", native=fast.slice_of)
def slice_of(text: str, start: int, end: int | None = None) -> str:
    """The characters from `start` up to `end`, or to the last."""
    return text[start:end]


@built_in("string/replace", native=fast.replace)
def replace(text: str, old: str, new: str) -> str:
    """The text with `new` wherever it had `old`."""
    require_room(len(text) + text.count(old) * (len(new) - len(old)))
    return text.replace(old, new)


@built_in("string/split", native=fast.split)
def split(text: str, separator: str = " ") -> list[str]:
    """The pieces between the separators. An empty separator gives each character."""
    return text.split(separator) if separator else list(text)


@built_in("string/join", native=fast.join)
def join(pieces: list[str], separator: str = "") -> str:
    """The pieces as one string."""
    require_room(sum(map(len, pieces)) + len(separator) * len(pieces))
    return separator.join(pieces)


@built_in("math/int")
def int_of_text(value: str) -> int:
    """The value as an int. A fraction is cut off, true is 1, and an enum's first choice is 0."""
    try:
        return int(value)
    except ValueError:
        return int(float_of_text(value))


@built_in("math/float")
def float_of_text(value: str) -> float:
    """The value as a float."""
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise RunFailure(Cause.BAD_VALUE, f'"{value[:40]}" is not a number')
    return number


@inline("file/image")
def image(path: Text) -> Annotated[Any, IMAGE]:
    """The image at a path that is worked out while the game runs."""
    return converting.convert(path, IMAGE)


@inline("file/sound")
def sound(path: Text) -> Annotated[Any, SOUND]:
    """The sound at a path that is worked out while the game runs."""
    return converting.convert(path, SOUND)


@inline("file/font")
def font(path: Text) -> Annotated[Any, FONT]:
    """The font at a path that is worked out while the game runs."""
    return converting.convert(path, FONT)


@inline("file/prefab")
def prefab(path: Text) -> Annotated[Any, PREFAB]:
    """The prefab at a path that is worked out while the game runs."""
    return converting.convert(path, PREFAB)


@inline("file/scene")
def scene(path: Text) -> Annotated[Any, SCENE_FILE]:
    """The scene file at a path that is worked out while the game runs."""
    return converting.convert(path, SCENE_FILE)
