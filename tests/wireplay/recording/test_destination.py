import os
import subprocess
import sys

import pytest

from support.projects import environment, write_project
from support.recordings import WALKER_FILES, record
from wireplay.recording.file import read

resource = pytest.importorskip("resource")


@pytest.fixture
def earlier(tmp_path):
    write_project(tmp_path / "game", WALKER_FILES)
    record(tmp_path / "game", path := tmp_path / "out" / "a.replay", 20)
    return path


@pytest.mark.parametrize("room", [0, 20, 1000])
def test_a_full_disk_leaves_the_earlier_recording(earlier, room, tmp_path):
    before = earlier.read_bytes()
    command = ["run", tmp_path / "game", "--headless", "--frames", "100", "--record", earlier]
    played = subprocess.run(
        [sys.executable, "-B", "-m", "wireplay", *command],
        env=environment(),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert played.returncode == 1 and "a.replay: error" in played.stderr
    assert earlier.read_bytes() == before
    has_begun = room == 1000
    assert sorted(os.listdir(earlier.parent)) == ["a.replay"] + ["a.replay.part"] * has_begun
    assert ("the earlier recording is kept" in played.stderr) == has_begun


def test_recordings_with_like_names_are_left_alone(earlier, tmp_path):
    before = earlier.read_bytes()
    (kept := earlier.with_name("a.earlier.replay")).write_bytes(before)
    record(tmp_path / "game", earlier, 30)
    assert kept.read_bytes() == before


def test_a_whole_recording_replaces_the_earlier_one_through_a_link(earlier, tmp_path):
    (link := tmp_path / "link.replay").symlink_to(earlier)
    record(tmp_path / "game", link, 30)
    assert read(earlier).length == 30 and os.listdir(earlier.parent) == ["a.replay"]
