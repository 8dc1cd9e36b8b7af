"""What the commands say on standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wireplay_graphs.problems import GraphError, Problem

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


class Failure(Exception):
    """The command cannot go on. It ends with this message and status 1."""

    def __str__(self) -> str:
        return f"error: {self.args[0]}"


def say(message: object) -> None:
    print(message, file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def counted_errors(scene: Scene) -> str:
    """With their repeats."""
    return counted(sum(error.count for error in scene.errors), "run-time error")


def how_to_install(extra: str) -> str:
    """Wireplay is installed from a clone: asking for it by name could fetch a stranger's code."""
    clone = Path(__file__).parents[2]
    if (clone / "pyproject.toml").is_file():
        return f'in {clone}, run: pip install -e ".[{extra}]"'
    return f'in your clone of Wireplay, run: pip install ".[{extra}]"'


def as_seen_from_here(problems: Iterable[Problem], root: Path) -> list[Problem]:
    """With paths that start at the current folder, so that a terminal can open them."""

    def shown(file: str) -> str:
        path, here = root / file, Path.cwd().resolve()
        return os.fspath(path.relative_to(here) if path.is_relative_to(here) else path)

    return [replace(problem, file=shown(problem.file)) for problem in problems]


@contextmanager
def problems_in(root: Path) -> Iterator[None]:
    """Around work on a project, whose errors name files by their keys."""
    try:
        yield
    except GraphError as error:
        raise GraphError(as_seen_from_here(error.problems, root)) from None
