"""The game's texts in the player's language."""

from collections.abc import Iterator
from typing import Annotated

from wireplay_engine.scene.scene import Scene
from wireplay_engine.translation.service import Locale
from wireplay_graphs import types
from wireplay_graphs.conversion import to_text
from wireplay_graphs.registry import Declaration, Passing, Registry
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.library.settings import setting

Values = Annotated[dict[str, object] | None, Passing.NAMED]


def declarations(registry: Registry) -> Iterator[Declaration]:
    for name, kind, settable in (
        ("language", types.STRING, True),
        ("languages", types.ListOf(types.STRING), False),
    ):
        doc = getattr(Locale, name).__doc__
        yield setting(f"translation/locale.{name}", Locale, name, kind, doc, settable)


@built_in("translation/tr")
def tr(scene: Scene, key: str, values: Values = None) -> str:
    """A key's text in the player's language: `tr("hi", {name: who})` fills in `{name}`."""
    plain = {
        name: value if type(value) in (int, float) else to_text(value)
        for name, value in (values or {}).items()
    }
    return scene.services[Locale].tr(key, **plain)


@built_in("translation/locale.has")
def has(scene: Scene, key: str) -> bool:
    """Whether the translations have a key."""
    return scene.services[Locale].has(key)


@built_in("translation/locale.name_of")
def name_of(scene: Scene, language: str) -> str:
    """A language's name as its speakers write it, such as "Deutsch" for "de"."""
    return scene.services[Locale].name_of(language)
