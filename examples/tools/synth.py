"""A small synthesiser for the examples' effects and music.

A sound is a NumPy array of mono samples. Make some with `tone`, `noise` and `tune`, combine them
with `mix` and `join`, and write the result with `save`:

    coin = join(tone("B5", 0.07, "square"), tone("E6", 0.3, "square"))
    save("sounds/coin.wav", echo(coin))

    lead = tune("A4 . C5 E5 - - D5 C5", step=0.25, wave="triangle")
    drums = beat("k h s h k k s h", step=0.25)
    save("sounds/music.wav", loop(echo(mix(lead, 0.6 * drums)), seconds=2))

A second takes 44 KB on disk, or 22 KB with `save(..., small=True)`.
"""

import wave as wave_file
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

RATE = 22050

Sound = NDArray[np.float64]
Wave = Literal["sine", "triangle", "square", "saw", "bell"]

_SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}

# Each wave is a sum of sines, as (multiple of the pitch, strength), so that none aliases.
_PARTIALS: dict[Wave, list[tuple[float, float]]] = {
    "sine": [(1, 1)],
    "triangle": [(n, (-1) ** (n // 2) / n**2) for n in range(1, 12, 2)],
    "square": [(n, 0.8 / n) for n in range(1, 14, 2)],
    "saw": [(n, 0.6 / n) for n in range(1, 17)],
    "bell": [(1, 0.7), (2, 0.25), (3.01, 0.12), (4.2, 0.06)],
}


def hertz(pitch: str | float) -> float:
    """The frequency of a note such as "A4", "F#3" or "Bb2". A number is already one."""
    if not isinstance(pitch, str):
        return pitch
    semitone = _SEMITONES[pitch[0]] + pitch.count("#") - pitch.count("b") + 12 * int(pitch[-1])
    return float(440 * 2 ** ((semitone - 57) / 12))


def silence(seconds: float) -> Sound:
    return np.zeros(round(seconds * RATE))


def envelope(sound: Sound, attack: float = 0.004, decay: float = 4) -> Sound:
    """Fades in for `attack` seconds, then dies away: a `decay` of 0 holds, and 8 is a click."""
    seconds = np.arange(len(sound)) / RATE
    length = len(sound) / RATE
    edges = np.minimum(seconds / max(attack, 1e-6), (length - seconds) / max(attack, 0.01))
    return sound * np.clip(edges, 0, 1) * np.exp(-decay * seconds / length)


def tone(
    pitch: str | float,
    seconds: float,
    wave: Wave = "sine",
    *,
    slide_to: str | float | None = None,
    vibrato: float = 0,
    attack: float = 0.004,
    decay: float = 4,
) -> Sound:
    """One note. `vibrato` is in semitones."""
    count = round(seconds * RATE)
    frequency = np.geomspace(hertz(pitch), hertz(slide_to or pitch), count)
    frequency *= 2 ** (vibrato / 12 * np.sin(2 * np.pi * 6 * np.arange(count) / RATE))
    phase = 2 * np.pi * np.cumsum(frequency) / RATE
    sound = np.zeros(count)
    for multiple, strength in _PARTIALS[wave]:
        sound += strength * np.sin(multiple * phase) * (multiple * frequency < 0.45 * RATE)
    return envelope(sound, attack, decay)


def noise(
    seconds: float, cutoff: float = 4000, *, attack: float = 0.002, decay: float = 5, seed: int = 0
) -> Sound:
    """A hiss, or with a `cutoff` of a few hundred hertz, a rumble."""
    sound = low_pass(np.random.default_rng(seed).normal(size=round(seconds * RATE)), cutoff)
    return envelope(sound / float(np.abs(sound).max()), attack, decay)


def low_pass(sound: Sound, cutoff: float) -> Sound:
    """Softens what lies above `cutoff` hertz."""
    gain = 1 / np.sqrt(1 + (np.fft.rfftfreq(len(sound), 1 / RATE) / cutoff) ** 4)
    return np.fft.irfft(np.fft.rfft(sound) * gain, len(sound))


def mix(*sounds: Sound) -> Sound:
    """All at once. Multiply a sound by a number to change its share."""
    total = np.zeros(max(map(len, sounds)))
    for sound in sounds:
        total[: len(sound)] += sound
    return total


def join(*sounds: Sound) -> Sound:
    """One after another."""
    return np.concatenate(sounds)


def echo(sound: Sound, delay: float = 0.11, strength: float = 0.3, repeats: int = 3) -> Sound:
    return mix(*(join(silence(delay * n), sound * strength**n) for n in range(repeats + 1)))


def tune(
    notes: str,
    step: float,
    wave: Wave = "triangle",
    *,
    ring: float = 1,
    attack: float = 0.004,
    decay: float = 3,
) -> Sound:
    """A note every `step` seconds: "-" holds the last one, "." rests and "C4+E4" is a chord.

    Each note lasts `ring` times as long as it is written, so above 1 it sounds under the next.
    """
    words = notes.split()
    parts = [silence(step * len(words))]
    for index, word in enumerate(words):
        if word in ("-", "."):
            continue
        steps = 1
        while words[index + steps : index + steps + 1] == ["-"]:
            steps += 1
        for pitch in word.split("+"):
            note = tone(pitch, steps * step * ring, wave, attack=attack, decay=decay)
            parts.append(join(silence(index * step), note))
    return mix(*parts)


def beat(pattern: str, step: float) -> Sound:
    """A drum every `step` seconds: "k" kick, "s" snare, "h" hi-hat, "." rest; "kh" is two."""
    hiss = noise(0.05, 9000, decay=7)
    drums = {
        "k": tone(140, 0.18, slide_to=42),
        "s": mix(0.6 * noise(0.14, 4500), 0.3 * tone(190, 0.09)),
        "h": 0.35 * (hiss - low_pass(hiss, 5000)),
        ".": silence(0),
    }
    words = pattern.split()
    hits = [join(silence(n * step), drums[name]) for n, word in enumerate(words) for name in word]
    return mix(silence(step * len(words)), *hits)


def loop(sound: Sound, seconds: float) -> Sound:
    """Exactly `seconds` long, with what rings on past the end folded onto the start."""
    count = round(seconds * RATE)
    return mix(silence(seconds), *(sound[at : at + count] for at in range(0, len(sound), count)))


def save(path: str | Path, sound: Sound, volume: float = 0.7, *, small: bool = False) -> None:
    """Writes a WAV file whose peak is `volume`. `small` halves the rate, which suits soft music."""
    if small:
        count = len(sound) // 2
        sound = np.fft.irfft(np.fft.rfft(sound)[: count // 2 + 1], count)
    samples = np.round(sound / np.abs(sound).max() * volume * 32767).astype("<i2")
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with wave_file.open(str(path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(RATE // 2 if small else RATE)
        file.writeframes(samples.tobytes())
