"""What both sides work out from their own copy of a project."""

from __future__ import annotations

import hashlib

from wireplay.network.sides import Side
from wireplay.project.config import CONFIG_FILE
from wireplay.project.modules import module_name
from wireplay.project.project import Project
from wireplay_graphs.checking.unit import Event, Variable
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import GraphError


class Shared:
    """Make it before the project compiles any graph. Raises GraphError."""

    def __init__(self, project: Project, is_server: bool) -> None:
        project.library.observer = Side(is_server)
        self.project = project
        self.events: dict[str, Event] = {}
        self.globals: dict[str, Variable] = {}
        files = project.files
        self.keys = files.keys() if files.is_project else files._named_by_lone_file()
        # Files are read when first used, which could be after an edit that the other side lacks.
        files.overlay |= {key: files.text(key) for key in self.keys}
        for key in files.sharing():
            self._find_synced(key)
        digest = hashlib.sha256()
        modules = (project.modules.source_of(module_name(it)) for it in project.config.modules)
        others = [CONFIG_FILE, *filter(None, modules)] if files.is_project else []
        for key in (*sorted(self.keys), *others):
            digest.update(repr((key, files.text(key))).encode())
        self.fingerprint = digest.hexdigest()

    def _find_synced(self, key: str) -> None:
        try:
            unit = self.project.library.workspace.check(key)
        except GraphError:  # reported if the game uses that file
            return
        for node_id, member in unit.members.items():
            if unit.model[node_id].modifier != "sync":
                continue
            if isinstance(member, Event):
                self.events[member.name] = member
            elif isinstance(member, Variable) and member.kind is Kind.GLOBAL:
                self.globals[member.name] = member
