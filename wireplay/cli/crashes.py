"""What an exported game leaves behind when it crashes: a log, and a recording of the play.

Both are written as it plays, and removed when it ends well. A crash in machine code or in a driver
leaves no Python to tell the player, so a small second process waits to do that. The latest play
that had run-time errors, and the latest that was killed, are kept too, with no message box.
"""

from __future__ import annotations

import faulthandler
import logging
import os
import platform
import shutil
import subprocess
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from wireplay.cli.alert import alert

WATCHER_FLAG = "--wireplay-watcher"
MOST_KEPT = 5

_LOG, _RECORDING, _FAULT = "crash.log", "crash.replay", "fault.txt"
_UNDER_WAY, _WITH_ERRORS, _KILLED = ".playing-", "errors", "killed"
_ENDED = b"+"
_A_WEEK = 7 * 24 * 3600


class CrashReport:
    """Play inside its `with` block. If its folder cannot be written, `recording` is None."""

    def __init__(self, data_folder: Path, about: str, shows_box: bool) -> None:
        self.recording: Path | None = None
        self._has_errors = False  # of the kind that a game plays on after
        self._folder = data_folder / "crashes" / f"{_UNDER_WAY}{os.getpid()}"
        self._about, self._shows_box = about, shows_box
        self._watcher: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        with suppress(OSError):
            self._begin()
            self.recording = self._folder / _RECORDING
        return self

    def _begin(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True)
        for left in self._folder.parent.glob(f"{_UNDER_WAY}*"):  # as by a power cut
            if left.stat().st_mtime < time.time() - _A_WEEK:
                shutil.rmtree(left, ignore_errors=True)
        self._log = logging.FileHandler(self._folder / _LOG, "w", "utf-8", errors="replace")
        system = f"{sys.platform} {platform.machine()}, Python {platform.python_version()}"
        print(self._about, system, time.ctime(), sep="\n", end="\n\n", file=self._log.stream)
        self._log.flush()
        self._log.addFilter(self._note)
        self._faults = (self._folder / _FAULT).open("w")
        faulthandler.enable(self._faults)
        self._handlers = [self._log, *filter(None, [logging.lastResort])]
        for handler in self._handlers:
            logging.getLogger("wireplay").addHandler(handler)
        self._watcher = _start_watcher(self._folder, self._shows_box)

    def _note(self, record: logging.LogRecord) -> bool:
        self._has_errors |= record.levelno >= logging.ERROR
        return True

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """Exits with status 1 after an exception that is not a way to quit."""
        if self.recording is None:
            return
        for handler in self._handlers:
            logging.getLogger("wireplay").removeHandler(handler)
        self._log.close()
        faulthandler.disable()
        has_given_up = isinstance(error, SystemExit) and bool(error.code)
        has_crashed = isinstance(error, Exception) or has_given_up
        with suppress(OSError), self._faults:
            if has_crashed:
                traceback.print_exception(error, file=self._faults)
        if self._watcher is not None:
            with suppress(OSError):
                os.write(self._watcher.stdin.fileno(), _ENDED)  # type: ignore[union-attr]
        if has_crashed:
            traceback.print_exception(error)
            _tell(self._folder, self._shows_box)
            raise SystemExit(1)
        if self._has_errors:
            _keep_as(_WITH_ERRORS, self._folder)
        shutil.rmtree(self._folder, ignore_errors=True)


def _start_watcher(folder: Path, shows_box: bool) -> subprocess.Popen[bytes] | None:
    program = [] if getattr(sys, "frozen", False) else ["-m", "wireplay.cli.program"]
    try:
        return subprocess.Popen(
            [sys.executable, *program, WATCHER_FLAG, str(folder), "box" * shows_box],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,  # out of the way of Ctrl-C
        )
    except OSError:
        return None


def watch(folder: Path, shows_box: bool) -> None:
    """Waits for the game to end. One that was merely killed has written of no fault."""
    if os.read(0, 1) == _ENDED:
        return
    with suppress(OSError):
        if (folder / _FAULT).stat().st_size:
            _tell(folder, shows_box)
        else:
            _keep_as(_KILLED, folder)


def _keep_as(name: str, folder: Path) -> None:
    """In place of the last one of that name."""
    with suppress(OSError):
        (folder / _FAULT).unlink()
        shutil.rmtree(kept := folder.with_name(name), ignore_errors=True)
        folder.rename(kept)
        if sys.stderr is not None:
            print(f"A log of this play is kept in {kept}", file=sys.stderr)


def _tell(folder: Path, shows_box: bool) -> None:
    with suppress(OSError):
        with (folder / _LOG).open("ab") as log:
            log.write(b"\n" + (folder / _FAULT).read_bytes())
        (folder / _FAULT).unlink()
        name = time.strftime("%Y-%m-%d-%H%M%S-") + folder.name.removeprefix(_UNDER_WAY)
        folder = folder.rename(folder.with_name(name))
        crashes = sorted(it for it in folder.parent.glob("[0-9]*") if (it / _LOG).is_file())
        for old in crashes[:-MOST_KEPT]:
            shutil.rmtree(old)
    has = "A log and a recording of the play are" if (folder / _RECORDING).exists() else "A log is"
    message = f"The game has crashed. {has} in this folder, for the game's makers:\n{folder}"
    if sys.stderr is not None:
        print(message, file=sys.stderr)
    if shows_box:
        alert(Path(sys.executable).stem, message)
