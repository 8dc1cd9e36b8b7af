"""What the built-in renderers share: fields that cost nothing until they are set."""

from __future__ import annotations

from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.component import GONE
from wireplay_engine.scene.fields import StoredField
from wireplay_engine.translation.service import Locale
from wireplay_engine.world.columns import Table
from wireplay_engine.world.copying import copy_value
from wireplay_engine.world.curves import Curve, pieces_of, value_in
from wireplay_engine.world.values import Image

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

T = TypeVar("T")
Array = NDArray[Any]


class ImageCodes:
    """A scene service that numbers image paths, so that columns can hold them. 0 is no image."""

    def __init__(self, scene: Scene) -> None:
        self.paths = [Image("")]
        self._codes = {"": 0}

    def code(self, path: str) -> int:
        if path not in self._codes:
            self._codes[path] = len(self.paths)
            self.paths.append(Image(path))
        return self._codes[path]


class CurveCodes:
    """A scene service that numbers curves, so that columns can hold them. 0 is a straight one."""

    def __init__(self, scene: Scene) -> None:
        self.curves = [Curve()]
        self._codes = {Curve(): 0}

    def code(self, curve: Curve) -> int:
        """Raises ValueError if its points make no sense."""
        if curve not in self._codes:
            pieces_of(curve.text)
            self._codes[curve] = len(self.curves)
            self.curves.append(curve)
        return self._codes[curve]

    def bend(self, codes: Array, amounts: Array) -> Array:
        """Each amount from 0 to 1 along the curve with its code."""
        bent = amounts.copy()
        for code in np.unique(codes[codes > 0]):
            pieces, chosen = np.array(pieces_of(self.curves[int(code)].text)), codes == code
            times = np.maximum(amounts[chosen], pieces[0, 0])
            bent[chosen] = value_in(pieces[pieces[1:, 0].searchsorted(times, "right")].T, times)
        return bent


class _LazyField(StoredField):
    """A field whose default needs no work when a component is made."""

    def __get__(self, component: Drawable | None, owner: type) -> Any:
        if component is None:
            return self.default
        if self.name not in component.__dict__:
            component.__dict__[self.name] = copy_value(self.default)
        return component.__dict__[self.name]


class _MarkedField(_LazyField):
    """A value in an attribute. The column `edits` changes with it, for the renderer to see.

    The column hashes the values and does not count them, since a rewind would repeat a count.
    """

    def __set__(self, component: Drawable, value: Any) -> None:
        if self.name == "text" and (locale := component.scene.services.get(Locale)):
            value = locale._note(component, self.name, value)
        before, component.__dict__[self.name] = component.__dict__.get(self.name), value
        is_same = (
            type(value) is type(before) and type(value) in (str, int, bool) and value == before
        )
        if not is_same and component._life != GONE:
            edits = component._table.columns["edits"].cells
            edits[component._row] = hash((edits[component._row], self.name, str(value)))


class _CodedField(_LazyField):
    """A string that is kept as a number, in the column `NAME_code`. The default is 0."""

    is_in_columns = True

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.column = name, f"{name}_code"

    def __get__(self, component: Drawable | None, owner: type) -> Any:
        if component is None:
            return self.default
        component._require_alive()
        code = component._table.columns[self.column].cells[component._row]
        return self._values(component.scene)[code]

    def __set__(self, component: Drawable, value: str) -> None:
        component._require_alive()
        code = self._code(component.scene, value)
        component._table.columns[self.column].cells[component._row] = code

    def cells_for(self, scene: Scene, value: Any) -> dict[str, Any]:
        return {self.column: self._code(scene, value)}

    def _values(self, scene: Scene) -> list[Any]:
        return scene.services[ImageCodes].paths

    def _code(self, scene: Scene, value: str) -> int:
        if not isinstance(value, str | None):
            raise TypeError(f"{self.name} is the path of a picture, not {value!r}")
        return scene.services[ImageCodes].code(value or "")


class _ChoiceField(_CodedField):
    def __init__(self, choices: tuple[str, ...]) -> None:
        super().__init__(choices[0])
        self.choices = list(choices)

    def _values(self, scene: Scene) -> list[Any]:
        return self.choices

    def _code(self, scene: Scene, value: str) -> int:
        if value not in self.choices:
            raise ValueError(f"{self.name} is one of {', '.join(self.choices)}, not {value!r}")
        return self.choices.index(value)


class _CurveField(_CodedField):
    def _values(self, scene: Scene) -> list[Any]:
        return scene.services[CurveCodes].curves

    def _code(self, scene: Scene, value: Any) -> int:
        if not isinstance(value, Curve) or not isinstance(value.text, str):
            raise TypeError(f'{self.name} is a Curve, such as Curve("0 0, 1 1"), not {value!r}')
        return scene.services[CurveCodes].code(value)


def curve_field() -> Curve:
    return cast(Curve, _CurveField(Curve()))


def image_field() -> Image:
    return cast(Image, _CodedField(Image("")))


def choice_field(choices: tuple[T, ...]) -> T:
    """One of some strings. The first is the default."""
    return cast(T, _ChoiceField(cast(tuple[str, ...], choices)))


def marked_field(default: T) -> T:
    return cast(T, _MarkedField(default))


def list_field() -> list[Any]:
    return cast(list[Any], _LazyField([]))


class Drawable(ColumnComponent, abstract=True):
    """A component that is drawn from its table, and so needs no callback."""

    def __init_subclass__(cls, **options: Any) -> None:
        fields = _lazy_fields(cls.__mro__[::-1])
        for name in getattr(cls, "_hidden_defaults", ()):  # the game's own: see `Hideable`
            fields.pop(name, None)
        for name, field in fields.items():
            own = vars(cls).get(name, field)
            if own is not field and not isinstance(own, FunctionType | property):  # a new default
                cls._new_defaults = cls._new_defaults | {name: own}
                setattr(cls, name, field)
        super().__init_subclass__(**options)
        for name in fields.keys() - cls._new_defaults.keys():
            cls._info.own_defaults.pop(name, None)

    @classmethod
    def _table_in(cls, scene: Scene) -> Table:
        table = scene.tables[cls._table_name]
        if "order" not in table.columns:
            super()._table_in(scene)
            for field in _lazy_fields(cls.__mro__).values():
                if isinstance(field, _CodedField):
                    table.column(field.column, "int")
                elif isinstance(field, _MarkedField):
                    table.column("edits", "int")
        return table


def _lazy_fields(classes: tuple[type, ...]) -> dict[str, _LazyField]:
    members = (member for each in classes for member in vars(each).items())
    return {name: member for name, member in members if isinstance(member, _LazyField)}


def frame_seconds(scene: Scene, object_rows: Array) -> Array:
    """How much time passes for each object in this frame: in a pause, none for most."""
    if not scene.paused:
        return np.full(len(object_rows), scene.time.delta)
    return np.where(runs_when_paused(scene, object_rows), scene.time.delta, 0.0)


def runs_when_paused(scene: Scene, object_rows: Array) -> Array:
    """For each object, whether it or one above it does."""
    columns, found = scene.tables["objects"].columns, np.zeros(len(object_rows), bool)
    while scene.time.unpausables[0] and object_rows.any():
        found |= columns["unpausable"].array[object_rows]
        object_rows = columns["parent"].array[object_rows]
    return found
