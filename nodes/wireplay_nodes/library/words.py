"""Text on its way to the screen."""

from collections.abc import Callable

from wireplay_engine.rendering.typesetting import markup
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui.worded import shows_markup
from wireplay_engine.world.plain_text import escape
from wireplay_graphs.ir.hosting import ask_host, known, provided
from wireplay_graphs.ir.values import Mutable, Value, when
from wireplay_graphs.machine import operators
from wireplay_graphs.registry import Markup
from wireplay_graphs.types import STRING, ListOf
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.running.references import SCENE


@built_in("string/escape_markup")
def escape_markup(text: str) -> str:
    """Text that shows as it is inside markup: its brackets cannot open or close a tag."""
    return escape(text)


def _keep_plain(
    text: Value, parts: tuple[str, ...], values: Callable[[], list[Value]], is_markup: bool
) -> Value:
    builder, result = text.builder, Mutable(text)
    with when(operators.contains(text, text.like("["))):
        may_have_tags = text.like(False)
        for opening in markup.OPENINGS:
            may_have_tags |= operators.contains(text, text.like(opening))
        with when(may_have_tags):
            texts = operators.new_list(builder, ListOf(STRING), values())
            arguments = provided(builder, SCENE), known(builder, parts), texts, text.like(is_markup)
            result.set(ask_host(_joined, STRING, *arguments, is_rare=True, only_looks=True))
    return result.get()


def _joined(scene: Scene, parts: tuple[str, ...], values: list[str], is_markup: bool) -> str:
    """Escaping changes what a string equals, so it is left out wherever it makes no difference."""
    if markup.values_make_tags(parts, values) and (is_markup or shows_markup(scene)):
        values = list(map(escape, values))
    return parts[0] + "".join(map(str.__add__, values, parts[1:]))


MARKUP = Markup(("text", "tooltip"), "markup", _keep_plain)
