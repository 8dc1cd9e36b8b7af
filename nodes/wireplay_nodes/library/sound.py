"""Sounds and music. With no device they are silent, and the game runs the same."""

from collections.abc import Callable, Iterator, Sequence

from wireplay_engine.audio.service import Audio
from wireplay_engine.audio.voices import Voice
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Sound, Vec2
from wireplay_graphs.ir.hosting import call_host, provided
from wireplay_graphs.ir.values import Value
from wireplay_graphs.registry import CallSite, Declaration, Effect, Registry
from wireplay_graphs.types import BOOL, FLOAT, NOTHING
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.library.settings import setting
from wireplay_nodes.running.context import Context
from wireplay_nodes.running.references import service


def declarations(registry: Registry) -> Iterator[Declaration]:
    for name, kind, doc in (
        ("volume", FLOAT, "How loud everything is, from 0 to 1."),
        ("sound_volume", FLOAT, "How loud sounds are, from 0 to 1."),
        ("music_volume", FLOAT, "How loud the music is, from 0 to 1."),
        ("muted", BOOL, "While true, nothing is heard."),
    ):
        yield setting(f"sound/audio.{name}", Audio, name, kind, doc)


@built_in("sound/play_sound", Effect.ACTION)
def play_sound(context: Context, sound: Sound, volume: float = 1.0, pitch: float = 1.0) -> None:
    """Plays a sound over whatever else is playing. Pitch 2 is an octave up. None plays nothing."""
    context.scene.services[Audio].play(sound or "", volume, pitch, context.component)


@built_in("sound/play_sound_at", Effect.ACTION)
def play_sound_at(
    context: Context,
    sound: Sound,
    position: Vec2,
    volume: float = 1.0,
    pitch: float = 1.0,
    reach: float = 0.0,
) -> Voice:
    """Plays a sound from a point of the scene. It is silent `reach` away, or a screen's width."""
    audio = context.scene.services[Audio]
    return audio.start(sound or "", volume, pitch, False, position, reach, asker=context.component)


@built_in("sound/start_sound", Effect.ACTION)
def start_sound(
    context: Context,
    sound: Sound,
    volume: float = 1.0,
    pitch: float = 1.0,
    loop: bool = False,
    source: GameObject | None = None,
    reach: float = 0.0,
) -> Voice:
    """Plays a sound, and gives a handle to change or stop it. With a `source`, it follows that.

    A loop ends when its source is destroyed, or with none when this object is.
    """
    audio = context.scene.services[Audio]
    return audio.start(sound or "", volume, pitch, loop, source, reach, asker=context.component)


@built_in("sound/stop", Effect.ACTION, is_member=True)
def stop_voice(scene: Scene, voice: Voice, fade: float = 0.0) -> None:
    """Fades a sound out over so many seconds."""
    scene.services[Audio].stop(voice, fade=fade)


@built_in("sound/move_to", Effect.ACTION, is_member=True)
def move_voice(scene: Scene, voice: Voice, position: Vec2) -> None:
    """Puts a sound at a point of the scene. It follows its source no longer."""
    scene.services[Audio].change(voice, at=position)


@built_in("sound/is_looping", is_property=True, is_member=True)
def is_looping(scene: Scene, voice: Voice) -> bool:
    """Whether it was started as a loop, and has not been stopped."""
    playback = scene.services[Audio].playback(voice)
    return playback is not None and playback.loop


def _setter(name: str) -> Callable[[CallSite, Sequence[Value], Value], None]:
    def change(audio: Audio, voice: Voice, level: float) -> None:
        audio.change(voice, **{name: level})  # type: ignore[arg-type]

    def assign(site: CallSite, arguments: Sequence[Value], level: Value) -> None:
        call_host(change, NOTHING, provided(site.builder, service(Audio)), arguments[0], level)

    return assign


@built_in("sound/volume", is_property=True, is_member=True, assign=_setter("volume"))
def voice_volume(scene: Scene, voice: Voice) -> float:
    """How loud a sound is where it plays, from 0 to 1. Once it has been stopped, 0."""
    playback = scene.services[Audio].playback(voice)
    return playback.volume if playback else 0.0


@built_in("sound/pitch", is_property=True, is_member=True, assign=_setter("pitch"))
def voice_pitch(scene: Scene, voice: Voice) -> float:
    """A sound's pitch, where 2 is an octave up. Once it has been stopped, 1."""
    playback = scene.services[Audio].playback(voice)
    return playback.pitch if playback else 1.0


@built_in("sound/Voice")
def no_voice() -> Voice:
    """The handle of no sound, for a variable's first value."""
    return Voice()


@built_in("sound/stop_sound", Effect.ACTION)
def stop_sound(context: Context, sound: Sound) -> None:
    """Stops a sound wherever it is playing."""
    if sound:
        context.scene.services[Audio].stop(sound, context.component)


@built_in("sound/stop_all_sounds", Effect.ACTION)
def stop_all_sounds(scene: Scene) -> None:
    """Stops every sound. The music goes on."""
    scene.services[Audio].stop()


@built_in("sound/play_music", Effect.ACTION)
def play_music(
    context: Context,
    music: Sound,
    volume: float = 1.0,
    pitch: float = 1.0,
    loop: bool = True,
    fade: float = 0.0,
) -> None:
    """Changes to a piece over `fade` seconds. One that is already looping carries on."""
    audio = context.scene.services[Audio]
    audio.play_music(music or "", volume, pitch, loop, fade, context.component)


@built_in("sound/stop_music", Effect.ACTION)
def stop_music(scene: Scene, fade: float = 0.0) -> None:
    """Fades the music out over so many seconds."""
    scene.services[Audio].stop_music(fade)
