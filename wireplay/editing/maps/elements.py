"""One way to read and change a Tiled file, whichever form it has. Names are those of its XML."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from wireplay_engine.tilemaps.documents import is_on
from wireplay_engine.world.values import Vec2

Value = str | bool | int | float | list[int] | None

LAYERS = ("layer", "objectgroup", "imagelayer", "group")
SHAPES = ("point", "ellipse", "capsule", "polygon", "polyline")


class TiledElement(ABC):
    """A map, a layer, an object, a tileset, a tile, a property, and so on."""

    kind: str

    @abstractmethod
    def get(self, name: str, default: Any = "") -> Any:
        """XML has only text, so whoever takes a value converts it."""

    @abstractmethod
    def set(self, name: str, value: Value) -> None:
        """None takes it out."""

    @abstractmethod
    def is_only(self, name: str) -> bool:
        """Whether it has that value and nothing else."""

    @abstractmethod
    def children(self, *kinds: str) -> list[TiledElement]: ...

    @abstractmethod
    def add(
        self, kind: str, before: TiledElement | None = None, /, **values: Value
    ) -> TiledElement: ...

    @abstractmethod
    def remove(self, child: TiledElement) -> None: ...

    @abstractmethod
    def swap(self, one: TiledElement, other: TiledElement) -> None: ...

    @abstractmethod
    def duplicate(self, child: TiledElement) -> TiledElement:
        """The copy goes last."""

    @abstractmethod
    def walk(self) -> Iterator[TiledElement]:
        """It and all that is in it, known or not."""

    @property
    @abstractmethod
    def data_holder(self) -> TiledElement:
        """What has a tile layer's `encoding`, its `compression` and its chunks."""

    @abstractmethod
    def data(self, is_encoded: bool) -> str | list[int]:
        """The tiles of a data holder or a chunk."""

    @abstractmethod
    def set_data(self, data: str | list[int]) -> None: ...

    @abstractmethod
    def shape(self) -> tuple[str, list[Vec2]]:
        """An object's kind of shape, or "" for a rectangle, and its points if it has any."""

    @abstractmethod
    def set_shape(self, kind: str, points: Sequence[Vec2] = ()) -> None: ...

    @abstractmethod
    def text(self) -> str:
        """The whole file's, from its top element."""

    def number(self, name: str, default: float = 0.0) -> float:
        return float(self.get(name, default) or 0)

    def is_on(self, name: str, default: bool = False) -> bool:
        return is_on(self.get(name, default))

    def property_named(self, name: str) -> TiledElement | None:
        return next((it for it in self.children("property") if it.get("name") == name), None)

    def set_property(self, name: str, value: Value, kind: str = "") -> None:
        """None takes it out. `kind` is for the types that are stored as text, such as "file"."""
        found = self.property_named(name)
        if value is None:
            if found:
                self.remove(found)
            return
        if found is None:  # Tiled keeps them in order
            later = (it for it in self.children("property") if it.get("name") > name)
            found = self.add("property", next(later, None), name=name)
        kinds = {bool: "bool", int: "int", float: "float", str: "string"}
        found.set("type", kind or kinds[type(value)])
        found.set("value", value)


def tidy(number: float) -> int | float:
    """As a file should have it: whole if it can be, and with few decimals."""
    number = round(number, 4)
    return int(number) if number == int(number) else number


def stored(name: str, number: float) -> int | float:
    """A property's value keeps all of its digits."""
    return tidy(number) if name != "value" or tidy(number) == number else number
