"""Cuts a paragraph into runs of one face, size, script and direction, and makes their glyphs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from wireplay_engine.rendering.typesetting.breaking import graphemes
from wireplay_engine.rendering.typesetting.face import Face, Glyph
from wireplay_engine.rendering.typesetting.font_files import FontChain
from wireplay_engine.rendering.typesetting.markup import InlinePicture, Style
from wireplay_engine.world.sums import plain_sum

_Traits = tuple[Face | None, float, int, str | None]  # with a scale, a bidi level and a script


class Resources(NamedTuple):
    """`chain` gives the fonts for regular or bold, and `aspect` a picture's width over height."""

    chain: Callable[[bool], FontChain]
    aspect: Callable[[InlinePicture], float]


class Run(NamedTuple):
    """Characters of a paragraph. Pictures have no face, and colour does not cut a run."""

    start: int
    end: int
    face: Face | None
    scale: float
    level: int


class Shaped(NamedTuple):
    run: Run
    glyphs: list[Glyph]

    @property
    def width(self) -> float:
        return plain_sum([glyph.advance for glyph in self.glyphs]) * self.run.scale


class Paragraph:
    """`styles` has an entry for each character."""

    def __init__(self, text: str, styles: Sequence[Style], resources: Resources) -> None:
        self.text, self.styles = text, styles
        self._aspects = {
            it.picture: resources.aspect(it.picture) for it in set(styles) if it.picture
        }
        self.is_plain = not text or resources.chain(styles[0].bold).is_plain
        self.runs: list[Run] = []
        start = 0
        for (face, scale, level, _), group in groupby(self._traits(resources.chain)):
            self.runs.append(Run(start, start := start + len(list(group)), face, scale, level))

    def shape(self, run: Run, line: range) -> Shaped:
        """The part of a run that is on a line. Letters do not join across the line's ends."""
        run = run._replace(start=max(run.start, line.start), end=min(run.end, line.stop))
        if run.face is None:
            pictures = [(at, self.styles[at].picture) for at in range(run.start, run.end)]
            glyphs = [Glyph(0, at, self._aspects[it]) for at, it in pictures if it]
            return Shaped(run, glyphs[::-1] if run.level % 2 else glyphs)
        part = range(run.start, run.end)
        return Shaped(run, run.face.shape(self.text, part, line, run.level % 2 == 1))

    def _traits(self, chain: Callable[[bool], FontChain]) -> Iterator[_Traits]:
        if self.is_plain:
            for style, group in groupby(self.styles):
                face = None if style.picture else chain(style.bold).first
                yield from [(face, style.scale, 0, None)] * len(list(group))
            return
        from wireplay_engine.rendering.typesetting.bidi import levels_of
        from wireplay_engine.rendering.typesetting.outline_face import script_of

        levels, at = levels_of(self.text), 0
        script = next(filter(None, map(script_of, self.text)), None)
        for grapheme in graphemes(self.text):
            style, script = self.styles[at], script_of(grapheme[0]) or script
            face = None if style.picture else chain(style.bold).face_for(grapheme)
            yield from [(face, style.scale, levels[at], script)] * len(grapheme)
            at += len(grapheme)
