"""Changing game.toml, a key at a time."""

from __future__ import annotations

from collections.abc import Mapping

from wireplay.editor.state.editor import Editor
from wireplay.project.config import CONFIG_FILE, edit_config
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError


def change_settings(editor: Editor, label: str, changes: Mapping[str, object]) -> None:
    """One undo step, which goes on while a field is typed in. Raises Refusal."""
    try:
        text = edit_config(editor.documents.text(CONFIG_FILE), changes)
    except GraphError as error:
        raise Refusal(error.problems[0].message) from None
    editor.documents.change(label, {CONFIG_FILE: text}, (CONFIG_FILE, label, *changes))
