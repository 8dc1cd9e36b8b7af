"""Frames are built with no raylib, and a game pays only for what it uses."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.projects import environment, write_project

SCRIPT = """
import sys
from unittest.mock import Mock
from wireplay import load_game
from wireplay_engine.frames.painter import Painter

gpu = Mock()
gpu.texture = lambda width, height, kind="color": Mock(width=width, height=height)
scene = load_game(sys.argv[1], headless=sys.argv[2] == "headless", strict=True, tier="python")
scene.tick(0.1)
if not scene.headless:
    Painter(gpu).draw(scene, (800, 600))
parts = ("raylib", "compositor", "glsl", "lowering.pixels", "checking.pixels")
print(gpu.draw.call_count, *(it for it in parts if any(it in name for name in sys.modules)))
"""
EFFECT = 'Effect { graph = "fade.graph" }; Light { }'


@pytest.mark.parametrize(
    ("more", "mode", "expected"),
    [
        ("", "drawn", "1"),
        pytest.param(EFFECT, "headless", "0 checking.pixels", marks=pytest.mark.slow),
        (EFFECT, "drawn", "3 compositor glsl lowering.pixels checking.pixels"),
    ],
    ids=["plain", "headless", "with an effect"],
)
def test_what_drawing_imports(tmp_path: Path, more, mode, expected):
    files = {"main.scene": f"object Dot {{ Shape {{ }}\n{more} }}"}
    write_project(tmp_path, files | {"fade.graph": "on pixel { pixel.color.a = 0.5 }"})
    command = [sys.executable, "-c", SCRIPT, tmp_path, mode]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    assert done.stdout.strip() == expected, done.stderr
