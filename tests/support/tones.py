"""Sound files for tests."""

import wave

import numpy as np

RATE = 44100


def write_tone(path, hertz=440, seconds=0.1, loudness=0.25):
    samples = np.sin(np.arange(int(RATE * seconds)) * 2 * np.pi * hertz / RATE) * loudness
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path
