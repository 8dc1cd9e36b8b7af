"""Reading a theme: a scene of sample widgets, whose looks become the defaults of their kinds."""

from __future__ import annotations

from typing import Any

from wireplay.project.plan import is_constant
from wireplay.project.templates import Template
from wireplay_engine.inside.interface import is_themed
from wireplay_engine.scene.component import Component
from wireplay_engine.ui import style
from wireplay_engine.ui.button import Button
from wireplay_engine.ui.label import Label
from wireplay_engine.ui.panel import Panel
from wireplay_engine.ui.theme import Styles, is_look
from wireplay_engine.ui.widget import Widget

_TOOLTIP = "Tooltip"


def styles_in(template: Template) -> Styles:
    """The first widget of each kind counts. Those of an object named Tooltip style tooltips."""
    by_class: dict[type[Component], dict[str, Any]] = {}
    tooltip: dict[type[Component], dict[str, Any]] = {}
    stack = [(each, False) for each in reversed(template.objects)]
    while stack:
        each, is_tooltip = stack.pop()
        is_tooltip |= each.name == _TOOLTIP
        stack += [(child, is_tooltip) for child in reversed(each.children)]
        for component in each.components:
            fields = {name: it for name, it in component.fields.items() if is_constant(it)}
            if is_tooltip:
                tooltip.setdefault(component.kind, fields)
            elif issubclass(component.kind, Widget) and is_themed(component.kind):
                looks = {name: value for name, value in fields.items() if is_look(name)}
                by_class.setdefault(component.kind, looks)
    panel, label = (tooltip.get(kind, by_class.get(kind, {})) for kind in (Panel, Label))
    if Panel not in tooltip:
        panel = {name: value for name, value in panel.items() if name != "padding"}
    return Styles(by_class, panel, label, by_class.get(Button, {}).get("focus_color", style.ACCENT))
