"""Listens to what really comes out, through a sound server that each test starts for itself."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import wave
from pathlib import Path

import numpy as np
import pytest

from support.display import wait_until
from support.tones import RATE, write_odd_wav, write_tone
from wireplay_engine.audio.service import Audio
from wireplay_engine.files.assets import Assets
from wireplay_engine.platform.audio import MOST_VOICES_OF_ONE_SOUND, AudioOutput
from wireplay_engine.scene.scene import Scene

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it would use the real speakers")


class Speakers:
    def __init__(self, folder, pipe):
        self.pipe, self.scene, self.output = pipe, Scene(), AudioOutput()
        self.scene.services[Assets].root = folder
        self.audio = self.scene.services[Audio]

    def listen(self, seconds=0.1):
        """The left channel of the next stretch of sound."""
        return self.listen_to_both(seconds)[0]

    def listen_to_both(self, seconds=0.1):
        heard = b""
        while len(heard) < seconds * RATE * 4:
            self.output.update(self.scene)
            time.sleep(0.01)
            heard += self.pipe.read() or b""
        return np.frombuffer(heard, "<i2").reshape(-1, 2).T / 32768

    def until(self, hertz):
        """Waits for a tone to be the loudest, or with 0 for silence."""

        def hears_it():
            samples = self.listen()
            if not hertz or not samples.any():
                return not hertz and not samples.any()
            return abs(np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples) - hertz) < 20

        wait_until(hears_it, 10)


@pytest.fixture
def speakers(tmp_path, monkeypatch):
    if not shutil.which("pulseaudio"):
        pytest.skip("listening needs the program pulseaudio")
    write_tone(tmp_path / "low.wav", 440, seconds=2)
    write_tone(tmp_path / "high.wav", 1000, seconds=2)
    with tempfile.TemporaryDirectory() as home:  # a socket's path must be short
        for name in ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"):
            monkeypatch.setenv(name, home)
        monkeypatch.delenv("DISPLAY", raising=False)
        monkeypatch.setenv("PULSE_SERVER", f"unix:{home}/socket")
        monkeypatch.setenv("ALSA_CONFIG_PATH", os.devnull)
        for bus in ("SESSION", "SYSTEM"):
            monkeypatch.setenv(f"DBUS_{bus}_BUS_ADDRESS", f"unix:path={home}/no-bus")
        sink = f"file={home}/out format=s16le rate={RATE} channels=2 use_system_clock_for_timing=1"
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no"]
        command += ["--high-priority=no", "-L", f"module-pipe-sink {sink}"]
        command += ["-L", f"module-native-protocol-unix socket={home}/socket auth-anonymous=1"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
            try:
                wait_until(Path(home, "socket").exists, 10)
                with open(f"{home}/out", "rb", buffering=0) as pipe:
                    os.set_blocking(pipe.fileno(), False)
                    speakers = Speakers(tmp_path, pipe)
                    yield speakers
                    speakers.output.close()
            finally:
                server.terminate()


def test_sounds_have_pitch_and_volume_and_can_be_stopped(speakers, tmp_path):
    write_tone(tmp_path / "long.wav", 440, seconds=30)
    speakers.audio.play("long.wav", volume=0.5, pitch=2)
    speakers.until(880)
    loud = speakers.listen().max()
    speakers.audio.sound_volume = 0.5
    wait_until(lambda: speakers.listen().max() == pytest.approx(loud / 2, rel=0.05), 10)
    for number in range(50):
        speakers.audio.play("high.wav", pitch=1 + number / 10000)
    speakers.until(1000)
    assert len(speakers.output._voices) == MOST_VOICES_OF_ONE_SOUND + 1
    speakers.audio.stop("high.wav")
    speakers.until(880)
    speakers.audio.muted = True
    speakers.until(0)


def test_music_loops_fades_and_reloads(speakers, tmp_path):
    write_tone(tmp_path / "short.wav", 700, seconds=0.1)
    speakers.audio.play_music("short.wav")
    speakers.listen(0.6)
    speakers.until(700)
    write_tone(tmp_path / "short.wav", 300, seconds=0.1)
    speakers.output.forget("short.wav")
    speakers.until(300)
    speakers.audio.play_music("high.wav", fade=0.3)
    speakers.until(1000)
    speakers.audio.stop_music(fade=0.2)
    speakers.until(0)
    speakers.audio.play_music("short.wav", loop=False)
    wait_until(lambda: speakers.listen().size and speakers.audio.music.ended, 10)


@pytest.mark.parametrize("loop", [False, True])
def test_a_voice_has_a_side_and_changes_and_stops(speakers, tmp_path, loop):
    write_tone(tmp_path / "hum.wav", 500, seconds=0.05 if loop else 60)
    voice = speakers.audio.start("hum.wav", loop=loop, at=(0, 300))

    def is_louder_on(side):
        levels = speakers.listen_to_both().max(axis=1)
        return levels[side] > 3 * levels[1 - side] > 0

    wait_until(lambda: is_louder_on(0), 10)
    speakers.audio.change(voice, pitch=2, at=(800, 300))
    wait_until(lambda: is_louder_on(1), 10)
    speakers.until(1000)
    speakers.audio.stop(voice, fade=0.1)
    speakers.until(0)
    assert not speakers.output._voices and not speakers.output._loops.streams


def test_restored_music_goes_on_from_its_place(speakers, tmp_path):
    with wave.open(str(write_tone(tmp_path / "tune.wav", 300, seconds=40))) as first:
        parameters, samples = first.getparams(), first.readframes(RATE * 40)
    with (
        wave.open(str(tmp_path / "high.wav")) as second,
        wave.open(f"{tmp_path}/tune.wav", "w") as it,
    ):
        it.setparams(parameters)
        it.writeframes(samples + second.readframes(RATE * 2))
    speakers.audio.play_music("tune.wav")
    speakers.until(300)
    speakers.scene.tick(42 + 40.1)
    point = speakers.scene.checkpoint()
    speakers.audio.play_music("low.wav")
    speakers.until(440)
    speakers.scene.restore(point)
    speakers.until(1000)


def test_what_plays_as_a_sound_plays_as_music(speakers, tmp_path):
    tones = {"<f8": 300, "<f4": 500, "u1": 700, "mu-law": 900}
    for encoding, hertz in tones.items():
        write_odd_wav(tmp_path / f"{hertz}.wav", encoding, hertz)
    for name, hertz in {"adpcm.wav": 1100, "8-bit.flac": 1300}.items():
        shutil.copy(
            Path(__file__).parents[2] / "fixtures" / "tones" / name, tmp_path / f"{hertz}.wav"
        )
    for hertz in (*tones.values(), 1100, 1300):
        speakers.audio.play_music(f"{hertz}.wav")
        speakers.until(hertz)
        speakers.listen(0.2)
        speakers.until(hertz)
    assert not speakers.scene.errors


def test_a_flac_plays_with_a_tag_before_it(speakers, tmp_path):
    flac = (Path(__file__).parents[2] / "fixtures" / "tones" / "8-bit.flac").read_bytes()
    (tmp_path / "tagged.flac").write_bytes(b"ID3\3\0\0\0\0\2\1" + bytes(257) + flac)
    speakers.audio.play_music("tagged.flac")
    speakers.until(1300)


# The whole header of one second of 16-bit mono, with none of its samples.
FLAC_HEADER = b"fLaC" + bytes.fromhex("80000022 1000 1000 000000 000000 0ac440f0 0000ac44")


@pytest.mark.parametrize("start", [b"OggS" + bytes(24) + b"\x01vorbis", b"ID3", FLAC_HEADER])
def test_a_file_that_only_starts_well_is_reported(speakers, tmp_path, start):
    for name in ("sound", "music"):
        (tmp_path / name).write_bytes(start + bytes(500))
    for _ in range(3):
        speakers.audio.play("sound")
        speakers.audio.play_music("music")
        speakers.output.update(speakers.scene)
    errors = [(error.message.partition(":")[0], error.count) for error in speakers.scene.errors]
    assert errors == [('cannot play "sound"', 1), ('cannot play "music"', 1)]


NO_DEVICE = """
from wireplay_engine.audio.service import Audio
from wireplay_engine.platform.audio import AudioOutput
from wireplay_engine.scene.scene import Scene
scene, output = Scene(strict=True), AudioOutput()
scene.services[Audio].play("beep.wav")
scene.services[Audio].play_music("beep.wav")
output.update(scene)
output.forget("beep.wav")
output.close()
"""


def test_with_no_device_it_is_quiet(tmp_path):
    write_tone(tmp_path / "beep.wav")
    nothing = {"PULSE_SERVER": f"unix:{tmp_path}/none", "ALSA_CONFIG_PATH": os.devnull}
    done = subprocess.run(
        [sys.executable, "-c", NO_DEVICE],
        cwd=tmp_path,
        env={**os.environ, **nothing, "HOME": str(tmp_path), "DISPLAY": ""},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
