"""Where a node, a component or one of its members is written in Python."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from wireplay.authoring.text.spans import Location, name_from
from wireplay.authoring.text.subjects import InPython
from wireplay.project.project import Project
from wireplay_graphs.problems import GraphError, Place
from wireplay_graphs.text.files import read_text

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def python_home(project: Project, thing: InPython) -> Location | None:
    """Of a member that the source does not spell out, its class's."""
    with suppress(TypeError, OSError, SyntaxError, GraphError):
        owner = inspect.unwrap(thing.owner) if inspect.isfunction(thing.owner) else thing.owner
        path = Path(inspect.getfile(owner))  # type: ignore[arg-type]
        text = read_text(path)
        names = [it for it in getattr(owner, "__qualname__", "").split(".") if it != "<locals>"]
        scope: ast.AST = _parsed(text)
        found = None
        for name in filter(None, (*names, thing.member)):
            if (inner := next(_declarations(scope, name), None)) is None:
                break
            scope, found = inner, name_from(text.split("\n"), Place(inner.lineno, 1), name)
        is_own = path.is_relative_to(project.root)
        file = path.relative_to(project.root).as_posix() if is_own else str(path)
        return Location(file, found) if found else None
    return None


@lru_cache(maxsize=8)
def _parsed(text: str) -> ast.Module:
    return ast.parse(text)


def _declarations(scope: ast.AST, name: str) -> Iterator[ast.stmt]:
    """Also inside its `if`s and `try`s."""
    for each in ast.iter_child_nodes(scope):
        if isinstance(each, _SCOPES):
            yield from [each] if each.name == name else ()
        elif isinstance(each, ast.Assign | ast.AnnAssign):
            targets = each.targets if isinstance(each, ast.Assign) else [each.target]
            yield from (each for it in targets if isinstance(it, ast.Name) and it.id == name)
        elif isinstance(each, ast.stmt):
            yield from _declarations(each, name)
