"""Taking in changed fonts and images, which may move text and widgets."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wireplay.project.files import suffix_of
from wireplay_engine.rendering.image_files import PICTURE_SUFFIXES
from wireplay_engine.rendering.image_sheets import SHEET_SUFFIX
from wireplay_engine.rendering.image_sizes import ImageSizes
from wireplay_engine.rendering.typesetting.font_files import FONT_SUFFIXES
from wireplay_engine.rendering.typesetting.fonts import Fonts

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


def moves_text(keys: Iterable[str]) -> bool:
    """An image may be a page of a font, or stand in a text."""
    return any(suffix_of(key) in (*FONT_SUFFIXES, *PICTURE_SUFFIXES, SHEET_SUFFIX) for key in keys)


def forget_measurements(scene: Scene, keys: Iterable[str]) -> None:
    if moves_text(keys):
        scene.services[ImageSizes].forget()
        scene.services[Fonts].forget()
