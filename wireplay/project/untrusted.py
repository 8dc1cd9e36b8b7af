"""Checking a project whose Python modules must not be run."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from wireplay_graphs.problems import Code, Problem

if TYPE_CHECKING:
    from wireplay.project.project import Project
    from wireplay_graphs.registry import Registry

_WORD = re.compile(r"\w+")
_CALLED = re.compile(r"(\w+)\(")
# The name at the end of a node's path, or with no path that of its function.
_NODE = re.compile(r"""@(?:\w+\.)?node\b(?:\(\s*["'][^"'\n]*?(\w+)["']|[^@]*?def\s+(\w+))""")
_MISFITS = (Code.WRONG_ARGUMENTS, Code.WRONG_TYPE, Code.UNKNOWN_PIN, Code.MISPLACED, Code.NO_EFFECT)
_UNKNOWNS = (Code.UNKNOWN_NAME, Code.UNKNOWN_NODE, Code.UNKNOWN_TYPE, Code.UNKNOWN_EVENT)


def notice(project: Project) -> Problem:
    message = "these are not run until the project is trusted, so their names are not checked"
    return replace(project.config.problem("modules", Code.UNUSABLE, message), is_warning=True)


class PythonNames(NamedTuple):
    """Any of the `words` may name a node, a component or a hook. The `nodes` do name nodes."""

    words: frozenset[str]
    nodes: frozenset[str]


def names_in_python(project: Project) -> PythonNames:
    def find() -> PythonNames:
        text = "\n".join(project.files.python_texts())
        words = set(_WORD.findall(text))
        nodes = (path or function for path, function in _NODE.findall(text))
        words |= {word.removeprefix("on_") for word in words}
        return PythonNames(frozenset(words), frozenset(nodes))

    return project.dependencies.result(("names in Python",), find)


def may_be_defined(problem: Problem, names: PythonNames, registry: Registry) -> bool:
    """Whether a problem may only come from not knowing what a module defines."""
    line = problem.source_line
    written = _WORD.match(line, max(problem.place.column - 1, 0))
    name = written[0] if written else ""
    if problem.code in _UNKNOWNS:
        return name in names.words
    if problem.code is Code.UNKNOWN_MEMBER:  # as `a.f()` means `f(a)`
        return name in names.nodes
    hidden = (it for it in _CALLED.findall(line) if it in names.nodes and it in registry.nodes)
    return problem.code in _MISFITS and any(hidden)  # a game's node hides a built-in one
