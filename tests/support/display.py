"""A screen for window tests, and ways to press keys on it and look at it."""

import io
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext

import pytest
from PIL import Image

_SCREEN = "1280x800x24"


def unavailable(reason):
    if os.environ.get("WIREPLAY_REQUIRE_WINDOW") == "1":
        pytest.fail(f"WIREPLAY_REQUIRE_WINDOW is set, but {reason}", pytrace=False)
    pytest.skip(reason)


@contextmanager
def virtual_display(keys=False):
    """Points DISPLAY at a fresh Xvfb; without Xvfb it uses the real screen, or skips the test.

    With `keys` it needs xdotool and ImageMagick too, and never uses the real screen.
    """
    for tool in ("Xvfb", "xdotool", "import") if keys else ():
        if not shutil.which(tool):
            unavailable(f"pressing keys in a window needs the program {tool}")
    with _xvfb() if shutil.which("Xvfb") and sys.platform == "linux" else nullcontext():
        from wireplay_engine.platform.window import display_available

        if not display_available():
            unavailable("there is no display with OpenGL 3.3; install Xvfb and Mesa")
        yield


@pytest.fixture(scope="module")
def screen():
    """`virtual_display` with keys, for a whole test module, which must import this name."""
    with virtual_display(keys=True):
        yield


def xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=60).stdout


def focus_window(title):
    """Waits for a window, gives it the keyboard and returns its id."""
    window = xdotool("search", "--sync", "--onlyvisible", "--name", title).split()[0]
    xdotool("windowfocus", "--sync", window)
    return window


def grab_screen(window="root"):
    """A Pillow image of the screen, or of one window."""
    command = ["import", "-silent", "-window", window, "png:-"]
    png = subprocess.run(command, check=True, capture_output=True, timeout=60).stdout
    return Image.open(io.BytesIO(png)).convert("RGB")


def wait_until(condition, seconds=30):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} seconds"
        time.sleep(0.05)
    return value


@contextmanager
def _xvfb():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", _SCREEN, "-nolisten", "tcp", "-noreset"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        try:
            number = server.stdout.readline().decode().strip()
            if not number:
                unavailable("Xvfb did not start")
            patch.setenv("DISPLAY", f":{number}")
            patch.delenv("WAYLAND_DISPLAY", raising=False)
            yield
        finally:
            server.terminate()
