"""Making a project's folder. Raises GraphError."""

from __future__ import annotations

import re
from pathlib import Path

from wireplay.project.config import CONFIG_FILE, FORMAT, edit_config
from wireplay_graphs.problems import GraphError, Problem, did_you_mean
from wireplay_graphs.text.files import text_from_bytes, write_atomically

STARTER, EMPTY = "starter", "empty"

_HERE = Path(__file__).parent
# A wheel holds the examples beside the starter, and a checkout holds them at its top.
_EXAMPLE_FOLDERS = (_HERE / "examples", _HERE.parent.parent / "examples")
_EXPORTS = "dist"  # which an example has once it was exported in a checkout
_NOT_CONTENT = {".git", ".DS_Store", "Thumbs.db", "desktop.ini"}
_GIT_FILES = {
    ".gitattributes": b"*.layout merge=union\n",
    ".gitignore": b"__pycache__/\n.pytest_cache/\n/dist/\n",
}
_EMPTY = {
    CONFIG_FILE: f'format = {FORMAT}\ntitle = "Game"\nstart_scene = "main.scene"\n'.encode(),
    "main.scene": b"",
}


def templates() -> dict[str, Path]:
    examples = next((folder for folder in _EXAMPLE_FOLDERS if folder.is_dir()), None)
    configs = sorted(examples.glob(f"*/{CONFIG_FILE}")) if examples else []
    return {STARTER: _HERE / STARTER} | {config.parent.name: config.parent for config in configs}


def summaries() -> dict[str, str]:
    """What each template is, from its README. The empty one comes first."""
    found = {EMPTY: "An empty scene, and nothing else."}
    for name, folder in templates().items():
        paragraphs = (folder / "README.md").read_text(encoding="utf-8").split("\n\n")
        prose = next((it for it in paragraphs if it.strip() and it[0] not in "# "), "")
        found[name] = " ".join(prose.split())
    return found


def is_empty(folder: Path) -> bool:
    """A fresh `git init` counts as empty."""
    try:
        return all(entry.name in _NOT_CONTENT for entry in folder.iterdir())
    except OSError as error:
        raise _refusal(folder, f"cannot use this as a folder: {error.strerror}") from None


def create_empty(folder: Path) -> None:
    _write(folder, _EMPTY)


def create(folder: Path, template: str = STARTER) -> None:
    if template == EMPTY:
        create_empty(folder)
        return
    known = templates()
    if template not in known:
        hint = did_you_mean(template, known) or f"; there are {', '.join(known)}"
        raise _refusal(folder, f"there is no template `{template}`{hint}")
    files = {}
    for file in sorted(known[template].rglob("*")):
        path = file.relative_to(known[template])
        is_hidden = any(it[0] == "." or it == "__pycache__" for it in path.parts)
        if file.is_file() and not is_hidden and path.parts[0] != _EXPORTS:
            files[path.as_posix()] = file.read_bytes()
    # The examples' scripts for art and sound share these, and a copy must stand alone.
    if any(key.startswith("tools/") for key in files):
        shared = sorted(known[template].parent.glob("tools/*.py"))
        files = {f"tools/{file.name}": file.read_bytes() for file in shared} | files
    if template == STARTER:
        _, _, rest = files["README.md"].partition(b"\n")
        files["README.md"] = f"# {_title(folder)}\n".encode() + rest
    _write(folder, files)


def _write(folder: Path, files: dict[str, bytes]) -> None:
    if folder.exists() and not is_empty(folder):
        raise _refusal(folder, "this folder is not empty; choose another name")
    # The title also names the folder for saved data, so a copy must not share its template's.
    config = text_from_bytes(files[CONFIG_FILE], CONFIG_FILE)
    titled = edit_config(config, {"title": _title(folder)}).encode()
    for key, data in (_GIT_FILES | files | {CONFIG_FILE: titled}).items():
        try:
            (folder / key).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise _refusal(folder, f"cannot make the folder: {error.strerror}") from None
        write_atomically(folder / key, data)


def _title(folder: Path) -> str:
    name = folder.resolve().name.encode(errors="replace").decode()
    words = re.sub(r"[-_\s]+", " ", name).strip() or "Game"
    return words.title() if words.islower() else words


def _refusal(folder: Path, message: str) -> GraphError:
    return GraphError([Problem(message, str(folder))])
