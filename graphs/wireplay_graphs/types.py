"""The types of the language. A value is stored as *lanes*: one scalar for each of its parts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from wireplay_graphs.grids import CellGrid

if TYPE_CHECKING:
    from wireplay_graphs.ir.values import Value

# A "char" is only ever a column's: it takes 32 bits there, and is an int once loaded.
Kind = Literal["float", "int", "bool", "object", "char"]


class Lane(NamedTuple):
    suffix: str
    kind: Kind
    zero: Any


class Type:
    """`name` is what a graph writes. Two types are the same if their signatures are."""

    lanes: tuple[Lane, ...] = (Lane("", "object", None),)
    is_generic = False  # it is a `Variable`, or has one inside

    def __init__(self, name: str, signature: str = "") -> None:
        self.name = name
        self.signature = signature or name

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Type) and self.signature == other.signature)

    def __hash__(self) -> int:
        return hash(self.signature)

    def __repr__(self) -> str:
        return self.name


class Scalar(Type):
    def __init__(self, name: str, kind: Kind, zero: object) -> None:
        super().__init__(name)
        self.lanes = (Lane("", kind, zero),)


BOOL = Scalar("bool", "bool", False)
INT = Scalar("int", "int", 0)
FLOAT = Scalar("float", "float", 0.0)
STRING = Scalar("string", "object", "")
NONE = Type("none")
ANY = Type("any")  # a pin that takes every type
UNKNOWN = Type("?")  # what an error gives, so that it causes no further ones
UNSET = Type("...")  # the item type of `[]`, until its use settles it
WANTED = Type("T")  # the result of a node that takes the type of the pin it feeds
NOTHING = Type("nothing")  # what an action with no outputs gives
NOTHING.lanes = ()


class Choice(Type):
    """A string that is one of a few. A literal is checked before the game runs."""

    def __init__(self, choices: Iterable[str]) -> None:
        super().__init__("string")
        self.choices = tuple(choices)
        self.lanes = (Lane("", "object", self.choices[0]),)


class Name(Type):
    """A string that names something of the project's, which the project checks if it is literal."""

    lanes = STRING.lanes

    def __init__(self, what: str) -> None:
        super().__init__("string")
        self.what = what


class Path(Type):
    """A file of the project, such as an image. A literal is read raw.

    One that starts with any of `made_prefixes` is no file, but something that the game makes.
    """

    def __init__(self, name: str, python: type[str], made_prefixes: tuple[str, ...] = ()) -> None:
        super().__init__(name)
        self.python = python
        self.made_prefixes = made_prefixes


class Enum(Type):
    """Stored as the index of its choice. Python sees the choice's name."""

    lanes = (Lane("", "int", 0),)

    def __init__(self, name: str, choices: Iterable[str], reads_as_string: bool = False) -> None:
        self.choices = tuple(choices)
        self.indexes = {choice: index for index, choice in enumerate(self.choices)}
        self.reads_as_string = reads_as_string
        super().__init__(name, f"{name}<{'|'.join(self.choices)}>")


class Record(Type):
    """A value with named fields. `is_vector` gives a record of floats arithmetic.

    One that `is_recursive` holds lists or maps that lead back to its own type.
    """

    is_recursive = False

    def __init__(
        self,
        name: str,
        fields: Mapping[str, Type],
        python: type | None = None,
        is_vector: bool = False,
    ) -> None:
        super().__init__(name, name if is_vector else record_signature(name, fields))
        self.python = python or _tuple_class(name, tuple(fields))
        self.is_vector = is_vector
        self.lay_out(fields)

    def lay_out(self, fields: Mapping[str, Type]) -> None:
        self.fields = dict(fields)
        self.spans: dict[str, slice] = {}
        lanes: list[Lane] = []
        for field, kind in fields.items():
            self.spans[field] = slice(len(lanes), len(lanes) + len(kind.lanes))
            lanes += [lane._replace(suffix=f".{field}{lane.suffix}") for lane in kind.lanes]
        self.lanes = tuple(lanes)


def record_signature(name: str, fields: Mapping[str, Type]) -> str:
    return f"{name}({','.join(f'{field}:{kind.signature}' for field, kind in fields.items())})"


def _tuple_class(name: str, fields: tuple[str, ...]) -> type:
    """Like a named tuple, but a field may have any name, even a Python keyword."""
    members: dict[str, Any] = {
        field: property(itemgetter(index)) for index, field in enumerate(fields) if field[0] != "_"
    }
    members |= {"__slots__": (), "_fields": fields, "_make": classmethod(tuple.__new__)}

    def show(record: tuple[Any, ...]) -> str:
        pairs = zip(fields, record, strict=True)
        return f"{name}({', '.join(f'{field}={value!r}' for field, value in pairs)})"

    return type(name, (tuple,), members | {"__repr__": show})


class ListOf(Type):
    def __init__(self, item: Type) -> None:
        super().__init__(f"list[{item.name}]", f"list[{item.signature}]")
        self.item = item
        self.is_generic = item.is_generic


