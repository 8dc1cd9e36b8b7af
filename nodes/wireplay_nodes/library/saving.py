"""Values that are kept from one run of a game to the next."""

from typing import Annotated, Any

from wireplay_engine.errors import GameError
from wireplay_engine.saves.service import Saves
from wireplay_engine.scene import Scene
from wireplay_graphs import types
from wireplay_graphs.conversion import checked
from wireplay_graphs.ir import boxing
from wireplay_graphs.registry import CallSite, Effect
from wireplay_nodes.declaring import built_in
from wireplay_nodes.inlining import Text, inline
from wireplay_nodes.runtime import Runtime

Anything = Annotated[Any, types.Variable("T")]


def _plain(value: object) -> object:
    """Vectors, colours and records are stored as lists, and paths as strings."""
    if isinstance(value, tuple | list):
        return [_plain(part) for part in value]
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    return str(value) if isinstance(value, str) else value


@built_in("saving/save", Effect.ACTION)
def save(scene: Scene, key: str, value: object) -> None:
    """Keeps a copy of a value for later runs: anything but an object or a component.

    A map's keys must be strings. It is written to the disk at the end of the frame.
    """
    scene.services[Saves].set(key, _plain(value))


def _read(host: Runtime, kind: types.Type, key: str, default: object) -> object:
    saves = host.scene.services[Saves]
    try:
        return checked(kind, saves.get(key), host) if saves.has(key) else default
    except TypeError:
        if kind is types.INT and isinstance(stored := saves.get(key), float):
            # Nearly always a slip, and in silence it would lose the player's value in every run.
            message = f'"{key}" was saved as the float {stored}, but is read as an int'
            problem = GameError(f"{message}; write the default of `saved` as {default}.0")
            host.scene.report(problem, None, "reading the saved data")
        return default


@inline("saving/saved")
def saved(site: CallSite, key: Text, default: Anything) -> Anything:
    """What was saved under a key, or `default` if nothing of the default's type was."""
    kind = site.result_type
    operands = (boxing.external(_read), boxing.external(kind), key.lane, boxing.box(default))
    return boxing.from_python(site.builder, kind, "{0}(host, {1}, {2}, {3})", operands, pure=True)


@built_in("saving/has_saved")
def has_saved(scene: Scene, key: str) -> bool:
    """Whether anything is saved under a key."""
    return scene.services[Saves].has(key)


@built_in("saving/delete_saved", Effect.ACTION)
def delete_saved(scene: Scene, key: str) -> None:
    """Forgets what is saved under a key, if anything is."""
    scene.services[Saves].delete(key)


@built_in("saving/clear_saved", Effect.ACTION)
def clear_saved(scene: Scene) -> None:
    """Forgets everything that was saved, except the player's input bindings."""
    scene.services[Saves].clear()
