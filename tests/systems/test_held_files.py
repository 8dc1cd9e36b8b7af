"""Saving while another program has the file open, which on Windows blocks a rename over it."""

import threading
from contextlib import contextmanager

from support.commands import wireplay as wireplay
from support.projects import write_project
from wireplay import Saves, Scene
from wireplay.recording.destination import Destination
from wireplay_engine.saves import file
from wireplay_graphs.text.files import write_atomically


@contextmanager
def briefly_held(path):
    with path.open("rb") as holder:
        timer = threading.Timer(0.15, holder.close)
        timer.start()
        yield
        timer.cancel()


def test_a_projects_file(tmp_path):
    (path := tmp_path / "a.graph").write_text("old")
    with briefly_held(path):
        write_atomically(path, "new")
    assert path.read_text() == "new" and list(tmp_path.iterdir()) == [path]


def test_the_players_data(tmp_path):
    scene = Scene()
    saves = scene.services[Saves]
    saves.open(tmp_path)
    saves.set("gold", 1)
    saves.flush()
    saves.set("gold", 2)
    with briefly_held(saves.path):
        scene.tick(0.1)
    assert scene.errors == [] and file.read(saves.path).data == {"gold": 2}


def test_a_recording(wireplay, tmp_path):
    write_project(tmp_path, {})
    assert wireplay("run", "--headless", "--frames", "1", "--record", "a.replay")[0] == 0
    destination = Destination(path := tmp_path / "a.replay")
    with briefly_held(path):
        destination.open().write(b"new")
    destination.complete()
    assert path.read_bytes() == b"new"
