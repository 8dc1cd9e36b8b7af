"""The images that a project's cameras draw into, and uses of one that no camera has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from wireplay.project.files import SOURCE_SUFFIXES
from wireplay.project.project import Project
from wireplay_engine.rendering.image_files import CAMERA_PREFIX
from wireplay_graphs.problems import Code, GraphError, Place, Problem, did_you_mean

# With no quoted name after it, the game works one out, which is found as "".
_GIVEN = re.compile(r'\bimage_name"?\s*[=:]\s*(?:"([^"\\\n{]+)"(?!\s*\+)|(?!""|[\s=]))')
_USED = re.compile(rf'"{CAMERA_PREFIX}([^"\\\n{{]+)"(?!\s*\+)')


def camera_images(project: Project) -> list[str]:
    return [CAMERA_PREFIX + name for name in sorted(_names_in(project)) if name]


def camera_image_warnings(project: Project, key: str) -> Iterator[Problem]:
    """For a graph, a scene or a prefab."""
    text = project.files.text(key)
    if CAMERA_PREFIX not in text or "" in (names := _names_in(project)):
        return
    for number, line in enumerate(text.split("\n"), 1):
        for use in () if line.lstrip().startswith("#") else _USED.finditer(line):
            if use[1] not in names:
                hint = did_you_mean(use[1], sorted(names))
                message = f'no Camera in this project has the `image_name` "{use[1]}"' + hint
                place = Place(number, use.start() + 1)
                yield Problem(message, key, place, line, is_warning=True, code=Code.BAD_VALUE)


def _names_in(project: Project) -> set[str]:
    """Each file has a summary of its own, so that an edit has only that file searched again."""
    files, dependencies = project.files, project.dependencies

    def given_in(key: str) -> set[str]:
        with suppress(GraphError):
            text = files.text(key)
            return set(_GIVEN.findall(text)) if "image_name" in text else set()
        return set()

    def find() -> set[str]:
        keys = files.keys((*SOURCE_SUFFIXES, ".py"))
        found = (dependencies.summary(("images in", it), partial(given_in, it)) for it in keys)
        return set[str]().union(*found)

    return dependencies.summary(("camera images",), find)
