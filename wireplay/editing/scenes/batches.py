"""One edit on many objects, at a cost that grows in step with their number.

Every write parses its file again. So each object is edited in an excerpt, a small file that has
only that object, and the results go into the real file together.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.outline import Path, SceneOutline
from wireplay_graphs.editing.scenes import splicing
from wireplay_graphs.editing.scenes.source import Splice

ObjectEdit = Callable[[Change, str, Path], object]


class _NeedsWholeFile(Exception):
    """The edit reaches beyond its object."""


class _Excerpt(Change):
    def __init__(self, whole: Change, key: str, text: str) -> None:
        super().__init__(whole.project)
        self.texts, self.notes, self._key = whole.texts | {key: text}, whole.notes, key
        self.wants_check = False

    def write(self, key: str, text: str) -> None:
        if key != self._key:
            raise _NeedsWholeFile
        super().write(key, text)

    def instances(self, key: str, mentioning: str | None = None) -> dict[str, list[Path]]:
        raise _NeedsWholeFile

    def refuse_new_errors(self, key: str) -> None:
        """Only the whole file can be checked, as a ref may lead out of the excerpt."""
        self.wants_check = True


def edit_each(change: Change, key: str, edits: Mapping[Path, ObjectEdit]) -> None:
    """As if each edit were called in turn. No edit may add, remove, rename or move an object."""
    waiting = dict(edits)
    # A depth at a time, as an object's excerpt holds its children too.
    for depth in sorted({len(path) for path in edits if path}) if len(edits) > 1 else ():
        _edit_in_excerpts(change, key, waiting, depth)
    for path, edit in waiting.items():
        edit(change, key, path)


def _edit_in_excerpts(
    change: Change, key: str, waiting: dict[Path, ObjectEdit], depth: int
) -> None:
    """Takes the edits that it has done out of `waiting`."""
    outline, wants_check = change.outline(key), False
    source, splices = outline.source, list[Splice]()
    heading = splicing.indented(source, "#\n") + "\n"  # it shows how far the file indents
    families: dict[Path, list[Path]] = {}
    for path in (it for it in waiting if len(it) == depth):
        families.setdefault(_defined_here(outline, path), []).append(path)
    end = 0
    for top in filter(families.__contains__, outline.items):
        entry = change.entry_for(key, top)
        start = source.text.rfind("\n", 0, entry.start) + 1
        if start < end or source.text[start : entry.start].strip():
            continue
        excerpt = _Excerpt(change, key, f"{heading}{source.text[start : entry.end]}\n")
        try:
            for path in families[top]:
                waiting[path](excerpt, key, (outline[top].name, *path[len(top) :]))
        except _NeedsWholeFile:
            continue
        for path in families[top]:
            del waiting[path]
        splices.append((start, end := entry.end, excerpt.text(key)[len(heading) : -1]))
        wants_check |= excerpt.wants_check
    change.write(key, source.spliced(splices))
    if wants_check:
        change.refuse_new_errors(key)


def _defined_here(outline: SceneOutline, path: Path) -> Path:
    """The object itself, or if a prefab brings it, the instance of that prefab."""
    while outline[path].is_inherited:
        path = path[:-1]
    return path
