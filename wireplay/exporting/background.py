"""`wireplay export` in a process of its own, which can be followed and cancelled."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from wireplay.exporting.destination import WORK_PREFIX, replaceable


class BackgroundExport:
    """`on_change` is called on another thread. Once it `is_over`, no `program` means a failure."""

    def __init__(
        self, source: Path, folder: Path, on_change: Callable[[], object], zipped: bool = False
    ) -> None:
        from wireplay.exporting.export import DELIVERING, STEPS, ZIPPING

        self.steps = ("Checking the game", *STEPS, *[ZIPPING] * zipped)
        self.step, self._delivering = 0, self.steps.index(DELIVERING)
        self._folder = folder.absolute()
        self.messages: list[str] = []
        self.program: Path | None = None
        self.is_over = False
        self._parent, self._on_change = folder.resolve().parent, on_change
        self._others_work = self._work_folders()
        # With -P, a game's own file cannot stand in for a library.
        command = [sys.executable, "-P", "-u", "-m", "wireplay", "export", str(source)]
        self._process = subprocess.Popen(
            [*command, "-o", str(folder.absolute()), *["--zip"] * zipped],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._follow, name="export", daemon=True)
        self._reader.start()

    def cancel(self) -> None:
        """Ends PyInstaller too, and removes what the two had begun."""
        while self.step == self._delivering and self._reader.is_alive():
            self._reader.join(0.05)  # a former export must not be left half replaced
        if self._process.poll() is not None:
            return
        if sys.platform == "win32":
            command = ["taskkill", "/T", "/F", "/PID", str(self._process.pid)]
            subprocess.run(command, capture_output=True, check=False)
        else:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._reader.join(10)
        for folder in self._work_folders() - self._others_work:
            shutil.rmtree(folder, ignore_errors=True)

    def _work_folders(self) -> set[Path]:
        return set(self._parent.glob(f"{WORK_PREFIX}*"))

    def _follow(self) -> None:
        with self._process as process:
            for line in map(str.rstrip, process.stdout or ()):
                if (step := line.removesuffix("...")) in self.steps:
                    self.step = self.steps.index(step)
                else:
                    self.messages.append(line)
                self._on_change()
        if not process.returncode:
            made = (self._folder / name for name in replaceable(self._folder))
            self.program = next(each for each in made if each.is_file())
        self.is_over = True
        self._on_change()
