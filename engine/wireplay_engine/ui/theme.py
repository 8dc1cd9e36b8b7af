"""The `Theme` service: a game's own defaults for the fields that give widgets their look."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_engine.scene.errors import WIREPLAY_PACKAGES
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import NOWHERE
from wireplay_engine.world.values import Color

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.scene import Scene

Fields = Mapping[str, Any]

_LOOK_ENDINGS = ("color", "image", "_size", "_radius")
_LOOKS = {"font", "bold", "outline", "image_border", "image_scale", "sound", "thickness"}
_LOOKS |= {"padding", "gap", "margin"}
_CONTENT = {"cell_size"}
_TOOLTIP_PANEL = {"color": style.TOOLTIP, "border_color": style.BORDER, "corner_radius": 6.0}
_TOOLTIP_PANEL |= {"padding": 8.0, "image": "", "image_border": NOWHERE, "image_scale": 1.0}
_TOOLTIP_LABEL = {
    "text_size": 16.0,
    "color": style.TEXT,
    "bold": False,
    "font": "",
    "markup": False,
}


def is_look(name: str) -> bool:
    """Whether a field says how a widget looks, and not what it shows or where it is."""
    return (name in _LOOKS or name.endswith(_LOOK_ENDINGS)) and name not in _CONTENT


@dataclass(frozen=True)
class Styles:
    by_class: Mapping[type[Component], Fields] = field(default_factory=dict)
    tooltip_panel: Fields = field(default_factory=dict)
    tooltip_label: Fields = field(default_factory=dict)
    highlight: Color = style.ACCENT  # around what a drop would go to

    def fields_for(self, kind: type[Component]) -> dict[str, Any]:
        """A default that a game's own subclass gives comes before the style of its base."""
        fields: dict[str, Any] = {}
        for each in reversed(kind.__mro__):
            if each.__module__.partition(".")[0] not in WIREPLAY_PACKAGES:
                fields = {name: it for name, it in fields.items() if name not in vars(each)}
            fields |= self.by_class.get(each, {})
        return fields


class ThemeState(NamedTuple):
    looks: str = "{}"  # as JSON, by the name of a class: a saved game may have another theme's


class Theme:
    """A widget takes its values when it is made, so whatever sets a field afterwards wins."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._styles = scene, Styles()
        self._resolved: dict[type[Component], dict[str, Any]] = {}
        self._state = ThemeState()

    @property
    def highlight(self) -> Color:
        return self._styles.highlight

    def tooltip_styles(self) -> tuple[Fields, Fields]:
        """The fields of its panel, and of its label."""
        panel, label = self._styles.tooltip_panel, self._styles.tooltip_label
        return {**_TOOLTIP_PANEL, **panel}, {**_TOOLTIP_LABEL, **label}

    def fields_for(self, kind: type[Component]) -> dict[str, Any]:
        if kind not in self._resolved:
            self._resolved[kind] = self._styles.fields_for(kind)
        return self._resolved[kind]

    def use(self, styles: Styles) -> None:
        if styles != self._styles:
            former, self._styles, self._resolved = self._state, styles, {}
            looks = {kind.__name__: dict(it) for kind, it in styles.by_class.items()}
            self._state = ThemeState(json.dumps(looks, sort_keys=True))
            self._restore(former)

    def _capture(self) -> ThemeState:
        return self._state

    def _restore(self, state: ThemeState) -> None:
        """The fields of living widgets that still have the former theme's value follow this one."""
        if state == self._state:
            return
        looks = json.loads(state.looks)
        if not isinstance(looks, dict) or not all(isinstance(it, dict) for it in looks.values()):
            raise ValueError("the theme is damaged")
        components = [it for each in self._scene.objects for it in each.components]
        changes = {kind: self._changes(kind, looks) for kind in set(map(type, components))}
        for each in components:
            for name, former, current in changes[type(each)]:
                if _as_stored(getattr(each, name)) == former:
                    setattr(each, name, current)

    def _changes(self, kind: type[Component], looks: Fields) -> list[tuple[str, Any, Any]]:
        """Each field that differs, with its stored value in those looks and its present one."""
        bases = [it for it in kind.__mro__ if it.__name__ in looks]
        former = Styles({it: looks[it.__name__] for it in bases}).fields_for(kind)
        current, defaults = self.fields_for(kind), kind._info.defaults
        changes = [
            (name, _as_stored(former.get(name, default)), current.get(name, default))
            for name, default in defaults.items()
            if name in former or name in current
        ]
        return [it for it in changes if it[1] != _as_stored(it[2])]


def _as_stored(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value
