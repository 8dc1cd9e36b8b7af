"""The `SavedGames` service: saves and loads the whole game, at the end of a frame."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from wireplay_engine.files.assets import Assets
from wireplay_engine.inside.scenes import is_at_rest, tell_everyone, undone_on_error
from wireplay_engine.networking.service import Network
from wireplay_engine.saves import slots
from wireplay_engine.saves.service import SLOT_PREFIX, Saves
from wireplay_engine.saves.slots import SavedGame
from wireplay_engine.saves.values import SaveError
from wireplay_engine.scene.errors import GameError, logger
from wireplay_engine.scene.scene import Scene
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.syntax import collector_paused
from wireplay_nodes.running.runtime import Runtime

_LONGEST_NAME = 200


class Request(NamedTuple):
    verb: Literal["save", "load", "delete"]
    slot: str
    follows_a_change: bool  # whether a change of scene was asked for earlier in the frame


class Requests(NamedTuple):
    waiting: tuple[Request, ...] = ()


class SavedGames:
    """What a graph or a callback asks for is done in order at a frame's end; the rest at once."""

    _is_saved = False

    def __init__(self, scene: Scene) -> None:
        self._scene, self._saves = scene, scene.services[Saves]
        self._waiting: list[Request] = []
        self._is_carrying_out = False
        # What was done in this frame, each with why it failed, or with "".
        self._outcomes: list[tuple[Request, str]] = []
        # A change of scene that has to wait until an earlier load is done.
        self._postponed_change: Callable[[], None] | None = None
        scene.stages.before_scene_change.append(self._save_before_leaving)
        scene.stages.after_frame.append(self._carry_out)

    def save(self, slot: str = "main") -> None:
        """Keeps the whole game under that name, in place of any other."""
        self._ask("save", slot)

    def load(self, slot: str = "main") -> None:
        """Replaces the whole game with a saved one. If that fails, the game plays on."""
        self._ask("load", slot)

    def delete(self, slot: str = "main") -> None:
        """Forgets the game in a slot, if there is one."""
        if any(request.slot == slot for request in self._waiting):
            self._ask("delete", slot)
        else:
            self._saves.delete(_key_of(slot))

    def has(self, slot: str = "main") -> bool:
        """Counts what is to be saved or deleted at the end of this frame."""
        verbs = [it.verb for it in self._waiting if it.slot == slot and it.verb != "load"]
        return verbs[-1] == "save" if verbs else self._saves.has(_key_of(slot))

    def slots(self) -> list[SavedGame]:
        """The latest first."""
        return slots.listed(self._saves)

    def _ask(self, verb: Literal["save", "load", "delete"], slot: str) -> None:
        scene = self._scene
        if len(_key_of(slot)) > len(SLOT_PREFIX) + _LONGEST_NAME:
            raise SaveError(f"a slot's name has at most {_LONGEST_NAME} characters")
        if (network := scene.services.get(Network)) and network.is_shared:
            raise SaveError("a game that is played over the network cannot be saved or loaded")
        request = Request(verb, slot, scene.services[Assets].is_changing_scene)
        if request not in self._waiting[-1:]:
            self._waiting.append(request)
        is_busy = self._is_carrying_out or scene.services[Runtime].is_running
        if is_at_rest(scene) and not is_busy and len(self._waiting) == 1:
            self._carry_out()

    def _save_before_leaving(self) -> None:
        waiting = self._waiting
        while waiting and waiting[0].verb != "load" and not waiting[0].follows_a_change:
            self._do(waiting.pop(0))
        if waiting and not waiting[0].follows_a_change:
            self._postponed_change = self._scene.services[Assets].postpone_change()

    def _carry_out(self) -> None:
        if not self._waiting and not self._outcomes:
            return
        self._is_carrying_out = True
        try:
            for _ in range(len(self._waiting)):  # what a listener asks for waits a frame
                if self._waiting[0].follows_a_change:
                    self._change_scene()
                self._do(self._waiting.pop(0))
            self._change_scene()
            self._saves.flush()
            self._announce_failures()
        finally:
            self._is_carrying_out = False

    def _announce_failures(self) -> None:
        outcomes, self._outcomes = self._outcomes, []
        for (verb, slot, _), reason in outcomes:
            if verb == "save":
                reason = reason or self._saves.write_failure
            if reason:
                tell_everyone(self._scene, f"on_{verb}_failed", slot, reason)

    def _change_scene(self) -> None:
        change, self._postponed_change = self._postponed_change, None
        if change is not None:
            change()

    def _do(self, request: Request) -> None:
        verb, slot, _ = request
        try:
            if verb == "delete":
                self._saves.delete(_key_of(slot))
            else:
                with collector_paused():
                    (self._save if verb == "save" else self._load)(slot)
        except (GameError, RecursionError) as error:
            cause = "its values nest too deeply" if isinstance(error, RecursionError) else error
            failure = SaveError(f'cannot {verb} the game "{slot}": {cause}')
            self._scene.report(failure, None, "saving" if verb == "save" else "loading")
            self._outcomes.append((request, str(cause)))
        else:
            self._outcomes.append((request, ""))

    def _save(self, slot: str) -> None:
        from wireplay_nodes.saved_games import documents

        slots.write(self._saves, slot, documents.write(self._scene), self._scene.time.real_now)

    def _load(self, slot: str) -> None:
        from wireplay_nodes.saved_games import documents

        scene = self._scene
        with scene.services[Runtime].scheduler.generators_set_aside(), undone_on_error(scene):
            try:
                warnings, stateless = documents.read(scene, slots.read(self._saves, slot))
            except GameError:
                raise
            except GraphError as error:
                raise SaveError(f"a graph has errors:\n{error}") from None
            except (ImportError, MemoryError, OSError) as error:  # no fault of the file's
                raise SaveError(f"{type(error).__name__}: {error}") from error
            except Exception as error:  # the reader leaves most checks to Python's own
                raise SaveError(f"it is damaged: {_cause(error)}") from None
        for warning in warnings:
            logger.warning('warning: in the saved game "%s", %s', slot, warning)
        for instance, state in stateless.items():
            documents.enter_afresh(instance, state)
        tell_everyone(scene, "on_game_loaded")

    def _capture(self) -> Requests:
        return Requests(tuple(self._waiting))

    def _restore(self, state: Requests) -> None:
        self._waiting[:] = state.waiting


def _key_of(slot: object) -> str:
    if not isinstance(slot, str):
        raise SaveError(f"a slot's name is a string, not {slot!r}")
    return SLOT_PREFIX + slot


def _cause(error: Exception) -> str:
    text = str(error)[:200]
    if isinstance(error, KeyError):
        return f"its part {text} is missing"
    is_pythons = isinstance(error, TypeError | AttributeError | IndexError)
    return f"a part has the wrong form ({text})" if is_pythons else text
