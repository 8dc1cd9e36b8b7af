"""The images that a project's cameras draw into, for lists of pictures to choose from."""

from __future__ import annotations

import re
from contextlib import suppress

from wireplay.project.project import Project
from wireplay_engine.rendering.image_files import CAMERA_PREFIX
from wireplay_graphs.problems import GraphError

_NAMED = re.compile(r'\bimage_name\s*=\s*"([^"\\\n]+)"')


def camera_images(project: Project) -> list[str]:
    names: set[str] = set()
    for key in project.files.keys((".scene", ".prefab")):
        with suppress(GraphError):
            names.update(_NAMED.findall(project.files.text(key)))
    return [CAMERA_PREFIX + name for name in sorted(names)]
