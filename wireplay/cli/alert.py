"""A message box, for a player who started the game from an icon and has no terminal to read."""

from __future__ import annotations

import ctypes
import html
import os
import shutil
import subprocess
import sys
import textwrap
from contextlib import suppress

_ERROR_ICON_IN_FRONT = 0x10 | 0x10000
_LONGEST = 1000


def alert(title: str, message: str) -> None:
    """Waits until it is dismissed. It needs no OpenGL. On macOS, a game always has a terminal."""
    if sys.stderr is not None and sys.stderr.isatty():
        return
    message = message[:_LONGEST]
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, title, _ERROR_ICON_IN_FRONT)
    elif os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        _ask_a_program(title, message)


def _ask_a_program(title: str, message: str) -> None:
    lines = "\n".join(map(textwrap.fill, message.splitlines()))
    commands = (
        ["zenity", "--error", "--no-markup", f"--title={title}", f"--text={message}"],
        ["kdialog", f"--title={title}", f"--error=<pre>{html.escape(message)}</pre>"],
        ["xmessage", "-center", "-title", title, lines],
    )
    # An export puts its own libraries first, and they may not suit the system's programs.
    variables = os.environ | {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
    if not variables["LD_LIBRARY_PATH"]:
        del variables["LD_LIBRARY_PATH"]
    if command := next((it for it in commands if shutil.which(it[0])), None):
        with suppress(OSError, ValueError):
            subprocess.run(command, env=variables, capture_output=True, check=False)
