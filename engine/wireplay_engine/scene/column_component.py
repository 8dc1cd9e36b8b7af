"""Components whose numbers live in columns, where machine code and NumPy can reach them."""

from __future__ import annotations

import inspect
from collections import Counter
from typing import TYPE_CHECKING, Any, ClassVar

from wireplay_engine.scene.component import ALIVE, GONE, Component
from wireplay_engine.scene.fields import ComponentInfo, StoredField
from wireplay_engine.world.columns import Kind, Table
from wireplay_engine.world.values import Color, Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_KINDS: dict[Any, Kind] = {float: "float", int: "int", bool: "bool", Vec2: "float", Color: "float"}
# A class that is defined again, perhaps with other fields, needs a table of its own.
_definitions: Counter[str] = Counter()


class ColumnField(StoredField):
    """A field in one column, or in one for each part, such as `color.r`."""

    is_in_columns = True

    def __init__(self, name: str, value_type: Any, default: Any) -> None:
        super().__init__(default)
        self.kind = _KINDS[value_type]
        self.record = value_type if value_type in (Vec2, Color) else None
        self.lanes: dict[str, Any] = (
            {f"{name}.{part}": it for part, it in zip(value_type._fields, default, strict=True)}
            if self.record
            else {name: default}
        )
        self.name = name

    def cells_for(self, scene: Scene, value: Any) -> dict[str, Any]:
        return dict(zip(self.lanes, value if self.record else (value,), strict=True))

    def __get__(self, component: ColumnComponent | None, owner: type) -> Any:
        if component is None:
            return self.default
        if component._life == GONE:
            component._require_alive()
        columns, row = component._table.columns, component._row
        if self.record is None:
            return columns[self.name].cells[row]
        return tuple.__new__(self.record, [columns[lane].cells[row] for lane in self.lanes])

    def __set__(self, component: ColumnComponent, value: Any) -> None:
        if component._life == GONE:
            component._require_alive()
        columns, row = component._table.columns, component._row
        try:
            if self.record is None:
                columns[self.name].cells[row] = value
            else:
                for lane, part in list(zip(self.lanes, value, strict=True)):
                    columns[lane].cells[row] = part
        except (TypeError, ValueError):
            wanted = self.record.__name__ if self.record else self.kind
            place = f"{type(component).__name__}.{self.name}"
            raise TypeError(f"{place} is of type {wanted}, and cannot hold {value!r}") from None


class ColumnComponent(Component):
    """Its plain float, int, bool, Vec2 and Color fields are columns of one table for the class.

    The table also has `object` (its object's row), `active` and `order` (creation order). The
    objects table gets a column with the handle of each object's first such component. A further
    subclass shares the table and the column fields of the class that it extends.
    """

    _table_name: ClassVar[str] = ""
    _table_class: ClassVar[type[ColumnComponent]]
    _column_fields: ClassVar[dict[str, ColumnField]] = {}
    _new_defaults: ClassVar[dict[str, Any]] = {}
    # A class whose `_set_active` only sets these cells in a new row can still be spawned bare.
    _cells_when_active: ClassVar[dict[str, bool]] = {}
    _table: Table
    _row: int

    def __init_subclass__(cls, *, abstract: bool = False, **options: Any) -> None:
        super().__init_subclass__(**options)
        if abstract:
            return
        if cls._table_name:
            redeclared = [name for name in cls._column_fields if name in vars(cls)]
            cls._new_defaults = cls._new_defaults | {n: cls._info.defaults[n] for n in redeclared}
            for name in redeclared:
                setattr(cls, name, cls._column_fields[name])
            cls._info.defaults |= cls._new_defaults
            cls._info.own_defaults |= cls._new_defaults
            return
        path = f"{cls.__module__}.{cls.__qualname__}"
        _definitions[path] += 1
        cls._table_name = path if _definitions[path] == 1 else f"{path}#{_definitions[path]}"
        cls._table_class = cls
        cls._column_fields = {
            name: ColumnField(name, value_type, cls._info.defaults[name])
            for name, value_type in cls._info.types.items()
            if value_type in _KINDS
            and not hasattr(inspect.getattr_static(cls, name, None), "__set__")
        }
        for name, column_field in cls._column_fields.items():
            setattr(cls, name, column_field)
        cls._info = ComponentInfo(cls, Component)

    @classmethod
    def _table_in(cls, scene: Scene) -> Table:
        table = scene.tables[cls._table_name]
        if "order" not in table.columns:
            scene._column_classes[cls._table_class] = table
            table.column("object", "int")
            table.column("active", "bool")
            table.column("order", "int")
            scene.tables["objects"].column(cls._table_name, "int")
            for column_field in cls._column_fields.values():
                for lane, default in column_field.lanes.items():
                    table.column(lane, column_field.kind, default)
        return table

    @classmethod
    def _is_served(cls, scene: Scene) -> bool:
        """Whether the scene has the services that `_set_active` would make."""
        return True

    def _allocate(self) -> None:
        table = self.scene.tables.by_name.get(self._table_name)
        if table is None or "order" not in table.columns:
            table = self._table_in(self.scene)
        self._table = table
        self._row = row = table.allocate(self)
        object_row = self.game_object._row
        table.columns["object"].cells[row] = object_row
        table.columns["order"].cells[row] = self._order
        first = self.scene._cells.table.columns[self._table_name].cells
        if not first[object_row]:
            first[object_row] = table.handles.cells[row]

    def _set_active(self, active: bool) -> None:
        self._table.columns["active"].cells[self._row] = active
        super()._set_active(active)

    def _release(self) -> None:
        super()._release()
        self._table.release(self._row)
        if self.game_object._life == ALIVE:
            heir = self.game_object.get_component(self._table_class)
            first = self.scene._cells.table.columns[self._table_name].cells
            handle = 0 if heir is None else self._table.handles.cells[heir._row]
            first[self.game_object._row] = handle
