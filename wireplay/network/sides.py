"""What both sides work out from their own copy of a project."""

from __future__ import annotations

import hashlib

from wireplay.project.config import CONFIG_FILE
from wireplay.project.modules import module_name
from wireplay.project.project import Project
from wireplay_graphs.checking.unit import Event, Variable
from wireplay_graphs.compiler.context import Context
from wireplay_graphs.compiler.lowering import Observer
from wireplay_graphs.ir import code
from wireplay_graphs.ir.values import load, when
from wireplay_graphs.model import Kind
from wireplay_graphs.problems import GraphError
from wireplay_nodes.library.network import IS_REMOTE, IS_SERVER

_ROOTS_FOR_SHOWING = ("pre_render", "render", "refresh", "validate")


class Side(Observer):
    """Makes the roots that are not for this side return at once.

    They are not left out, since a scene file may name them, and one graph may be on both
    networked objects and others.
    """

    def __init__(self, is_server: bool) -> None:
        self._is_server = is_server

    def reached(self, context: Context, node_id: int) -> None:
        root, builder = context.root, context.builder
        if node_id != root.node or root.kind is not Kind.ON:
            return
        modifier = root.unit.model[node_id].modifier
        if self._is_server:
            if modifier != "client":
                return
            is_skipped = load(builder, IS_SERVER)
        elif modifier == "server":
            is_skipped = ~load(builder, IS_SERVER)
        elif modifier == "client" or root.name in _ROOTS_FOR_SHOWING:
            for state in root.unit.states.choices:  # for following the server's state
                context.lowering.transition(root.unit, state)
            return
        else:
            is_skipped = load(builder, IS_REMOTE, context.object_row)
        with when(is_skipped):
            builder.block.append(code.Return(()))


class Shared:
    """Make it before the project compiles any graph. Raises GraphError."""

    def __init__(self, project: Project, is_server: bool) -> None:
        project.library.observer = Side(is_server)
        self.project = project
        self.events: dict[str, Event] = {}
        self.globals: dict[str, Variable] = {}
        files = project.files
        self.keys = files.keys() if files.is_project else files._named_by_lone_file()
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
