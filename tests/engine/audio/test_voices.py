import pytest

from support.projects import write_project
from support.tones import write_tone
from wireplay import Audio, Camera, SavedGames, Scene, Vec2, Voice
from wireplay.testing import Game
from wireplay_engine.audio.voices import MOST_LOOPS

CAR = """
var engine: Voice = Voice()
on start { engine = start_sound("hum.wav", volume = 0.5, loop = true, source = self) }
on update {
    if input.down("up") { engine.pitch += 0.25 }
    if input.pressed("jump") { engine.stop(fade = 2) }
    if input.pressed("fire") { play_sound_at("hum.wav", vec2(0, 300), reach = 500) }
}
"""


def start(folder, tier="python"):
    write_tone(folder / "hum.wav")
    write_tone(folder / "tune.wav")
    scene = 'object Car { position = vec2(400, 300); Script { graph = "car.graph" } }'
    game = Game(write_project(folder, {"main.scene": scene, "car.graph": CAR}), tier=tier)
    game.step()
    return game, game.scene.services[Audio]


@pytest.mark.parametrize("tier", ["python", "native"])
def test_a_graph_changes_and_stops_a_loop_through_its_handle(tmp_path, tier):
    game, audio = start(tmp_path, tier)
    (engine,) = audio.loops
    game.hold("up", 4)
    game.tap("fire")
    assert (engine.pitch, engine.volume) == (2, 0.5)
    assert audio.heard(audio.requests[-1]) == pytest.approx((0.4, -0.8))
    game.tap("jump")
    game.hold("up", 4)
    assert (audio.loops, engine.fade, engine.pitch) == ([], 2, 2)


def test_a_sound_is_heard_from_where_its_object_is_through_the_camera(tmp_path):
    game, audio = start(tmp_path)
    car, (engine,) = game.find("Car"), audio.loops

    def heard_at(x, y=300):
        car.position = Vec2(x, y)
        return pytest.approx(audio.heard(engine))

    assert [heard_at(it) for it in (400, 600, 1000, -400)] == [
        *((0.5, 0), (0.5, 0.4), (0.25, 0.8), (0, -0.8))
    ]
    assert heard_at(float("nan")) == (0, 0)
    game.scene.create_object(position=(0, 0), rotation=90).add_component(Camera, zoom=2)
    assert heard_at(0, 300) == (0.25, 0.8)
    car.active = False
    assert audio.heard(engine) == (0, 0)
    car.destroy()
    assert audio.loops == []


def test_loops_are_limited_and_stop_with_their_file(tmp_path):
    _, audio = start(tmp_path)
    voices = [audio.start("tune.wav", loop=True) for _ in range(MOST_LOOPS + 1)]
    assert len(audio.loops) == MOST_LOOPS and audio.playback(voices[0]) is None
    kept = audio.start("hum.wav", loop=True)
    audio.stop("tune.wav")
    audio.change(Voice(), volume=0)
    with pytest.raises(TypeError, match="by name"):
        audio.stop(kept, 0.5)
    assert audio.loops == [audio.playback(kept)]


def test_a_restore_restarts_nothing_that_is_playing_already(tmp_path):
    game, audio = start(tmp_path)
    audio.play_music("tune.wav")
    game.step(60)
    audio.play_music("tune.wav", pitch=2)
    game.step(60)
    music, (engine,), point = audio.music, audio.loops, game.scene.checkpoint()
    game.hold("up", 4)
    audio.start("tune.wav", loop=True)
    audio.muted = True
    game.scene.restore(point)
    assert audio.music is music and audio.loops == [engine]
    assert engine.pitch == 1 and not audio.muted and not audio.requests

    audio.play_music("hum.wav")
    game.find("Car").destroy()
    game.step()
    game.scene.restore(point)
    assert audio.music.clip.path == "tune.wav"
    assert audio.music.position(game.scene.time.real_now) == pytest.approx(3)
    assert audio.playback(game.graph("Car").engine).owner is game.find("Car")


def test_a_saved_game_brings_back_the_music_and_the_loops_but_not_the_volumes(tmp_path):
    game, audio = start(tmp_path)
    audio.play_music("tune.wav")
    game.hold("up", 2)
    game.step(58)
    game.scene.services[SavedGames].save("driving")
    game.restart()
    audio = game.scene.services[Audio]
    audio.volume = 0.25
    game.step()
    game.scene.services[SavedGames].load("driving")
    game.tap("up")
    (engine,) = audio.loops
    assert (engine.pitch, engine.owner, audio.volume) == (1.75, game.find("Car"), 0.25)
    assert audio.music.position(game.scene.time.real_now) == pytest.approx(61 / 60)


def test_only_a_voice_can_be_changed():
    with pytest.raises(TypeError, match=r"a voice is what `start` gives, not 'hum\.wav'"):
        Scene(headless=True).services[Audio].change("hum.wav", volume=0.5)
