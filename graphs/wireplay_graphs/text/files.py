"""Reading text files as people really save them, and writing them without risk of loss."""

from __future__ import annotations

import codecs
import contextlib
import functools
import os
import re
import stat
import sys
import time
from pathlib import Path

from wireplay_graphs.problems import Code, GraphError, Place, Problem

MAX_BYTES = 8 * 1024 * 1024
_TOO_LARGE = "the file is larger than the limit of 8 MiB; split it into several files"
_TEMPORARY = re.compile(r"\..+\.[0-9a-f]{12}\.tmp")
_ABANDONED_AFTER_SECONDS = 60
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_text(path: str | os.PathLike[str], shown_as: str | None = None) -> str:
    """A file's text, normalised. Raises GraphError, naming the file as `shown_as`."""
    file = shown_as or os.fspath(path)
    return text_from_bytes(read_bytes(path, file), file)


def read_bytes(path: str | os.PathLike[str], file: str) -> bytes:
    """A file's content, cut off just past the size limit. Raises GraphError."""
    try:
        mode = os.stat(path).st_mode
        if stat.S_ISDIR(mode):
            raise _error(file, Code.WRONG_FILE, "this is a folder, but a file is needed")
        if not stat.S_ISREG(mode):
            raise _error(file, Code.UNREADABLE_FILE, "this is not an ordinary file")
        with open(path, "rb") as stream:
            return stream.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise _error(file, Code.MISSING_FILE, "no such file") from None
    except OSError as error:
        raise _error(
            file, Code.UNREADABLE_FILE, f"cannot read the file: {error.strerror}"
        ) from None
    except ValueError:
        raise _error(file, Code.UNREADABLE_FILE, "this is not a valid file name") from None


def text_from_bytes(data: bytes, file: str) -> str:
    """The normalised text of a file's content. Raises GraphError."""
    if len(data) > MAX_BYTES:
        raise _error(file, Code.LIMIT, _TOO_LARGE)
    return normalise(_decode(data, file), file)


def normalise(text: str, file: str = "<text>") -> str:
    """`text` with no byte-order mark and `\\n` line ends. Raises GraphError if it is not text."""
    if len(text) > MAX_BYTES:
        raise _error(file, Code.LIMIT, _TOO_LARGE)
    text = _with_newlines(text.lstrip("\ufeff"))
    if "\0" in text:
        message = (
            "the file holds a NUL byte, so it is binary, or UTF-16 with no byte-order mark; "
            "save it as UTF-8 text"
        )
        raise _error_after(text[: text.index("\0")], file, Code.UNREADABLE_FILE, message)
    if not text.isascii() and (half := _SURROGATE.search(text)):
        raise _error_after(
            text[: half.start()], file, Code.UNREADABLE_FILE, "this is not valid Unicode; use UTF-8"
        )
    return text


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace a file whole or not at all, keeping its permissions and following a link.

    Text is written as UTF-8 with its line ends untouched. Raises GraphError.
    """
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    _clear_temporary_files(target.parent)
    temporary = target.parent / f".{target.name[:40]}.{os.urandom(6).hex()}.tmp"
    try:
        with open(temporary, "xb") as stream:
            with contextlib.suppress(FileNotFoundError):
                os.chmod(temporary, stat.S_IMODE(target.stat().st_mode))
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        _replace(temporary, target)
    except OSError as error:
        raise _error(
            os.fspath(path), Code.UNWRITABLE_FILE, f"cannot write the file: {error.strerror}"
        ) from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


@functools.cache
def _clear_temporary_files(folder: Path) -> None:
    """Deletes those that a killed writer left. Once for each folder, as it reads every name."""
    with contextlib.suppress(OSError):
        for name in filter(_TEMPORARY.fullmatch, os.listdir(folder)):
            with contextlib.suppress(OSError):
                if time.time() - (folder / name).stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                    (folder / name).unlink()


def _replace(source: Path, target: Path) -> None:
    """Windows refuses while another program, such as a virus scanner, has either file open."""
    for _ in range(150 if sys.platform == "win32" else 0):
        with contextlib.suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(0.01)
    return os.replace(source, target)


def _decode(data: bytes, file: str) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        raise _error(file, Code.UNREADABLE_FILE, "the file's encoding is UTF-32; save it as UTF-8")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if is_wide else "utf-8"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = _with_newlines(data[: error.start].decode(encoding, "replace").lstrip("\ufeff"))
        rest = data[error.start : error.start + 100].decode(encoding, "replace")
        message = (
            f"byte 0x{data[error.start]:02x} is not valid {encoding.upper()}: the file is in "
            "another encoding, such as Windows-1252, or is not text; save it as UTF-8"
        )
        raise _error_after(
            before, file, Code.UNREADABLE_FILE, message, "" if is_wide else rest
        ) from None


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _error(file: str, code: Code, message: str) -> GraphError:
    return GraphError([Problem(message, file, code=code)])


def _error_after(before: str, file: str, code: Code, message: str, rest: str = "") -> GraphError:
    start = before.rpartition("\n")[2]
    place = Place(before.count("\n") + 1, len(start) + 1)
    return GraphError([Problem(message, file, place, start + rest.partition("\n")[0], code=code)])
