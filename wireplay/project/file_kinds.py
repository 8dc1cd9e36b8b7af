"""The endings of the files that a pin or a field of each type takes."""

from wireplay_engine.rendering.image_files import PICTURE_SUFFIXES
from wireplay_engine.rendering.image_sheets import SHEET_SUFFIX
from wireplay_engine.rendering.typesetting.font_files import FONT_SUFFIXES

SUFFIXES = {
    "image": PICTURE_SUFFIXES,
    "sound": (".wav", ".ogg", ".mp3", ".flac"),
    "font": FONT_SUFFIXES,
    "prefab": (".prefab",),
    "scene": (".scene",),
    "map": (".tmx", ".tmj"),
}
# With the kinds that only a scene's fields take.
FIELD_SUFFIXES = SUFFIXES | {"tileset": (".tsx", ".tsj"), "graph": (".graph",)}
MEDIA_SUFFIXES = (*PICTURE_SUFFIXES, SHEET_SUFFIX, *SUFFIXES["sound"], *FONT_SUFFIXES)
