"""Gathers one frame's drawings from render callbacks and painters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.rendering.batch import ZERO, SpriteBatch
from wireplay_engine.rendering.typesetting.font_files import BUILT_IN
from wireplay_engine.rendering.typesetting.fonts import Fonts, Lettering
from wireplay_engine.rendering.view import View, Viewpoint
from wireplay_engine.world.values import Color, Font, Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.scene import Scene

_TOP_LAYER = 1 << 40
_MESSAGE_LINES = 14
_LONGEST_MESSAGE = 4000


def record_frame(
    scene: Scene, batch: SpriteBatch, override: tuple[Viewpoint, Vec2] | None = None
) -> dict[int, Component]:
    """Fills the batch. Returns the components that drew, by the `order` of their commands.

    `override` is a viewpoint and a screen's size to draw for, in the place of the game's.
    """
    view = scene.services[View]
    view._override = override
    try:
        authors = record_callbacks(scene, batch)
        record_painters(scene, batch)
    finally:
        view._override = None
    return authors


def record_callbacks(scene: Scene, batch: SpriteBatch) -> dict[int, Component]:
    authors = {} if scene.headless else {each._order: each for each in scene._render_set}

    def record_each(_schedule: object) -> None:
        for order, component in authors.items():
            batch._begin(order, component.game_object._row)
            scene._render_set._run_only((component,), batch)

    if authors:
        scene._render_set._run(record_each, batch)  # graphs may draw only inside a render pass
    return authors


def record_painters(scene: Scene, batch: SpriteBatch) -> None:
    for painter in tuple(scene.services[View].painters):
        batch._begin()
        try:
            painter(batch)
        except Exception as error:
            scene.report(error, None, getattr(painter, "__qualname__", "a painter"))


def draw_message(batch: SpriteBatch, message: str, screen: Vec2, fonts: Fonts) -> None:
    """Draws a banner across the top of the screen, over everything else."""
    size = max(screen) / 54
    text = message[:_LONGEST_MESSAGE].rstrip()
    layout = fonts.lay_out(Lettering(text, size, False, screen.x - 2 * size, BUILT_IN))
    lines = [line.text for line in layout.lines]
    if len(lines) > _MESSAGE_LINES:
        lines[_MESSAGE_LINES - 1 :] = ["…"]
    height = (len(lines) * layout.face.line_height + 1.5) * size
    batch._begin()
    batch.screen_space = True
    dark, red = Color(0.13, 0.03, 0.05, 0.93), Color(1.0, 0.33, 0.36, 1.0)
    batch.rect(ZERO, Vec2(screen.x, height), dark, origin=ZERO, layer=_TOP_LAYER)
    batch.rect(Vec2(0, height), Vec2(screen.x, size / 6), red, origin=ZERO, layer=_TOP_LAYER)
    batch.text(
        "\n".join(lines), Vec2(size, size * 0.75), size, layer=_TOP_LAYER, font=Font(BUILT_IN)
    )
