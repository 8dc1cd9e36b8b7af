"""Find in the graph: a field in the tool bar, and the boxes that match it."""

from __future__ import annotations

from imgui_bundle import imgui

from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_graphs.picture.parts import Box, Picture


def boxes_with(picture: Picture, query: str) -> list[Box]:
    """Those that show every word, in a title, a pin or a comment. `_` counts as a space."""
    words = query.casefold().replace("_", " ").split()
    remarks = {each.boxes[0]: each.text for each in picture.comments}

    def shown(box: Box) -> str:
        pins = (text for port in (*box.inputs, *box.outputs) for text in (port.label, port.value))
        return " ".join([box.title, *pins, *box.comments, remarks.get(box, "")]).casefold()

    texts = ((box, shown(box)) for box in (picture.boxes if words else ()))
    return [box for box, text in texts if all(word in text for word in words)]


class Finder:
    def __init__(self, document: GraphDocument) -> None:
        self._document = document
        self.is_open = False
        self._wants_focus = self._is_typing = False
        self._query, self._index = "", 0
        self._found: tuple[Picture, str, list[Box]] | None = None

    @property
    def has_keys(self) -> bool:
        return self.is_open and (self._wants_focus or self._is_typing)

    def open(self) -> None:
        self.is_open = self._wants_focus = True

    @property
    def matches(self) -> list[Box]:
        picture, query = self._document.picture, self._query if self.is_open else ""
        if self._found is None or self._found[0] is not picture or self._found[1] != query:
            self._found = picture, query, boxes_with(picture, query)
        return self._found[2]

    def draw(self) -> Box | None:
        """Gives the box to go to, if that has changed."""
        if self._wants_focus:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(180)
        flags = imgui.InputTextFlags_.auto_select_all
        before = self._query
        typed = imgui.input_text_with_hint(
            "##find in the graph", "Find in the graph", before, flags
        )[1]
        self._is_typing = imgui.is_item_active()
        self._wants_focus &= not self._is_typing
        has_keys, step = imgui.is_item_active() or imgui.is_item_deactivated(), 0
        if has_keys and imgui.is_key_pressed(imgui.Key.escape):
            self.is_open = False
            return None
        if has_keys and widgets.is_enter_pressed():
            step, self._wants_focus = -1 if imgui.get_io().key_shift else 1, True
        self._query = typed
        matches = self.matches
        for icon, name, by in (
            (icons.ICON_FA_ANGLE_UP, "Previous match", -1),
            (icons.ICON_FA_ANGLE_DOWN, "Next match", 1),
        ):
            imgui.same_line(0, 2)
            keys = "Enter" if by > 0 else "Shift+Enter"
            step += by * widgets.icon_button(icon, name, keys, enabled=bool(matches))
        self._index = 0 if typed != before or not matches else (self._index + step) % len(matches)
        if typed.strip():
            imgui.same_line(0, 6)
            count = f"{self._index + 1} of {len(matches)}" if matches else "No match"
            widgets.text(count, theme.FAINT if matches else theme.WARNING)
            widgets.mark(count)
        return matches[self._index] if matches and (step or typed != before) else None
