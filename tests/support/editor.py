"""Two ways to drive the whole editor: with no display, and as a process under Xvfb."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest

from support.display import focus_window, grab_screen, wait_until, xdotool

imgui = pytest.importorskip("imgui_bundle").imgui

from wireplay.editor.app.shell import Shell, create_context  # noqa: E402
from wireplay.editor.app.start import StartScreen  # noqa: E402
from wireplay.editor.state.editor import Editor  # noqa: E402
from wireplay.editor.ui import widgets  # noqa: E402
from wireplay.project.project import Project  # noqa: E402

# These are found by their labels. Anything else needs a `widgets.mark`.
_LABELLED = re.compile(
    r"(small_|invisible_|radio_|color_)?button|checkbox|selectable|menu_item(_simple)?"
    r"|begin_(menu|combo|tab_item)|combo|collapsing_header|tree_node(_ex)?|color_edit[34]"
    r"|(input|drag|slider)_(text\w*|float\d?|int\d?|double)"
)
_ICON = re.compile("[\ue000-\uf8ff]")
_KEY_NAMES = {"ctrl": "mod_ctrl", "shift": "mod_shift", "alt": "mod_alt"} | {
    **{side: f"{side}_arrow" for side in ("left", "right", "up", "down")},
    **{digit: f"_{digit}" for digit in "0123456789"},
}


def _watch_widgets(patch, found):
    """Keeps `found` filled with the rectangles of the frame that is being drawn, by name."""

    def watched(function):
        opens_window = function.__name__ in ("begin_menu", "begin_combo")

        def widget(label, *arguments, **options):
            result = function(label, *arguments, **options)
            if isinstance(label, str) and not (opens_window and result):
                shown, _, hidden = label.partition("##")
                for name in {_ICON.sub("", shown).strip(), hidden.lstrip("#")} - {""}:
                    widgets.mark(name)
            return result

        return widget

    def note(name, rectangle):
        found.setdefault(name, []).append(rectangle)

    for name in filter(_LABELLED.fullmatch, dir(imgui)):
        patch.setattr(imgui, name, watched(getattr(imgui, name)))
    patch.setattr(widgets, "mark_listeners", [note])


class _Finder:
    def rect(self, name, index=-1):
        """Left, top, right and bottom. Of several with one name, the last drawn by default."""
        marks = self.marks
        assert name in marks, f"no widget {name!r} among {sorted(marks)}"
        return marks[name][index]

    def has(self, name):
        return name in self.marks

    def point(self, target):
        """A target is a widget's name, a rectangle or a point."""
        target = self.rect(target) if isinstance(target, str) else tuple(target)
        if len(target) == 2:
            return target
        return (target[0] + target[2]) / 2, (target[1] + target[3]) / 2


