"""Values that are kept from one run of a game to the next."""

from typing import Annotated, Any

from wireplay_engine.saves.service import Saves
from wireplay_engine.saves.values import SaveError
from wireplay_engine.scene import Scene
from wireplay_graphs import types
from wireplay_graphs.ir import boxing
from wireplay_graphs.ir.values import Value
from wireplay_graphs.registry import CallSite, Effect
from wireplay_nodes.declaring import built_in
from wireplay_nodes.inlining import Text, fixed, inline
from wireplay_nodes.runtime import Runtime
from wireplay_nodes.saved_values.defaults import FieldDefaults
from wireplay_nodes.saved_values.reading import Reader
from wireplay_nodes.saved_values.writing import plain

Anything = Annotated[Any, types.Variable("T")]


def _host(site: CallSite) -> Value:
    return boxing.from_python(site.builder, types.ANY, "host", (), pure=True)


def _write(host: Runtime, kind: types.Type, key: str, value: object) -> None:
    try:
        stored = plain(kind, value)
    except SaveError as error:
        raise SaveError(f'cannot save "{key}": {error}') from None
    host.scene.services[Saves].set(key, stored)


def _read(host: Runtime, kind: types.Type, key: str, default: object) -> object:
    scene = host.scene
    saves = scene.services[Saves]
    if not saves.has(key):
        return default
    reader = Reader(key, lambda record: scene.services[FieldDefaults].of(record))
    value = reader.read(kind, saves.get(key), default)
    if reader.problem_count:
        saves.keep_unread(key)
        scene.report(SaveError(reader.message), None, "reading the saved data")
    return value


@inline("saving/save", Effect.ACTION)
def save(site: CallSite, key: Text, value: object) -> None:
    """Keeps a copy of a value for later runs: anything but an object or a component.

    It is written to the disk at the end of the frame.
    """
    assert isinstance(value, Value)
    boxing.call_out(_write, types.NOTHING, _host(site), fixed(site, value.type), key, value)


@inline("saving/saved")
def saved(site: CallSite, key: Text, default: Anything) -> Anything:
    """What was saved under a key, or `default` if nothing was.

    A record's fields are found by name. What cannot be read as the default's type is reported.
    """
    kind = site.result_type
    return boxing.call_out(_read, kind, _host(site), fixed(site, kind), key, default, pure=True)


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
