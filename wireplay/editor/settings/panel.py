"""The tab of game.toml: a form, or its text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from imgui_bundle import ImVec2, imgui

from wireplay.editor.panels.text import TextPanel
from wireplay.editor.settings.bindings import Actions
from wireplay.editor.settings.changes import change_settings
from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay.project.config import Config, parse_config
from wireplay_engine.rendering.typesetting.font_files import FONT_SUFFIXES
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError, Problem
from wireplay_nodes.tables.decoding import SHEET_SUFFIXES

_PAGES = {
    "Game": icons.ICON_FA_GAMEPAD,
    "Input": icons.ICON_FA_KEYBOARD,
    "As text": icons.ICON_FA_CODE,
}
_LABEL_WIDTH, _FIELD_WIDTH, _WIDEST = 150, 300, 860
_SIZES = ([320, 180], [640, 360], [800, 600], [960, 540], [1280, 720], [1920, 1080], [540, 960])


class SettingsPanel(TextPanel):
    """While the file has a mistake there is only the text."""

    def __init__(self, editor: Editor, key: str) -> None:
        super().__init__(editor, key)
        self.title, self._page = "Settings", "Game"
        self._actions = Actions(editor, _LABEL_WIDTH)
        self._read: tuple[str, Config] | None = None
        self._refusal = "", ""  # a key, and why what is typed in its field is not taken

    def reveal(self, problem: Problem) -> None:
        self._page = "As text"
        super().reveal(problem)

    def _config(self) -> Config | None:
        try:
            text = self.editor.documents.text(self.key)
            if self._read is None or self._read[0] != text:
                self._read = text, parse_config(text)
        except (GraphError, Refusal):
            return None
        return self._read[1]

    def draw(self) -> None:
        if (config := self._config()) is None:
            self._page = "As text"
        imgui.set_cursor_pos(imgui.get_cursor_pos() + ImVec2(16, 8))
        for page, icon in _PAGES.items():
            imgui.begin_disabled(config is None and page != "As text")
            if widgets.switch_button(f"{icon}  {page}###{page} page", page == self._page):
                self._page = page
            imgui.end_disabled()
            imgui.same_line(0, 4)
        imgui.new_line()
        if config is None or self._page == "As text":
            super().draw()
            return
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(22, 8))
        size = ImVec2(min(_WIDEST, imgui.get_content_region_avail().x), 0)
        imgui.begin_child(self._page, size, imgui.ChildFlags_.always_use_window_padding)
        imgui.pop_style_var()
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(10, 8))
        with self.editor.attempt():
            (self._actions.draw if self._page == "Input" else self._form)(config)
        imgui.pop_style_var()
        imgui.end_child()

    def _form(self, config: Config) -> None:
        with self._row("Title", "Names the window, the export and the players' saved data."):
            self._typed("title", config.title, lambda it: it if it.strip() else None)
        with self._row("Version", "Names an export's zip file, and goes in its crash logs."):
            self._typed("version", config.version, lambda it: it.strip() or None, 110)
        with self._row("Icon", "A square picture, for the window and the exported program."):
            self._file("icon", config.icon, (".png",))
        with self._row("Start scene", "The scene that the game opens with."):
            self._file("start_scene", config.start_scene, (".scene",), may_be_none=False)
        widgets.heading("Window")
        with self._row("Size", "Of the game's screen, which is scaled to fit the window."):
            self._size(config.size)
        with self._row("Pixel art", "Scales pictures with sharp pixels."):
            self._tick("window.pixel_art", config.pixel_art)
        with self._row("Full screen", "How the game starts. Players switch with F11."):
            self._tick("window.fullscreen", config.fullscreen)
        with self._row("Resizable", "Players can drag the window's edges."):
            self._tick("window.resizable", config.resizable)
        widgets.heading("Text and widgets")
        with self._row("Fonts", "The game's font, then its fallbacks."):
            self._files("text.fonts", config.fonts, FONT_SUFFIXES)
        with self._row("Translations", "A table of the game's texts in each language."):
            self._file("text.translations", config.translations, SHEET_SUFFIXES)
        with self._row("Theme", "A scene that styles every widget."):
            self._file("ui.theme", config.theme, (".scene",))
        widgets.heading("Advanced")
        with self._row("Fixed rate", "Steps of physics a second, from 1 to 1000."):
            self._typed("fixed_rate", f"{config.fixed_rate:g}", _number, 110)
        with self._row("Loop limit", "Loop turns after which a run with no wait is stopped."):
            self._typed("loop_limit", str(config.loop_limit), _number, 110)
        with self._row("Python modules", "Files with nodes and components of your own."):
            self._files("modules", config.modules, (".py",))

    @contextmanager
    def _row(self, label: str, about: str) -> Iterator[None]:
        start = imgui.get_cursor_pos_x()
        imgui.align_text_to_frame_padding()
        widgets.text(label, theme.LABEL)
        imgui.same_line(start + _LABEL_WIDTH)
        imgui.begin_group()
        yield
        imgui.end_group()
        imgui.same_line(start + _LABEL_WIDTH + _FIELD_WIDTH + 16)
        if imgui.get_content_region_avail().x > 150:
            widgets.text(about, theme.FAINT, wrap=True)
        else:
            widgets.tooltip(about)
            imgui.new_line()

    def _set(self, key: str, value: object) -> None:
        name = key.rpartition(".")[2].replace("_", " ")
        with self.editor.attempt():
            change_settings(self.editor, f"Set {name}", {key: value})

    def _typed(
        self, key: str, text: str, read: Callable[[str], Any], width: float = _FIELD_WIDTH
    ) -> None:
        """Each keystroke that makes sense is taken, so saving in the middle loses nothing."""
        setting = key.partition(" ")[0]
        imgui.set_next_item_width(width)
        changed, typed = imgui.input_text(f"##{key}", text, imgui.InputTextFlags_.auto_select_all)
        if changed:
            try:
                change_settings(self.editor, f"Set {key.replace('_', ' ')}", {setting: read(typed)})
                self._refusal = "", ""
            except Refusal as refusal:
                self._refusal = key, refusal.reason.replace("`", "").replace(", with no quotes", "")
        if self._refusal[0] == key:
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            imgui.get_window_draw_list().add_rect(low, high, theme.packed(theme.ERROR), 4)
            if not imgui.is_item_active():
                self.editor.say(self._refusal[1], True)
                self._refusal = "", ""

    def _size(self, size: list[int]) -> None:
        self._typed("window.size width", str(size[0]), lambda it: [_number(it), size[1]], 80)
        imgui.same_line(0, 6)
        widgets.text("by", theme.FAINT)
        imgui.same_line(0, 6)
        self._typed("window.size height", str(size[1]), lambda it: [size[0], _number(it)], 80)
        imgui.same_line(0, 6)
        imgui.set_next_item_width(_FIELD_WIDTH - 178 - imgui.calc_text_size("by").x)
        if imgui.begin_combo("##usual sizes", "Presets"):
            for each in _SIZES:
                if imgui.selectable("{} by {}".format(*each), each == size)[0]:
                    self._set("window.size", each)
            imgui.end_combo()

    def _tick(self, key: str, is_on: bool) -> None:
        if imgui.checkbox(f"##{key}", is_on)[0]:
            self._set(key, not is_on)

    def _file(
        self, key: str, path: str, suffixes: tuple[str, ...], may_be_none: bool = True
    ) -> None:
        imgui.set_next_item_width(_FIELD_WIDTH)
        if imgui.begin_combo(f"##{key}", path or "None", imgui.ComboFlags_.height_large):
            if may_be_none and imgui.selectable("None", not path)[0]:
                self._set(key, None)
            if picked := self._pick(suffixes, [path]):
                self._set(key, picked)
            imgui.end_combo()
        elif dropped := widgets.dropped_file(self.editor, suffixes):
            self._set(key, dropped)

    def _files(self, key: str, paths: list[str], suffixes: tuple[str, ...]) -> None:
        right = imgui.get_cursor_screen_pos().x + _FIELD_WIDTH
        for path in paths:
            shown = widgets.shortened_within(path, _FIELD_WIDTH - 50)
            if widgets.chip(shown, f"Remove {path}", right):
                self._set(key, [each for each in paths if each != path] or None)
        if widgets.add_chip("Add", f"Add to {key}", right):
            imgui.open_popup(key)
        picked = widgets.dropped_file(self.editor, suffixes)
        if imgui.begin_popup(key):
            picked = self._pick(suffixes, paths)
            imgui.end_popup()
        if picked and picked not in paths:
            self._set(key, [*paths, picked])

    def _pick(self, suffixes: tuple[str, ...], chosen: list[str]) -> str | None:
        keys = self.editor.project.files.keys(suffixes)
        if not keys:
            widgets.text(f"The project has no {' or '.join(suffixes)} file.", theme.FAINT)
        picked = [key for key in keys if imgui.selectable(key, key in chosen)[0]]
        return next(iter(picked), None)


def _number(text: str) -> object:
    """What is no number stays text, which the settings' own rules then refuse."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text