class Driver(_Finder):
    """Feeds ImGui's input queue. While `is_strict`, an exception in the editor is raised."""

    def __init__(self, shell, marks):
        self.shell, self.editor, self.marks = shell, shell.editor, marks
        self.documents = self.editor.documents
        self.io = imgui.get_io()
        self.is_strict = True
        self._errors = []
        assert not self.editor.log.errors, self.editor.log.lines[0].text
        report = self.editor.report
        self.editor.report = lambda error: (self._errors.append(error), report(error))

    def frames(self, count=1):
        for _ in range(count):
            self.marks.clear()
            self.shell.poll()
            self.shell.frame(1 / 60)
            if self.is_strict and self._errors:
                raise self._errors.pop(0)

    def settle(self):
        self.frames(3)
        for _ in range(100):
            if not (imgui.get_current_context().input_events_queue or self.editor.wanted_in_front):
                break
            self.frames(4)

    def until(self, condition, seconds=10):
        return wait_until(lambda: self.frames() or condition(), seconds)

    def move(self, target):
        self.io.add_mouse_pos_event(*self.point(target))
        self.frames(2)

    def click(self, target, button=0, count=1):
        self.move(target)
        self.io.mouse_double_click_time = 0.3 if count > 1 else 0.0
        for down in (True, False) * count:
            self.io.add_mouse_button_event(button, down)
            self.frames()
        self.settle()

    def double_click(self, target):
        self.frames(20)  # so that it does not continue an earlier click
        self.click(target, count=2)

    def right_click(self, target):
        self.click(target, button=1)

    def menu(self, *names):
        for name in names:
            self.click(name)

    def drag(self, start, end, button=0, steps=4):
        (left, top), (right, bottom) = self.point(start), self.point(end)
        self.move((left, top))
        self.io.mouse_double_click_time = 0.0
        self.io.add_mouse_button_event(button, True)
        self.frames(2)
        for step in range(1, steps + 1):
            self.move((left + (right - left) * step / steps, top + (bottom - top) * step / steps))
        self.io.add_mouse_button_event(button, False)
        self.settle()

    def scroll(self, target, notches):
        self.move(target)
        self.io.add_mouse_wheel_event(0, notches)
        self.settle()

    @contextmanager
    def holding(self, chord):
        keys = [getattr(imgui.Key, _KEY_NAMES.get(name, name)) for name in chord.split("+")]
        for key in keys:
            self.io.add_key_event(key, True)
        self.frames()
        yield
        for key in reversed(keys):
            self.io.add_key_event(key, False)
        self.settle()

    def press(self, *chords):
        """Such as "ctrl+shift+z", "enter" or "f2"."""
        for chord in chords:
            with self.holding(chord):
                pass

    def type(self, text):
        for number, line in enumerate(text.split("\n")):
            if number:
                self.press("enter")
            self.io.add_input_characters_utf8(line)
            self.settle()

    def open(self, key):
        self.editor.open(key)
        self.settle()


class StartDriver(Driver):
    """The same for the start screen, which has no editor."""

    def __init__(self, start, marks):
        self.shell, self.marks, self.io = start, marks, imgui.get_io()
        self.is_strict = False

    def settle(self):
        self.frames(6)


def _data_folder(path):
    root = Project.find(path)[0].root
    return str(root.with_name(f"{root.name}-data"))


