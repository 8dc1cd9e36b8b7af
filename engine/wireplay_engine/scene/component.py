"""The base class of everything that gives an object behaviour."""

from __future__ import annotations

from collections.abc import Callable
from types import FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, Self

from wireplay_engine.scene import hooks
from wireplay_engine.scene.errors import DestroyedError
from wireplay_engine.scene.fields import ComponentInfo
from wireplay_engine.scene.hooks import NO_HOOKS, Action, Attachment, Callback, Hook, HookTable
from wireplay_engine.world.copying import copy_value

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.scene.gates import Gate
    from wireplay_engine.scene.scene import Scene

# How far an object or a component is on its way out.
ALIVE, MARKED, DYING, GONE = range(4)


class DontExecuteOnServer:
    """Inherit this too, and the component gets no callback or hook on a server."""

    __slots__ = ()


class ExecuteInEditor:
    """Inherit this too, and the component's methods also run in the editor."""

    __slots__ = ()


class Component:
    """Override the callbacks that you need. Annotated fields are saved, cloned and inspected."""

    __slots__ = (
        "__weakref__",
        "_active",
        "_attachments",
        "_awake",
        "_enabled",
        "_gate",
        "_graph_handle",
        "_hooks",
        "_id",
        "_life",
        "_order",
        "_started",
        "_told_enabled",
        "component_name",
        "game_object",
        "scene",
    )
    _info: ClassVar[ComponentInfo]

    game_object: GameObject
    scene: Scene
    component_name: str
    _active: bool
    _attachments: tuple[Attachment, ...]
    _awake: bool
    _enabled: bool
    _gate: Gate
    _graph_handle: int  # 0 until a graph refers to it
    _hooks: HookTable
    _id: int
    _life: int
    _order: int
    _started: bool
    _told_enabled: bool

    on_component_validate = OnComponentValidate = Hook("After loading or a change of settings.")
    on_component_awake = OnComponentAwake = Hook("Once, when its object is first active.")
    on_component_enabled = OnComponentEnabled = Hook("Each time it becomes active.")
    on_component_start = OnComponentStart = Hook("Once, before its first tick.")
    on_component_fixed_update = OnComponentFixedUpdate = Hook("In each fixed step.")
    on_component_update = OnComponentUpdate = Hook("Once a frame.")
    on_component_late_update = OnComponentLateUpdate = Hook("After every update.")
    on_component_pre_render = OnComponentPreRender = Hook("Before drawing.")
    on_component_render = OnComponentRender = Hook("While drawing.")
    on_component_disabled = OnComponentDisabled = Hook("Each time it stops being active.")
    on_component_destroy = OnComponentDestroy = Hook("Once, when it is destroyed.")
    on_component_refresh = OnComponentRefresh = Hook("After a snapshot was applied to it.")

    def on_validate(self) -> None: ...
    def on_awake(self) -> None: ...
    def on_enabled(self) -> None: ...
    def on_start(self) -> None: ...
    def on_fixed_update(self, dt: float) -> None: ...
    def on_update(self, dt: float) -> None: ...
    def on_late_update(self, dt: float) -> None: ...
    def on_pre_render(self) -> None: ...
    def on_render(self, batch: Any) -> None: ...
    def on_disabled(self) -> None: ...
    def on_destroy(self) -> None: ...
    def on_refresh(self) -> None: ...

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        raise TypeError(f"a component needs an object: use add_component({cls.__name__})")

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in ("game_object", "scene"):
            if name in vars(cls):
                raise TypeError(f"{cls.__name__}.{name} hides Component.{name}: rename it")
        if isinstance(vars(cls).get("enabled"), bool):
            raise TypeError(f"{cls.__name__}.enabled hides Component.enabled: rename it")
        cls._info = ComponentInfo(cls, Component)

    @property
    def enabled(self) -> bool:
        """Its own switch."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._require_alive()
        self._set_enabled(bool(enabled))
        if not self._awake:  # its awake may have been dropped along with endless waves
            self.scene._callbacks.awake.append(self)
        self._update_activity()
        self.scene._callbacks.flush()

    @property
    def active(self) -> bool:
        """Whether it is enabled, on an active object."""
        return self._active

    @property
    def is_valid(self) -> bool:
        """False from the moment that it or its object is destroyed."""
        return self._life == ALIVE and self.game_object._life == ALIVE

    def destroy(self) -> None:
        """Removes this component from its object, at once."""
        self._begin_destroy()
        self.scene._callbacks.flush()

    def fire(self, hook: str, *arguments: Any) -> None:
        """Runs one of this class's own `Hook`s, then tells the object's graphs and components."""
        if hook not in self._info.hooks:
            raise AttributeError(f"{type(self).__name__} declares no hook named {hook!r}")
        if not self._active or not self._gate.plays:
            return
        self._run_hook(hook, arguments)
        for listener in tuple(self.game_object._components):
            if not listener._active or not listener._gate.plays:
                continue
            method = getattr(type(listener), hook, None)
            if isinstance(method, FunctionType):
                listener._guard(hook, call_trimmed, method.__get__(listener), arguments)
            for attachment in listener._attachments:
                if listener._active:
                    listener._guard(hook, attachment._hear, self, hook, arguments)

    def __repr__(self) -> str:
        owner = getattr(self, "game_object", None)
        return f"<{type(self).__name__} on {owner._name!r}>" if owner else super().__repr__()

    # The rest is for the engine and the layers above it.

    @classmethod
    def _create(cls, game_object: GameObject, enabled: bool) -> Self:
        """A component that its object does not list yet: set it up, then call `_join`."""
        ids = game_object.scene._ids
        ids[0] += 1
        self = cls._blank(game_object, ids[0], enabled)
        self._allocate()
        info = cls._info
        if info.own_defaults:
            for name, default in info.own_defaults.items():
                setattr(self, name, copy_value(default))
        return self

    @classmethod
    def _blank(cls, game_object: GameObject, number: int, enabled: bool) -> Self:
        self = object.__new__(cls)
        self.game_object = game_object
        self.scene = scene = game_object.scene
        self.component_name = ""
        self._id = self._order = number
        self._gate = scene._gates[cls]
        self._enabled = enabled
        self._active = self._awake = self._started = self._told_enabled = False
        self._life, self._graph_handle = ALIVE, 0
        self._hooks = NO_HOOKS
        self._attachments = ()
        return self

    def _set_enabled(self, enabled: bool) -> None:
        self._enabled = enabled
        self.game_object._note_change()
        if self._graph_handle:
            self.scene._component_rows.note_switch(self)

    def _allocate(self) -> None:
        """Makes room for fields that are stored outside the component."""

    def _join(self, quietly: bool = False) -> None:
        """`quietly` skips the queue, for a batch in which no callback could tell."""
        game_object = self.game_object
        game_object._components.append(self)
        self.scene._cells.stamp[game_object._row] = 0
        if game_object._is_asked:
            self.scene._component_rows.forget_firsts(game_object)
        if not game_object._active_in_hierarchy:
            return
        if not quietly:
            self._object_activated()
            return
        if self._enabled:
            self._told_enabled = True
            self.scene._owe_start(self)
            self._set_active(True)
        self._awake = True

    def _object_activated(self) -> None:
        if not self._awake:
            self.scene._callbacks.awake.append(self)
        if self._enabled and self._life == ALIVE and not self._active:
            self._set_active(True)

    def _update_activity(self) -> None:
        active = self._enabled and self._life == ALIVE and self.game_object._active_in_hierarchy
        if active != self._active:
            self._set_active(active)

    def _set_active(self, active: bool) -> None:
        self._active = active
        if active:
            for update_set in self._gate[self._hooks.bits]:
                update_set.add(self)
            if not self._told_enabled:
                self.scene._callbacks.enabled.append(self)
        else:
            for update_set in self._gate[self._hooks.bits]:
                update_set._discard(self)
            if self.game_object._life == ALIVE:
                self.scene._callbacks.disabled.append(self)
        for attachment in self._attachments:
            attachment._activity_changed(active)

    def _set_hooks(self, table: HookTable) -> None:
        before, self._hooks = self._gate[self._hooks.bits], table
        self.game_object._note_change()
        if self._active:
            after = self._gate[table.bits]
            for update_set in before:
                if update_set not in after:
                    update_set._discard(self)
            for update_set in after:
                update_set.add(self)

    def _cloned_from(self, original: Component) -> None:
        """Called once a clone has the fields of its original."""

    def _field_changed(self, name: str) -> None:
        """Called after a `watched` field was assigned."""

    def _start(self) -> None:
        self._started = True
        self.scene._cells.stamp[self.game_object._row] = 0
        if (self._info.overrides | self._hooks.bits) & hooks.START.bit:
            write_step = self.scene.time.write_step
            outer, write_step[0] = write_step[0], 0
            try:
                self._deliver(hooks.START)
            finally:
                write_step[0] = outer

    def _deliver(self, callback: Callback) -> None:
        gate = self._gate
        if gate.methods & callback.bit:
            self._guard(callback.method, getattr(self, callback.method))
            if callback is hooks.START and not self.is_valid:
                return
        if gate.hooks & self._hooks.bits & callback.bit:
            self._run_hook(callback.hook, ())

    def _run_hook(self, hook: str, arguments: tuple[Any, ...]) -> None:
        value = self._hooks.values.get(hook)
        if isinstance(value, Action):
            try:
                value.run(self, hook, arguments)
            except Exception as error:
                self.scene.report(error, self, hook)
        elif value is not None:
            self._guard(hook, call_trimmed, value, arguments)

    def _hear_of_the_scene(self, hook: str, arguments: tuple[Any, ...]) -> None:
        if isinstance(method := getattr(type(self), hook, None), FunctionType):
            self._guard(hook, call_trimmed, method.__get__(self), arguments)
        self._run_hook(hook, arguments)
        for attachment in self._attachments:
            if self._active:
                self._guard(hook, attachment._hear, self, hook, arguments)

    def _guard(self, callback: str, function: Callable[..., object], *arguments: Any) -> None:
        try:
            function(*arguments)
        except Exception as error:
            self.scene.report(error, self, callback)

    def _begin_destroy(self) -> None:
        if self._life != ALIVE:
            return
        self._life = DYING
        if self._graph_handle:
            self.scene._component_rows.note_dying(self)
        if self.game_object._is_asked:
            self.scene._component_rows.forget_firsts(self.game_object)
        if self._active:
            self._set_active(False)
        callbacks = self.scene._callbacks
        if self._told_enabled:
            callbacks.disabled.append(self)
        callbacks.destroy.append(self)

    def _release(self) -> None:
        """Lets go of everything, after the destroy callback."""
        self._life = GONE
        self.scene._cells.stamp[self.game_object._row] = 0
        if self._graph_handle:
            self.scene._component_rows.release(self)
        if self.game_object._is_asked:
            self.scene._component_rows.forget_firsts(self.game_object)
        components = self.game_object._components
        if components and components[-1] is self:
            components.pop()
        elif self in components:
            components.remove(self)
        for attachment in self._attachments:
            attachment._release()
        self._hooks = NO_HOOKS
        self._attachments = ()

    def _discard_unjoined(self) -> None:
        """Undoes `_create`, when setting it up has failed."""
        self._life = DYING
        self._update_activity()
        self._release()

    def _require_alive(self) -> None:
        if self._life == GONE:
            raise DestroyedError(f"{self!r} was destroyed")


Component._info = ComponentInfo(Component, Component)


class Script(Component):
    """A component with nothing but a graph."""

    __slots__ = ()


def call_trimmed(function: Callable[..., object], arguments: tuple[Any, ...]) -> None:
    """Like a graph's root, a listener may leave out the last arguments."""
    code = getattr(function, "__code__", None)
    takes_any_number = 0x04
    if arguments and code is not None and not code.co_flags & takes_any_number:
        arguments = arguments[: code.co_argcount - hasattr(function, "__self__")]
    function(*arguments)
