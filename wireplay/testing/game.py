"""A game under a test's control."""

from __future__ import annotations

import builtins
import math
import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from wireplay.project.project import Project, assets_of
from wireplay.recording.file import RecordingError, read
from wireplay.recording.frames import Start
from wireplay.recording.replayer import Replayer
from wireplay_engine.input.controls import PLUGGED, WHEEL, InputEvent
from wireplay_engine.input.service import Input
from wireplay_engine.inside.interface import reveal_option, scroll_into_view
from wireplay_engine.rendering.effect import Effect
from wireplay_engine.rendering.view import View
from wireplay_engine.saves.service import Saves
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene, Tier
from wireplay_engine.ui.button import Button
from wireplay_engine.ui.control import Control
from wireplay_engine.ui.dropdown import Dropdown
from wireplay_engine.ui.service import UI
from wireplay_engine.ui.toggle import Toggle
from wireplay_engine.ui.widget import Widget
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import GraphError, Problem, did_you_mean
from wireplay_nodes.running.instance import Instance, component_under, instances_on, loaded_of
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.saved_games import documents

FRAMES_PER_SECOND = 60
_MOST_KEPT = 100_000

Target = GameObject | str


class Event(NamedTuple):
    name: str
    arguments: tuple[Any, ...]
    to: GameObject | None
    frame: int


class Globals:
    """The game's globals, as attributes."""

    _game: Game

    def __init__(self, game: Game) -> None:
        vars(self)["_game"] = game

    def __getattr__(self, name: str) -> Any:
        return self._game._runtime.globals.get(self._game._project.library, name)

    def __setattr__(self, name: str, value: object) -> None:
        self._game._runtime.globals.set(self._game._project.library, name, value)


