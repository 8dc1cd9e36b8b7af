"""The endings of the files that a pin or a field of each type takes."""

from wireplay_engine.rendering.image_files import PICTURE_SUFFIXES
from wireplay_engine.rendering.typesetting.font_files import FONT_SUFFIXES

SUFFIXES = {
    "image": PICTURE_SUFFIXES,
    "sound": (".wav", ".ogg", ".mp3", ".flac"),
    "font": FONT_SUFFIXES,
    "prefab": (".prefab",),
    "scene": (".scene",),
    "map": (".tmx", ".tmj"),
}
