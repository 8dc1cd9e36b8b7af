"""From a path in a game to a face, and which of several faces shows a character."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from wireplay_engine.files.assets import AssetError, locate
from wireplay_engine.rendering.typesetting.built_in_face import built_in_face, built_in_file
from wireplay_engine.rendering.typesetting.face import Face, is_invisible

BUILT_IN = "Roboto"
FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".fnt")
LARGEST_FONT = 64 * 1024 * 1024

_AS_TEXT, _AS_EMOJI, _KEYCAP = "\ufe0e", "\ufe0f", "\u20e3"
_MOST_REMEMBERED = 50_000


def load_face(root: Path, path: str, bold: bool) -> Face:
    """For bold it takes `X-Bold.ttf` beside `X-Regular.ttf` or `X.ttf`. Raises AssetError."""
    if path == BUILT_IN:
        return _shaped_built_in(bold)
    path, needs_weight = path.replace("\\", "/"), bold
    if bold:
        stem, suffix = posixpath.splitext(path)
        sibling = f"{re.sub('(?i)-regular$', '', stem)}-Bold{suffix}"
        with suppress(AssetError):
            locate(root, sibling, with_hint=False)
            path, needs_weight = sibling, False
    data = _read(root, path)
    if path.lower().endswith(".fnt"):
        from wireplay_engine.rendering.typesetting.bitmap_face import BitmapFace

        return BitmapFace(data, path, needs_weight, lambda page: _read_page(root, path, page))
    from wireplay_engine.rendering.typesetting.outline_face import OutlineFace

    return OutlineFace(data, path, needs_weight)


@cache
def _shaped_built_in(bold: bool) -> Face:
    from wireplay_engine.rendering.typesetting.outline_face import OutlineFace

    face = OutlineFace(built_in_file(bold).read_bytes(), BUILT_IN, bold)
    face.line_height = built_in_face(bold).line_height
    return face


def _read(root: Path, path: str) -> bytes:
    file = locate(root, path)
    try:
        if file.stat().st_size > LARGEST_FONT:
            raise AssetError(f'"{path}" is more than {LARGEST_FONT >> 20} MiB')
        return file.read_bytes()
    except OSError as error:
        raise AssetError(f'cannot read "{path}": {error.strerror}') from None


def _read_page(root: Path, font: str, page: str) -> bytes:
    try:
        return _read(root, posixpath.join(posixpath.dirname(font), page.replace("\\", "/")))
    except AssetError as error:
        raise AssetError(f'the font "{font}" needs a picture: {error}') from None


class FontChain:
    """A font and its fallbacks. With no faces it is plain: the built-in font, with no shaping."""

    def __init__(self, faces: Sequence[Face], bold: bool) -> None:
        self.is_plain = not faces
        self.last_resort: Face = built_in_face(bold)
        self._for_letters = sorted([*faces, self.last_resort], key=lambda it: it.is_emoji)
        self._for_emoji = sorted(self._for_letters, key=lambda it: not it.is_emoji)
        self.first = self._for_letters[0]
        self._chosen: dict[str, Face] = {}

    def face_for(self, grapheme: str) -> Face:
        if grapheme not in self._chosen:
            if len(self._chosen) >= _MOST_REMEMBERED:
                self._chosen.clear()
            self._chosen[grapheme] = self._choose(grapheme)
        return self._chosen[grapheme]

    def lacks(self, text: str) -> list[str]:
        """The characters that will show as a replacement mark, each once."""
        return [
            each
            for each in dict.fromkeys(text)
            if each != "\n"
            and not any(face.has(each) for face in self._for_letters)
            and (self.is_plain or not is_invisible(each))
        ]

    def _choose(self, grapheme: str) -> Face:
        faces = self._for_emoji if _is_emoji(grapheme) else self._for_letters
        needed = [each for each in grapheme if not is_invisible(each)]
        whole = (face for face in faces if all(map(face.has, needed)))
        partial = (face for face in faces if face.has(needed[0]))
        return next(whole, None) or next(partial, self.last_resort)


def _is_emoji(grapheme: str) -> bool:
    """Whether it is meant to be in colour. The symbols that are so by default are the wide ones."""
    first = grapheme[0]
    is_wide_symbol = unicodedata.east_asian_width(first) == "W" and "\u2300" <= first < "\u2c00"
    is_picture = is_wide_symbol or "\U0001f1e6" <= first < "\U0001fb00"
    return _AS_TEXT not in grapheme and (is_picture or _AS_EMOJI in grapheme or _KEYCAP in grapheme)


def describe_missing(characters: Sequence[str]) -> str:
    """The words of a warning."""
    names = [
        f"{each} (U+{ord(each):04X})" if each.isprintable() else f"U+{ord(each):04X}"
        for each in characters[:5]
    ]
    more = f" and {len(characters) - 5:,} more" if len(characters) > 5 else ""
    return f"no font has {', '.join(names)}{more}; add one that does to `[text] fonts` in game.toml"
