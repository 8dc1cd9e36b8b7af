"""Running PyInstaller, in a process of its own, with `player.spec`."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import wireplay
import wireplay_engine
import wireplay_graphs
import wireplay_nodes
from wireplay.exporting.contents import Contents
from wireplay.exporting.destination import program_name
from wireplay.exporting.machine_code import can_compile_ahead
from wireplay.project.icon import icon_file
from wireplay.project.project import Project
from wireplay_graphs.problems import GraphError, Problem
from wireplay_graphs.text.tables import ship_tables

RUNTIME = "runtime"
# Where each begins in PyInstaller's log.
STAGES = {
    "Running Analysis": "Finding the Python modules",
    "Looking for dynamic libraries": "Finding the libraries",
    "Building PYZ": "Packing the modules",
    "Building COLLECT": "Copying the libraries",
}

_HERE = Path(__file__).parent
_OUR_TOOLS = (
    *("wireplay.editor", "wireplay.debugging", "wireplay.drawing", "wireplay.authoring"),
    *("wireplay.reloading", "wireplay.templates", "wireplay.testing", "wireplay.editing"),
    *("wireplay_graphs.editing", "wireplay_graphs.picture", "wireplay.lsp"),
)
_LIBRARIES = ("lark", "networkx", "numpy", "raylib")
# Wireplay and its libraries import these only for work that a game never asks of them.
_OPTIONAL = (
    *("IPython", "PIL", "_pytest", "geopandas", "hypothesis", "imgui_bundle"),
    *("libpysal", "lxml", "markdown_it", "matplotlib", "mypy", "pandas", "psutil", "pydot"),
    *("pygame", "pyglet", "pygments", "pygraphviz", "pytest", "rich", "scipy"),
    *("setuptools", "sympy", "tkinter", "tomlkit", "watchfiles", "yaml"),
    *("lsprotocol", "pygls"),
    "uharfbuzz",  # which only a game with fonts of its own needs
    "babel",  # which only a game with translations needs
    *("pymunk", "backports", "charset_normalizer"),  # for bodies, maps and tables
    *("attr", "attrs", "doctest", "pydoc_data"),
    "readline",  # whose library is under the GPL
)
# NumPy imports these when they are first named, which the engine never does.
_OF_NUMPY = ("numpy.f2py", "numpy.fft", "numpy.polynomial", "numpy.testing")


class Frozen(NamedTuple):
    folder: Path
    sources: list[Path]  # the files that went into it


def freeze(
    project: Project, contents: Contents, work: Path, report: Callable[[str], None]
) -> Frozen:
    """Makes the program and its runtime in a folder under `work`. Raises GraphError."""
    shutil.copyfile(_HERE / "player.spec", work / "player.spec")
    (work / "play.py").write_text("from wireplay.cli.program import main\n\nmain()\n")
    # Never run: it only shows PyInstaller what the game's own code needs.
    (work / "game_imports.py").write_text("\n".join(sorted(contents.imports)), encoding="utf-8")
    packages = (wireplay, wireplay_engine, wireplay_graphs, wireplay_nodes)
    folders = {package: Path(str(package.__file__)).parent for package in packages}
    settings = {
        "name": program_name(project.title),
        "title": project.title,
        "version": project.config.version,
        "icon": str(icon_file(project) or ""),
        "runtime": RUNTIME,
        "paths": [str(folder.parent) for folder in folders.values()],
        "imports": ["game_imports", *wireplay._NAMES_BY_MODULE],
        "excludes": left_out(contents),
        "languages": _languages_needed(contents),
        "files": [
            (str(folders[wireplay_engine] / "rendering/fonts"), "wireplay_engine/rendering/fonts"),
            (str(folders[wireplay_graphs] / "text/grammar.lark"), "wireplay_graphs/text"),
            # Machine code is made from the source of these.
            (str(folders[wireplay_graphs] / "machine/*.py"), "wireplay_graphs/machine"),
            (str(ship_tables(work)), "wireplay_graphs/text"),
        ],
    }
    (work / "settings.json").write_text(json.dumps(settings))
    _run_pyinstaller(work, report)
    sources = json.loads((work / "sources.json").read_text())
    _strip_python(work / "dist" / "game" / RUNTIME)
    return Frozen(work / "dist" / "game", [Path(each) for each in sources])


def _strip_python(runtime: Path) -> None:
    """A Python that was built from source has 25 MB for debuggers. Wheels are left as they are."""
    if sys.platform == "linux" and shutil.which("strip"):
        own = [*runtime.glob("libpython*"), *runtime.glob("**/lib-dynload/*.so")]
        subprocess.run(["strip", "--strip-debug", *own], capture_output=True, check=False)


def _languages_needed(contents: Contents) -> list[str] | None:
    """Whose facts Babel needs, out of its 30 MB. None stands for all, for a game's own code."""
    if any("babel" in statement for statement in contents.imports):
        return None
    # Columns may be named in English, and Norwegian's two kinds inherit from "no".
    return ["root", "en", "no", *(code.split("-")[0] for code in contents.languages)]


def _run_pyinstaller(work: Path, report: Callable[[str], None]) -> None:
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "player.spec"]
    last_lines: deque[str] = deque(maxlen=12)
    stages = dict(STAGES)
    with subprocess.Popen(
        command, cwd=work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    ) as process:
        for line in process.stdout or ():
            last_lines.append(f"\n  {line.rstrip()}")
            for words in [words for words in stages if words in line]:
                report(stages.pop(words))
    if process.returncode:
        raise GraphError([Problem(f"it failed, and said:{''.join(last_lines)}", "PyInstaller")])


def left_out(contents: Contents) -> list[str]:
    """The modules that the export cannot import."""
    return _unused(contents.modules) + ["llvmlite"] * can_compile_ahead()


def _unused(imported: set[str]) -> list[str]:
    """What to leave out, unless the game's code imports it or one of its libraries requires it."""
    providers = metadata.packages_distributions()
    tops = {name.partition(".")[0] for name in imported if not name.startswith("wireplay")}
    needed = _with_requirements(
        each for top in (*tops, *_LIBRARIES) for each in providers.get(top, ())
    )
    wanted = {
        top for top, names in providers.items() if needed & set(map(canonicalize_name, names))
    }
    has_others = bool(tops - sys.stdlib_module_names - set(_OPTIONAL))
    return [
        name
        for name in (*_OUR_TOOLS, *_OPTIONAL, *(() if has_others else _OF_NUMPY))
        if not any(f"{each}.".startswith(f"{name}.") for each in imported | wanted)
    ]


def _with_requirements(distributions: Iterable[str]) -> set[str]:
    found: set[str] = set()
    waiting = list(distributions)
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found.add(name)
            for installed in metadata.distributions(name=name):
                for each in map(Requirement, installed.requires or ()):
                    if each.marker is None or each.marker.evaluate({"extra": ""}):
                        waiting.append(each.name)
    return found
