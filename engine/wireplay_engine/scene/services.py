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
    before_scene_change: Stage = field(default_factory=list)  # in `frame_end`, if there is one
    after_frame: Stage = field(default_factory=list)  # the scene is at rest

    def order(self) -> dict[str, list[str]]:
        """Who works in each stage. It depends on which services a game has needed first."""
        workers = {name: [*filter(None, map(_worker, it))] for name, it in vars(self).items()}
        return {name: it for name, it in workers.items() if len(it) > 1}

    def put_in_order(self, order: dict[str, list[str]]) -> None:
        """Those that `order` does not name keep their places. Call it in `after_frame`."""
        for name, stage in vars(self).items():
            workers = order.get(name, []) if stage is not self.after_frame else []
            places = [at for at, it in enumerate(stage) if _worker(it) in workers]
            ordered = sorted(
                [stage[at] for at in places], key=lambda it: workers.index(_worker(it))
            )
            for at, function in zip(places, ordered, strict=True):
                stage[at] = function


def _worker(function: Any) -> str:
    """Empty for one whose place gameplay cannot see."""
    owner = getattr(getattr(function, "func", function), "__self__", None)
    return "" if getattr(owner, "works_in_any_order", False) else type(owner).__name__


class Storage(ABC):
    """A service that keeps state in the tables, with bookkeeping of its own beside them.

    Checkpoints use these methods, and only saved games its `_capture` and `_restore`.
    """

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

    def replace(self, service: T, kind: type) -> T:
        self._by_class[kind] = service
        return service

    def _close(self) -> None:
        while self._by_class:
            kind, service = self._by_class.popitem()
            try:
                getattr(service, "close", lambda: None)()
            except Exception as error:
                self._scene.report(error, None, f"{kind.__name__}.close")
