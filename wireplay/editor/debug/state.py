"""What the debugger's panels share, and its commands. They are called outside ImGui's frame."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from wireplay.debugging import recordings
from wireplay.debugging.breakpoints import Breakpoint
from wireplay.debugging.debugger import Debugger
from wireplay.debugging.inspection import InstanceId, Pins, instances_of
from wireplay.debugging.last_write import Write
from wireplay.debugging.outline import Outline
from wireplay.debugging.stack import Call, StepKind, Stop
from wireplay.editor.graph.tab import GraphTab
from wireplay.editor.state.editor import Editor, Question
from wireplay.recording import file as recording_file
from wireplay.recording.file import RecordingError
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.ir.code import Site
from wireplay_graphs.picture.parts import Box, Rect, around, grown
from wireplay_graphs.problems import GraphError, Place, Problem
from wireplay_nodes.running.instance import Instance

if TYPE_CHECKING:
    from wireplay.editor.graph.document import GraphDocument
    from wireplay.editor.panels.game import GamePanel
    from wireplay.editor.state.play import PlaySession


class Debugging:
    """`picked` is the instance that is shown, and `call` the line of the call stack."""

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.picked: InstanceId | None = None
        self.instance: Instance | None = None
        self.call: Call | None = None
        self.is_open = False
        self.stops_on_errors = True
        self.on_finding: Callable[[], None] = lambda: None
        self._shown: Stop | Write | None = None
        self._file = ""  # of the graph that was last in front
        self._outlines: dict[tuple[str, bool], tuple[object, Outline]] = {}
        self._pins: dict[str, tuple[object, object, Pins]] = {}
        self._recording_path = "recordings/play.replay"

    @property
    def debugger(self) -> Debugger | None:
        session = self.editor.session
        return session.debugger if session and not session.is_over else None

    def update(self) -> None:
        active, debugger = self.editor.active, self.debugger
        is_new_file = isinstance(active, GraphTab) and active.key != self._file
        self._file = active.key if isinstance(active, GraphTab) else self._file
        if debugger is None:
            self.instance = self.call = self._shown = None
            self._pins.clear()
            return
        debugger.stops_on_errors = self.stops_on_errors
        if debugger.finding is not self._shown:
            self._shown, self.call = debugger.finding, None
            self._show(debugger.finding)
        elif is_new_file and not (self.call and self.call.site.file == self._file):
            self._pick_first(debugger)
        if debugger.is_busy:
            self.instance = None
        elif self.is_open or self._shown:
            self._find_instance(debugger)
        debugger.watched = self._file if self.is_open else ""

    def _find_instance(self, debugger: Debugger) -> None:
        scene, known = debugger.timeline.scene, self.instance
        is_current = known and known.is_valid and known.component.scene is scene
        if not (known and is_current and InstanceId.of(known) == self.picked):
            self.instance = self.picked.find(scene) if self.picked else None
        session = self.editor.session
        is_amiss = self.instance is None or InstanceId.of(self.instance).file != self._file
        if is_amiss and (self.picked is None or (session and not session.is_paused)):
            self._pick_first(debugger)

    def _pick_first(self, debugger: Debugger) -> None:
        everyone = instances_of(debugger.timeline.scene, self._file)
        if everyone and all(InstanceId.of(it) != self.picked for it in everyone):
            self.picked, self.instance = InstanceId.of(everyone[0]), everyone[0]

    def _show(self, finding: Stop | Write | None) -> None:
        if isinstance(finding, Stop):
            self.show_call(finding.calls[0])
        elif finding is not None:
            self.picked = finding.instance or self.picked
            self.show_write(finding)
        if finding is not None:
            self.on_finding()

    def pick(self, instance: InstanceId) -> None:
        self.picked = instance
        self.editor.open(instance.file)

    def watch(self, instance: InstanceId) -> None:
        """The same, with the Debugger panel in front."""
        self.pick(instance)
        self.on_finding()

    def show_call(self, call: Call) -> None:
        self.call = call
        if call.instance is not None:
            self.picked = InstanceId.of(call.instance)
        self.show_site(call.site)

    def show_write(self, write: Write) -> None:
        if write.site is not None:
            self.show_site(write.site)
        elif write.place is not None:
            self.show_place(write.place[0], Place(write.place[1], 1))

    def show_place(self, key: str, place: Place) -> None:
        self.editor.open(key, Problem("", key, place))

    def show_site(self, site: Site) -> None:
        self.editor.open(site.file)
        self._file = site.file
        if isinstance(tab := self.editor.active, GraphTab):
            tab.document.follow_files()
            node = self.node_at(tab.document, site)
            boxes = [it for it in tab.document.picture.boxes if node in it.nodes]
            if boxes:
                tab.document.select(boxes[:1])
                tab.canvas.show(_with_its_inputs(tab, boxes[0]))
            else:
                tab.reveal_place(site.place)

    # From the running version of a file to the one on the canvas

    def outline(self, document: GraphDocument) -> Outline | None:
        if document.graph.syntax_error:
            return None
        known = self._outlines.get((document.key, True))
        if known is None or known[0] is not document.picture:
            known = document.picture, Outline(document.graph.model)
            self._outlines[document.key, True] = known
            self.editor.breakpoints.follow(document.key, known[1])
        return known[1]

    def place_of(self, breakpoint: Breakpoint) -> Place | None:
        """In its file as that is now."""
        key, editor = breakpoint.file, self.editor
        known = self._outlines.get((key, False))
        if known is None or known[0] != editor.revision:
            with suppress(GraphError):
                known = editor.revision, Outline(editor.project.files.model(key))
            if known is None:
                return None
            self._outlines[key, False] = editor.revision, known[1]
        placed = editor.breakpoints.on(key, known[1]).items()
        return next((known[1].model[node].place for node, it in placed if it is breakpoint), None)

    def pins(self, document: GraphDocument) -> Pins | None:
        debugger, outline = self.debugger, self.outline(document)
        if debugger is None or outline is None or debugger.is_busy:
            return None
        version, moment, pins = self._pins.get(document.key, (None, None, None))
        if pins is None or version != (debugger, outline):
            moment, pins = None, Pins(debugger.probe, document.key, outline)
        call, finding = self.call, debugger.finding
        owner = call.game_object if call else self.instance and self.instance.game_object
        instance = call.instance if call else self.instance
        now = debugger.timeline.scene, debugger.probe.visits, owner, instance
        if now != moment:
            trace = debugger.probe.trace_of(owner) if owner else {}
            if isinstance(finding, Stop) and owner is finding.calls[0].game_object:
                trace = finding.trace or trace
            pins.read(trace, instance)
        self._pins[document.key] = (debugger, outline), now, pins
        return pins

    def node_at(self, document: GraphDocument, site: Site) -> int | None:
        debugger, pins = self.debugger, self.pins(document)
        unit = debugger.unit_of(site) if debugger and site.file == document.key else None
        return pins.node_for(unit, site.node) if pins and unit else None

    # Breakpoints

    def toggle_selected(self) -> None:
        tab = self.editor.active
        if not isinstance(tab, GraphTab) or not tab.document.selection:
            raise Refusal("Select a node of a graph first.")
        for statement in dict.fromkeys(it.statement for it in tab.document.selection):
            self.toggle(tab.document, statement)

    def toggle(self, document: GraphDocument, node: int) -> Breakpoint | None:
        if (outline := self.outline(document)) is None:
            raise Refusal("Mend the syntax error first.")
        return self.editor.breakpoints.toggle(document.key, outline, node)

    # Running

    def step(self, kind: StepKind) -> None:
        """Between frames, it goes to the picked instance's next node, or else one frame on."""
        if (session := self.editor.session) is None or session.debugger.is_busy:
            return
        if session.debugger.is_mid_frame:
            session.step_statement(kind)
        elif self.instance is not None and self.is_open and self.instance.is_valid:
            session.debugger.stop_next_in(self.instance)
            session.is_paused = False
        else:
            session.step()

    def go_back(self, action: Callable[[Debugger], object]) -> None:
        """Pauses, and begins something that replays."""

        def begin() -> None:
            if (session := self.editor.session) is not None:
                session.is_paused = True
                with session.guarded():
                    action(session.debugger)

        self.editor.later(begin)

    def replay_with_change(self) -> None:
        if (session := self.editor.session) is not None:
            session.replay_with_changes()

    # Recordings

    def ask_to_save(self) -> None:
        def save(path: Path) -> None:
            session: PlaySession | None = self.editor.session
            if session is None:
                raise Refusal("The game has stopped.")
            recordings.save(session.timeline, path)
            note = "; it holds none of the edits made while playing"
            frames, has_edits = session.timeline.length, bool(session.timeline.changed_frames)
            self.editor.say(f"Saved {frames:,} frames to {path.name}{note * has_edits}")

        self._ask_for_path("Save the recording", "Save", save)

    def ask_to_open(self, game: GamePanel) -> None:
        def open_it(path: Path) -> None:
            recording = recording_file.read(path)
            game.play(recording)
            self.editor.say(recording.flaw or f"Opened {path.name}: {recording.length:,} frames")
            self.editor.wanted_in_front[:0] = [
                it for it in self.editor.panels if it.name == "Timeline"
            ]

        self._ask_for_path("Open a recording", "Open", open_it)

    def _ask_for_path(self, title: str, verb: str, action: Callable[[Path], None]) -> None:
        def accept() -> None:
            if not (typed := (question.entry or "").strip()):
                raise Refusal("Give the file's name.")
            try:
                action(self.editor.project.root / Path(typed).expanduser())
            except RecordingError as error:
                raise Refusal(error.cause) from None
            self._recording_path = typed

        answers = {verb: accept, "Cancel": None}
        about = "Its path, in full or from the project's folder."
        self.editor.ask(question := Question(title, about, answers, self._recording_path))


def _with_its_inputs(tab: GraphTab, box: Box) -> Rect:
    """The room for a box and the expressions that feed it, if that fits in the view."""
    boxes = [it.rect for it in tab.document.picture.boxes if it.statement == box.statement]
    whole, seen = grown(around(boxes), 30), tab.canvas.camera.seen
    fits = whole.width + 56 < seen.width and whole.height + 56 < seen.height
    return whole if fits else grown(box.rect, 30)
