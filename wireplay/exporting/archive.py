"""An export as one zip file."""

from __future__ import annotations

import os
import platform
import re
import stat
import sys
import zipfile
from pathlib import Path

from wireplay.project.files import EXPORT_RECEIPT

_SYSTEMS = {"win32": "windows", "darwin": "macos"}


def archive_name(program: str, version: str) -> str:
    machine = platform.machine().lower().replace("amd64", "x86_64")
    parts = program, version, _SYSTEMS.get(sys.platform, sys.platform), machine
    return "-".join(filter(None, parts)) + ".zip"


def is_archive_name(name: str) -> bool:
    """Whether an export may have made it, of any version and on any system."""
    return bool(re.fullmatch(r".+-(linux|windows|macos)-\w+\.zip", name))


def write_archive(folder: Path, top: str, file: Path) -> None:
    """Everything goes under `top`. It keeps links as links, and what may be run."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(folder.rglob("*")):
            name = f"{top}/{path.relative_to(folder).as_posix()}"
            if path.is_symlink():
                link = zipfile.ZipInfo(name)
                link.external_attr = (stat.S_IFLNK | 0o777) << 16
                archive.writestr(link, os.readlink(path))
            elif path.name != EXPORT_RECEIPT:
                archive.write(path, name)
