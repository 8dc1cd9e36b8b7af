"""Beside the canvas of a graph that has `on pixel`: the effect at work, and its values to try."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

from imgui_bundle import ImVec2, imgui

from wireplay.editing.effect_preview import EffectPreview
from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme, widgets
from wireplay_engine.rendering.image_files import PICTURE_SUFFIXES
from wireplay_engine.rendering.view import View
from wireplay_engine.world.values import Color, Image, Vec2
from wireplay_graphs import types

if TYPE_CHECKING:
    from wireplay_engine.platform.renderer import RenderTarget

WIDTH = 272
_PADDING, _LABEL_WIDTH = 8, 96
_SUBJECTS = (".scene", *PICTURE_SUFFIXES)
_SAMPLE = "Sample drawing"


class PreviewPane:
    def __init__(self, editor: Editor, key: str) -> None:
        self.preview = EffectPreview(editor.project, key)
        self._editor = editor
        self._target: RenderTarget | None = None
        self._made_for: object = None
        self._last_tick = time.perf_counter()

    def update(self) -> None:
        editor, preview, now = self._editor, self.preview, time.perf_counter()
        if (made_for := (editor.revision, preview.subject)) != self._made_for:
            self._made_for = made_for
            preview.refresh()
        seconds, self._last_tick = min(now - self._last_tick, 0.1), now
        if (scene := preview.scene) is None or editor.renderer is None:
            return
        from wireplay_engine.platform.renderer import RenderTarget

        width, height = (round(side * widgets.pixel_density()) for side in self._size)
        self._target = self._target or RenderTarget(width, height)
        self._target.resize(width, height)
        scene.tick(seconds)
        editor.renderer.draw(scene, self._target)
        if scene.services[View].has_moving_effects:
            editor.wake()

    def draw(self) -> None:
        preview = self.preview
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(_PADDING, _PADDING))
        imgui.begin_child("preview", ImVec2(WIDTH, 0), imgui.ChildFlags_.always_use_window_padding)
        imgui.pop_style_var()
        widgets.picture(self._target if preview.scene else None, self._size)
        widgets.mark("effect preview")
        dropped = widgets.dropped_file(self._editor, _SUBJECTS)
        imgui.set_next_item_width(-1)
        subject = dropped or self._file("Preview on", preview.subject, _SUBJECTS, _SAMPLE)
        if subject != preview.subject:
            preview.subject = subject
            self._editor.wake()
        if preview.is_behind:
            words = (
                "This is the last version with no errors." if preview.scene else "It has errors."
            )
            widgets.text(words, theme.WARNING, wrap=True)
        for error in list(preview.scene.errors)[:1] if preview.scene else ():
            widgets.text(error.message.partition("\n")[0], theme.ERROR, wrap=True)
        if preview.scene:
            self._values()
        imgui.end_child()

    def close(self) -> None:
        self.preview.close()
        if self._target:
            self._target.close()
            self._target = None

    @property
    def _size(self) -> Vec2:
        scene, width = self.preview.scene, WIDTH - 2 * _PADDING
        across, down = scene.services[View].size if scene else (1, 1)
        return Vec2(width, round(width * min(2.0, down / across)))

    def _values(self) -> None:
        preview = self.preview
        if preview.variables:
            widgets.heading("Try values")
        for variable in preview.variables:
            name = variable.name
            imgui.align_text_to_frame_padding()
            shown = widgets.shortened(name, _LABEL_WIDTH - 12)
            widgets.text(shown, theme.TEXT if name in preview.values else theme.FAINT)
            imgui.same_line(_LABEL_WIDTH)
            imgui.set_next_item_width(-1)
            value = preview.value_of(name)
            if (changed := self._edited(f"Try {name}", variable.type, value)) is not None:
                preview.try_out(name, changed)
                self._editor.wake()
        if preview.values and imgui.button("Back to the graph's own", ImVec2(-1, 0)):
            preview.values, self._made_for = {}, None
            self._editor.wake()

    def _edited(self, name: str, kind: types.Type, value: Any) -> Any:
        """The new value, or None."""
        label = f"##{name}"
        if isinstance(kind, types.Path):
            path = self._file(name, value or "", PICTURE_SUFFIXES, "none")
            return Image(path) if path != (value or "") else None
        if isinstance(kind, types.Enum):
            is_changed, index = imgui.combo(label, kind.indexes[value], list(kind.choices))
            return kind.choices[index] if is_changed else None
        if isinstance(value, Color):
            flags = imgui.ColorEditFlags_.display_hex | imgui.ColorEditFlags_.alpha_bar
            is_changed, parts = imgui.color_edit4(label, list(value), flags)
            return Color(*parts) if is_changed else None
        if isinstance(value, Vec2):
            is_changed, parts = imgui.drag_float2(label, list(value), 0.02, format="%.3g")
            return Vec2(*parts) if is_changed else None
        if kind is types.BOOL:
            is_changed, value = imgui.checkbox(label, value)
        elif kind is types.INT:
            is_changed, value = imgui.drag_int(label, max(-(2**31), min(2**31 - 1, value)), 0.05)
        elif kind is types.FLOAT:
            speed = max(0.005, abs(value) / 100)
            is_changed, value = imgui.drag_float(label, value, speed, format="%.3f")
        else:
            widgets.text(f"a {kind.name}", theme.FAINT)
            is_changed = False
        return value if is_changed else None

    def _file(self, name: str, key: str, suffixes: tuple[str, ...], nothing: str) -> str:
        if imgui.begin_combo(f"##{name}", key or nothing):
            for each in ("", *self._editor.project.files.keys(suffixes)):
                if imgui.selectable(each or nothing, each == key)[0]:
                    key = each
            imgui.end_combo()
        return key
