"""Handing files to the rest of the desktop."""

from __future__ import annotations

import subprocess
import sys
import threading
from pathlib import Path

from wireplay_graphs.editing.refusal import Refusal


def show_in_folder(path: Path) -> None:
    """Opens the system's file manager at a file or a folder. Raises Refusal."""
    folder = path if path.is_dir() else path.parent
    command = ["xdg-open", str(folder)]
    if sys.platform == "win32":
        command = ["explorer", *["/select,"] * path.is_file(), str(path)]
    elif sys.platform == "darwin":
        command = ["open", *["-R"] * path.is_file(), str(path)]
    try:
        launch(command)
    except Refusal:
        raise Refusal(f"No file manager was found. It is in {folder}") from None


def launch(command: list[str]) -> None:
    """Starts a program that lives on after the editor. Raises Refusal."""
    nowhere = subprocess.DEVNULL
    try:
        process = subprocess.Popen(
            command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
        )
    except OSError as error:
        raise Refusal(f"cannot start {command[0]}: {error.strerror}") from None
    threading.Thread(target=process.wait, daemon=True).start()
