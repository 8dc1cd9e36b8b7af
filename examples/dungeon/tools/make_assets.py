"""Makes Emberdeep's art, font and sounds. It needs synth.py, from `tools` beside the examples."""

import sys
from pathlib import Path

GAME = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(GAME.parent / "tools"))

import font  # noqa: E402
import scenery  # noqa: E402
from drawing import sheet  # noqa: E402
from figures import FIGURES, ITEMS  # noqa: E402
from skin import SKIN  # noqa: E402
from synth import echo, join, loop, mix, noise, save, tone, tune  # noqa: E402

ART = {
    "figures": sheet([frame for frames in FIGURES for frame in frames], 2),
    "items": sheet(ITEMS, 8),
    "tiles": scenery.tileset(),
    "darkness": scenery.darkness(),
    "chart": scenery.chart(),
    "torch": scenery.torch(),
    "gate": scenery.gate(),
    "logo": scenery.logo(),
}
SOUNDS = {
    "click": (tone("A5", 0.04, "triangle"), 0.25),
    "step": (noise(0.05, 420), 0.16),
    "hit": (mix(noise(0.1, 2600), tone(240, 0.1, "square", slide_to=90)), 0.45),
    "hurt": (mix(noise(0.14, 900), tone("A3", 0.2, "saw", slide_to="A2")), 0.5),
    "slain": (mix(noise(0.3, 700), tone("E4", 0.25, "triangle", slide_to="E2")), 0.5),
    "coins": (join(tone("E6", 0.05, "bell"), tone("B6", 0.2, "bell")), 0.3),
    "take": (tune("D5 A5", 0.06), 0.35),
    "drink": (echo(tune("A4 C5 E5 A5", 0.05, "sine")), 0.4),
    "spell": (mix(noise(0.5, 1500, attack=0.1), tone("D4", 0.5, "saw", slide_to="D6") / 3), 0.45),
    "stairs": (echo(tune("A3 F3 D3 A2", 0.11), 0.16), 0.5),
    "level": (echo(tune("D5 F#5 A5 D6 -", 0.07, "square")), 0.3),
    "win": (echo(tune("D4 F#4 A4 D5 - A4 D5+F#5+A5 - - -", 0.13, "square")), 0.4),
    "lose": (echo(tune("A4 F4 D4 C#4 D4+A3 - -", 0.2)), 0.5),
}
MELODY = """D5 - . A4 F5 - E5 . D5 - . . A4 - . . Bb4 - . F4 D5 - C5 . A4 - - . . . . .
    G4 - . Bb4 D5 - F5 . E5 - . . C#5 - . . D5 - A4 . F4 - E4 . D4 - - . . . . ."""
BASS = " - - - - - - - ".join(
    ["D2+A2", "D2+A2", "Bb1+F2", "F2+C3", "G2+D3", "A1+E2", "Bb1+F2", "D2+A2", ""]
)

for name, picture in ART.items():
    picture.save(GAME / "art" / f"{name}.png", optimize=True)
for name, picture in SKIN.items():
    picture.save(GAME / "ui" / f"{name}.png", optimize=True)
font.write(GAME / "ui" / "letters.fnt")

for name, (sound, volume) in SOUNDS.items():
    save(GAME / "sounds" / f"{name}.wav", sound, volume)
band = mix(
    0.6 * echo(tune(MELODY, 0.27, "bell", ring=2), 0.4, 0.35),
    0.5 * tune(BASS, 0.27, attack=0.4, decay=1),
)
save(GAME / "sounds" / "music.wav", loop(band, 64 * 0.27), 0.3, small=True)
