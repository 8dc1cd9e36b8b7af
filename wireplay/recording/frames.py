"""What a play consists of: how it began, and what each frame took from outside."""

from __future__ import annotations

import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_engine.input.controls import InputError, InputEvent
from wireplay_engine.input.service import Input
from wireplay_engine.rendering.view import View
from wireplay_engine.saves.service import Saves
from wireplay_engine.translation.service import Locale

if TYPE_CHECKING:
    from wireplay.project.project import Project
    from wireplay_engine.scene.scene import Scene, Tier

READOUTS = struct.Struct("<ff")


@dataclass(frozen=True)
class Start:
    """`scene` is a file's key, and `saves` the saved data that the game began with."""

    scene: str
    seed: int = 0
    saves: Mapping[str, Any] = field(default_factory=dict)
    headless: bool = False
    language: str = ""  # or else the game's first

    @classmethod
    def of(cls, scene: Scene, key: str) -> Start:
        """Of a scene that `key` is about to be loaded into."""
        scene.services[Input]  # now, so that its place among the stages is the same in a replay
        language = locale.language if (locale := scene.services.get(Locale)) else ""
        saves = scene.services[Saves].export_with_clock()
        return cls(key, scene.seed, saves, scene.headless, language)

    def new_scene(self, project: Project, tier: Tier = "auto", is_shown: bool = False) -> Scene:
        """Empty, and with its saved data in memory."""
        scene = project.new_scene(
            seed=self.seed, tier=tier, headless=self.headless and not is_shown
        )
        project.translate(scene, [self.language])
        scene.services[Saves].inject(self.saves)
        scene.services[Input]
        return scene


@dataclass(slots=True)
class Frame:
    """`state` is the hash of the scene after the frame, if one was taken."""

    seconds: float
    events: tuple[InputEvent, ...] = ()
    readouts: tuple[float, float] = (0.0, 0.0)  # fps and the tick's milliseconds
    fullscreen: bool = False
    state: int | None = None

    @classmethod
    def coming(cls, scene: Scene, seconds: float) -> Frame:
        """The frame that a scene is about to run."""
        view = scene.services[View]
        # The game must see the readouts as they are stored.
        readouts = READOUTS.unpack(READOUTS.pack(view.fps, view.tick_milliseconds))
        view.fps, view.tick_milliseconds = readouts
        return cls(seconds, tuple(scene.services[Input].queue), readouts, view.fullscreen)

    def run(self, scene: Scene) -> None:
        """Runs it again, in place of whatever input the scene was given."""
        view, player_input = scene.services[View], scene.services[Input]
        view.fps, view.tick_milliseconds = self.readouts
        view.fullscreen = self.fullscreen
        player_input.queue.clear()
        for event in self.events:
            with suppress(InputError):  # the game has lost that action; the hashes will tell
                player_input.send(event)
        scene.tick(self.seconds)


class Difference(NamedTuple):
    """The first frame whose state differs lies between these two. Frame 0 is the loading."""

    earliest: int
    latest: int

    def __str__(self) -> str:
        if self.earliest < self.latest:
            return f"the first frame that differs is between {self.earliest} and {self.latest}"
        loading = ", as the scene is loaded" if self.latest == 0 else ""
        return f"the first frame that differs is frame {self.latest}{loading}"
