"""Makes Picnic Patrol's art and sounds. It needs synth.py, from `tools` beside the examples."""

import sys
from pathlib import Path

GAME = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(GAME.parent / "tools"))

from art import pictures  # noqa: E402
from synth import beat, echo, join, loop, mix, noise, save, tone, tune  # noqa: E402

SOUNDS = {
    "click": (tone("E5", 0.05, "triangle"), 0.3),
    "no": (tune("D3 A2", 0.08, "square"), 0.3),
    "build": (mix(tone("C4", 0.18, "triangle", slide_to="C5"), 0.5 * noise(0.1, 600)), 0.5),
    "pea": (tone(700, 0.06, slide_to=260), 0.2),
    "splash": (mix(noise(0.28, 900), tone(130, 0.2, slide_to=50)), 0.4),
    "chill": (mix(0.4 * noise(0.3, 7000, attack=0.08), tone("E6", 0.3, "bell")), 0.1),
    "zap": (mix(tone(1500, 0.14, "saw", slide_to=300), 0.6 * noise(0.12, 6000)), 0.2),
    "squish": (mix(tone(280, 0.1, slide_to=900), 0.4 * noise(0.06, 2000)), 0.35),
    "bite": (join(noise(0.09, 1600), noise(0.16, 1000, seed=1)), 0.7),
    "coins": (tune("C6 E6 G6 -", 0.06, "bell", ring=2), 0.4),
    "wave": (tune("C4 . C4 F4 - -", 0.08, "saw"), 0.35),
    "win": (echo(tune("F4 A4 C5 F5+C5+A4 - - -", 0.12, "bell", ring=1.5)), 0.6),
    "lose": (tune("C4 A3 F3 C3 - -", 0.17, "triangle"), 0.6),
}
MELODY = "F4 . A4 C5 . A4 D5 - C5 . A4 . G4 - . . Bb4 . D5 F5 . D5 C5 A4 G4 . E4 G4 F4 - . ."
BASS = "F2 C3 F2 D3 F2 C3 C2 G2 Bb2 F3 Bb2 F2 C3 G2 F2 C3"

for name, picture in pictures().items():
    picture.save(GAME / "art" / f"{name}.png", optimize=True)
for name, (sound, volume) in SOUNDS.items():
    save(GAME / "sounds" / f"{name}.wav", sound, volume)
band = mix(echo(tune(MELODY, 0.25, "bell")), tune(BASS, 0.5), 0.3 * beat("k . h h " * 8, 0.25))
save(GAME / "sounds" / "music.wav", loop(band, 8), 0.25, small=True)
