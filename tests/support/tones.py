"""Sound files for tests."""

import struct
import wave

import numpy as np

RATE = 44100


def write_tone(path, hertz=440, seconds=0.1, loudness=0.25):
    samples = np.sin(np.arange(int(RATE * seconds)) * 2 * np.pi * hertz / RATE) * loudness
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path


def write_odd_wav(path, encoding, hertz=440):
    """Half a second, in an encoding that Python's `wave` does not write."""
    samples = np.sin(np.arange(RATE // 2) * 2 * np.pi * hertz / RATE) * 0.25
    if encoding == "mu-law":
        level = np.log1p(255 * abs(samples)) / np.log(256) * 127
        tag, data = 7, ~(level.astype("u1") | (samples < 0).astype("u1") << 7)
    elif encoding == "u1":
        tag, data = 1, (samples * 127 + 128).astype("u1")
    else:
        tag, data = 3, samples.astype(encoding)
    size = data.itemsize
    body = struct.pack(
        "<4s4sIHHIIHH", b"WAVE", b"fmt ", 16, tag, 1, RATE, RATE * size, size, size * 8
    )
    body += b"data" + struct.pack("<I", data.nbytes) + data.tobytes()
    path.write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
