"""Makes Foxtrot's art, sounds and map. It needs synth.py, from `tools` beside the examples.

It overwrites the map, with whatever was changed in Tiled.
"""

import sys
from pathlib import Path

GAME = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(GAME.parent / "tools"))

import level  # noqa: E402
from pixels import sheet  # noqa: E402
from scenery import BACKDROPS, tileset  # noqa: E402
from sprites import SPRITES  # noqa: E402
from synth import beat, echo, join, loop, mix, noise, save, tone, tune  # noqa: E402

SOUNDS = {
    "jump": (tone("D4", 0.15, "square", slide_to="D5"), 0.25),
    "land": (noise(0.08, 500), 0.3),
    "coin": (join(tone("D6", 0.05, "square"), tone("A6", 0.2, "square")), 0.25),
    "stomp": (mix(tone(420, 0.16, "triangle", slide_to=70), 0.5 * noise(0.1, 1800)), 0.6),
    "spring": (tone("G3", 0.35, "triangle", slide_to="G5", vibrato=2), 0.5),
    "hurt": (tone("A4", 0.35, "saw", slide_to="A2", vibrato=1), 0.5),
    "lantern": (echo(tune("G5 B5 D6 -", 0.07, "bell", ring=2)), 0.5),
    "win": (echo(tune("G4 B4 D5 G5 - E5 G5+B5+D5 - - -", 0.11, "square")), 0.4),
    "lose": (echo(tune("D5 B4 G4 E4+B3 - -", 0.17, "triangle")), 0.55),
}
MELODY = """G4 . B4 D5 - B4 D5 E5 - D5 B4 . G4 - . . C5 . E5 G5 - E5 C5 D5 - - A4 . F#4 - . .
    G4 . B4 D5 - B4 D5 G5 - F#5 E5 . B4 - . . C5 E5 D5 C5 B4 . A4 . G4 - - - . . D4 ."""
BASS = "G2 D3 G2 D3 E2 B2 E2 B2 C3 G3 C3 G3 D3 A2 D3 A2 "

for name, frames in SPRITES.items():
    sheet(frames).save(GAME / "art" / f"{name}.png", optimize=True)
for name, (picture, _) in BACKDROPS.items():
    picture.save(GAME / "art" / f"{name}.png", optimize=True)
tileset().save(GAME / "art" / "tiles.png", optimize=True)
level.write(level.tileset(), GAME / "maps" / "woods.tsx")
level.write(level.level(), GAME / "maps" / "woods.tmx")

for name, (sound, volume) in SOUNDS.items():
    save(GAME / "sounds" / f"{name}.wav", sound, volume)
band = mix(
    0.5 * echo(tune(MELODY, 0.18, "square")),
    tune(BASS + BASS.replace("C3 G3 C3 G3 D3 A2 D3 A2", "C3 G3 D3 A2 G2 D3 G2 D3"), 0.36),
    0.4 * beat("k h s h " * 16, 0.18),
)
save(GAME / "sounds" / "music.wav", loop(band, 64 * 0.18), 0.3, small=True)
