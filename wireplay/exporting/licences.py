"""The licence texts of everything that an exported game carries."""

from __future__ import annotations

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path, PurePath
from typing import NamedTuple

import wireplay
import wireplay_engine

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_HEADING = "This game contains the following software. Each licence is in the folder of its name.\n"
# C libraries that a wheel has built in, and whose own licences it does not carry.
_BUILT_INTO = {
    "pymunk": ["Chipmunk2D, (c) Scott Lembcke and Howling Moon Software, under the same licence"],
    "raylib": [
        "raylib, (c) Ramon Santamaria, under the zlib licence <https://www.raylib.com>",
        "GLFW, (c) Marcus Geelnard and Camilla Löwy, under the zlib licence <https://www.glfw.org>",
    ],
}
_HARFBUZZ = re.compile(r"^HarfBuzz is licensed.*?(?=^(?:----|=====))", re.MULTILINE | re.DOTALL)
_LIBRARY = re.compile(r"(?!(lib)?python).*\.dll|lib(?!python).*\.(so[.\d]*|dylib)", re.IGNORECASE)
_COMMON_LICENCE = re.compile(r"/usr/share/common-licenses/[\w.-]*\w")


class _Part(NamedTuple):
    name: str
    about: str
    texts: Mapping[str, Path | str]  # files or their texts, by the path that each gets


def write_licences(folder: Path, sources: list[Path]) -> list[str]:
    """`sources` are the files that went into the runtime. Gives the parts that lack a text."""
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
        *_conda_packages(unclaimed),
        *_system_libraries(unclaimed),
    ]
    if any(part.name == "uharfbuzz" for part in parts):
        parts.append(_harfbuzz())
    lines = {}
    for name, about, texts in parts:
        for path, text in texts.items():
            (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            content = text.encode() if isinstance(text, str) else text.read_bytes()
            (folder / name / path).write_bytes(content)
        lines[name.lower()] = f"{name} {about}" + ("" if texts else ": no licence text was found")
        lines[name.lower()] += "".join(f"\n    with {each}" for each in _BUILT_INTO.get(name, ()))
    index = "\n".join([_HEADING, *(lines[name] for name in sorted(lines)), ""])
    (folder / "README.txt").write_text(index, encoding="utf-8")
    return [part.name for part in parts if not part.texts]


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
            if _is_licence(file) and os.path.isfile(path)
        }
        links = package.metadata.get_all("Home-page") or package.metadata.get_all("Project-URL")
        link = f" <{links[0].rpartition(',')[2].strip()}>" if links else ""
        yield _Part(package.name, package.version + link, texts)


def _is_licence(file: PurePath) -> bool:
    """Among a package's metadata, or beside data that it bundles, as Babel does Unicode's."""
    if file.parts[0].endswith("-info"):
        return bool(_LICENCE_FILE.search("/".join(file.parts[1:])))
    return file.name.startswith("LICENSE") and ".." not in file.parts


def _harfbuzz() -> _Part:
    """uharfbuzz has it built in and lacks its notice. Pillow's wheels quote that."""
    files = (it for it in metadata.files("pillow") or () if _is_licence(it))
    found = _HARFBUZZ.search("".join(it.read_text() for it in files))
    return _Part("HarfBuzz", "<https://harfbuzz.github.io>", {"COPYING": found[0]} if found else {})


def _conda_packages(unclaimed: set[str]) -> Iterator[_Part]:
    """Takes their files out of `unclaimed`. Their licences are where conda unpacked them."""
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        files = {os.path.normpath(Path(sys.base_prefix, it)) for it in package.get("files", ())}
        if package["name"] != "python" and not unclaimed.isdisjoint(files):
            unclaimed -= files
            top = Path(sys.base_prefix, package.get("extracted_package_dir", ""), "info/licenses")
            texts = {it.relative_to(top).as_posix(): it for it in top.rglob("*") if it.is_file()}
            yield _Part(package["name"], package["version"], texts)


def _system_libraries(files: Iterable[str]) -> Iterator[_Part]:
    """On Windows, Python's own licence file covers the libraries that come with it."""
    for file in sorted(map(Path, files)):
        is_pythons = sys.platform == "win32" and file.is_relative_to(sys.base_prefix)
        if _LIBRARY.fullmatch(file.name) and not is_pythons:
            texts = {it.name: it for it in (*_of_debian(file), *_of_rpm(file)) if it.is_file()}
            yield _Part(file.name.partition(".")[0], f"({file.name})", texts)


def _of_debian(library: Path) -> Iterator[Path]:
    for line in _answer("dpkg-query", "--search", f"*/{library.name}"):
        if (notice := Path("/usr/share/doc", line.partition(":")[0], "copyright")).is_file():
            yield notice
            yield from map(Path, _COMMON_LICENCE.findall(notice.read_text(errors="replace")))


def _of_rpm(library: Path) -> Iterator[Path]:
    return map(Path, _answer("rpm", "--query", "--licensefiles", "--file", str(library)))


def _answer(*command: str) -> list[str]:
    if not shutil.which(command[0]):
        return []
    found = subprocess.run(command, capture_output=True, errors="replace", check=False)
    return found.stdout.splitlines()