class Game:
    """A frame is 1/60 s. Whatever steps the game raises AssertionError after a run-time error."""

    scene: Scene

    def __init__(
        self,
        path: str | os.PathLike[str] | Project,
        scene: str = "",
        *,
        seed: int = 0,
        tier: Tier = "auto",
        saves: Mapping[str, object] | None = None,
    ) -> None:
        self._project, key = (path, "") if isinstance(path, Project) else Project.find(path)
        self.globals = Globals(self)
        self._start(scene or key, seed, tier, saves or {})

    def restart(
        self,
        scene: str = "",
        *,
        seed: int | None = None,
        tier: Tier | None = None,
        saves: Mapping[str, object] | None = None,
    ) -> None:
        """Quits and starts again. The seed, the tier and the saved data stay, unless given."""
        former, kept = self.scene, self.saves
        self.close()
        if saves is None:
            saves = {key: kept.get(key) for key in kept.keys() + kept.slot_keys()}
        seed = former.seed if seed is None else seed
        self._start(scene or self._first_scene, seed, tier or former.tier, saves)

    def close(self) -> None:
        self.scene.unload()
        self._require_no_errors()

    # Time

    def step(self, frames: int = 1, *, seconds: float | None = None) -> None:
        __tracebackhide__ = True
        self._require_no_errors()
        for _ in range(frames if seconds is None else _frames_in(seconds)):
            self.scene.tick(1 / FRAMES_PER_SECOND)
            if self.scene.errors:
                self._require_no_errors()

    def step_until(self, condition: Callable[[], object], seconds: float = 60) -> int:
        """Steps until the condition holds, and gives the frames taken. Fails after `seconds`."""
        __tracebackhide__ = True
        frames, most = 0, _frames_in(seconds)
        while not condition():
            if frames >= most:
                raise AssertionError(f"the condition did not hold within {seconds:g} s of play")
            self.step()
            frames += 1
        return frames

    # Input

    def press(self, *actions: str, player: int = 0, pad: int = 1) -> None:
        """Holds actions or controls down from the next frame, until `release`."""
        for action in actions:
            self._input.press(action, player, pad)

    def release(self, *actions: str, player: int = 0, pad: int = 1) -> None:
        for action in actions:
            self._input.release(action, player, pad)

    def tap(self, action: str, *, player: int = 0, pad: int = 1) -> None:
        """Presses and releases it, in one frame."""
        __tracebackhide__ = True
        self._input.tap(action, player, pad)
        self.step()

    def hold(
        self,
        action: str,
        frames: int = 1,
        *,
        seconds: float | None = None,
        player: int = 0,
        pad: int = 1,
    ) -> None:
        __tracebackhide__ = True
        self.press(action, player=player, pad=pad)
        self.step(frames, seconds=seconds)
        self.release(action, player=player, pad=pad)

    def plug_in(self, pad: int) -> None:
        """Connects a gamepad from the next frame, as pressing something on it also does."""
        self._input.send(InputEvent(PLUGGED, 1.0, pad - 1))

    def unplug(self, pad: int) -> None:
        self._input.send(InputEvent(PLUGGED, 0.0, pad - 1))

    def move_pointer(self, position: tuple[float, float]) -> None:
        """To a point of the logical screen."""
        self._input.move_pointer(position)

    def click(self, target: Target | tuple[float, float], action: str = "click") -> None:
        """Clicks a control, by its object's name or its text, another object, or a screen point."""
        __tracebackhide__ = True
        self.move_pointer(target if isinstance(target, tuple) else self._screen_point(target))
        self.tap(action)

    def type(self, text: str) -> None:
        """Types into the text field that is being edited, in one frame. Fails if there is none."""
        __tracebackhide__ = True
        if not self._input.is_typing and not self._input.queue:
            self.step()  # a field that has just appeared takes the focus at the end of a frame
        if not self._input.is_typing and not self._input.queue:
            raise AssertionError("no text field is being edited; click one first")
        self._input.type(text)
        self.step()

    def hover(self, target: Target | tuple[float, float]) -> None:
        """Moves the mouse onto a widget, another object or a screen point, in one frame."""
        __tracebackhide__ = True
        self.move_pointer(
            target if isinstance(target, tuple) else self._screen_point(target, Widget)
        )
        self.step()

    def drag(self, start: Target | tuple[float, float], end: Target | tuple[float, float]) -> None:
        """Presses the mouse on one of what `hover` takes, and lets go of it on another."""
        __tracebackhide__ = True
        self.hover(start)
        self.press("click")
        self.step()
        self.hover(end)
        self.release("click")
        self.step()

    def turn_wheel(self, notches: float) -> None:
        """Away from the player is positive. It takes one frame."""
        __tracebackhide__ = True
        self._input.send(InputEvent(WHEEL, notches))
        self.step()

    def play_randomly(self, frames: int, seed: int = 0, actions: Sequence[str] = ()) -> None:
        """Presses, releases and points at random: the same way for the same seed."""
        __tracebackhide__ = True
        chance, size = random.Random(seed), self.scene.services[View].size
        actions = actions or self._input.actions
        held: dict[str, int] = {}  # and until when
        for frame in range(frames):
            for action in [each for each, until in held.items() if until == frame]:
                self.release(action)
                del held[action]
            if chance.random() < 0.1:
                self.move_pointer((chance.random() * size.x, chance.random() * size.y))
            if chance.random() < 0.15 and (action := chance.choice(actions)) not in held:
                self.press(action)
                held[action] = frame + chance.choice((1, 2, 5, 15, 45))
            self.step()
        self.release(*held)

    def replay(
        self, path: str | os.PathLike[str], frames: int | None = None, *, exact: bool = False
    ) -> None:
        """Starts again as a recording did, and plays its frames, or only the first ones.

        A relative path starts at the project's folder. With `exact`, it fails at the first frame
        whose state is not the recorded one.
        """
        __tracebackhide__ = True
        recording = read(self._project.root / path)
        if recording.is_damaged:
            raise RecordingError(recording.path, recording.flaw)
        start, tier = recording.header.start, self.scene.tier
        self.close()
        self._start(start.scene, start.seed, tier, start.saves, start.headless, start.language)
        replayer = Replayer(recording, self.scene)
        while not (exact and replayer.difference):
            if self.scene.time.ticks == frames or not replayer.step():
                return
            self._require_no_errors()
        raise AssertionError(f"the game differs from the recording: {replayer.difference}")

    # Looking and reaching in

    @property
    def scene_file(self) -> str:
        """The path of the scene that is playing."""
        return assets_of(self.scene).scene_key

    @property
    def has_quit(self) -> bool:
        return self.scene.services[View].quit_requested

    def find(self, name: str) -> GameObject:
        """The object with that name or path. Fails if there is none."""
        __tracebackhide__ = True
        found = self.scene.find(name)
        if found is None:
            hint = did_you_mean(name, {each.name for each in self.scene.objects})
            raise AssertionError(f"there is no object `{name}`{hint}")
        return found

    def tagged(self, tag: str) -> list[GameObject]:
        return self.scene.find_all_with_tag(tag)

    def graph(self, target: Target, file: str = "") -> Any:
        """An object's graph instance, whose props, vars and funcs are attributes."""
        __tracebackhide__ = True
        owner = self._object(target)
        found = {_key_of(each): each for each in reversed(list(instances_on(owner)))}
        names = {key: (key, key.rpartition("/")[2], key.rpartition("/")[2][:-6]) for key in found}
        chosen = [found[key] for key in found if not file or file in names[key]]
        # Giving an object an effect leaves its tests as they are.
        chosen = [it for it in chosen if not isinstance(component_under(it), Effect)] or chosen
        if len(chosen) != 1:
            wanted = "name one of its graphs" if chosen else f"it has no graph {file}".strip()
            raise AssertionError(f"`{owner.name}`: {wanted}; it has {sorted(found)}")
        return chosen[0]

    def component(self, target: Target, kind: builtins.type[Component] | str) -> Any:
        """An object's first component of a class, which may be given by name."""
        __tracebackhide__ = True
        owner, name = self._object(target), kind if isinstance(kind, str) else kind.__name__
        for component in owner.components:
            if name in (component.component_name, *(it.__name__ for it in type(component).mro())):
                return component
        raise AssertionError(f"`{owner.name}` has no {name}")

    def spawn(
        self, prefab: str, position: tuple[float, float] | None = None, **props: object
    ) -> GameObject:
        return assets_of(self.scene).spawn(prefab, position, props=props)

    def emit(self, event: str, *arguments: object, to: Target | None = None) -> None:
        __tracebackhide__ = True
        self._runtime.events.emit(event, arguments, None if to is None else self._object(to))
        self._require_no_errors()

    def emitted(self, event: str) -> list[tuple[Any, ...]]:
        """The arguments of each time that an event was emitted."""
        return [each.arguments for each in self.events if each.name == event]

    def state_hash(self) -> str:
        """Equal for two runs exactly while their gameplay state is."""
        return documents.state_hash(self.scene)

    def _start(
        self,
        path: str,
        seed: int,
        tier: Tier,
        saves: Mapping[str, object],
        headless: bool = True,
        language: str = "",
    ) -> None:
        project = self._project
        try:
            self._first_scene = project.files.key_of(path) if path else project.start_scene()
        except MissingFile as error:
            raise GraphError([Problem(str(error), path)]) from None
        self.events: list[Event] = []
        self.log: list[str] = []
        self.scene = Start(self._first_scene, seed, saves, headless, language).new_scene(
            project, tier
        )
        self.saves = self.scene.services[Saves]
        self._input, self._runtime = self.scene.services[Input], self.scene.services[Runtime]
        self._runtime.events.watch(self._note_event)
        self._runtime.on_log = self._note_line
        project.load(self.scene, self._first_scene)
        self._require_no_errors()

    def _note_event(self, name: str, arguments: Iterable[Any], to: GameObject | None) -> None:
        self.events.append(Event(name, tuple(arguments), to, self.scene.time.ticks))
        _trim(self.events)

    def _note_line(self, line: str) -> None:
        print(line)
        self.log.append(line)
        _trim(self.log)

    def _require_no_errors(self) -> None:
        __tracebackhide__ = True
        if errors := self.scene.errors[:]:
            self.scene.errors.clear()
            shown = "\n".join([str(error) for error in errors if error.is_logged][:20])
            raise AssertionError(f"a run-time error in frame {errors[0].frame}:\n{shown}")

    def _object(self, target: Target) -> GameObject:
        __tracebackhide__ = True
        return self.find(target) if isinstance(target, str) else target

    def _screen_point(
        self, target: Target, kind: builtins.type[Widget] = Control
    ) -> tuple[float, float]:
        """A widget that is scrolled out of sight is scrolled to."""
        __tracebackhide__ = True
        widgets = [it for each in self.scene.objects for it in each.get_components(kind)]
        for each in widgets:
            if isinstance(each, Dropdown) and each.is_open and target in each.options:
                return reveal_option(each, each.options.index(str(target)))
        named = self.scene.find(target) if isinstance(target, str) else target
        matches = [
            each
            for each in widgets
            if each.game_object is named
            or target == each.game_object.name
            or (isinstance(each, Button | Toggle) and target == each.text)
        ]
        if shown := [each for each in matches if each.active]:
            scroll_into_view(self.scene.services[UI], shown[-1])
            return shown[-1].screen_center
        if matches:
            what = "button" if isinstance(matches[0], Button) else "widget"
            raise AssertionError(f"the {what} `{matches[0].game_object.name}` is not showing")
        return self.scene.services[View].world_to_screen(self._object(target).world_position)


def _trim(history: list[Any]) -> None:
    if len(history) >= 2 * _MOST_KEPT:
        del history[:-_MOST_KEPT]


def _frames_in(seconds: float) -> int:
    return math.ceil(seconds * FRAMES_PER_SECOND - 1e-6)


def _key_of(instance: Instance) -> str:
    return loaded_of(instance).graph.unit.key