class MapOf(Type):
    def __init__(self, key: Type, value: Type) -> None:
        super().__init__(f"map[{key}, {value}]", f"map[{key.signature},{value.signature}]")
        self.key = key
        self.value = value
        self.is_generic = key.is_generic or value.is_generic


class GridOf(Record):
    """A record whose size never changes and whose list is shared, so it is shared as a list is."""

    def __init__(self, item: Type) -> None:
        fields = {"columns": INT, "rows": INT, "values": ListOf(item)}
        super().__init__(f"grid[{item.name}]", fields, CellGrid)
        self.signature = f"grid[{item.signature}]"
        self.item = item
        self.is_generic = item.is_generic


class Variable(Type):
    """The `T` of a generic node."""

    is_generic = True


ANY_ENUM = Variable("enum")  # it stands only for an enum


class TypeOf(Type):
    """A type used as a value, as in `get(Sprite)`."""

    lanes = ()

    def __init__(self, named: Type) -> None:
        super().__init__(f"the type {named.name}", f"type[{named.signature}]")
        self.named = named
        self.is_generic = named.is_generic


class NamedValues(Record):
    """`{speed: 3}`, whose values may differ in type. Python gets it as a dict."""

    def __init__(self, fields: Mapping[str, Type]) -> None:
        super().__init__("named values", fields, dict)


class Provided(Type):
    """An argument of a host call that takes no lane: Python gets `provide(host)`.

    That is asked for once for each scene or, if it `is_lazy`, at each call.
    """

    lanes = ()

    def __init__(self, provide: Callable[[Any], Any], is_lazy: bool = False) -> None:
        super().__init__("provided", f"provided {id(provide)}")
        self.provide = provide
        self.is_lazy = is_lazy


HOST = Provided(lambda host: host)


class Fixed(Type):
    """An argument of a host call that takes no lane, as it is known when compiling."""

    lanes = ()

    def __init__(self, value: object) -> None:
        super().__init__("fixed", f"fixed {id(value)}")
        self.value = value


class Reference(Type):
    """Something that can be destroyed, and so may be `none`. The host says how it is stored."""

    lanes = (Lane("", "int", 0),)
    table: str  # the one whose rows it names
    can_be_destroyed = True

    def is_a(self, other: Reference) -> bool:
        return self == other

    def wrap(self, host: Any, lane: Any) -> Any:
        """The Python object that a lane stands for, or None."""
        raise NotImplementedError

    def unwrap(self, host: Any, value: Any) -> Any:
        """The lane for a Python object or None. Raises TypeError for anything else."""
        raise NotImplementedError

    def tombstone(self, host: Any) -> Any:
        """A Python object for one that was destroyed before it ever had one."""
        raise NotImplementedError

    def exists(self, reference: Value) -> Value:
        """Builds the test that it is neither none nor destroyed."""
        raise NotImplementedError

    def or_none(self, reference: Value) -> Value:
        """Builds none in the place of one whose destruction is complete, as `wrap` gives."""
        raise NotImplementedError


class InstanceType(Reference):
    """The type of one graph's instances. Their variables are the columns of `table`."""

    def rows(self, instance: Value) -> tuple[Value, Value]:
        """Builds its row and its object's row, failing if it is none."""
        raise NotImplementedError


def admits_none(kind: Type) -> bool:
    return isinstance(kind, Reference | Path) or kind is NONE


def contains(kind: Type, wanted: Type) -> bool:
    """Whether `wanted` is the type itself or, at any depth, that of its items."""
    if isinstance(kind, ListOf | GridOf):
        return contains(kind.item, wanted)
    if isinstance(kind, MapOf):
        return contains(kind.key, wanted) or contains(kind.value, wanted)
    return kind is wanted or (isinstance(wanted, Variable) and kind == wanted)


def has_floats(kind: Type) -> bool:
    if isinstance(kind, Record):
        return kind.is_recursive or any(map(has_floats, kind.fields.values()))
    if isinstance(kind, MapOf):
        return has_floats(kind.key) or has_floats(kind.value)
    return has_floats(kind.item) if isinstance(kind, ListOf) else kind is FLOAT


def parts_of(kind: Type) -> list[Type]:
    """The type of each of its lanes."""
    if isinstance(kind, Record):
        return [part for each in kind.fields.values() for part in parts_of(each)]
    return [kind] * len(kind.lanes)


RAW: dict[Kind, Type] = {"float": FLOAT, "int": INT, "bool": BOOL, "object": ANY, "char": INT}


def has_containers(kind: Type) -> bool:
    if isinstance(kind, Record):
        return kind.is_recursive or any(map(has_containers, kind.fields.values()))
    return isinstance(kind, ListOf | MapOf)


def innermost_item(kind: Type) -> Type:
    """What is in a list, a map or a grid, however deeply those are nested."""
    while isinstance(kind, ListOf | MapOf | GridOf):
        kind = kind.value if isinstance(kind, MapOf) else kind.item
    return kind


def may_hold_itself(kind: Type) -> bool:
    """Whether it is a recursive record, or a list, map or grid of such."""
    return isinstance(item := innermost_item(kind), Record) and item.is_recursive
