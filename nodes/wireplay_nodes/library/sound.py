"""Sounds and music. With no device they are silent, and the game runs the same."""

from collections.abc import Iterator

from wireplay_engine.audio.service import Audio
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Sound
from wireplay_graphs.registry import Declaration, Effect, Registry
from wireplay_graphs.types import BOOL, FLOAT
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.library.settings import setting
from wireplay_nodes.running.context import Context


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
