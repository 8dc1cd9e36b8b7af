"""Text set in lines. Lengths are fractions of the text size, so one layout serves every size."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from wireplay_engine.rendering.typesetting.breaking import without_surrogates, wrap
from wireplay_engine.rendering.typesetting.face import Face
from wireplay_engine.rendering.typesetting.markup import Style
from wireplay_engine.rendering.typesetting.shaping import Paragraph, Resources, Shaped
from wireplay_engine.world.sums import plain_sum
from wireplay_engine.world.values import Vec2

LONGEST_TEXT = 50_000  # characters; the rest is left out
ALIGNMENT = {"left": 0.0, "center": 0.5, "right": 1.0, "top": 0.0, "middle": 0.5, "bottom": 1.0}


class Placed(NamedTuple):
    """A glyph or a picture, from its line's left end and baseline. `character` is its index."""

    face: Face | None
    glyph: int
    x: float
    y: float
    advance: float
    character: int
    style: Style


class Line(NamedTuple):
    """`runs` go from left to right. `offset` is where its paragraph starts in the whole text."""

    paragraph: Paragraph
    offset: int
    span: range
    runs: list[Shaped]
    width: float
    scale: float

    @property
    def text(self) -> str:
        return self.paragraph.text[self.span.start : self.span.stop]

    def placed(self) -> Iterator[Placed]:
        pen, styles = 0.0, self.paragraph.styles
        for (_, _, face, scale, _), glyphs in self.runs:
            for glyph, at, advance, x, y in glyphs:
                place = pen + x * scale, y * scale, advance * scale
                yield Placed(face, glyph, *place, self.offset + at, styles[at])
                pen += advance * scale


class TextLayout:
    """`text` is what shows: without tags, and with one character for each picture."""

    def __init__(
        self, spans: list[tuple[str, Style]], bold: bool, room: float, resources: Resources
    ) -> None:
        """With no `room`, lines break only at newlines."""
        chain = resources.chain(bold)
        self.face = chain.first
        pieces = [unicodedata.normalize("NFC", piece).replace("\r", "") for piece, _ in spans]
        self.text = "".join(pieces) if chain.is_plain else without_surrogates("".join(pieces))
        styles: list[Style] = []
        for piece, (_, style) in zip(pieces, spans, strict=True):
            styles += [style] * len(piece)
        self.lines: list[Line] = []
        offset = 0
        for text in self.text.split("\n"):
            paragraph = Paragraph(text, styles[offset : offset + len(text)], resources)
            self.lines += _lines(paragraph, offset, room)
            offset += len(text) + 1
        self.width = max(line.width for line in self.lines)
        self._rows = plain_sum(line.scale for line in self.lines)

    def extent(self, size: float) -> Vec2:
        """Its width and height. Empty text is one line high."""
        return Vec2(self.width * size, self._rows * size * self.face.line_height)

    def baselines(self) -> Iterator[tuple[Line, float]]:
        """Each line, and how far its baseline is from the top."""
        top, face = 0.0, self.face
        for line in self.lines:
            yield line, top + line.scale * (face.line_height + face.ascent - face.descent) / 2
            top += line.scale * face.line_height

    @cached_property
    def cells(self) -> list[tuple[float, float]]:
        """Where each character of the first line begins and ends, in its reading direction."""
        cells, pen = [(0.0, 0.0)] * self.lines[0].span.stop, 0.0
        for run, glyphs in self.lines[0].runs:
            widths = {run.start: 0.0}
            for glyph in glyphs:
                widths[glyph.cluster] = widths.get(glyph.cluster, 0.0) + glyph.advance * run.scale
            starts, shares = sorted(widths), []
            for start, end in zip(starts, [*starts[1:], run.end], strict=True):
                shares += [(at, widths[start] / (end - start)) for at in range(start, end)]
            for at, share in shares[::-1] if run.level % 2 else shares:
                cells[at] = (pen + share, pen) if run.level % 2 else (pen, pen + share)
                pen += share
        return cells


def _lines(paragraph: Paragraph, offset: int, room: float) -> Iterator[Line]:
    whole = range(len(paragraph.text))
    shaped = [paragraph.shape(run, whole) for run in paragraph.runs]
    line = _line(paragraph, offset, whole, shaped)
    if not room or line.width <= room:
        yield line
        return
    advances = [0.0] * len(whole)
    for run, glyphs in shaped:
        for glyph in glyphs:
            advances[glyph.cluster] += glyph.advance * run.scale
    waiting = paragraph.runs[::-1]
    for span in wrap(paragraph.text, advances, room, paragraph.is_plain):
        shaped = []
        while span and waiting and waiting[-1].start < span.stop:
            if waiting[-1].end > span.start:
                shaped.append(paragraph.shape(waiting[-1], span))
            if waiting[-1].end > span.stop:
                break
            waiting.pop()
        yield _line(paragraph, offset, span, shaped)


def _line(paragraph: Paragraph, offset: int, span: range, shaped: list[Shaped]) -> Line:
    if any(levels := [each.run.level for each in shaped]):
        from wireplay_engine.rendering.typesetting.bidi import in_visual_order

        shaped = in_visual_order(shaped, levels)
    scale = max([each.run.scale for each in shaped], default=1.0)
    return Line(paragraph, offset, span, shaped, plain_sum([each.width for each in shaped]), scale)
