"""Reading and writing files, and the cache of the parser's tables."""

import codecs
import os

import pytest

from wireplay_graphs.disk_cache import FOLDER_VARIABLE
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text import model_cache
from wireplay_graphs.text.files import MAX_BYTES, normalise, read_text, write_atomically
from wireplay_graphs.text.model_cache import MODELS, cached_model
from wireplay_graphs.text.printer import print_model
from wireplay_graphs.text.tables import load_grammar, ship_tables

TEXT = "var größe = 1\nvar b\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r").encode(),
        codecs.BOM_UTF16_LE + TEXT.replace("\n", "\r\n").encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    ],
)
def test_variants_read_alike(tmp_path, data):
    (tmp_path / "a").write_bytes(data)
    assert read_text(tmp_path / "a") == TEXT


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text(TEXT, "cp1252"), "a.graph:1:7: .*another encoding"),
        (lambda path: path.write_text("var b", "utf-16-le"), "a.graph:1:2: .*NUL byte"),
        (lambda path: path.write_text(TEXT, "utf-32"), "UTF-32"),
        (lambda path: path.write_bytes(TEXT.encode("utf-16")[:-1]), "not valid UTF-16"),
        (lambda path: path.write_bytes(b" " * (MAX_BYTES + 1)), "8 MiB"),
        (lambda path: path.mkdir(), "is a folder"),
        (lambda path: None, "a.graph: error: no such file"),
    ],
)
def test_refusals(tmp_path, make, message):
    make(tmp_path / "a")
    with pytest.raises(GraphError, match=message):
        read_text(tmp_path / "a", "a.graph")


def test_the_size_limit_holds_for_strings_too():
    assert len(normalise(" " * MAX_BYTES)) == MAX_BYTES
    with pytest.raises(GraphError, match="8 MiB"):
        normalise(" " * (MAX_BYTES + 1))


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
def test_writing_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    write_atomically(real, b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically(link, TEXT)
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (TEXT.encode(), 0o640)
    assert link.is_symlink() and len(list(tmp_path.iterdir())) == 2


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GraphError, match="No space left"):
        write_atomically(tmp_path / "a", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_damaged_tables_are_made_again(tmp_path):
    cache = ship_tables(tmp_path)
    damaged = cache.read_bytes().replace(b"binary", b"binery")
    cache.write_bytes(damaged)
    assert "binary" in {rule.alias for rule in load_grammar(tmp_path).parser.rules}
    assert cache.read_bytes() != damaged


def test_the_cache_may_be_unwritable(tmp_path):
    (tmp_path / "file").touch()
    assert "+=" in load_grammar(tmp_path / "file" / "cache").terminals


def test_a_model_is_cached_by_its_text_and_a_damaged_entry_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    text = "on start {\n" + "    log(1 + a)  # why\n" * 40 + "}\n"
    cached_model(text, "a.graph")
    (entry,) = MODELS.folder.iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"why", b"how"))
    assert print_model(cached_model(text, "a.graph")) == text
    monkeypatch.setattr(model_cache, "read_model", None)
    model = cached_model(text, "b.graph")
    assert (print_model(model), model.file, model.lines) == (text, "b.graph", text.split("\n"))


def test_a_write_clears_the_temporary_files_that_a_kill_left(tmp_path):
    abandoned, in_use, other = ".a.graph.0123456789ab.tmp", ".b.graph.0123456789ab.tmp", ".my.tmp"
    for name in (abandoned, in_use, other):
        (tmp_path / name).touch()
    for name in (abandoned, other):
        os.utime(tmp_path / name, (0, 0))
    write_atomically(tmp_path / "c.graph", "")
    assert sorted(os.listdir(tmp_path)) == [in_use, other, "c.graph"]
