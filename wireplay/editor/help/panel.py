"""The Manual tab."""

from __future__ import annotations

import posixpath
from functools import cached_property, partial
from typing import TYPE_CHECKING

from imgui_bundle import ImVec2, imgui

from wireplay.editor.help import pages
from wireplay.editor.help.pages import Page
from wireplay.editor.help.textures import Textures
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons

if TYPE_CHECKING:
    from imgui_bundle import rich_md


class ManualPanel(Panel):
    """A service too. Its tab is there only while it is wanted."""

    title = "Manual"
    icon = icons.ICON_FA_BOOK
    is_closable = True

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._visited: list[Page] = []
        self._frames_to_scroll = 0  # pictures and tables take a few frames to settle
        self._textures = Textures(editor.hardware is not None)
        self._markdown: rich_md.Context | None = None

    @property
    def page(self) -> Page:
        return self._visited[-1]

    def show(self, page: Page | str) -> None:
        self._visited.append(pages.page_at(page) if isinstance(page, str) else page)
        self._frames_to_scroll = 3
        if self not in self.editor.panels:
            self.editor.add(self)
        self.editor.show(self)

    @cached_property
    def _contents(self) -> dict[str, dict[str, str]]:
        return pages.contents()

    def update(self) -> None:
        from imgui_bundle import rich_md

        if self._markdown is None:
            options = rich_md.MarkdownOptions()
            options.callbacks.on_open_link = self._follow
            options.callbacks.on_image = self._image
            options.autolinks = False
            self._markdown = rich_md.create_context(options)
            rich_md.set_current_context(self._markdown)

    def draw(self) -> None:
        from imgui_bundle import rich_md

        if widgets.icon_button(icons.ICON_FA_ARROW_LEFT, "Back", enabled=len(self._visited) > 1):
            self._visited.pop()
            self._frames_to_scroll = 3
        imgui.same_line(0, 4)
        self._page_list()
        if self._markdown is None:
            return
        with rich_md.document("page"):
            rich_md.render_raw(self.page.text)
            if self._frames_to_scroll:
                self._frames_to_scroll -= 1
                places = {it.slug: it.y for it in rich_md.last_render_headings()}
                imgui.set_scroll_y(places.get(self.page.anchor, 0))
                self.editor.wake()
        widgets.mark(f"page {self.page.title}")

    def _page_list(self) -> None:
        imgui.set_next_item_width(280)
        if not imgui.begin_combo("##Pages", self.page.title, imgui.ComboFlags_.height_largest):
            return
        for topic, files in self._contents.items():
            widgets.heading(topic)
            for name, file in files.items():
                if imgui.selectable(name, file == self.page.file)[0]:
                    self.editor.later(partial(self.show, file))
        imgui.end_combo()

    def _address(self, link: str) -> str:
        if link.startswith("#"):
            return self.page.file + link
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.page.file), link))

    def _follow(self, link: str) -> None:
        if link.partition("#")[0].endswith(".md") and "://" not in link:
            self.editor.later(partial(self.show, self._address(link)))
        else:
            imgui.set_clipboard_text(link)
            self.editor.say(f"This is outside the manual, so its address was copied: {link}")

    def _image(self, link: str) -> rich_md.MarkdownImage | None:
        from imgui_bundle import rich_md

        if (texture := self._textures.of(pages.FOLDER / self._address(link))) is None:
            return None
        image = rich_md.MarkdownImage()
        image.texture_id, image.size = texture.id, ImVec2(*texture.size)
        image.uv0, image.uv1 = ImVec2(0, 0), ImVec2(1, 1)
        image.col_tint, image.col_border = theme.rgba("#ffffff"), theme.rgba(theme.CLEAR)
        return image

    def close(self) -> None:
        if self._markdown is not None:
            from imgui_bundle import rich_md

            rich_md.destroy_context(self._markdown)
            self._markdown = None
        self._textures.close()
