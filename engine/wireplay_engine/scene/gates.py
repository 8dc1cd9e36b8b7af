"""Which callbacks and hooks a component class gets in a scene's mode."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from wireplay_engine.scene import hooks
from wireplay_engine.scene.component import Component, DontExecuteOnServer, ExecuteInEditor

if TYPE_CHECKING:
    from wireplay_engine.scene.update_set import UpdateSet

Mode = Literal["game", "server", "editor", "prefab"]

_SILENT_IN_EDITOR = (
    hooks.START.bit | hooks.UPDATE.bit | hooks.LATE_UPDATE.bit | hooks.FIXED_UPDATE.bit
)


class Gate(dict[int, tuple["UpdateSet", ...]]):
    """Maps the bits of a component's bound hooks to the update sets that it belongs in."""

    __slots__ = ("_sets", "_unsilenced", "hooks", "methods", "plays")

    def __init__(self, kind: type[Component], mode: Mode, sets: tuple[UpdateSet, ...]) -> None:
        self._sets = sets
        self.plays = mode == "game" or (
            mode == "server" and not issubclass(kind, DontExecuteOnServer)
        )
        allowed = self.hooks = hooks.ALL_BITS if self.plays else 0
        if mode == "editor":
            allowed = hooks.ALL_BITS if issubclass(kind, ExecuteInEditor) else hooks.VALIDATE.bit
            self.hooks = allowed & ~_SILENT_IN_EDITOR
        self.methods = allowed & kind._info.overrides
        self._unsilenced = (self.methods, self.hooks)

    def __missing__(self, hook_bits: int) -> tuple[UpdateSet, ...]:
        methods, allowed_hooks = self._unsilenced
        wanted = methods | (hook_bits & allowed_hooks)
        self[hook_bits] = tuple(each for each in self._sets if each.callback.bit & wanted)
        return self[hook_bits]


class Gates(dict[type[Component], Gate]):
    def __init__(self, mode: Mode, sets: tuple[UpdateSet, ...]) -> None:
        self._mode = mode
        self._sets = sets

    def __missing__(self, kind: type[Component]) -> Gate:
        kind._info.settle()
        self[kind] = Gate(kind, self._mode, self._sets)
        return self[kind]

    def silence(self) -> None:
        """No callbacks for anyone, until `resume`."""
        for gate in self.values():
            gate.methods = gate.hooks = 0

    def resume(self) -> None:
        for gate in self.values():
            gate.methods, gate.hooks = gate._unsilenced