@contextmanager
def _headless(data_folder, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WIREPLAY_DATA_DIR", str(data_folder))
        _watch_widgets(patch, marks := {})
        context = create_context()
        imgui.get_io().display_size = size
        imgui.get_io().config_mac_osx_behaviors = False
        clipboard, platform = [""], imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda _: clipboard[-1]
        platform.platform_set_clipboard_text_fn = lambda _, text: clipboard.append(text)
        try:
            yield marks
        finally:
            imgui.destroy_context(context)


@contextmanager
def headless_editor(path, size=(1280, 720)):
    """A `Driver`. Its `editor.renderer` is None."""
    project, key = Project.find(path)
    with (
        _headless(_data_folder(path), size) as marks,
        closing(Shell(Editor(project), key)) as shell,
    ):
        driver = Driver(shell, marks)
        driver.settle()
        yield driver


@contextmanager
def headless_start(data_folder):
    with _headless(data_folder, (1280, 720)) as marks, closing(StartScreen(False)) as start:
        driver = StartDriver(start, marks)
        driver.settle()
        yield driver


class RealEditor(_Finder):
    """`wireplay edit` in a process of its own, which writes down where its widgets are."""

    def __init__(self, process, marks_file):
        self.process, self._marks_file = process, marks_file
        wait_until(lambda: process.poll() is not None or os.path.exists(marks_file), 60)
        assert process.poll() is None, "the editor did not start"
        self.window = focus_window("Wireplay")
        # The panels come to the front one by one. The start screen has none.
        wait_until(lambda: self._state()["frame"] > (2 if self.has("template empty") else 10))

    @property
    def marks(self):
        return self._state()["marks"]

    @property
    def title(self):
        return xdotool("getwindowname", self.window).strip()

    def _state(self):
        with open(self._marks_file) as file:
            return json.load(file)

    def settle(self):
        """Waits until the editor has taken in all input, or has fallen idle."""
        state, since = self._state(), time.monotonic()
        enough = state["frame"] + 5
        while state["frame"] < enough and time.monotonic() < since + 1.5:
            time.sleep(0.02)
            last, state = state, self._state()
            if state["frame"] != last["frame"]:
                since = time.monotonic()
                enough = max(enough, state["frame"] + 3) if state["has_input"] else enough

    def idle(self):
        """Waits until it has drawn no frame for a second."""

        def is_still():
            frame = self._state()["frame"]
            time.sleep(1)
            return frame == self._state()["frame"]

        wait_until(is_still)

    def point(self, target):
        if isinstance(target, str):
            wait_until(lambda: self.has(target))
        return super().point(target)

    def move(self, target):
        scale = self._state()["scale"]
        xdotool(
            "mousemove", "--window", self.window, *(round(it * scale) for it in self.point(target))
        )

    def click(self, target, button=1, count=1):
        self.move(target)
        self.settle()
        xdotool("click", "--repeat", count, "--delay", 1, button)
        self.settle()

    def double_click(self, target):
        self.click(target, count=2)

    def right_click(self, target):
        self.click(target, button=3)

    def menu(self, *names):
        for name in names:
            self.click(name)

    def drag(self, start, end, button=1):
        (left, top), (right, bottom) = self.point(start), self.point(end)
        self.move(start)
        self.settle()
        xdotool("mousedown", button)
        for share in (0, 0.5, 1):
            self.move((left + (right - left) * share, top + (bottom - top) * share))
            self.settle()
        xdotool("mouseup", button)
        self.settle()

    def scroll(self, target, notches):
        self.click(target, button=4 if notches > 0 else 5, count=abs(notches))

    def press(self, *chords):
        """In xdotool's names, such as "ctrl+s", "Return" or "F5"."""
        for chord in chords:
            xdotool("key", chord)
            self.settle()

    def type(self, text):
        xdotool("type", "--", text.replace("\n", "\r"))  # it sends "\r" as Return
        self.settle()

    def screenshot(self, path=None):
        picture = grab_screen(self.window)
        if path:
            picture.save(path)
        return picture


@contextmanager
def real_editor(path, data=None, **variables):
    """A `RealEditor`. Use it inside `virtual_display(keys=True)`."""
    data = str(data or _data_folder(path))
    os.makedirs(data, exist_ok=True)
    marks_file = os.path.join(data, f"marks-{time.time_ns()}.json")
    tests = os.path.dirname(os.path.dirname(__file__))
    paths = os.pathsep.join(filter(None, [tests, os.environ.get("PYTHONPATH")]))
    variables = os.environ | {"WIREPLAY_DATA_DIR": data, "PYTHONPATH": paths} | variables
    command = [sys.executable, "-m", "support.editor", marks_file, *[str(path)] * bool(path)]
    with subprocess.Popen(command, env=variables, cwd=data) as process:
        try:
            yield RealEditor(process, marks_file)
        finally:
            process.kill()


def _edit_and_tell(marks_file, *path):
    from wireplay.cli import main

    patch, frames = pytest.MonkeyPatch(), {it: it.frame for it in (Shell, StartScreen)}
    _watch_widgets(patch, marks := {})

    def told_frame(shell, seconds):
        marks.clear()
        frames[type(shell)](shell, seconds)
        state = {"marks": marks, "frame": imgui.get_frame_count(), "scale": widgets.pixel_density()}
        state["has_input"] = bool(imgui.get_current_context().input_events_queue)
        with open(f"{marks_file}.tmp", "w") as file:
            file.write(json.dumps(state))
        os.replace(file.name, marks_file)

    for kind in frames:
        patch.setattr(kind, "frame", told_frame)
    main(["edit", *path])


if __name__ == "__main__":
    _edit_and_tell(*sys.argv[1:])
