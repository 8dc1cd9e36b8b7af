"""Text on its way to the screen."""

from wireplay_engine.rendering.typesetting import markup
from wireplay_nodes.binding.declaring import built_in


@built_in("string/escape_markup")
def escape_markup(text: str) -> str:
    """Text that shows as it is inside markup: its brackets cannot open or close a tag."""
    return markup.escape(text)
