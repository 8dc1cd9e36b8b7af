import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.display import wait_until
from support.projects import png, write_files
from wireplay.editor.documents import store
from wireplay.editor.documents.journal import Journal
from wireplay.editor.documents.store import Documents
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError, Problem

AS_SAVED = {
    "plain": b"one\ntwo\nthree\n",
    "crlf": b"one\r\ntwo\r\nthree\r\n",
    "mixed": b"one\r\ntwo\nthree\n\r\nfour",
    "bom": codecs.BOM_UTF8 + "one\ntwo\nthr\u00e9e".encode(),
    "utf-16-le": codecs.BOM_UTF16_LE + "one\r\ntwo\r\n".encode("utf-16-le"),
    "utf-16-be": codecs.BOM_UTF16_BE + "one\ntwo\n".encode("utf-16-be"),
}


def on_disk(folder):
    files = (it for it in folder.rglob("*") if it.is_file())
    return {it.relative_to(folder).as_posix(): it.read_bytes() for it in files}


@pytest.fixture
def documents(tmp_path, monkeypatch):
    monkeypatch.setenv("WIREPLAY_DATA_DIR", str(tmp_path / "data"))
    return Documents(write_files(tmp_path / "game", {"a": "A\n", "b": "B\n", "c.png": png()}))


@pytest.mark.parametrize("kind", AS_SAVED)
def test_an_edit_changes_only_its_own_bytes(tmp_path, kind):
    documents = Documents(write_files(tmp_path, {"a": AS_SAVED[kind]}))
    documents.change("Nothing", {"a": documents.text("a")})
    assert not documents.unsaved and not documents.undo_label
    documents.change("Edit", {"a": documents.text("a").replace("two", "2")})
    documents.save()
    encoding = kind if "16" in kind else "utf-8"
    assert on_disk(tmp_path) == {
        "a": AS_SAVED[kind].replace(*(it.encode(encoding) for it in ("two", "2")))
    }


KEYS = st.sampled_from([*AS_SAVED, "new", "deep/new"])
EDITS = st.dictionaries(KEYS, st.none() | st.text("ab\n\u00e9", max_size=8), max_size=3)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(EDITS, st.sampled_from([None, 1, 2]), st.booleans()), max_size=6))
def test_undoing_everything_gives_the_first_bytes(tmp_path_factory, steps):
    folder = write_files(tmp_path_factory.mktemp("game"), AS_SAVED | {"other": b"x"})
    first, stamp = on_disk(folder), (folder / "other").stat().st_mtime_ns
    documents = Documents(folder)
    documents.text("other")
    for changes, gesture, saves in steps:
        documents.change("Edit", changes, gesture)
        assert {
            it: documents.text(it) if documents.exists(it) else None for it in changes
        } == changes
        if saves:
            documents.save()
    documents.save()
    last = on_disk(folder)
    while documents.undo_label:
        documents.undo()
    documents.save()
    assert on_disk(folder) == first
    while documents.redo_label:
        documents.redo()
    documents.save()
    assert on_disk(folder) == last
    assert (folder / "other").stat().st_mtime_ns == stamp


def test_a_gesture_is_one_step(documents):
    for text in "123":
        documents.change("Drag", {"a": text}, "drag")
    documents.end_gesture()
    documents.change("Drag", {"a": "4"}, "drag")
    documents.undo()
    assert documents.text("a") == "3"
    documents.undo()
    assert documents.text("a") == "A\n" and not documents.unsaved


@pytest.mark.parametrize("bad", [{"../out": "x"}, {"b": "\0"}, {"c.png": "text"}, {"": "x"}])
def test_a_refused_step_changes_nothing(documents, bad):
    with pytest.raises(Refusal):
        documents.change("Edit", {"a": "new", **bad})
    assert not documents.unsaved and not documents.undo_label


def test_a_failed_save_keeps_the_work_and_a_moved_file(documents, monkeypatch):
    def full(path, content):
        raise GraphError([Problem("the disk is full", str(path))])

    with monkeypatch.context() as patch:
        patch.setattr(store, "write_atomically", full)
        with pytest.raises(Refusal, match="d was not saved: the disk is full"):
            documents.change("Move", {"a": None, "d": "A\n"})
    assert on_disk(documents.root)["a"] == b"A\n" and documents.text("d") == "A\n"
    documents.save()
    assert sorted(on_disk(documents.root)) == ["b", "c.png", "d"]


def test_saving_never_overwrites_an_unseen_change(documents):
    documents.change("Edit", {"a": "mine", "b": "mine"})
    write_files(documents.root, {"a": "theirs"})
    with pytest.raises(Refusal, match="changed outside"):
        documents.save()
    assert [on_disk(documents.root)[key] for key in "ab"] == [b"theirs", b"mine"]
    documents.revert(["a"])
    assert documents.text("a") == "theirs" and not documents.conflicts
    documents.undo()
    assert documents.text("a") == "mine"


def test_undo_does_not_skip_a_reload(documents):
    documents.change("Edit", {"a": "mine"})
    documents.save()
    write_files(documents.root, {"a": "theirs"})
    assert documents.notice(["a"]) == ["a"]
    documents.undo()
    documents.redo()
    assert documents.text("a") == "theirs" and not documents.unsaved


def test_a_journal_is_offered_only_once_its_editor_has_gone(documents):
    journal, other = Journal(documents), Journal(Documents(documents.root))
    documents.change("Edit", {"a": "mine", "new": "made"})
    journal.update()
    wait_until(lambda: list((documents.root.parent / "data").rglob("*.json")))
    assert other.leftovers() == []
    journal.close(keep=True)
    write_files(documents.root, {"a": "theirs"})
    (leftover,) = other.leftovers()
    assert leftover.contents == {"a": b"mine", "new": b"made"}
    assert leftover.changed_since == ["a"]
    damages = ["", "[]", '{"format": 99}', '{"format": 1, "files": {"a": 3}}']
    for damage in damages:
        leftover.file.write_text(damage)
        assert other.leftovers() == [] and leftover.file.exists()
