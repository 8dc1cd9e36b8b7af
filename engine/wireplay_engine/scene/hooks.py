"""Action hooks, and all that the engine knows of what may be bound to one."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, overload

from wireplay_engine.scene.errors import WIREPLAY_PACKAGES

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.schedule import Runner, Slot


@dataclass(frozen=True, slots=True)
class Callback:
    """One of the twelve lifecycle callbacks. The five per-frame ones have the lowest bits."""

    name: str
    method: str
    hook: str
    bit: int


def _callback(name: str, index: int) -> Callback:
    return Callback(name, f"on_{name}", f"on_component_{name}", 1 << index)


FIXED_UPDATE = _callback("fixed_update", 0)
UPDATE = _callback("update", 1)
LATE_UPDATE = _callback("late_update", 2)
PRE_RENDER = _callback("pre_render", 3)
RENDER = _callback("render", 4)
VALIDATE = _callback("validate", 5)
AWAKE = _callback("awake", 6)
ENABLED = _callback("enabled", 7)
START = _callback("start", 8)
DISABLED = _callback("disabled", 9)
DESTROY = _callback("destroy", 10)
REFRESH = _callback("refresh", 11)

PER_FRAME = (FIXED_UPDATE, UPDATE, LATE_UPDATE, PRE_RENDER, RENDER)
CALLBACKS = (*PER_FRAME, VALIDATE, AWAKE, ENABLED, START, DISABLED, DESTROY, REFRESH)
WAKING_BITS = VALIDATE.bit | AWAKE.bit | ENABLED.bit
LEAVING_BITS = DISABLED.bit | DESTROY.bit
AFTER_UPDATE_BITS = LATE_UPDATE.bit | PRE_RENDER.bit | RENDER.bit  # these wait for a start
ALL_BITS = sum(callback.bit for callback in CALLBACKS)
CALLBACK_OF_HOOK = {callback.hook: callback for callback in CALLBACKS}


# Neither class is an ABC, as `isinstance` takes several times as long with one.
class Action:
    """A hook's value that keeps state for each component, and can run many of them in a row."""

    @abstractmethod
    def bind(self, component: Component, hook: Hook) -> None:
        """Called before it is put on a hook. Raising refuses that."""

    @abstractmethod
    def unbind(self, component: Component, hook: Hook) -> None:
        """Called when something else takes its place."""

    @abstractmethod
    def run(self, component: Component, hook: str, arguments: tuple[Any, ...]) -> None: ...

    def runner_for(self, slot: Slot, hook: str) -> Runner | None:
        """What runs the slot's component along with its neighbours. It may set `slot.row`."""
        return None


class Attachment:
    """State that actions keep on a component. It is cloned and snapshot with the component.

    Its methods are underscored, to leave every plain name free for the state itself.
    """

    __slots__ = ()

    @abstractmethod
    def _prepare(self) -> None:
        """Called once every reference is set, before any callback."""

    @abstractmethod
    def _activity_changed(self, active: bool) -> None: ...

    @abstractmethod
    def _hear(self, source: Component, hook: str, arguments: tuple[Any, ...]) -> None:
        """A component on the same object fired one of its own hooks."""

    @abstractmethod
    def _release(self) -> None:
        """Its component is gone."""

    @abstractmethod
    def _maker(self) -> Callable[[Component], Attachment]:
        """What gives another component an attachment like this, or finds the one it has."""

    @abstractmethod
    def _save(self, with_state: bool) -> dict[str, Any]:
        """Its settings, and perhaps what has changed while it ran."""

    @abstractmethod
    def _restore(self, values: Mapping[str, Any]) -> None: ...

    def _record(self) -> object:
        """What a checkpoint needs of it beside the tables. Tell its object when that changes."""
        return None

    def _withdraw(self) -> None:
        """A checkpoint is about to be restored: leave whatever is derived from the tables."""

    def _enter(self, record: Any) -> None:
        """The tables and its component are back."""


HookValue = Action | Callable[..., object]


class HookTable:
    """What is bound to a component's hooks. It never changes, so components can share one."""

    __slots__ = ("bits", "values")

    def __init__(self, values: Mapping[str, HookValue]) -> None:
        self.values = values
        self.bits = sum(CALLBACK_OF_HOOK[name].bit for name in values if name in CALLBACK_OF_HOOK)

    def replacing(self, name: str, value: HookValue | None) -> HookTable:
        values = {other: bound for other, bound in self.values.items() if other != name}
        if value is not None:
            values[name] = value
        return HookTable(values)


NO_HOOKS = HookTable({})


class Hook:
    """An action property. The keywords name its arguments and give their types.

        class Door(Component):
            on_opened = Hook("Someone came in.", visitor=GameObject)

    `self.fire("on_opened", visitor)` then runs what is bound to it, and every `on opened` root
    and `on_opened` method on the same object.
    """

    def __init__(self, doc: str = "", /, **parameters: Any) -> None:
        self.__doc__ = doc
        self.parameters = parameters
        self.name = ""
        self._is_custom = False  # a game's own

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = self.name or name  # a second spelling names the same hook
        self._is_custom = owner.__module__.partition(".")[0] not in WIREPLAY_PACKAGES

    @overload
    def __get__(self, component: None, owner: type) -> Self: ...
    @overload
    def __get__(self, component: Component, owner: type) -> HookValue | None: ...
    def __get__(self, component: Component | None, owner: type) -> Self | HookValue | None:
        return self if component is None else component._hooks.values.get(self.name)

    def __set__(self, component: Component, value: HookValue | None) -> None:
        if value is not None and not isinstance(value, Action) and not callable(value):
            raise TypeError(
                f'{self.name} takes a callable, one root of a graph such as graph["update"], '
                f"or None, not a {type(value).__name__}"
            )
        component._require_alive()
        with component.scene.batch():
            if isinstance(value, Action):
                value.bind(component, self)
            old = component._hooks.values.get(self.name)
            if isinstance(old, Action):
                old.unbind(component, self)
            component._set_hooks(component._hooks.replacing(self.name, value))
