"""The `Fonts` service: a scene's fonts, and the texts that have been set in them."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from wireplay_engine.files.assets import AssetError, Assets
from wireplay_engine.rendering.image_sizes import ImageSizes
from wireplay_engine.rendering.typesetting import markup
from wireplay_engine.rendering.typesetting.face import Face
from wireplay_engine.rendering.typesetting.font_files import (
    BUILT_IN,
    FontChain,
    describe_missing,
    load_face,
)
from wireplay_engine.rendering.typesetting.layout import LONGEST_TEXT, TextLayout
from wireplay_engine.rendering.typesetting.shaping import Resources
from wireplay_engine.scene.errors import logger

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.scene import Scene

_MOST_CHARACTERS_KEPT = 250_000
_CHARACTERS_FOR_A_LAYOUT = 8  # what keeping one costs besides its text
_MOST_WARNINGS = 10


class Lettering(NamedTuple):
    """All that decides where a text's glyphs go. A `wrap_width` of zero never breaks a line."""

    text: str
    size: float
    bold: bool = False
    wrap_width: float = 0.0
    font: str = ""
    markup: bool = False


class Fonts:
    """Only caches, so the same with a window and without. `version` grows when layouts go stale.

    `warned_of` holds the missing characters that have been reported.
    """

    def __init__(self, scene: Scene) -> None:
        self.version = 0
        self.warned_of: set[str] = set()
        self._scene = scene
        self._defaults: tuple[str, ...] = ()
        self._faces: dict[tuple[str, bool], Face | None] = {}
        self._chains: dict[tuple[str, bool], FontChain] = {}
        self._layouts: dict[tuple[object, ...], TextLayout] = {}
        self._kept = self._warnings = 0

    def use(self, defaults: list[str]) -> None:
        """Sets the default font and its fallbacks."""
        self._defaults = tuple(defaults)
        self.forget()

    def forget(self) -> None:
        """Reads every font and inline picture again when it is next needed."""
        self._faces, self._chains, self._layouts, self._kept = {}, {}, {}, 0
        self.version += 1

    def lay_out(self, lettering: Lettering, user: Component | None = None) -> TextLayout:
        """A font or a picture that fails is reported once, for `user`."""
        text, size, bold, wrap_width, font, has_markup = lettering
        room = wrap_width / size if wrap_width > 0 and size > 0 else 0.0
        unit = (size if size > 0 else 1.0) if has_markup else 0.0
        key = (text := text[:LONGEST_TEXT], bold := bool(bold), room, font, unit)
        if key not in self._layouts:
            if self._kept > _MOST_CHARACTERS_KEPT:
                self._layouts, self._kept = {}, 0
            self._kept += len(text) + _CHARACTERS_FOR_A_LAYOUT
            spans = [(markup.unescape(text), markup.Style(bold))]
            spans = markup.parse(text, unit, bold).spans if has_markup else spans
            resources = Resources(
                partial(self._chain, font or "", user), partial(self._aspect, user)
            )
            self._layouts[key] = layout = TextLayout(spans, bold, room, resources)
            if not layout.text.isascii():
                self._warn(resources.chain(bold), layout.text.replace(markup.PICTURE, ""), user)
        return self._layouts[key]

    def _chain(self, font: str, user: Component | None, bold: bool) -> FontChain:
        if (font, bold) not in self._chains:
            is_plain = font in ("", BUILT_IN) and not self._defaults
            paths = () if is_plain else dict.fromkeys([font, *self._defaults, BUILT_IN])
            faces = [
                self._face(path, bold, user if path == font else None) for path in paths if path
            ]
            self._chains[font, bold] = FontChain([it for it in faces if it], bold)
        return self._chains[font, bold]

    def _face(self, path: str, bold: bool, user: Component | None) -> Face | None:
        if (path, bold) not in self._faces:
            self._faces[path, bold] = None
            try:
                self._faces[path, bold] = load_face(self._scene.services[Assets].root, path, bold)
            except AssetError as error:
                self._scene.report(error, user, "loading a font")
        return self._faces[path, bold]

    def _aspect(self, user: Component | None, picture: markup.InlinePicture) -> float:
        size = self._scene.services[ImageSizes].of(picture.image, user)
        return size[0] / picture.columns / (size[1] / picture.rows) if size else 1.0

    def _warn(self, chain: FontChain, text: str, user: Component | None) -> None:
        missing = [each for each in chain.lacks(text) if each not in self.warned_of]
        if missing and self._warnings < _MOST_WARNINGS:
            self._warnings += 1
            self.warned_of.update(missing)
            place = f' (for {type(user).__name__} on "{user.game_object._name}")' if user else ""
            logger.warning("warning: %s%s", describe_missing(missing), place)
