"""Pong as a newcomer meets it: the real command, a real window and real keys."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from support.display import focus_window, grab_screen, virtual_display, wait_until, xdotool

PONG = Path(__file__).parents[2] / "examples" / "pong"
PADDLE_COLOR, PADDLE_X, PADDLE_HEIGHT = (0x3D, 0xE0, 0xD0), 48, 96
TOP, BOTTOM = 70, 530


def paddle_is_at(window, y):
    column = np.asarray(grab_screen(window), int)[:, PADDLE_X]
    rows = np.flatnonzero(np.abs(column - PADDLE_COLOR).max(axis=1) < 8)
    return abs(len(rows) - PADDLE_HEIGHT) < 6 and abs(rows.mean() - y) < 3


def test_real_keys_move_the_paddle_on_the_screen(tmp_path):
    with virtual_display(keys=True):
        game = subprocess.Popen(
            [sys.executable, "-m", "wireplay", "run", PONG, "--seed", "1"],
            env=os.environ | {"WIREPLAY_DATA_DIR": str(tmp_path)},
            stderr=subprocess.PIPE,
            text=True,
        )
        try:
            window = focus_window("^Pong$")
            wait_until(
                lambda: PADDLE_COLOR in map(tuple, np.asarray(grab_screen(window))[:, PADDLE_X])
            )
            for key, y in (("Up", TOP), ("s", BOTTOM)):
                xdotool("keydown", key)
                wait_until(lambda y=y: paddle_is_at(window, y))
                xdotool("keyup", key)
            assert game.poll() is None
        finally:
            game.terminate()
            _, errors = game.communicate(timeout=30)
    assert "error" not in errors
