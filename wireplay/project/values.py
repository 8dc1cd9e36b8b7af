"""The values of a scene file, read as the types that their fields want."""

from __future__ import annotations

import enum
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from wireplay.project.files import suffix_of
from wireplay.project.templates import EntryError, FileUse, Ref, Template
from wireplay_engine.world.curves import Curve, pieces_of
from wireplay_engine.world.values import Color
from wireplay_graphs import grids, types
from wireplay_graphs.checking.unit import DeclaredRecord, DefaultPin
from wireplay_graphs.checking.workspace import INTERFACE, MissingFile
from wireplay_graphs.conversion import checked
from wireplay_graphs.problems import Code, GraphError, Place, it_has
from wireplay_graphs.scenes.document import (
    CallValue,
    Item,
    ListValue,
    LiteralValue,
    MapValue,
    NameValue,
    Value,
)
from wireplay_graphs.scenes.parser import parse_value
from wireplay_graphs.scenes.printer import print_value
from wireplay_graphs.sequences import deep_copy
from wireplay_graphs.text.printer import print_expression
from wireplay_graphs.types import Type

if TYPE_CHECKING:
    from wireplay.project.project import Project

MAP_PATH = types.Path("map", str)
TILESET_PATH = types.Path("tileset", str)

_MOST_CELLS = 1 << 20
_EXAMPLES = {
    "bool": "true",
    "int": "3",
    "float": "1.5",
    "string": '"words"',
    "vec2": "vec2(10, 20)",
    "color": 'color("#ff8800")',
    "curve": 'curve("0 0, 0.3 1.2, 1 1")',
    "image": '"ball.png"',
    "sound": '"hit.wav"',
    "font": '"pixels.ttf"',
    "prefab": '"ball.prefab"',
}


def text_of(value: Value) -> str | None:
    """The string that a value is, if it is one."""
    content = value.literal.value if isinstance(value, LiteralValue) else None
    return content if isinstance(content, str) else None


def raw_text_of(value: Value) -> str | None:
    """The same as it was typed: in a path, `\\n` is no new line."""
    is_text = isinstance(value, LiteralValue) and isinstance(value.literal.value, str)
    return value.literal.spelling[1:-1] if isinstance(value, LiteralValue) and is_text else None


def is_none(value: Value) -> bool:
    return isinstance(value, LiteralValue) and value.literal.value is None


def wrong_suffix(kind: str, path: str) -> str | None:
    if kind in ("prefab", "scene", "graph") and suffix_of(path) != f".{kind}":
        return f'"{path}" is not a {kind}: its name must end in .{kind}'
    return None


