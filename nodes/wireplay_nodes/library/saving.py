"""Values, and whole games, that are kept from one run of a game to the next."""

from typing import Annotated, Any

from wireplay_engine.saves.service import Saves
from wireplay_engine.saves.slots import SavedGame
from wireplay_engine.saves.values import SaveError
from wireplay_engine.scene.scene import Scene
from wireplay_graphs import types
from wireplay_graphs.conversion import is_plainly
from wireplay_graphs.ir.hosting import ask_host, call_host, known, provided
from wireplay_graphs.ir.values import Value
from wireplay_graphs.registry import CallSite, Effect
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.binding.inlining import Text, inline
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.saved_games.service import SavedGames
from wireplay_nodes.saved_values.defaults import FieldDefaults
from wireplay_nodes.saved_values.reading import Reader
from wireplay_nodes.saved_values.writing import plain

Anything = Annotated[Any, types.Variable("T")]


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
    if is_plainly(kind, stored := saves.get(key)):
        return stored
    reader = Reader(f'"{key}"', lambda record: scene.services[FieldDefaults].of(record))
    value = reader.read(kind, stored, default)
    # A game may try a type on what it has saved in this run: no player's data is at stake.
    if reader.problem_count and (saves.keep_unread(key) or not reader.is_of_another_type):
        message = f"{reader.problems}. What was saved stays in the save file"
        scene.report(SaveError(message), None, "reading the saved data")
    return value


@inline("saving/save", Effect.ACTION)
def save(site: CallSite, key: Text, value: object) -> None:
    """Keeps a copy of a value for later runs: anything but an object or a component.

    It is written to the disk at the end of the frame.
    """
    assert isinstance(value, Value)
    host, kind = provided(site.builder), known(site.builder, value.type)
    call_host(_write, types.NOTHING, host, kind, key, value, only_looks=True)


@inline("saving/saved")
def saved(site: CallSite, key: Text, default: Anything) -> Anything:
    """What was saved under a key, or `default` if nothing was.

    A record's fields are found by name. What cannot be read as the default's type is reported.
    """
    kind = site.result_type
    return ask_host(_read, kind, provided(site.builder), known(site.builder, kind), key, default)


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
    """Forgets everything that was saved, saved games too, except the player's input bindings."""
    scene.services[Saves].clear()


@built_in("saving/save_game", Effect.ACTION)
def save_game(scene: Scene, slot: str = "main") -> None:
    """Saves the whole game, waits and all, at the end of the frame. See `on save_failed`."""
    scene.services[SavedGames].save(slot)


@built_in("saving/load_game", Effect.ACTION)
def load_game(scene: Scene, slot: str = "main") -> None:
    """Replaces the whole game at the end of the frame. `on game_loaded` follows.

    If it cannot be read, the game plays on, and hears `on load_failed`.
    """
    scene.services[SavedGames].load(slot)


@built_in("saving/has_saved_game")
def has_saved_game(scene: Scene, slot: str = "main") -> bool:
    """Whether a game is saved in a slot."""
    return scene.services[SavedGames].has(slot)


@built_in("saving/delete_saved_game", Effect.ACTION)
def delete_saved_game(scene: Scene, slot: str = "main") -> None:
    """Forgets the game in a slot, if there is one."""
    scene.services[SavedGames].delete(slot)


@built_in("saving/saved_games")
def saved_games(scene: Scene) -> list[SavedGame]:
    """The slots, the latest first.

    Each has its name as `slot`, a Unix time `saved_at`, that as a local `date` such as
    "2030-01-31 18:05", and the seconds `played`.
    """
    return scene.services[SavedGames].slots()
