"""What both sides work out from their own copy of a project."""

from __future__ import annotations

import hashlib

from wireplay.network.sides import Side
from wireplay.project.config import CONFIG_FILE
from wireplay.project.modules import module_name
from wireplay.project.project import Project
from wireplay_graphs.checking.unit import Event, Variable
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import GraphError, Problem


class Shared:
    """Make it before the project compiles any graph. Raises GraphError."""

    def __init__(self, project: Project, is_server: bool) -> None:
        project.library.observer = Side(is_server)
        self.project = project
        self.events: dict[str, Event] = {}
        self.globals: dict[str, Variable] = {}
        files = project.files
        self.keys = files.source_keys()
        # Files are read when first used, which could be after an edit that the other side lacks.
        tables = files.tables_named_by(self.keys)
        files.overlay |= {key: files.text(key) for key in (*self.keys, *tables)}
        for key in files.sharing():
            self._find_synced(key)
        self._require_sound_globals()
        digest = hashlib.sha256()
        modules = (project.modules.source_of(module_name(it)) for it in project.config.modules)
        others = [CONFIG_FILE, *filter(None, modules)] if files.is_project else []
        for key in (*sorted(self.keys), *sorted(tables), *others):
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
                known = self.globals.get(member.name)
                self.globals[member.name] = known if known and self._errors_of(member) else member

    def _require_sound_globals(self) -> None:
        """Every `sync global` is sent, so its graph is needed even if no object uses it."""
        for name, variable in self.globals.items():
            if errors := self._errors_of(variable):
                raise GraphError(errors)
            self.project.library.global_code(name)

    def _errors_of(self, variable: Variable) -> list[Problem]:
        problems = self.project.library.workspace.problems(variable.unit)
        return [problem for problem in problems if not problem.is_warning]