class ValueReader:
    """Reads one file's values, or raises EntryError. `refs` collects those yet to be resolved."""

    def __init__(self, project: Project, template: Template) -> None:
        self._project = project
        self._template = template
        self._keys = template.paths
        self._case_warnings: dict[str, str] = {}
        self.refs: list[Ref] = []

    def key(self, kind: str, path: str, place: Place) -> str:
        """The key of an existing file of that kind."""
        files, template = self._project.files, self._template
        if path not in self._keys:
            try:
                self._keys[path] = files.key_of(path, template.key)
            except MissingFile as error:
                raise EntryError(place, Code.MISSING_FILE, str(error)) from None
            self._case_warnings[path] = files.case_warning(path, template.key)
        if warning := self._case_warnings[path]:
            problem = template.problem(place, Code.LETTER_CASE, warning)
            template.problems.append(replace(problem, is_warning=True))
        if message := wrong_suffix(kind, path):
            raise EntryError(place, Code.WRONG_FILE, message)
        return self._keys[path]

    def read(self, value: Value, kind: Type) -> Any:
        if kind is types.ANY:
            return self._untyped(value)
        if isinstance(kind, types.Reference):
            if isinstance(value, CallValue) and value.name == "ref":
                return self._ref(value, kind)
            if is_none(value):
                return None
        elif isinstance(kind, types.Path) and (path := raw_text_of(value)) is not None:
            if path.startswith(kind.made_prefixes):
                return kind.python(path)
            key = path and self.key(kind.name, path, value.place)
            if key:
                self._template.uses.append(FileUse(kind.name, key, value.place))
            if self._case_warnings.get(path):  # a graph may compare it with the same spelling
                key = self._project.files.as_written(path, self._template.key)
            return kind.python(key)
        elif isinstance(kind, types.Enum) and isinstance(value, NameValue):
            owner, _, choice = value.name.rpartition(".")
            if owner.rpartition(".")[2] in ("", kind.name):
                return self._plain(choice, kind, value)
        elif isinstance(kind, types.GridOf):
            if isinstance(value, CallValue) and value.name == "grid":
                return self._grid(value, kind)
        elif isinstance(kind, types.Record):
            if kind.python is Color and (written := _color_text(value)) is not None:
                return _color(written, value.place)
            if isinstance(value, CallValue) and value.name.rpartition(".")[2] == kind.name:
                return self._record(value, kind)
        elif isinstance(kind, types.ListOf) and isinstance(value, ListValue):
            return [self.read(item.value, kind.item) for item in value.items]
        elif isinstance(kind, types.MapOf) and isinstance(value, MapValue):
            return self._map(value, kind.key, kind.value)
        elif isinstance(value, LiteralValue):
            return self._plain(value.literal.value, kind, value)
        raise _mismatch(value, kind)

    def python_enum(self, value: Value, kind: type[enum.Enum]) -> enum.Enum:
        return kind[self.read(value, types.Enum(kind.__name__, kind.__members__))]

    def _plain(self, content: object, kind: Type, value: Value) -> Any:
        try:
            return checked(kind, content, None)
        except OverflowError:
            raise EntryError(value.place, Code.LIMIT, "this number is too large") from None
        except TypeError as error:
            if isinstance(kind, types.Enum | types.Choice) and isinstance(content, str):
                raise EntryError(value.place, Code.BAD_VALUE, str(error)) from None
            raise _mismatch(value, kind) from None

    def _ref(self, call: CallValue, kind: Type | None) -> Ref:
        path = text_of(call.items[0].value) if len(call.items) == 1 else None
        if not path:
            raise EntryError(
                call.place,
                Code.WRONG_ARGUMENTS,
                '`ref` takes one path in quotes, as in ref("Court/Paddle")',
            )
        self.refs.append(Ref(path, kind, call.items[0].value.place))
        return self.refs[-1]

    def _map(self, value: MapValue, key_type: Type, item_type: Type) -> dict[Any, Any]:
        entries = {}
        for item in value.items:
            assert item.key is not None
            if isinstance(item.key, NameValue) and key_type in (types.STRING, types.ANY):
                key = item.key.name
            else:
                key = self.read(item.key, key_type)
            if isinstance(key, list | dict):
                raise EntryError(item.place, Code.WRONG_TYPE, "a list or a map cannot be a key")
            if key in entries:
                raise EntryError(
                    item.place, Code.DUPLICATE, f"the key {print_value(item.key)} is here twice"
                )
            entries[key] = self.read(item.value, item_type)
        return entries

    def _grid(self, call: CallValue, kind: types.GridOf) -> grids.CellGrid[Any]:
        parts = [item.value for item in call.items]
        if len(parts) == 3:
            columns, rows = (self.read(each, types.INT) for each in parts[:2])
            if min(columns, rows) < 0 or columns * rows > _MOST_CELLS:
                message = f"a grid in a scene has from 0 to {_MOST_CELLS:,} cells"
                raise EntryError(call.place, Code.LIMIT, message)
            value = self.read(parts[2], kind.item)
            return grids.CellGrid(columns, rows, [deep_copy(value) for _ in range(columns * rows)])
        if len(parts) != 1 or not isinstance(parts[0], ListValue):
            raise _mismatch(call, kind)
        lines = [
            (kind.item == types.STRING and text_of(it.value))
            or self.read(it.value, types.ListOf(kind.item))
            for it in parts[0].items
        ]
        try:
            return grids.from_rows(lines)
        except ValueError as error:
            raise EntryError(call.place, Code.BAD_VALUE, str(error)) from None

    def _record(self, call: CallValue, kind: types.Record) -> Any:
        names = list(kind.fields)
        given: dict[str, Item] = {}
        for position, item in enumerate(call.items):
            if not item.label and position >= len(names):
                message = f"`{kind.name}` has {len(names)} fields: {', '.join(names)}"
                raise EntryError(
                    item.place,
                    Code.WRONG_ARGUMENTS,
                    f"{message} (a decimal is written with a point)",
                )
            name = item.label or names[position]
            if name not in kind.fields:
                hint = self._template.hint(name, names) or it_has(names)
                raise EntryError(
                    item.place, Code.UNKNOWN_MEMBER, f"`{kind.name}` has no field `{name}`" + hint
                )
            if given.setdefault(name, item) is not item:
                raise EntryError(item.place, Code.DUPLICATE, f"`{name}` is given twice")
        parts = [
            self.read(given[name].value, part)
            if name in given
            else self.default_of(kind, name, call.place)
            for name, part in kind.fields.items()
        ]
        if kind.python is Color and max(parts) > 1 and all(map(float.is_integer, parts)):
            raise EntryError(
                call.place,
                Code.BAD_VALUE,
                'a colour\'s parts go from 0 to 1; or write color("#ff8800")',
            )
        if kind.python is Curve:
            try:
                pieces_of(*parts)
            except ValueError as error:
                raise EntryError(call.place, Code.BAD_VALUE, str(error)) from None
        return tuple.__new__(kind.python, parts)

    def default_of(self, kind: types.Record, name: str, place: Place) -> Any:
        """The value of a record's field where none is given."""
        defaults = getattr(kind.python, "_field_defaults", {})
        if name in defaults and (not kind.is_vector or name == "a"):
            return defaults[name]
        declared = kind.optional_fields if isinstance(kind, DeclaredRecord) else ()
        if isinstance(
            pin := next((it.default for it in declared if it.name == name), None), DefaultPin
        ):
            self._project.dependencies.note((INTERFACE, pin.unit.key))
            try:
                written = print_expression(pin.unit.model, pin.node, pin.key)
                return self.read(parse_value(written), kind.fields[name])
            except (GraphError, EntryError):  # it is computed, which a scene file cannot do
                pass
        raise EntryError(place, Code.WRONG_ARGUMENTS, f"`{kind.name}` needs a value for `{name}`")

    def _untyped(self, value: Value) -> Any:
        """For a Python field whose annotation graphs do not know."""
        if isinstance(value, LiteralValue):
            return value.literal.value
        if isinstance(value, ListValue):
            return [self._untyped(item.value) for item in value.items]
        if isinstance(value, MapValue):
            return self._map(value, types.ANY, types.ANY)
        if isinstance(value, CallValue) and value.name == "ref":
            return self._ref(value, None)
        kind = self._project.registry.types.get(value.name)
        if not isinstance(kind, types.Record):
            raise EntryError(
                value.place, Code.BAD_VALUE, f"`{value.name}` is not a value; does it need quotes?"
            )
        return self.read(value, kind)


