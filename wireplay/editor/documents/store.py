"""The files of a project as they are being edited."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from wireplay.editor.documents.encoding import encode_like
from wireplay.editor.documents.history import Contents, History, Step
from wireplay_engine.files.held_files import patiently
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.files import normalise, text_from_bytes, write_atomically

Changes = Mapping[str, str | bytes | None]

LARGEST_FILE = 128 * 1024 * 1024


@dataclass
class _Document:
    saved: bytes | None  # what the disk held when we last looked
    content: bytes | None
    text: str | None = None


class Documents:
    """Files by key. Each is read when first asked for, and one history covers them all.

    Edited and new texts stay in memory until they are saved. A step that deletes a file, or
    writes one that is not text, saves all its files at once, and so does undoing it: the running
    game reads those from the disk. Whatever cannot be done raises Refusal.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.revision = 0
        self.history = History()
        self.conflicts: dict[str, None] = {}  # changed both here and on the disk
        self.listeners: list[Callable[[list[str]], None]] = []  # given the keys that changed
        self._documents: dict[str, _Document] = {}

    def exists(self, key: str) -> bool:
        known = self._documents.get(key)
        return (self.root / key).is_file() if known is None else known.content is not None

    def content(self, key: str) -> bytes | None:
        return self._document(key).content

    def saved_content(self, key: str) -> bytes | None:
        return self._document(key).saved

    def text(self, key: str) -> str:
        """With `\\n` line ends and no byte-order mark."""
        document = self._document(key)
        if document.content is None:
            raise Refusal(f"there is no file {key}")
        if document.text is None:
            try:
                document.text = text_from_bytes(document.content, key)
            except GraphError as error:
                raise Refusal(f"{key}: {error.problems[0].message}") from None
        return document.text

    def is_unsaved(self, key: str) -> bool:
        known = self._documents.get(key)
        return known is not None and known.content != known.saved

    @property
    def unsaved(self) -> list[str]:
        return sorted(filter(self.is_unsaved, self._documents))

    def change(self, label: str, changes: Changes, gesture: Hashable = None) -> None:
        """One undo step: new texts by key, with None to delete a file.

        Steps in a row with an equal `gesture` become one, until `end_gesture`.
        """
        wanted = {key: self.encoded(key, new) for key, new in changes.items()}
        after = {key: data for key, data in wanted.items() if data != self.content(key)}
        if after:
            step = Step(label, {key: self.content(key) for key in after}, after)
            step.reaches_disk = self._needs_disk(after)
            self._check_disk(after, step.reaches_disk)
            self.history.record(step, gesture)
            self._apply(after, step.reaches_disk)

    def end_gesture(self) -> None:
        self.history.end_gesture()

    @property
    def undo_label(self) -> str:
        return self.history.done[-1].label if self.history.done else ""

    @property
    def redo_label(self) -> str:
        return self.history.undone[-1].label if self.history.undone else ""

    def undo(self) -> Step:
        if not self.history.done:
            raise Refusal("there is nothing to undo")
        return self._walk(self.history.done, self.history.undone, self.history.done[-1].before)

    def redo(self) -> Step:
        if not self.history.undone:
            raise Refusal("there is nothing to redo")
        return self._walk(self.history.undone, self.history.done, self.history.undone[-1].after)

    def save(self, keys: Iterable[str] | None = None) -> None:
        """Saves all that it can, and then refuses with what it could not."""
        self.end_gesture()
        keys = self.unsaved if keys is None else list(filter(self.is_unsaved, keys))
        self.notice(keys)
        failures: list[str] = []
        for key in sorted(filter(self.is_unsaved, keys), key=lambda it: self.content(it) is None):
            if key in self.conflicts:
                failures.append(f"{key} was not saved: it has changed outside the editor")
            elif failures and self.content(key) is None:  # it may be a moved file's only copy
                failures.append(f"{key} was kept")
            elif reason := self._write(key):
                failures.append(f"{key} was not saved: {reason}")
        if failures:
            raise Refusal("; ".join(failures))

    def revert(self, keys: Iterable[str]) -> None:
        """Takes what the disk holds, as a step that can be undone."""
        on_disk = {key: self._read(key) for key in keys}
        for key, data in on_disk.items():
            self._document(key).saved = data
            self.conflicts.pop(key, None)
        self.change(f"Revert {', '.join(on_disk)}", on_disk)

    def keep_mine(self, key: str) -> None:
        """Settles a conflict: the next save replaces what the disk holds."""
        self._document(key).saved = self._read(key)
        self.conflicts.pop(key, None)
        self._announce([key])

    def notice(self, keys: Iterable[str]) -> list[str]:
        """Looks at files, or folders, that may have changed outside. Returns those reloaded."""
        given = set(keys)
        folders = tuple(f"{key}/" for key in given)
        reloaded: Contents = {}
        for key, document in self._documents.items():
            if key not in given and not key.startswith(folders):
                continue
            try:
                data = self._read(key)
            except Refusal:
                continue
            self.conflicts.pop(key, None)
            if data == document.saved:
                continue
            if data == document.content or document.content == document.saved:
                document.saved = data
                if data != document.content:
                    reloaded[key] = data
            else:
                self.conflicts[key] = None
        # Without a step of its own, an undo would silently drop what was changed outside.
        if after := {key: it for key, it in reloaded.items() if self.history.mentions(key)}:
            before = {key: self.content(key) for key in after}
            self.history.record(Step(f"Reload {', '.join(after)}", before, after))
        if reloaded:
            self._apply(reloaded, False)
        return list(reloaded)

    def _walk(self, source: list[Step], destination: list[Step], contents: Contents) -> Step:
        self.end_gesture()
        step = source[-1]
        reaches_disk = step.reaches_disk or self._needs_disk(contents)
        self._check_disk(contents, reaches_disk)
        destination.append(source.pop())
        self._apply(contents, reaches_disk)
        return step

    def _needs_disk(self, contents: Contents) -> bool:
        return any(
            data != self.saved_content(key) and (data is None or not _is_text(data))
            for key, data in contents.items()
        )

    def _check_disk(self, contents: Contents, reaches_disk: bool) -> None:
        for key in contents if reaches_disk else ():
            if self._read(key) != self.saved_content(key):
                self.notice([key])
                raise Refusal(f"{key} has just changed outside the editor")

    def _apply(self, contents: Contents, reaches_disk: bool) -> None:
        for key, data in contents.items():
            document = self._document(key)
            document.content, document.text = data, None
        try:
            if reaches_disk:
                self.save(contents)
        finally:
            self._announce(list(contents))

    def _announce(self, keys: list[str]) -> None:
        self.revision += 1
        for listener in self.listeners:
            listener(keys)

    def encoded(self, key: str, new: str | bytes | None) -> bytes | None:
        """A text as that file would store it."""
        old = self.content(key)
        if not isinstance(new, str):
            return new
        try:
            text = normalise(new, key)
        except GraphError as error:
            raise Refusal(f"{key}: {error.problems[0].message}") from None
        return old if old is not None and text == self.text(key) else encode_like(text, old)

    def _document(self, key: str) -> _Document:
        if key not in self._documents:
            is_plain = key == posixpath.normpath(key) and "\\" not in key and "\0" not in key
            if not is_plain or not (self.root / key).resolve().is_relative_to(self.root.resolve()):
                raise Refusal(f"{key} is not a path inside the project")
            data = self._read(key)
            self._documents[key] = _Document(data, data)
        return self._documents[key]

    def _read(self, key: str) -> bytes | None:
        path = self.root / key
        try:
            if not path.exists():
                return None
            if not path.is_file():
                raise Refusal(f"{key} is not an ordinary file")
            if path.stat().st_size > LARGEST_FILE:
                raise Refusal(f"{key} is larger than the editor's limit of 128 MiB")
            return path.read_bytes()
        except OSError as error:
            raise Refusal(f"cannot read {key}: {error.strerror}") from None

    def _write(self, key: str) -> str:
        """The reason for a failure, or nothing."""
        document, path = self._documents[key], self.root / key
        try:
            if document.content is None:
                patiently(lambda: path.unlink(missing_ok=True))
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, document.content)
        except OSError as error:
            return error.strerror or str(error)
        except GraphError as error:
            return error.problems[0].message
        document.saved = document.content
        return ""


def _is_text(data: bytes) -> bool:
    try:
        text_from_bytes(data, "")
    except GraphError:
        return False
    return True
