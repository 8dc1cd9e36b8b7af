import pytest

from support.tones import write_tone
from wireplay_engine.audio.service import MOST_REQUESTS, Audio
from wireplay_engine.files.assets import Assets
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.scene import Scene


@pytest.fixture
def scene(tmp_path):
    scene = Scene(headless=True)
    scene.services[Assets].root = tmp_path
    write_tone(tmp_path / "beep.wav")
    return scene


class Gun(Component):
    shots: int = 0

    def on_update(self, dt):
        self.scene.services[Audio].play("shot.wav")
        self.shots += 1


def test_requests_are_kept_in_range_and_do_not_pile_up(scene):
    audio = scene.services[Audio]
    for _ in range(1000):
        audio.play("beep.wav", volume=3, pitch=0)
    audio.play("")
    audio.volume = -1
    assert len(audio.requests) == MOST_REQUESTS and audio.requests[-1][1:] == (1, 0.125)
    assert (audio.volume, audio.music_volume, scene.errors) == (0, 1, [])
    with pytest.raises(GameError, match="volume"):
        audio.play("beep.wav", float("nan"))


def test_looping_music_carries_on_when_it_is_asked_for_again(scene):
    audio = scene.services[Audio]
    audio.play_music("beep.wav")
    first = audio.music
    audio.play_music("beep.wav", volume=0.5)
    assert audio.music is first and first.volume == 0.5
    audio.stop_music(fade=2)
    assert (audio.music, audio.music_fade) == (None, 2)


def test_an_mp3_may_start_with_the_zeros_that_a_removed_tag_left(scene, tmp_path):
    (tmp_path / "padded.mp3").write_bytes(bytes(1000) + b"\xff\xfb\x90\x00" + bytes(400))
    scene.services[Audio].play_music("padded.mp3")
    assert (scene.services[Audio].music.clip.format, scene.errors) == (".mp3", [])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (None, "no file"),
        (lambda whole: b"", "empty"),
        (lambda whole: b"<html>", "not a WAV"),
        (lambda whole: bytes(len(whole)), "not a WAV"),
        (lambda whole: whole[:30], "cut short"),
        (lambda whole: whole[:44], "cut short"),
        (lambda whole: whole[: len(whole) // 2], "cut short"),
        (lambda whole: whole[:22] + b"\0\0" + whole[24:], "damaged"),
        (lambda whole: b"OggS" + bytes(24) + b"OpusHead", "not Vorbis"),
    ],
)
def test_a_bad_file_is_reported_once_with_who_asked(scene, tmp_path, spoil, cause):
    if spoil:
        (tmp_path / "shot.wav").write_bytes(spoil((tmp_path / "beep.wav").read_bytes()))
    gun = scene.create_object("Player").add_component(Gun)
    for _ in range(3):
        scene.tick(0.1)
    (error,) = scene.errors
    assert '"shot.wav"' in error.message and cause in error.message
    assert (error.object_name, error.component_name, error.count) == ("Player", "Gun", 1)
    assert gun.shots == 3

    write_tone(tmp_path / "shot.wav")
    scene.services[Audio].forget("shot.wav")
    scene.tick(0.1)
    assert len(scene.services[Audio].requests) == 1


@pytest.mark.parametrize("claim", [lambda size: size, lambda size: 0xFFFF_FFFF])
def test_a_whole_wav_with_a_careless_length_plays(scene, tmp_path, claim):
    whole = (tmp_path / "beep.wav").read_bytes()
    length = claim(len(whole)).to_bytes(4, "little")
    (tmp_path / "shot.wav").write_bytes(whole[:40] + length + whole[44:])
    scene.services[Audio].play("shot.wav")
    assert len(scene.services[Audio].requests) == 1 and not scene.errors
