"""What the menus, the toolbar and the keyboard can do."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from imgui_bundle import imgui

from wireplay.editor.app.exporting import Exporting
from wireplay.editor.art.importer import Importer
from wireplay.editor.debug.state import Debugging
from wireplay.editor.files.panel import KINDS, FilesPanel
from wireplay.editor.graph.tab import GraphTab
from wireplay.editor.help.panel import ManualPanel
from wireplay.editor.panels.game import GamePanel
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import FilePanel
from wireplay.editor.state.safety import Safety
from wireplay.editor.state.search import Search
from wireplay.editor.ui.keys import EDIT_KEYS, chords_of
from wireplay.project.config import CONFIG_FILE

_Route = imgui.InputFlags_


@dataclass
class Command:
    label: str
    run: Callable[[], object]
    keys: str = ""  # several chords are parted by spaces
    is_enabled: Callable[[], object] = lambda: True
    ends_group: bool = False
    is_global: bool = True  # or else its keys are left to the panel that has the focus

    @property
    def shortcut(self) -> str:
        first = self.keys.partition(" ")[0]
        return first.replace("Ctrl", "Cmd") if sys.platform == "darwin" else first


class Commands:
    def __init__(self, editor: Editor, safety: Safety, files: FilesPanel, game: GamePanel) -> None:
        self._editor, self._safety = editor, safety
        manual = editor.service(ManualPanel)
        documents = editor.documents

        def is_playing() -> bool:
            return editor.session is not None

        self.save = Command("Save all", safety.save, "Ctrl+S Ctrl+Shift+S")
        self.undo = Command("Undo", self._undo, "Ctrl+Z", lambda: documents.undo_label)
        self.redo = Command(
            "Redo", self._redo, "Ctrl+Y Ctrl+Shift+Z", lambda: documents.redo_label, True
        )
        self.play = Command("Play", game.play, "F5")
        self.pause = Command("Pause", game.toggle_pause, "F6", is_playing)
        self.step = Command("Step one frame", game.step, "F7", is_playing)
        self.stop = Command("Stop", game.stop, "F8 Shift+F5", is_playing)
        self.settings = Command(
            "Project settings",
            partial(editor.open, CONFIG_FILE),
            is_enabled=lambda: editor.project.files.is_project,
        )
        debugging = editor.service(Debugging)
        new = [Command(f"New {kind}...", partial(files.ask_new, kind)) for kind in KINDS]
        new[0].keys = "Ctrl+N"
        new.insert(-1, Command("New tile map...", files.ask_for_map))
        self.menus = {
            "File": [
                *new,
                Command("Import...", editor.service(Importer).ask, "Ctrl+I", ends_group=True),
                Command("Go to file...", files.search, "Ctrl+P"),
                self.save,
                Command("Close tab", self._close_tab, "Ctrl+W", self._has_tab, ends_group=True),
                self.settings,
                Command("Export...", editor.service(Exporting).ask, "Ctrl+E", ends_group=True),
                Command("Open or new project...", partial(safety.ask_to_quit, True), "Ctrl+O"),
                Command("Quit", safety.ask_to_quit, "Ctrl+Q"),
            ],
            "Edit": [
                self.undo,
                self.redo,
                *(self._of_the_tab(label, keys) for label, keys in EDIT_KEYS.items()),
                Command("Find in the project...", editor.service(Search).ask, "Ctrl+Shift+F"),
            ],
            "Run": [self.play, self.pause, self.step, self.stop],
            "Debug": [
                Command("Toggle breakpoint", debugging.toggle_selected, "F9", ends_group=True),
                Command("Step over", partial(debugging.step, "over"), "F10", is_playing),
                Command("Step into", partial(debugging.step, "into"), "F11", is_playing),
                Command("Step out", partial(debugging.step, "out"), "Shift+F11", is_playing, True),
                Command("Replay with my change", debugging.replay_with_change, "", is_playing),
                Command("Save the recording...", debugging.ask_to_save, "", is_playing),
                Command("Open a recording...", partial(debugging.ask_to_open, game)),
            ],
            "Help": [
                Command("Tutorial", partial(manual.show, "docs/tutorial.md")),
                Command("Using the editor", partial(manual.show, "docs/editor.md")),
                Command("Keyboard shortcuts", partial(manual.show, "docs/editor.md#keys")),
                Command("The manual", partial(manual.show, "README.md#manual"), ends_group=True),
                Command("Node reference", partial(manual.show, "docs/nodes.md")),
                Command("Help on the selection", self._help, "F1"),
            ],
        }

    def take_shortcuts(self) -> None:
        editor = self._editor
        is_in_field = imgui.get_io().want_text_input and not editor.is_typing_in_document
        for command in (each for menu in self.menus.values() for each in menu):
            flags = _Route.route_global | _Route.route_over_focused | _Route.route_over_active
            if command is self.undo or command is self.redo:
                if is_in_field or imgui.is_any_mouse_down():
                    continue
                flags |= _Route.repeat
            for chord in chords_of(command.keys) if command.is_global else ():
                if imgui.shortcut(chord, flags) and command.is_enabled():
                    editor.later(command.run)

    def _of_the_tab(self, label: str, keys: str) -> Command:
        def action() -> Callable[[], object] | None:
            return self._editor.active.edit_commands().get(label) if self._editor.active else None

        def run() -> None:
            if found := action():
                found()

        return Command(label, run, keys, action, label == "Select all", is_global=False)

    def _undo(self) -> None:
        self._editor.say(f"Undone: {self._editor.documents.undo().label}")

    def _redo(self) -> None:
        self._editor.say(f"Redone: {self._editor.documents.redo().label}")

    def _help(self) -> None:
        """On the selected node, or else on what is being edited."""
        editor, manual = self._editor, self._editor.service(ManualPanel)
        if not isinstance(tab := editor.active, GraphTab):
            manual.show("docs/editor.md#scenes" if tab is editor.scene_panel else "docs/editor.md")
        elif tab.document.selection:
            tab.canvas.menus.explain(tab.document.selection[0])
        else:
            manual.show("docs/editor.md#graphs")

    def _has_tab(self) -> bool:
        return bool(self._editor.active and self._editor.active.is_closable)

    def _close_tab(self) -> None:
        if isinstance(self._editor.active, FilePanel):
            self._safety.close_tab(self._editor.active)
        elif self._editor.active:
            self._editor.remove(self._editor.active)
