"""From a string and its fonts to placed glyphs. None of it needs a window."""
