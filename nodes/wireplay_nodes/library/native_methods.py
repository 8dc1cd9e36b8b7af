"""Methods of built-in components that only write columns, in a form that both tiers can run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wireplay_engine.rendering.sprite import FLASH_COLUMNS, Sprite
from wireplay_graphs.ir.values import store
from wireplay_graphs.registry import CallSite, Declaration
from wireplay_nodes.library import timing


def _flash(site: CallSite, arguments: Sequence[Any]) -> None:
    sprite, seconds, color = arguments
    row = sprite.type.row(sprite)
    values = (color.r, color.g, color.b, color.a, seconds, timing.real_now(site) + seconds)
    for name, value in zip(FLASH_COLUMNS, values, strict=True):
        store(sprite.type.column(name, "float"), row, value)


_BUILDS: dict[tuple[type, str], Any] = {(Sprite, "flash"): _flash}


def in_native_form(python: type, member: Declaration) -> Declaration:
    """The member as it is, unless it has such a form."""
    build = _BUILDS.get((python, member.name))
    return replace(member, build=build) if build else member
