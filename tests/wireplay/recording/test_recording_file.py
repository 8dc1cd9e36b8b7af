import io
import json
import random
from pathlib import Path

import pytest

from wireplay.recording import file
from wireplay.recording.file import Header, RecordingError, Writer, read
from wireplay.recording.frames import Frame, Start
from wireplay_engine.input.controls import InputEvent

HEADER = Header(Start("main.scene", -3, {"best": [1, 2.5, "é"]}), 2**64 - 1, ("game",), "Game")
FRAMES = [
    Frame(1 / 60, state=5),
    Frame(0.0123, (InputEvent("space", 1.0), InputEvent("pointer", 0.1, 7.25)), (60.0, 1.5), True),
    Frame(0.0, (InputEvent("action:jump", 0.5, player=2),), state=0),
]
STORED = Path(__file__).parents[2] / "fixtures" / "format-1.replay"


def written(*batches, header=HEADER):
    writer = Writer(stream := io.BytesIO(), header)
    for batch in batches:
        writer.add(batch)
    writer.finish()
    return stream.getvalue()


@pytest.fixture
def reading(tmp_path):
    def read_bytes(content):
        (tmp_path / "a.replay").write_bytes(content)
        return read(tmp_path / "a.replay")

    return read_bytes


def test_what_is_written_is_read_and_so_is_a_stored_file_of_format_1(reading):
    for recording in (reading(written(FRAMES[:1], FRAMES[1:])), read(STORED)):
        assert (recording.header, list(recording.frames()), recording.flaw) == (HEADER, FRAMES, "")


def test_saved_maps_keep_their_keys(reading):
    header = Header(Start("a", saves={"doors": {(1.0, 2.0): True, 3: False}}), 0)
    assert reading(written(FRAMES, header=header)).header == header


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a Wireplay recording"),
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "not a Wireplay recording"),
        (file.MAGIC + b"\2\0", "format 2, from a newer version"),
        (written(FRAMES)[:40], "cut short"),
        (written([Frame(1e300)]), "impossible"),
        (written([Frame(float("nan"))]), "impossible"),
        (written(header=Header(Start("a\0b"), 0)), "cannot be used"),
        (written(header=Header(Start("a", saves={"k": None}), 0)), "damaged"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_file_that_cannot_be_used_gets_its_cause(reading, content, cause):
    with pytest.raises(RecordingError, match=f"a.replay: error: .*{cause}"):
        reading(content)


def test_only_a_file_of_a_sane_size_is_read(reading, tmp_path, monkeypatch):
    with pytest.raises(RecordingError, match="not a file"):
        read(tmp_path)
    content = written(FRAMES)
    monkeypatch.setattr(file, "LARGEST_FILE", 200)
    with pytest.raises(RecordingError, match="at most"):
        reading(content)
    assert not Writer(io.BytesIO(), HEADER).add(FRAMES)


def test_every_cut_and_every_changed_byte_is_noticed(reading):
    whole = written(FRAMES[:1], FRAMES[1:])
    for at in range(len(whole)):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :]):
            try:
                recording = reading(content)
            except RecordingError:
                continue
            assert recording.flaw and recording.is_damaged == (len(content) == len(whole))
            assert list(recording.frames()) == FRAMES[: recording.length]


def test_nonsense_with_good_checksums_is_refused_or_harmless(reading):
    chance, refused = random.Random(0), 0
    fields = json.loads(next(file._chunks(memoryview(written()[14:])))[1].tobytes())
    odd = [None, [], {}, [[]], 1e400, "\0", 10**30, {"k": {"k": None}}, True, "x" * 5000]
    for _ in range(600):
        frames = bytearray(b"".join(map(file._encode_frame, FRAMES)))
        frames[chance.randrange(len(frames))] = chance.randrange(256)
        change = {chance.choice(list(fields)): chance.choice(odd)} if chance.random() < 0.3 else {}
        writer = Writer(stream := io.BytesIO(), HEADER)
        stream.truncate(stream.seek(14))
        writer._checksum = 0
        header = b"[" * 100_000 if chance.random() < 0.02 else json.dumps(fields | change).encode()
        writer._write(b"H", header)
        writer._write(b"F", bytes(frames))
        try:
            assert all(0 <= it.seconds <= 10 for it in reading(stream.getvalue()).frames())
        except RecordingError:
            refused += 1
    assert 100 < refused < 500
