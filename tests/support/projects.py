"""Small projects in temporary folders."""

import os
import struct
import subprocess
import sys
import zlib


def png(width=2, height=2):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + zlib.crc32(name + data).to_bytes(4)

    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    rows = zlib.compress((b"\0" + b"\xff" * width) * height)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    )


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_project(folder, files):
    return write_files(folder, {"game.toml": "", "main.scene": ""} | files)


def environment(**changes):
    """With no display."""
    kept = {key: it for key, it in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return kept | changes


def run_wireplay(*arguments, cwd=None, timeout=600, **changes):
    command = [sys.executable, "-m", "wireplay", *map(str, arguments)]
    return subprocess.run(
        command,
        cwd=cwd,
        env=environment(**changes),
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )
