"""The state that every panel is given."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from wireplay.debugging.breakpoints import Breakpoints
from wireplay.editing.scenes.change import SCENE_SUFFIXES
from wireplay.editor.documents.store import Documents
from wireplay.editor.state.log import Log
from wireplay.editor.state.panel import FilePanel, Panel
from wireplay.editor.state.play import PlaySession
from wireplay.editor.state.watchdog import PATIENCE_SECONDS, Stuck, time_limit
from wireplay.project.files import SOURCE_SUFFIXES, suffix_of
from wireplay.project.project import Project
from wireplay.reloading.measurements import moves_text
from wireplay_engine.rendering.image_files import PICTURE_SUFFIXES
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError, Problem
from wireplay_graphs.registry import Registry
from wireplay_graphs.scenes.parser import parse_scene
from wireplay_nodes import catalog

if TYPE_CHECKING:
    from wireplay.recording.file import Recording
    from wireplay_engine.platform.audio import AudioOutput
    from wireplay_engine.platform.devices import Devices
    from wireplay_engine.platform.renderer import Renderer

T = TypeVar("T")
TabMaker = Callable[["Editor", str], FilePanel]

TEXT = "text"  # in `tab_makers`, for any file that has no other


class Status(NamedTuple):
    text: str = ""
    is_refusal: bool = False
    since: float = 0.0


@dataclass
class Question:
    """A dialog. The first answer is the default, and Escape picks one that is None.

    With `entry` it has a text field, which an answer reads. One that refuses leaves it open.
    A `body` draws more contents, and in place of Enter says when the default is chosen.
    """

    title: str
    text: str
    answers: Mapping[str, Callable[[], object] | None]
    entry: str | None = None
    items: list[str] = field(default_factory=list)
    refusal: str = ""
    body: Callable[[], bool] | None = None
    width: int = 460


class Hardware(NamedTuple):
    renderer: Renderer
    audio: AudioOutput
    devices: Devices
    to_screen: Callable[[float, float], tuple[float, float]]  # the cursor, in ImGui's units


class Editor:
    """`project` always shows unsaved work, and `revision` changes when anything in it may have."""

    def __init__(self, project: Project, hardware: Hardware | None = None) -> None:
        self.project = project
        self.hardware = hardware
        self.documents = Documents(project.root)
        self.documents.listeners.append(self.files_changed)
        self.revision = 0
        self.log = Log()
        self.status = Status()
        self.questions: list[Question] = []
        self.panels: list[Panel] = []
        self.tab_makers: dict[str, TabMaker] = {}  # by key or suffix
        self.scene_panel: Panel | None = None  # it shows `scene_key`, and reveals its problems
        self.scene_key = ""  # the scene or prefab that is being edited
        self.active: Panel | None = None  # the middle tab that was last focused
        self.wanted_in_front: list[Panel] = []
        self.dragged_file = ""
        self.session: PlaySession | None = None
        self.breakpoints = Breakpoints()
        self.is_awake = True
        self.is_typing_in_document = False  # so undo is the documents', and not a field's own
        self._later: list[Callable[[], object]] = []
        self._services: dict[object, Any] = {}
        self._registry: Registry | None = None

    @property
    def renderer(self) -> Renderer | None:
        """None when there is no window."""
        return self.hardware.renderer if self.hardware else None

    @property
    def registry(self) -> Registry:
        """The project's, or while game.toml or a module has an error, the last that worked."""
        try:
            self._registry = self.project.registry
        except GraphError:  # which the Problems panel shows
            self._registry = self._registry or catalog.standard_registry()
        return self._registry

    def service(self, kind: Callable[[Editor], T]) -> T:
        """The one `kind(editor)`, for state that several panels share."""
        if kind not in self._services:
            self._services[kind] = kind(self)
        found: T = self._services[kind]
        return found

    def say(self, text: str, is_refusal: bool = False) -> None:
        self.status = Status(text, is_refusal, time.monotonic())
        self.wake()

    def wake(self) -> None:
        """Asks for another frame. An idle editor draws none."""
        self.is_awake = True

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Around a command: a refusal goes to the status bar, and any other error to the log."""
        try:
            with time_limit(PATIENCE_SECONDS):
                yield
        except Refusal as refusal:
            self.say(refusal.reason, True)
        except GraphError as error:
            self.say(str(error.problems[0]).partition("\n")[0], True)
        except (Exception, SystemExit, Stuck) as error:
            self.report(error)

    def report(self, error: BaseException) -> None:
        summary = f"{type(error).__name__}: {error}"
        text = f"{summary}\n{''.join(traceback.format_tb(error.__traceback__)).rstrip()}"
        if not any(line.text == text for line in self.log.lines):
            self.log.write(text, True)
            self.say(f"Something went wrong (see the log): {summary}", True)

    def later(self, action: Callable[[], object]) -> None:
        """Attempts it before the next frame, outside ImGui's."""
        self._later.append(action)
        self.wake()

    def run_waiting(self) -> None:
        waiting, self._later = self._later, []
        for action in waiting:
            with self.attempt():
                action()

    def ask(self, question: Question) -> None:
        self.questions.append(question)
        self.wake()

    def add(self, panel: Panel) -> None:
        self.panels.append(panel)

    def show(self, panel: Panel) -> None:
        panel.is_open = True
        self.active = panel if panel.area == "center" else self.active
        self.wanted_in_front.append(panel)
        self.wake()

    def open(self, key: str, problem: Problem | None = None, as_text: bool = False) -> None:
        """Brings a file to the front, at a problem if one is given. Raises Refusal."""
        suffix = suffix_of(key)
        is_picture = suffix in PICTURE_SUFFIXES and self.documents.exists(key)
        text = "" if is_picture else self.documents.text(key)
        panel: Panel | None = None
        if suffix in SCENE_SUFFIXES and not as_text:
            self.scene_key = key
            with suppress(GraphError):
                parse_scene(text, key)
                panel = self.scene_panel
        if panel is None:
            kind = next((it for it in (key, suffix) if it in self.tab_makers and not as_text), TEXT)
            make = self.tab_makers[kind]
            panel = next((it for it in self.tabs if it.key == key and type(it) is make), None)
            if panel is None:
                self.add(panel := make(self, key))
        self.show(panel)
        if problem:
            panel.reveal(problem)

    @property
    def tabs(self) -> list[FilePanel]:
        return [panel for panel in self.panels if isinstance(panel, FilePanel)]

    def with_layout(self, key: str) -> list[str]:
        """A file, and the positions that go with it if it is a graph."""
        has_layout = suffix_of(key) == ".graph" and self.documents.exists(f"{key}.layout")
        return [key, f"{key}.layout"] if has_layout else [key]

    def remove(self, panel: Panel) -> None:
        if panel in self.panels:
            self.panels.remove(panel)
            self.active = None if self.active is panel else self.active
            self.later(panel.close)

    def files_changed(self, keys: list[str]) -> None:
        project, documents = self.project, self.documents
        contents = [key for key in keys if suffix_of(key) != ".layout"]
        for key in contents:
            text = None
            with suppress(Refusal):
                text = documents.text(key) if documents.is_unsaved(key) else None
            if text != project.files.overlay.get(key):
                project.edit(key, text)
        project.files_changed([key for key in contents if key not in project.files.overlay])
        for key in keys:
            if self.hardware and suffix_of(key) not in (*SOURCE_SUFFIXES, ".layout"):
                self.later(partial(self.hardware.renderer.forget, self.project.root / key))
                self.later(partial(self.hardware.audio.forget, key))
        if self.session:
            self.session.files_changed(keys)
        self.project.media_revision += moves_text(keys)
        self.wake()
        self.revision += bool(contents)

    def play(self, key: str = "", recording: Recording | None = None) -> None:
        """Starts a file, by default the edited scene. Call it outside ImGui's frame."""
        self.stop()
        if not key:
            is_scene = suffix_of(self.scene_key) == ".scene"
            key = self.scene_key if is_scene else self.project.files.lone_file
        self.log.clear()
        key, seed = key or self.project.start_scene(), time.time_ns() % 1_000_000
        if recording is not None:
            key, seed = recording.header.start.scene, recording.header.start.seed
        self.session = PlaySession(self.project, key, self.log, seed, self.breakpoints, recording)

    def stop(self) -> None:
        session, self.session = self.session, None
        if session:
            session.stop()
            if self.hardware:
                self.hardware.audio.silence()
