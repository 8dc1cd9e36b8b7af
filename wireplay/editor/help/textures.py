"""The manual's pictures, as textures for ImGui."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image

from wireplay.editor.art.pictures import Texture
from wireplay.editor.backend.painter import load_texture, unload_textures
from wireplay_engine.world.values import Vec2


class Textures:
    """For the editor's own pictures, which never change. With no window there are none."""

    def __init__(self, has_window: bool) -> None:
        self._has_window = has_window
        self._known: dict[Path, Texture | None] = {}

    def of(self, file: Path) -> Texture | None:
        if self._has_window and file not in self._known:
            self._known[file] = _load(file) if file.is_file() else None
        return self._known.get(file)

    def close(self) -> None:
        if self._known:
            unload_textures([each.id for each in self._known.values() if each])
        self._known.clear()


def _load(file: Path) -> Texture:
    with Image.open(file) as image:
        pixels = np.array(image.convert("RGBA"))
    return Texture(load_texture(pixels, is_smooth=True), Vec2(*image.size))