def _color_text(value: Value) -> str | None:
    if isinstance(value, CallValue) and value.name == "color" and len(value.items) == 1:
        return text_of(value.items[0].value)
    return text_of(value)


def _color(text: str, place: Place) -> Color:
    try:
        return Color.parse(text)
    except ValueError as error:
        raise EntryError(place, Code.BAD_VALUE, str(error)) from None


def _mismatch(value: Value, kind: Type) -> EntryError:
    written = print_value(value)
    example = _EXAMPLES.get(kind.name, "")
    if isinstance(kind, types.Enum):
        example = f"{kind.name}.{kind.choices[0]}"
    elif isinstance(kind, types.Choice):
        example = " or ".join(f'"{choice}"' for choice in kind.choices)
    elif isinstance(kind, types.Reference):
        example = f'ref("{text_of(value) or (written if written.isidentifier() else "Name")}")'
    elif isinstance(kind, types.ListOf):
        example = f"[{_EXAMPLES.get(kind.item.name, 'a')}, ...]"
    elif isinstance(kind, types.MapOf):
        key, item = _EXAMPLES.get(kind.key.name, "key"), _EXAMPLES.get(kind.value.name, "value")
        example = f"{{{key}: {item}}}"
    elif isinstance(kind, types.GridOf):
        item = _EXAMPLES.get(kind.item.name, "value")
        example = f"grid(8, 6, {item}) or grid([[{item}, ...], ...])"
    elif isinstance(kind, types.Record) and not example:
        example = f"{kind.name}({', '.join(f'{name} = ...' for name in kind.fields)})"
    shown = written if len(written) <= 40 else written[:37] + "..."
    hint = f"; write it like {example}" if example else ""
    return EntryError(value.place, Code.WRONG_TYPE, f"expected {kind.name}, not `{shown}`" + hint)
