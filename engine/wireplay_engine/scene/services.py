"""What a scene's components share, and the points of a frame at which it gets to work."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene
    from wireplay_engine.world.copying import Copier

T = TypeVar("T")
Stage = list[Callable[[], None]]


@dataclass
class Stages:
    """Functions that a frame calls, in this order. Only `physics` stops in a pause."""

    frame_begin: Stage = field(default_factory=list)
    fixed_begin: Stage = field(default_factory=list)
    fixed_waits: Stage = field(default_factory=list)
    physics: Stage = field(default_factory=list)
    update_begin: Stage = field(default_factory=list)
    waits: Stage = field(default_factory=list)
    before_pass: Stage = field(default_factory=list)  # of fixed updates, updates and late updates
    after_update: Stage = field(default_factory=list)
    after_late_update: Stage = field(default_factory=list)
    frame_end: Stage = field(default_factory=list)


class Storage(ABC):
    """A service that keeps state in the tables, with bookkeeping of its own beside them."""

    @abstractmethod
    def keep(self, copier: Copier) -> Any:
        """Called before the tables are copied."""

    def let_go(self) -> None:  # noqa: B027 (most have nothing to end)
        """Called before anything is restored."""

    @abstractmethod
    def put_back(self, kept: Any, copier: Copier) -> None:
        """Called once the tables are back, and with None if it did not exist then."""


class Services:
    """One object for each class. A service with a `close` method is closed on `unload`."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._by_class: dict[type, Any] = {}

    def __getitem__(self, kind: type[T]) -> T:
        """The service of that class. If there is none yet, `kind(scene)` makes it."""
        if kind not in self._by_class:
            self.add(kind(self._scene), kind)  # type: ignore[call-arg]
        return self._by_class[kind]  # type: ignore[no-any-return]

    def __contains__(self, kind: type) -> bool:
        return kind in self._by_class

    def get(self, kind: type[T]) -> T | None:
        return self._by_class.get(kind)

    def add(self, service: T, kind: type | None = None) -> T:
        """Registers a service under its own class, or under `kind`."""
        kind = kind or type(service)
        if kind in self._by_class:
            raise ValueError(f"this scene already has a {kind.__name__} service")
        self._by_class[kind] = service
        return service

    def _close(self) -> None:
        while self._by_class:
            kind, service = self._by_class.popitem()
            try:
                getattr(service, "close", lambda: None)()
            except Exception as error:
                self._scene.report(error, None, f"{kind.__name__}.close")
