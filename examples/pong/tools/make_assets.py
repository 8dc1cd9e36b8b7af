"""Makes Pong's sounds. It needs synth.py, from the `tools` folder beside the examples."""

import sys
from pathlib import Path

GAME = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(GAME.parent / "tools"))

from synth import echo, mix, save, tone, tune  # noqa: E402

SOUNDS = {
    "paddle": (mix(tone("A4", 0.14, "triangle"), 0.5 * tone("A3", 0.08)), 0.6),
    "wall": (tone("E4", 0.08, "triangle"), 0.35),
    "point": (echo(tune("E5 A5 -", 0.08, "bell", ring=2)), 0.55),
    "win": (echo(tune("A4 C#5 E5 A5+E5+C#5 - - -", 0.11, "bell", ring=1.6)), 0.6),
    "lose": (echo(tune("E4 C4 A3+E3 - -", 0.16, "triangle", ring=1.3)), 0.6),
}

for name, (sound, volume) in SOUNDS.items():
    save(GAME / "sounds" / f"{name}.wav", sound, volume)
