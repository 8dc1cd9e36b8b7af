"""The start screen: recent projects, and a new one from a template."""

from __future__ import annotations

import os
from pathlib import Path

from imgui_bundle import ImVec2, imgui

from wireplay.editing.file_names import checked_key
from wireplay.editor.app.recent import forget_project, recent_projects
from wireplay.editor.help.pages import FOLDER as MANUAL
from wireplay.editor.help.textures import Textures
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.file_browser import FileBrowser, printable
from wireplay.editor.ui.widgets import icons
from wireplay.project.config import CONFIG_FILE
from wireplay.templates.creating import EMPTY, STARTER, create, create_empty, is_empty, summaries
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError

_SIDE, _CARD, _GAP, _FOOT = 330.0, 190.0, 14.0, 126.0
_TEXT, _FAINT, _WHITE = map(theme.packed, (theme.TEXT, theme.FAINT, "#ffffff"))
_PADDED = imgui.ChildFlags_.always_use_window_padding


class StartScreen:
    """It has quit once the user has `chosen` a project's folder, or closed the window."""

    title = "Wireplay"

    def __init__(self, has_window: bool) -> None:
        self.chosen: Path | None = None
        self.has_quit = False
        self._recent, self._textures = recent_projects(), Textures(has_window)
        self._templates, self._template = summaries(), STARTER
        here = self._recent[0].folder.parent if self._recent else Path.cwd()
        self._parent = printable(here if os.access(here, os.W_OK) else Path.home())
        names = (f"My Game {number}".removesuffix(" 1") for number in range(1, 1000))
        self._name = next((it for it in names if not os.path.lexists(here / it)), "")
        self._browser: FileBrowser | None = None
        self._browses_to_open = False
        self._refusal = ""

    def ask_to_quit(self) -> None:
        self.has_quit = True

    def poll(self) -> None:
        """Nothing goes on while no frames are drawn."""

    def take_frame_request(self) -> bool:
        return False

    def close(self) -> None:
        self._textures.close()

    def frame(self, seconds: float) -> None:
        imgui.get_io().delta_time = min(max(seconds, 1e-4), 1 / 30)
        imgui.new_frame()
        imgui.set_next_window_pos((0, 0))
        imgui.set_next_window_size(imgui.get_io().display_size)
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(0, 0))
        imgui.push_style_var(imgui.StyleVar_.window_rounding, 0)
        imgui.begin("start", None, imgui.WindowFlags_.no_decoration | imgui.WindowFlags_.no_docking)
        imgui.pop_style_var(2)
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(26, 22))
        imgui.push_style_color(imgui.Col_.child_bg, theme.rgba(theme.DEEP))
        imgui.begin_child("side", ImVec2(min(_SIDE, imgui.get_window_width() / 3), 0), _PADDED)
        imgui.pop_style_color()
        self._side()
        imgui.end_child()
        imgui.same_line(0, 0)
        imgui.begin_child("main", ImVec2(0, 0), _PADDED)
        imgui.pop_style_var()
        if self._browser:
            self._browse(self._browser)
        else:
            self._new_project()
        imgui.end_child()
        imgui.end()
        imgui.render()

    def _side(self) -> None:
        with theme.font("bold", 30):
            widgets.text(icons.ICON_FA_DIAGRAM_PROJECT, theme.ACCENT)
            imgui.same_line(0, 12)
            widgets.text("Wireplay")
        imgui.dummy(ImVec2(0, 10))
        if widgets.large_button(f"{icons.ICON_FA_FOLDER_OPEN}  Open a project...", -1):
            self._open_browser(to_open=True)
        imgui.dummy(ImVec2(0, 6))
        widgets.heading("Recent")
        if not self._recent:
            widgets.text("The projects that you open are listed here.", theme.FAINT, wrap=True)
        for number, (folder, title) in enumerate(list(self._recent)):
            corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
            if imgui.selectable(f"##recent {number}", False, 0, ImVec2(0, 40))[0]:
                self._open(folder)
            widgets.mark(f"recent {title}")
            if imgui.begin_popup_context_item():
                if imgui.menu_item_simple("Remove from this list"):
                    forget_project(folder)
                    self._recent = recent_projects()
                imgui.end_popup()
            paint, path = imgui.get_window_draw_list(), printable(folder)
            with theme.font("bold"):
                paint.add_text(corner + ImVec2(2, 3), _TEXT, widgets.shortened(title, width))
            paint.add_text(corner + ImVec2(2, 22), _FAINT, widgets.shortened_within(path, width))

    def _new_project(self) -> None:
        with theme.font("bold", 22):
            widgets.text("New project")
        imgui.spacing()
        imgui.begin_child("templates", ImVec2(0, -_FOOT))
        room = imgui.get_content_region_avail().x
        columns = max(1, int((room + _GAP) // (_CARD + _GAP)))
        for number, name in enumerate(self._templates):
            if number % columns:
                imgui.same_line(0, _GAP)
            self._card(name, (room + _GAP) // columns - _GAP)
        imgui.end_child()
        about = self._refusal or self._templates[self._template]
        imgui.separator()
        widgets.text(about, theme.ERROR if self._refusal else theme.LABEL, wrap=True)
        imgui.set_cursor_pos_y(imgui.get_window_height() - 55)
        room, before = imgui.get_content_region_avail().x - 190, (self._name, self._parent)
        self._name, is_entered = _field("Name", self._name, room * 0.35)
        self._parent, is_entered_too = _field("In the folder", self._parent, room * 0.65)
        self._refusal = self._refusal if before == (self._name, self._parent) else ""
        if widgets.large_button(f"{icons.ICON_FA_FOLDER_OPEN}###Browse", 40):
            self._open_browser(to_open=False)
        imgui.same_line(0, 14)
        if widgets.large_button("Create", -1, is_main=True) or is_entered or is_entered_too:
            self._create()

    def _card(self, name: str, width: float) -> None:
        low, paint = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
        middle = low + ImVec2(width, round(width * 9 / 16))
        high = middle + ImVec2(0, 32)
        if imgui.invisible_button(f"##template {name}", high - low + ImVec2(0, _GAP - 6)):
            self._template, self._refusal = name, ""
        is_chosen, rounded = name == self._template, imgui.ImDrawFlags_.round_top
        fill = widgets.card_color(is_chosen)
        paint.add_rect_filled(low, high, theme.packed(fill), 8)
        if texture := self._textures.of(MANUAL / "docs" / "images" / f"{name}.png"):
            cut = max(0, 1 - texture.size[0] * 9 / 16 / texture.size[1]) / 2
            picture = imgui.ImTextureRef(texture.id)
            paint.add_image_rounded(
                picture, low, middle, (0, cut), (1, 1 - cut), _WHITE, 8, rounded
            )
        else:
            paint.add_rect_filled(low, middle, theme.packed(theme.FIELD), 8, rounded)
            with theme.font("regular", 40):
                icon = icons.ICON_FA_PLUS if name == EMPTY else icons.ICON_FA_GAMEPAD
                at = (low + middle - imgui.calc_text_size(icon)) * 0.5
                paint.add_text(at, theme.packed(theme.HOVER), icon)
        paint.add_text((low.x + 12, middle.y + 8), _TEXT, name.replace("_", " ").capitalize())
        if is_chosen:
            paint.add_rect(
                low + ImVec2(1, 1), high - ImVec2(1, 1), theme.packed(theme.ACCENT), 8, 2
            )

    def _open_browser(self, to_open: bool) -> None:
        start = Path(os.path.expanduser(self._parent))
        self._browser = FileBrowser(start, (CONFIG_FILE,) * to_open)
        self._browses_to_open, self._refusal = to_open, ""

    def _browse(self, browser: FileBrowser) -> None:
        to_open = self._browses_to_open
        with theme.font("bold", 22):
            widgets.text("Open a project" if to_open else "Where to put the project's folder")
        imgui.spacing()
        is_confirmed = browser.draw(imgui.get_content_region_avail().y - 110)
        widgets.text(self._refusal, theme.ERROR, wrap=True)
        imgui.set_cursor_pos(imgui.get_window_size() - ImVec2(26 + 208, 55))
        if widgets.large_button("Open" if to_open else "Choose", 100, True) or is_confirmed:
            path = next(iter(browser.chosen), browser.folder)
            if to_open:
                self._open(path.parent if path.is_file() else path)
            else:
                self._parent, self._browser = printable(path), None
        imgui.same_line(0, 8)
        if widgets.large_button("Cancel", 100) or imgui.is_key_pressed(imgui.Key.escape):
            self._browser, self._refusal = None, ""

    def _open(self, folder: Path) -> None:
        """An empty folder becomes an empty project."""
        try:
            if not (folder / CONFIG_FILE).is_file() and not is_empty(folder):
                self._refusal = f"{printable(folder)} is no project: it has no {CONFIG_FILE}."
                return
            if not (folder / CONFIG_FILE).is_file():
                create_empty(folder)
        except (GraphError, OSError) as error:
            self._refusal = printable(str(error)).replace(": error:", ":")
        else:
            self.chosen, self.has_quit = folder, True

    def _create(self) -> None:
        try:
            if "/" in (name := checked_key(self._name, "")):
                raise Refusal("a name cannot hold a slash")
        except Refusal as refusal:
            self._refusal = f"{refusal.reason[0].upper()}{refusal.reason[1:]}."
            return
        folder = Path(os.path.expanduser(self._parent.strip())).absolute() / name
        try:
            create(folder, self._template)
        except (GraphError, OSError) as error:
            self._refusal = printable(str(error)).replace(": error:", ":")
        else:
            self._open(folder)


def _field(label: str, text: str, width: float) -> tuple[str, bool]:
    """Its text, and whether Enter was pressed in it."""
    above = imgui.get_cursor_screen_pos() - ImVec2(0, 20)
    imgui.get_window_draw_list().add_text(above, _FAINT, label)
    imgui.set_next_item_width(width)
    flags = imgui.InputTextFlags_
    options = flags.enter_returns_true | flags.auto_select_all | flags.elide_left
    imgui.push_style_var_y(imgui.StyleVar_.frame_padding, 7.5)
    is_entered, text = imgui.input_text(f"##{label}", text, options)
    imgui.pop_style_var()
    imgui.same_line()
    return text, is_entered
