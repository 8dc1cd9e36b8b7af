"""The licence texts of everything that an exported game carries."""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import wireplay
import wireplay_engine

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_HEADING = "This game contains the following software. Each licence is in the folder of its name.\n"


class _Part(NamedTuple):
    name: str
    about: str
    texts: dict[str, Path]  # by the path that each gets


def write_licences(folder: Path, sources: list[Path]) -> None:
    """`sources` are the files that went into the game's runtime."""
    unclaimed = set(map(os.path.normpath, sources))
    font = Path(wireplay_engine.__file__).parent / "rendering" / "fonts" / "LICENSE.txt"
    python = (
        Path(sysconfig.get_path("stdlib"), "LICENSE.txt"),
        *Path(sys.base_prefix).glob("LICENSE*.txt"),
    )
    package = Path(wireplay.__file__).parent
    ours = package / "LICENSE", package.parent / "LICENSE"  # when installed; in a clone
    parts = [
        _Part("Wireplay", wireplay.__version__, {"LICENSE": next(filter(Path.is_file, ours))}),
        _Part("Roboto", "(font)", {font.name: font}),
        _Part("Python", platform.python_version(), {it.name: it for it in python if it.is_file()}),
        *_packages(unclaimed),
        *_system_libraries(unclaimed),
    ]
    lines = {}
    for name, about, texts in parts:
        for path, text in texts.items():
            (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, folder / name / path)
        lines[name.lower()] = f"{name} {about}" + ("" if texts else ": no licence text was found")
    index = "\n".join([_HEADING, *(lines[name] for name in sorted(lines)), ""])
    (folder / "README.txt").write_text(index, encoding="utf-8")


def _packages(unclaimed: set[str]) -> Iterator[_Part]:
    """Takes their files out of `unclaimed`."""
    for package in metadata.distributions():
        files = {file: os.path.normpath(str(file.locate())) for file in package.files or ()}
        if package.name == "wireplay" or unclaimed.isdisjoint(files.values()):
            continue
        unclaimed -= set(files.values())
        texts = {
            "/".join(file.parts[1:]).removeprefix("licenses/"): Path(path)
            for file, path in files.items()
            if file.parts[0].endswith("-info")
            and _LICENCE_FILE.search("/".join(file.parts[1:]))
            and os.path.isfile(path)
        }
        links = package.metadata.get_all("Home-page") or package.metadata.get_all("Project-URL")
        link = f" <{links[0].rpartition(',')[2].strip()}>" if links else ""
        yield _Part(package.name, package.version + link, texts)


def _system_libraries(files: Iterable[str]) -> Iterator[_Part]:
    for file in sorted(map(Path, files)):
        if re.fullmatch(r"lib(?!python).*\.(so[.\d]*|dylib|dll)", file.name):
            notices = (Path("/usr/share/doc", name, "copyright") for name in _debian_packages(file))
            texts = {notice.name: notice for notice in notices if notice.is_file()}
            yield _Part(file.name.partition(".")[0], f"({file.name})", texts)


def _debian_packages(library: Path) -> list[str]:
    if not shutil.which("dpkg-query"):
        return []
    command = ["dpkg-query", "--search", f"*/{library.name}"]
    found = subprocess.run(command, capture_output=True, errors="replace", check=False)
    return [line.partition(":")[0] for line in found.stdout.splitlines()]
