import json
import os
import subprocess
import sys
import time

import pytest

from wireplay_engine.saves import file
from wireplay_engine.saves.file import data_folder
from wireplay_engine.saves.service import Saves
from wireplay_engine.saves.values import SaveError
from wireplay_engine.scene.scene import Scene


def opened(folder):
    scene = Scene(headless=True)
    scene.services[Saves].open(folder)
    return scene, scene.services[Saves]


def test_values_come_back_with_their_types(tmp_path):
    values = {"a": True, "b": 1, "c": 1.0, "d": "é\ud800", "e": [1, {"x": [0.1]}]}
    values |= {"f": {1: {2.5: "a", False: "b", (1, (2, "c")): []}}, "$pairs": {"$pairs": [1]}}
    scene, saves = opened(tmp_path / "new")
    for key, value in values.items():
        saves.set(key, value)
    scene.tick(0)
    _, later = opened(tmp_path / "new")
    keys = later.keys()
    assert repr({key: later.get(key) for key in keys}) == repr(values)
    assert repr((later.get("b", 0.0), later.get("missing", 5))) == "(1.0, 5)"
    with pytest.raises(SaveError, match='"a" was saved as bool, but is read as int'):
        later.get("a", 0)


def test_a_list_is_copied_in_and_out():
    saves, scores = Scene().services[Saves], [1]
    saves.set("scores", scores)
    scores.append(2)
    saves.get("scores").append(3)
    assert saves.get("scores") == [1]


def test_it_writes_once_a_frame_and_only_changes(tmp_path, monkeypatch):
    writes = []
    monkeypatch.setattr(
        file, "write", lambda _, contents, *rest: writes.append(dict(contents.data))
    )
    scene, saves = opened(tmp_path)
    for values in ([0, 1], [1], [True]):
        for value in values:
            saves.set("n", value)
        scene.tick(0)
    saves.delete("n")
    scene.unload()
    assert repr(writes) == "[{'n': 1}, {'n': True}, {}]"


def endless_list():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize("value", [None, (1, 2), {None: 2}, float("nan"), 2**70, endless_list()])
def test_what_would_not_come_back_is_refused(value):
    with pytest.raises(SaveError, match='cannot save "key"'):
        Scene().services[Saves].set("key", value)


BAD_FILES = [b"", b'{"version": 1, "da', b"\xff\x00\x01", b"[]", b"[" * 100_000]
BAD_FILES += [b'{"version": 3, "data": {}}', b'{"version": 1, "data": {"a": NaN}}']
BAD_FILES += [b'{"version": 2, "data": {"a": {"$pairs": [1]}}}']
BAD_FILES += [b'{"version": 2, "data": {}, "unread": {"a": 1}}']


def test_bad_files_are_named_and_kept_aside(tmp_path):
    for number, content in enumerate(BAD_FILES, 1):
        (tmp_path / "save.json").write_bytes(content)
        scene, saves = opened(tmp_path)
        saves.set("best", 1)
        scene.tick(0)
        (error,) = scene.errors
        assert str(tmp_path / "save.json") in error.message and f"kept-{number}" in error.message
    assert [each.read_bytes() for each in sorted(tmp_path.glob("save.kept-*"))] == BAD_FILES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_a_text_editor_reads(tmp_path, encoding):
    (tmp_path / "save.json").write_text('{"version": 1,\r\n"data": {"é": 3}}\r\n', encoding)
    assert opened(tmp_path)[1].get("é") == 3


def test_a_failed_write_keeps_the_old_file_and_is_tried_again(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    scene, saves = opened(tmp_path)
    saves.set("best", 1)
    scene.tick(0)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        saves.set("best", 2)
        scene.tick(0)
    assert "No space" in scene.errors[0].message and os.listdir(tmp_path) == ["save.json"]
    assert opened(tmp_path)[1].get("best") == 1
    scene.tick(1)
    assert opened(tmp_path)[1].get("best") == 2


WRITER = """
import itertools, pathlib, sys
from wireplay_engine.saves import file
for n in itertools.count():
    file.write(pathlib.Path(sys.argv[1]), file.Contents({"numbers": [n] * 20000}, {}))
    if n == 0:
        print(flush=True)
"""


def test_a_kill_leaves_a_whole_file(tmp_path):
    command = [sys.executable, "-c", WRITER, tmp_path / "save.json"]
    for delay in (0.0, 0.013, 0.031):
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            time.sleep(delay)
            process.kill()
        assert len(opened(tmp_path)[1].get("numbers")) == 20000
        assert os.listdir(tmp_path) == ["save.json"]


def test_temporary_files_are_cleared_even_under_a_copy_that_is_writing(tmp_path, monkeypatch):
    for name in ("save.json.123.tmp", "save.json.mine.tmp"):
        (tmp_path / name).write_text("{")
    scene, saves = opened(tmp_path)
    assert os.listdir(tmp_path) == ["save.json.mine.tmp"]

    def another_copy_begins(descriptor):
        monkeypatch.undo()
        opened(tmp_path)

    monkeypatch.setattr(os, "fsync", another_copy_begins)
    saves.set("best", 1)
    scene.tick(0)
    assert not scene.errors and opened(tmp_path)[1].get("best") == 1


def replace_unreadable(folder, value):
    scene, saves = opened(folder)
    with pytest.raises(SaveError):
        saves.get("best", 0)
    saves.set("best", value)
    scene.unload()
    return json.loads((folder / "save.json").read_text())


def test_values_that_could_not_be_read_stay_in_the_file_until_their_key_is_deleted(tmp_path):
    (tmp_path / "save.json").write_text('{"version": 1, "data": {"best": "a"}}')
    for value in "bcdefg":
        document = replace_unreadable(tmp_path, value)
    assert (document["data"], document["unread"]) == ({"best": "g"}, {"best": list("adef")})
    scene, saves = opened(tmp_path)
    saves.clear()
    scene.unload()
    assert json.loads((tmp_path / "save.json").read_text()) == {"version": 2, "data": {}}


def test_an_unread_value_with_no_room_gets_a_file_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(file, "LARGEST_FILE", 200)
    (tmp_path / "save.json").write_text(json.dumps({"version": 1, "data": {"best": "a" * 100}}))
    assert replace_unreadable(tmp_path, "b" * 100) == {"version": 2, "data": {"best": "b" * 100}}
    assert file.read(tmp_path / "save.kept-1.json").unread == {"best": ["a" * 100]}


def test_injected_data_never_reaches_the_disk(tmp_path):
    (tmp_path / "save.json").write_text('{"version": 1, "data": {"best": 1}}')
    scene, saves = opened(tmp_path)
    saves.set("best", 2)
    saves.inject(saves.export())
    assert saves.get("best") == 1
    saves.set("best", 3)
    scene.unload()
    assert json.loads((tmp_path / "save.json").read_text())["data"] == {"best": 2}


def test_every_game_name_gets_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("WIREPLAY_DATA_DIR", str(tmp_path))
    names = ["Breakout", "..", "../x", "a/b", "a_b", "a:b", "", "CON", "x" * 500, "x" * 501]
    folders = {data_folder(name) for name in names}
    assert len(folders) == len(names) and tmp_path / "Breakout" in folders
    assert {folder.resolve().parent for folder in folders} == {tmp_path}
