"""Makes the art and sounds. It needs synth.py, from the `tools` folder beside the examples."""

import sys
from pathlib import Path

GAME = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(GAME.parent / "tools"))

from art import pictures  # noqa: E402
from synth import beat, echo, loop, mix, noise, save, tone, tune  # noqa: E402

SOUNDS = {
    "spark": (tone(900, 0.1, "triangle", slide_to=400), 0.14),
    "pop": (mix(tone(320, 0.07, slide_to=110), 0.4 * noise(0.05, 2500)), 0.22),
    "gem": (tone("A5", 0.12, "bell"), 0.18),
    "hurt": (mix(tone(180, 0.2, "saw", slide_to=70), noise(0.12, 1200)), 0.55),
    "flare": (noise(0.45, 700, attack=0.08, decay=3), 0.35),
    "thunder": (mix(noise(0.4, 400), 0.6 * noise(0.08, 6000)), 0.3),
    "level": (echo(tune("D5 F5 A5 D6", 0.06, "bell", ring=2)), 0.45),
    "win": (echo(tune("D4 F#4 A4 D5+A4+F#4 - - -", 0.13, "bell", ring=1.5)), 0.6),
    "lose": (echo(tune("A3 F3 D3+A2 - -", 0.18, "triangle", ring=1.3)), 0.6),
}

STEP = 0.18
MELODY = "D5 . A4 D5 F5 - E5 D5 Bb4 . F4 Bb4 D5 - C5 Bb4 G4 . Bb4 D5 G5 - F5 D5 E5 - C#5 - A4 - - ."
BASS = " ".join(f"{note}2 . {note}3 {note}2 . {note}2 {note}3 ." for note in ("D", "Bb", "G", "A"))
MUSIC = mix(
    0.6 * echo(tune(MELODY, STEP, "bell", ring=1.5), delay=STEP * 1.5),
    0.7 * tune(BASS, STEP),
    0.5 * beat("k . h . s . h k " * 4, STEP),
)

for name, image in pictures().items():
    image.save(GAME / "art" / f"{name}.png", optimize=True)
for name, (sound, volume) in SOUNDS.items():
    save(GAME / "sounds" / f"{name}.wav", sound, volume)
save(GAME / "sounds" / "music.wav", loop(MUSIC, 32 * STEP), 0.3, small=True)
