"""Dragging the handles of the selected object's colliders, joints and widgets."""

from __future__ import annotations

from imgui_bundle import imgui

from wireplay.editing.scenes import properties
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.grips import Grip, Values, grips_of
from wireplay.editing.scenes.properties import Holder
from wireplay.editing.scenes.spelling import spell
from wireplay.editing.stage import Stage
from wireplay.editor.scene.overlay import Overlay
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.ui import theme, widgets
from wireplay_engine.world.values import Vec2

_REACH = 6.0
_CLEAR_OF_PIVOT = 20.0  # where the move handle is
_COLORS = {"Collider": "#5fe38a", "CharacterController": "#4cc9ff", "Joint": "#ff9f5a"}
_WIDGET = "#d58be0"


class GripPointer:
    """A drag changes only the live component, and writes the text when it ends."""

    def __init__(self, session: SceneSession) -> None:
        self._session = session
        self._held: tuple[Holder, Grip] | None = None
        self._grab = Vec2()  # from the pointer to the handle
        self._before: Values = {}
        self._now: Values = {}
        self._to_show: list[tuple[Holder, Values]] = []

    @property
    def is_busy(self) -> bool:
        return self._held is not None

    def preview(self, stage: Stage) -> set[tuple[str, ...]]:
        """Call it outside ImGui's frame. Gives the objects that it changed."""
        shown, self._to_show = self._to_show, []
        for holder, values in shown:
            for name, value in values.items():
                stage.preview(*holder, name, value)
        return {holder.path for holder, _ in shown}

    def cancel(self) -> None:
        if self._held:
            self._to_show.append((self._held[0], self._before))
        self._held, self._before, self._now = None, {}, {}

    def follow(
        self, overlay: Overlay, stage: Stage, pivot: Vec2 | None, grid: float, hot: bool
    ) -> bool:
        """Says whether it has the pointer. Handles too near a `pivot` are left out."""
        mouse = Vec2(*imgui.get_mouse_pos())
        grips = self._grips(stage)
        if pivot is not None:
            center = overlay.to_screen(pivot)
            grips = [
                it
                for it in grips
                if (overlay.to_screen(it[1].at) - center).length > _CLEAR_OF_PIVOT
            ]
        distances = [(overlay.to_screen(grip.at) - mouse).length for _, grip, _ in grips]
        near = (
            grips[distances.index(min(distances))]
            if hot and min(distances, default=99) <= _REACH
            else None
        )
        for each in grips:
            holder, grip, kind = each
            is_hot = (
                each is near
                if self._held is None
                else (holder, grip.name) == (self._held[0], self._held[1].name)
            )
            overlay.grip(grip, _COLORS.get(kind, _WIDGET), is_hot)
            at = overlay.to_screen(grip.at)
            widgets.mark(f"handle {kind} {grip.name}", (*at, *at))
        if self._held:
            self._continue(overlay, stage, overlay.to_world(mouse), grid)
            return True
        if near:
            overlay.label(near[1].at, near[2], theme.TEXT, Vec2(16, 16))
        if near and imgui.is_mouse_clicked(0):
            self._held, self._grab = near[:2], near[1].at - overlay.to_world(mouse)
        elif near and near[1].removed and imgui.is_mouse_released(1):
            self._write(near[0], near[1].removed)
        return near is not None

    def _grips(self, stage: Stage) -> list[tuple[Holder, Grip, str]]:
        selection, outline = self._session.selection, self._session.outline
        if len(selection) != 1 or outline is None or selection[0] in self._session.faulty:
            return []
        parts, live = outline[selection[0]].parts, stage.components_of(selection[0])
        return [
            (Holder(selection[0], index), grip, part.type)
            for index, (part, component) in enumerate(zip(parts, live, strict=False))
            if len(parts) == len(live) and component.active
            for grip in grips_of(component)
        ]

    def _continue(self, overlay: Overlay, stage: Stage, at: Vec2, grid: float) -> None:
        assert self._held is not None
        (holder, grip), io = self._held, imgui.get_io()
        if imgui.is_key_pressed(imgui.Key.escape) or holder.path not in stage.objects:
            self.cancel()
        elif not imgui.is_mouse_down(0):
            values = {name: it for name, it in self._now.items() if it != self._before[name]}
            self.cancel()
            if values and self._write(holder, values):
                self._to_show.append((holder, values))
        elif self._now or imgui.is_mouse_dragging(0, 2):
            step = grid or (
                1.0 if (overlay.to_screen(at + Vec2(1, 0)) - overlay.to_screen(at)).x < 12 else 0.5
            )
            self._now = grip.moved(
                at + self._grab, lambda it: round(it / step) * step + 0.0, io.key_alt
            )
            component = stage.components_of(holder.path)[holder.part or 0]
            self._before = {name: getattr(component, name) for name in self._now} | self._before
            self._to_show.append((holder, self._now))
            for value in list(self._now.values())[:1]:
                if not isinstance(value, list):
                    overlay.label(
                        at, spell(value).removeprefix("vec2").strip("()"), theme.TEXT, Vec2(16, 16)
                    )

    def _write(self, holder: Holder, values: Values) -> bool:
        def command(change: Change, key: str) -> bool:
            for name, value in values.items():
                properties.set_value(change, key, holder, name, value)
            return True

        return bool(self._session.run(f"Set {next(iter(values)).replace('_', ' ')}", command))
