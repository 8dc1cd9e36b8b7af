"""Warning of a joint that has a Body at neither end."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from wireplay.project.hosts import Lineage, lineage_at, lineages
from wireplay.project.project import Project
from wireplay.project.templates import ComponentTemplate, Ref, Template
from wireplay_engine.physics.body import Body
from wireplay_engine.physics.joint import Joint
from wireplay_graphs.problems import Code, GraphError, Problem

_MAY_MEND = re.compile(r"\badd(?:_component)?\(\s*(?:\w+\.)*\w*Body\b|\.other\s*=[^=]")
_MESSAGE = "this joint holds nothing; add a Body to `{}`, or set `other` to an object that has one"


def joint_warnings(project: Project, scene: Template) -> Iterator[Problem]:
    """Only for a scene's own joints, since a prefab may be spawned under a body."""
    if not scene.key.lower().endswith(".scene") or "Joint" not in project.files.text(scene.key):
        return
    for lineage in lineages(scene):
        for joint in (it for it in lineage[-1].components if issubclass(it.kind, Joint)):
            file, entry = joint.origins[-1]
            if file == scene.key and _is_loose(joint, lineage) and not _game_may_mend(project):
                message, line = (
                    _MESSAGE.format(lineage[-1].name),
                    scene.document.line_at(entry.place),
                )
                yield Problem(
                    message, file, entry.place, line, is_warning=True, code=Code.MISSING_COMPONENT
                )


def _is_loose(joint: ComponentTemplate, lineage: Lineage) -> bool:
    holders = lineage
    if isinstance(other := joint.fields.get("other"), Ref):
        if not other.is_resolved:
            return False
        holders += lineage_at(other, lineage)
    kinds = (it.kind for each in holders for it in each.components)
    return joint.enabled and not any(issubclass(kind, Body) for kind in kinds)


def _game_may_mend(project: Project) -> bool:
    """Whether a graph or a module adds a Body, or sets a joint's other end, as the game runs."""

    def find() -> bool:
        texts = project.files.python_texts()
        for key in project.files.keys((".graph",)):
            with suppress(GraphError):
                texts.append(project.files.text(key))
        return any(map(_MAY_MEND.search, texts))

    return project.dependencies.summary(("mends joints",), find)
