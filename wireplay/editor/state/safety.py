"""The questions that keep work from being lost."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from wireplay.editor.documents.journal import Journal, Leftover
from wireplay.editor.state.editor import Editor, Question
from wireplay.editor.state.panel import FilePanel
from wireplay.reloading.watcher import Watcher
from wireplay_graphs.editing.refusal import Refusal


class Safety:
    """Call `poll` several times a second, also while the editor is idle."""

    def __init__(self, editor: Editor) -> None:
        self.may_quit = False
        self.goes_to_start = False  # to the start screen, once it may quit
        self._editor, self._documents = editor, editor.documents
        self._journal = Journal(editor.documents)
        self._watcher = Watcher(editor.project.root) if editor.project.files.is_project else None
        self._conflicts: dict[str, Question] = {}
        self._quitting: Question | None = None
        self._journal_failure = ""
        editor.documents.listeners.append(lambda _: self._journal.update())
        for leftover in self._journal.leftovers():
            self._offer(leftover)

    def poll(self) -> None:
        editor = self._editor
        if self._watcher and (keys := self._watcher.take()):
            self._tell_of(self._documents.notice(keys))
            editor.files_changed(keys)
        elif not self._watcher:  # a lone file's folder may be far too large to watch
            self._tell_of(
                self._documents.notice([editor.scene_key, *(it.key for it in editor.tabs)])
            )
        self._journal.update()
        if self._journal.failure != self._journal_failure:
            self._journal_failure = failure = self._journal.failure
            if failure:
                editor.say(f"Unsaved work cannot be backed up, so save often: {failure}", True)
        self._ask_about_conflicts()

    def save(self) -> None:
        keys = self._documents.unsaved
        try:
            self._documents.save()
        except Refusal as refusal:
            self._editor.say(refusal.reason, True)
            if not self._documents.conflicts:
                text = "Your work is still here. Mend the cause and save again."
                reasons = refusal.reason.split("; ")
                self._editor.ask(Question("Could not save", text, {"OK": None}, items=reasons))
        else:
            self._editor.say(f"Saved {', '.join(keys)}" if keys else "Everything is saved")

    def ask_to_quit(self, to_start: bool = False) -> None:
        def leave() -> None:
            self.may_quit, self.goes_to_start = True, to_start

        if not any(question is self._quitting for question in self._editor.questions):
            doing = "closing the project" if to_start else "quitting"
            self._quitting = self._settle(doing, self._documents.unsaved, leave, False)

    def close_tab(self, tab: FilePanel) -> None:
        editor = self._editor
        is_shown = tab.key == editor.scene_key or sum(it.key == tab.key for it in editor.tabs) > 1
        keys = [] if is_shown else filter(self._documents.is_unsaved, editor.with_layout(tab.key))
        self._settle("closing", list(keys), partial(editor.remove, tab), True)

    def close(self) -> None:
        self._journal.close(keep=not self.may_quit)
        if self._watcher:
            self._watcher.close()

    def _settle(
        self, doing: str, keys: list[str], then: Callable[[], None], reverts: bool
    ) -> Question | None:
        def save() -> None:
            self._documents.save(keys)
            then()

        def discard() -> None:
            if reverts:
                self._documents.revert(keys)
            then()

        if not keys:
            then()
            return None
        answers = {"Save": save, "Don't save": discard, "Cancel": None}
        question = Question(f"Save before {doing}?", "These have unsaved changes:", answers)
        question.items = keys
        self._editor.ask(question)
        return question

    def _offer(self, leftover: Leftover) -> None:
        def recover() -> None:
            self._documents.change("Recover unsaved work", leftover.contents)
            self._journal.flush()
            if not self._journal.failure:
                leftover.discard()
            self._editor.say("Recovered. The work is not saved yet.")

        items = [
            f"{key}  (it has changed on the disk since)" if key in leftover.changed_since else key
            for key in leftover.contents
        ]
        text = "The editor ended with unsaved changes to:"
        answers = {"Recover": recover, "Discard": leftover.discard, "Later": None}
        self._editor.ask(Question("Recover unsaved work?", text, answers, items=items))

    def _tell_of(self, reloaded: list[str]) -> None:
        if reloaded:
            self._editor.say(f"Changed outside, and reloaded: {', '.join(reloaded)}")

    def _ask_about_conflicts(self) -> None:
        editor, documents = self._editor, self._documents
        for key in [key for key in self._conflicts if key not in documents.conflicts]:
            settled = self._conflicts.pop(key)
            editor.questions[:] = [it for it in editor.questions if it is not settled]
            editor.wake()
        for key in documents.conflicts:
            if not any(it is self._conflicts.get(key) for it in editor.questions):
                self._conflicts[key] = Question(
                    "A file changed outside the editor",
                    "It has unsaved changes here too. If you reload it, Undo brings yours back.",
                    {
                        "Keep mine": partial(documents.keep_mine, key),
                        "Reload": partial(documents.revert, [key]),
                    },
                    items=[key],
                )
                editor.questions.insert(0, self._conflicts[key])
                editor.wake()
