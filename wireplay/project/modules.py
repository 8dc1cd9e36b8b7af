"""A project's Python modules, imported under a private name so that two projects never clash."""

from __future__ import annotations

import builtins
import itertools
import sys
import traceback
from collections.abc import Mapping, Sequence
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any

from wireplay.project.files import ProjectFiles
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import Code, GraphError, Place, Problem

_serial_numbers = itertools.count(1)


def module_name(listed: str) -> str:
    """`code/towers.py` and `code.towers` both name `code.towers`."""
    path = listed.replace("\\", "/").removeprefix("./").removesuffix(".py")
    return path.removesuffix("/__init__").replace("/", ".")


def _top_name(name: str) -> str:
    return name.partition(".")[0].casefold()


class Modules:
    """Inside these modules, `import helpers` finds the project's own `helpers.py` first."""

    def __init__(self, files: ProjectFiles, afresh: bool = False) -> None:
        self.texts: dict[str, str] = {}  # of the files that have been run, by key
        self._afresh = afresh
        self._asked_for: set[str] = set()  # the top-level names of all that was listed or imported
        self._files = files
        self._package = f"_game{next(_serial_numbers)}"
        self._builtins = vars(builtins) | {"__import__": self._import}
        self._loaded: dict[str, ModuleType] = {}
        self._keys: dict[str, str] = {}  # by the file name that tracebacks show

    def load(self, listed: str) -> ModuleType:
        """Raises MissingFile, or GraphError for an error in the module."""
        name = module_name(listed)
        self._asked_for.add(_top_name(name))
        if not all(name.split(".")):
            raise MissingFile(f'"{listed}" is outside the project; paths start at its folder')
        key = self.source_of(name) or self._files.key_of(name.replace(".", "/") + ".py")
        try:
            return self._module(name)
        except GraphError:
            raise
        except (Exception, SystemExit) as error:
            raise GraphError([self.problem_of(error, key)]) from None

    def may_include(self, key: str) -> bool:
        """Whether a file has been run, or might be if the modules were loaded again."""
        return key.endswith(".py") and _top_name(module_name(key)) in self._asked_for

    def close(self) -> None:
        while self._loaded:
            sys.modules.pop(self._loaded.popitem()[1].__name__, None)

    def problem_of(self, error: BaseException, key: str) -> Problem:
        """An exception as a located error, with only the project's own frames."""
        keys = self._keys
        frames = [it for it in traceback.extract_tb(error.__traceback__) if it.filename in keys]
        text, place, line = str(error), Place(), ""
        if isinstance(error, SyntaxError) and error.filename in keys:
            key, text, line = keys[error.filename], error.msg, (error.text or "").rstrip()
            place = Place(error.lineno or 0, error.offset or 1)
        elif frames:
            last = frames.pop()
            key, place, line = keys[last.filename], Place(last.lineno or 0, 1), last.line or ""
        callers = "".join(f"\n  from {keys[it.filename]}:{it.lineno}" for it in frames[::-1][:12])
        return Problem(
            f"{type(error).__name__}: {text}{callers}", key, place, line, code=Code.PYTHON_ERROR
        )

    def is_own(self, name: str) -> bool:
        """Whether `import name` means one of the project's files."""
        return not name.startswith("wireplay") and self._exists(name.partition(".")[0])

    def source_of(self, name: str) -> str | None:
        """The key of a module's file."""
        stem = name.replace(".", "/")
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            if path in self._files.overlay or (self._files.root / path).is_file():
                return self._files.key_of(path)
        return None

    def _exists(self, name: str) -> bool:
        folder = self._files.root / name.replace(".", "/")
        is_code_folder = name not in sys.stdlib_module_names and any(folder.glob("*.py"))
        return name in self._loaded or bool(self.source_of(name)) or is_code_folder

    def _module(self, name: str) -> ModuleType:
        parent_name, _, last = name.rpartition(".")
        parent = self._module(parent_name) if name and name not in self._loaded else None
        if name in self._loaded:
            return self._loaded[name]
        if name and not self._exists(name):
            raise ModuleNotFoundError(f"No module named {name!r}")
        key = self.source_of(name) if name else None
        if key and not self._afresh and (imported := self._already_imported(name, key)):
            return imported
        module = ModuleType(f"{self._package}.{name}".rstrip("."))
        is_package = key is None or key.endswith("/__init__.py")
        module.__package__ = module.__name__ if is_package else module.__name__.rpartition(".")[0]
        self._loaded[name] = sys.modules[module.__name__] = module
        if key is not None:
            module.__file__ = file = str(self._files.root / key)
            self._keys[file] = key
            vars(module)["__builtins__"] = self._builtins
            try:
                self.texts[key] = text = self._files.text(key)
                exec(compile(text, file, "exec", dont_inherit=True), vars(module))
            except BaseException:
                del self._loaded[name], sys.modules[module.__name__]
                raise
        if parent is not None:
            setattr(parent, last, module)
        return module

    def _already_imported(self, name: str, key: str) -> ModuleType | None:
        """A script in the project may have imported it, and its classes must be the same ones."""
        file = getattr(sys.modules.get(name), "__file__", None)
        is_same = file and Path(file).resolve() == (self._files.root / key).resolve()
        return sys.modules[name] if is_same and key not in self._files.overlay else None

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if level:
            full = resolve_name("." * level + name, (globals or {}).get("__package__"))
            name = full.partition(".")[2]
        self._asked_for.update(map(_top_name, [name] if name else fromlist or ()))
        if not level and not self.is_own(name):
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        module = self._module(name)
        for member in fromlist or ():
            inner = f"{name}.{member}".lstrip(".")
            if member != "*" and not hasattr(module, member) and self._exists(inner):
                self._module(inner)
        return module if fromlist else self._module(name.partition(".")[0])
