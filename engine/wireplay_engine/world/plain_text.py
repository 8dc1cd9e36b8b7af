"""Text that makes no tags inside markup."""

# Noncharacters. With markup or without, two show as brackets but make no tag. The third shows as
# nothing, and keeps escaped text from becoming a tag's name.
_PLAIN_OPEN, _PLAIN_CLOSE, _PLAIN_START = "\ufdd0", "\ufdd1", "\ufdd2"


def escape(text: str) -> str:
    """Text that shows as it is inside markup, and cannot open, name or close a tag."""
    return _PLAIN_START + text.replace("[", _PLAIN_OPEN).replace("]", _PLAIN_CLOSE)


def unescape(text: str) -> str:
    return text.replace(_PLAIN_OPEN, "[").replace(_PLAIN_CLOSE, "]").replace(_PLAIN_START, "")
