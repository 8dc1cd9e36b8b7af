"""Breaks a text in one place, as a slip of the hand would."""

import re

STRAYS = [*"(){}[]\"=,:;.+$'", " if ", " else ", " let ", " x ", "\n", "#", "\N{GRINNING FACE}"]
_PIECE = re.compile(r"#.*|\w+|\S")


def broken(text, random, start=0, end=None):
    """The new text, and the offset of the change, which is between `start` and `end`."""
    pieces = [it for it in _PIECE.finditer(text, start, end or len(text)) if it[0][0] != "#"]
    brackets = [it for it in pieces if it[0] in '{}()"']
    piece = random.choice(brackets if brackets and random.random() < 0.3 else pieces)
    at, stop = piece.span()
    line_end = text.find("\n", at) % (len(text) + 1)
    return random.choice(
        [
            text[:at] + text[stop:],
            text[:at] + text[line_end:],
            text[:at] + random.choice(STRAYS) + text[at:],
            text[:at] + random.choice(STRAYS) + text[stop:],
        ]
    ), at
