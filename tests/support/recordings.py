"""Plays with uneven frames and random input."""

import random

from wireplay.project.project import Project
from wireplay.recording.recorder import Recorder
from wireplay_engine.input.service import Input
from wireplay_engine.rendering.view import View
from wireplay_engine.saves.service import Saves

WALKER = """var steps: int = 0
var best: int = 0
var pace: float = 0

on start {
    best = saved("best", 0)
}

on update {
    self.position.x += input.axis("left", "right") * 100 * time.delta + random(0, 1)
    pace = screen.fps + screen.tick_milliseconds
    steps += 1
    if steps == 50 {
        save("best", best + 1)
        log("{best} {self.position.x} {pace}")
    }
}
"""
WALKER_FILES = {
    "main.scene": 'object Walker { Script { graph = "walker.graph" } }\n',
    "walker.graph": WALKER,
}


def play_unevenly(scene, tick, frames, seed=0):
    chance, player, view = random.Random(seed), scene.services[Input], scene.services[View]
    held = {}
    for _ in range(frames):
        if chance.random() < 0.2:
            action = chance.choice(player.actions)
            held[action] = not held.get(action)
            player.set_value(action, held[action])
        if chance.random() < 0.1:
            player.move_pointer((chance.random() * view.size.x, chance.random() * view.size.y))
        view.fps, view.tick_milliseconds = chance.uniform(20, 200), chance.uniform(0, 9)
        tick(chance.choice((1 / 60, 1 / 144, chance.uniform(0, 0.04))))


def record(game, path, frames, tier="python", saves=None):
    """Gives the scene's errors."""
    project, _ = Project.find(game)
    scene = project.new_scene(seed=7, tier=tier, headless=True)
    scene.services[Saves].inject(saves or {})
    recorder = Recorder(path, project, scene, project.start_scene())
    play_unevenly(scene, lambda seconds: recorder.tick(scene, seconds), frames)
    recorder.close()
    scene.unload()
    return scene.errors
