"""Plays a game with no window, on whichever engine is on the path, and prints its times as JSON.

    python benchmarks/time_example.py PATH PACED_FRAMES TIMED_FRAMES

After the first frame come the paced frames, at 60 a second, and then the timed ones, flat out.
Before every few of those it prints an empty line, and waits for one.
The input is random, and the same in every run. Moments are by `time.monotonic`, which processes
share. This runs on the first release too, so it uses only the public API.
"""

import gc
import json
import os
import random
import sys
from time import monotonic, perf_counter, sleep

DELTA = 1 / 60
_FRAMES_IN_A_TURN = 20
_INTERRUPTIONS = ("pause", "cancel", "restart")


class Player:
    """Presses, releases and points at random, and takes the first choice of any menu."""

    def __init__(self, scene, controls, screen_size) -> None:
        self._scene, self._controls, self._size = scene, controls, screen_size
        self._actions = sorted(set(controls.actions) - set(_INTERRUPTIONS))
        self._dice = random.Random(0)
        self._held_until: dict[str, int] = {}

    def act(self, frame: int) -> None:
        dice, controls, held_until = self._dice, self._controls, self._held_until
        for action in [each for each, until in held_until.items() if until == frame]:
            controls.release(action)
            del held_until[action]
        if dice.random() < 0.1:
            controls.move_pointer((dice.random() * self._size.x, dice.random() * self._size.y))
        if dice.random() < 0.15 and (action := dice.choice(self._actions)) not in held_until:
            controls.press(action)
            held_until[action] = frame + dice.choice((1, 2, 5, 15, 45))
        if frame % 10 == 0 and (self._scene.paused or frame < 60):
            controls.tap("accept")


def wait_for_turn() -> None:
    """Two engines take short turns on one core, so that both meet the same pace of the machine."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(flush=True)
    sys.stdin.readline()


def play(path: str, paced_frames: int, timed_frames: int) -> dict[str, object]:
    # The collector is treated as `wireplay run` treats it, from before the imports.
    gc.disable()
    from wireplay import Input, View, load_game

    scene = load_game(path, headless=True)
    gc.freeze()
    gc.enable()
    scene.tick(DELTA)
    first_frame_at = monotonic()
    player = Player(scene, scene.services[Input], scene.services[View].size)
    longest, in_play = 0.0, []
    for frame in range(paced_frames + timed_frames):
        if frame >= paced_frames and (frame - paced_frames) % _FRAMES_IN_A_TURN == 0:
            wait_for_turn()
        player.act(frame)
        started = perf_counter()
        scene.tick(DELTA)
        seconds = perf_counter() - started
        longest = max(longest, seconds)
        if frame < paced_frames:
            sleep(max(0, DELTA - seconds))
        elif not scene.paused:
            in_play.append(seconds)
    assert not scene.errors, scene.errors[0]
    ending = f"{len(scene.objects)} objects around {sum(it.position.x for it in scene.objects):.3f}"
    if timed_frames:
        wait_for_turn()
    quit_at = monotonic()
    scene.unload()
    return {
        "first_frame_at": first_frame_at,
        "in_play": in_play,
        "longest": longest,
        "ending": ending,
        "quit_at": quit_at,
    }


if __name__ == "__main__":
    print(json.dumps(play(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))))
