"""Plays a random scene, and keeps all that can be seen of it as lines of text."""

import logging
import math
import random
from contextlib import contextmanager, nullcontext
from itertools import zip_longest
from unittest.mock import patch

from support.graphs import Stage
from support.random_programs.files import GRAPHS
from support.random_programs.python_nodes import Deliberate, Hoarder, Shelf, plain
from wireplay import GameError, Sprite, Vec2

FRAMES, THINGS, SPARES = 12, 4, 4
_RUN_FAILURE = "RunFailure"


class Play:
    """`history` is what happened, and `faults` the errors that no graph should be able to cause."""

    def __init__(self, program, seed, tier, library=None):
        self.program, self.dice = program, random.Random(seed)
        self.history, self.faults = [], []
        limit = self.dice.choice([60, 300, 300, 1000])
        self.stage = Stage(program.files, program.things, tier=tier, seed=seed, loop_limit=limit)
        self.stage.library = library or self.stage.library
        self.stage.runtime.on_log = lambda line: self.history.append(f"log {line}")
        self.scene, self.instances = self.stage.scene, []
        self.reads_vars = self.dice.random() < 0.3  # which moves their lists and maps to Python
        with _on_each_error(self._take_errors):
            self._populate()
            for frame in range(1, FRAMES + 1):
                self._frame(frame)
            for instance in self.instances:
                self._read_vars(instance)
            self.scene.unload()
        self._take_errors()

    def _take_errors(self):
        """Empties `scene.errors`, so that it never merges two errors that are only alike."""
        for error in self.scene.errors:
            reason = getattr(error.exception, "reason", error.message)
            where = f"{error.object_name!r} {error.file}:{error.line} `{error.node}`"
            self.history += [f"error {where} {reason}"] * error.count
            if not _is_deliberate(error):
                self.faults.append(f"{where} {error.exception.__cause__ or error.exception!r}")
        self.scene.errors.clear()

    def _populate(self):
        dice, scene = self.dice, self.scene
        graphs = [self.stage.graph(f"{name}.graph") for name in GRAPHS]
        self.stage.add("director.graph", "Director").game_object.run_when_paused = True
        things = [scene.create_object(f"Thing{number}") for number in range(THINGS)]
        spares = [
            scene.create_object(f"Spare{number}", things[0] if number == 0 else None)
            for number in range(SPARES)
        ]
        self.objects = things + spares
        for each in self.objects:
            each.position = Vec2(dice.randint(-4, 4), dice.choice([0, 1.5]))
            each.tags.add("spare" if each in spares else dice.choice(["red", "blue"]))
            each.run_when_paused = dice.random() < 0.15
            for kind in (Sprite, Hoarder):
                if dice.random() < 0.6:
                    each.add_component(kind)
        # No object has one graph twice, as both might tween its scale.
        owners = [*zip(graphs, things, strict=False), (graphs[0], things[3])]
        owners += [(graphs[1], things[0]), (dice.choice(graphs), spares[1])]
        with scene.batch():
            for graph, owner in owners:
                peer = dice.choice([graphs[0].instance_on(it) for it in (things[0], things[3])])
                self.instances.append(
                    graph.attach(owner, other=dice.choice(self.objects), peer=peer)
                )

    def _frame(self, frame):
        dice, scene, shelf = self.dice, self.scene, self.scene.services[Shelf]
        self.history.append(f"frame {frame}")
        self._meddle()
        scene.tick(dice.choice([0, 0.02, 0.05, 0.125, 0.125, 0.3]))
        self._take_errors()
        for each in scene.objects:
            self.history.append(f"object {each.name!r} {plain((each.position, each.scale))}")
            if hoarder := each.get_component(Hoarder):
                self.history.append(f"hoard {plain((hoarder.numbers, hoarder.table))}")
        self.history.append(f"shelf {shelf}")
        if dice.random() < 0.3:
            shelf.stir(dice.randrange(30))
        if dice.random() < 0.2:
            shelf.kept.clear()

    def _meddle(self):
        """What a game's Python might do between two frames. It also undoes what stalls a scene."""
        dice, scene = self.dice, self.scene
        scene.paused = dice.random() < (0.3 if scene.paused else 0.05)
        if dice.random() < 0.2:
            scene.time_scale = dice.choice([0.5, 1, 1, 2])
        switches = [(each, "active") for each in self.objects]
        switches += [(each.component, "enabled") for each in self.instances]
        for owner, switch in switches:
            if owner.is_valid and dice.random() < (0.03 if getattr(owner, switch) else 0.6):
                setattr(owner, switch, not getattr(owner, switch))
        if dice.random() < 0.15:
            dice.choice(self.objects[THINGS:]).destroy()
        instance = dice.choice(self.instances)
        if self.reads_vars and instance.component.is_valid:
            self._reach_into(instance)

    def _reach_into(self, instance):
        """Keeps one of its lists or maps, and may hand that back to a func."""
        self._read_vars(instance)
        name, kind = self.dice.choice(self.program.variables)
        if kind in self.program.containers:
            held = getattr(instance, name)
            self.scene.services[Shelf].keep(kind, held)
            if kind == self.program.passed:
                instance.act(held)

    def _read_vars(self, instance):
        if instance.component.is_valid:
            values = [getattr(instance, name) for name, _ in self.program.variables]
            self.history.append(f"vars {plain([instance.n, instance.word, *values])}")


def _is_deliberate(error):
    cause = error.exception.__cause__ or error.exception
    is_run_failure = any(kind.__name__ == _RUN_FAILURE for kind in type(cause).__mro__)
    return is_run_failure or isinstance(cause, GameError | Deliberate) or error.node == "py_fail"


@contextmanager
def _on_each_error(callback):
    """Calls back in place of printing an error, which keeps its order among the `log` lines."""
    logger = logging.getLogger("wireplay")

    def swallow(record):
        callback()
        return False

    logger.addFilter(swallow)
    try:
        yield
    finally:
        logger.removeFilter(swallow)


def play_both(program, seed, play=Play):
    """Natively, every other seed collects its garbage all the time."""
    python = play(program, seed, "python")
    with _collecting_often() if seed % 2 else nullcontext():
        return python, play(program, seed, "native", python.stage.library)


def play_taken_over(program, seed):
    """The second play begins each run in Python, and machine code takes over after a few turns."""
    from wireplay_nodes.running import runtime, tiers

    python = Play(program, seed, "python")
    for compiled in python.stage.runtime.tiers.linked:
        if compiled.python.regions and not compiled.stays_in_python:
            compiled.regions.settle()
    with (
        patch.object(runtime, "PATIENCE", seed % 7),
        patch.object(tiers, "_WARM_UP_SECONDS", math.inf),
        _collecting_often() if seed % 2 else nullcontext(),
    ):
        return python, Play(program, seed, "auto", python.stage.library)


def _collecting_often():
    from wireplay_nodes.running import collector  # here, as the first release has none

    return patch.dict(collector._LEAST_ALLOWANCE, dict.fromkeys(collector._LEAST_ALLOWANCE, 8))


def first_difference(one, other, context=3):
    """Where two histories part, with the lines before it, or "" if they are equal."""
    for number, (left, right) in enumerate(zip_longest(one, other)):
        if left != right:
            before = "".join(f"  {line}\n" for line in one[max(0, number - context) : number])
            return f"line {number + 1} of the history:\n{before}- {left}\n+ {right}"
    return ""
