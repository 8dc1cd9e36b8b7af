"""Checking a project whose Python modules must not be run."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from wireplay_graphs.problems import Code, Problem

if TYPE_CHECKING:
    from wireplay.project.project import Project

_WORD = re.compile(r"\w+")
_QUOTED_NAME = re.compile(r"`([^`]+)`")
_UNKNOWNS = (Code.UNKNOWN_NAME, Code.UNKNOWN_NODE, Code.UNKNOWN_TYPE, Code.UNKNOWN_EVENT)


def notice(project: Project) -> Problem:
    message = "these are not run until the project is trusted, so their names are not checked"
    return replace(project.config.problem("modules", Code.UNUSABLE, message), is_warning=True)


def words_in_python(project: Project) -> frozenset[str]:
    """Any of these may be the name of a node, a component or a hook."""

    def find() -> frozenset[str]:
        words = {word for text in project.files.python_texts() for word in _WORD.findall(text)}
        return frozenset(words | {word.removeprefix("on_") for word in words})

    return project.dependencies.result(("words in Python",), find)


def may_be_defined(problem: Problem, words: frozenset[str]) -> bool:
    """Whether a problem is only that a name is unknown, which a module may define."""
    name = _QUOTED_NAME.search(problem.message) if problem.code in _UNKNOWNS else None
    return name is not None and name[1].rpartition(".")[2] in words
