"""The server's life: its open files, its trust, and the problems that it publishes."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

import wireplay
from wireplay.lsp.positions import ClientText
from wireplay.lsp.projects import OpenFile, OpenProject, Projects, path_of
from wireplay_graphs.problems import Problem

_QUIET_SECONDS = 0.15  # of typing, before the project is checked
_DISK_SECONDS = 0.25


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts: pygls would apply a part at lines that it also splits at U+2028 and the like.
        super().__init__("wireplay", wireplay.__version__, lsp.TextDocumentSyncKind.Full)
        self.projects = Projects()
        self.is_trusted = False
        self._published: dict[str, list[lsp.Diagnostic]] = {}
        self._timer: asyncio.TimerHandle | None = None

    def file(self, document: lsp.TextDocumentIdentifier) -> OpenFile | None:
        if self.projects.follow_disk():
            self.check_soon()
        return self.projects.files.get(document.uri)

    def text_of(self, owner: OpenProject, file: str) -> ClientText:
        return ClientText(owner.text(file), self.workspace.position_codec)

    def follow_folders(self) -> None:
        """The client's trust is for the folders of its workspace, and not for any file it opens."""
        uris = [*self.workspace.folders] or [self.workspace.root_uri or ""]
        folders = [Path(os.path.realpath(path)) for path in map(path_of, uris) if path]
        self.projects.trusted = folders if self.is_trusted else ()
        for folder in folders:
            self.projects.around(folder)
        self.check_soon()

    def watch_disk(self) -> None:
        asyncio.get_running_loop().call_later(_DISK_SECONDS, self.watch_disk)
        if self.projects.follow_disk():
            self.check_soon()

    def check_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_QUIET_SECONDS, self._publish)

    def _publish(self) -> None:
        """For every file, open or not, whose problems have changed."""
        found: dict[str, list[lsp.Diagnostic]] = {uri: [] for uri in self.projects.files}
        for owner in self.projects.all():
            for key, problems in owner.problems().items():
                is_its_own = owner.project.files.is_project or key in owner.uris
                if is_its_own:
                    found[owner.uri(key)] = diagnostics(self.text_of(owner, key), problems)
        for uri in self._published | found:
            if self._published.get(uri) != (now := found.get(uri, [])):
                self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, now))
        self._published = found


def diagnostics(text: ClientText, problems: Iterable[Problem]) -> list[lsp.Diagnostic]:
    severities = lsp.DiagnosticSeverity
    return [
        lsp.Diagnostic(
            text.between(each.place, each.end),
            each.message,
            severities.Warning if each.is_warning else severities.Error,
            each.code.name.lower().replace("_", "-"),
            source="wireplay",
        )
        for each in problems
    ]


def add_lifecycle(server: Server) -> None:
    @server.feature(lsp.INITIALIZE)
    def initialize(params: lsp.InitializeParams) -> None:
        options = params.initialization_options
        server.is_trusted = isinstance(options, dict) and options.get("trusted") is True

    @server.feature(lsp.INITIALIZED)
    def initialized(params: lsp.InitializedParams) -> None:
        server.follow_folders()
        server.watch_disk()

    @server.feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: lsp.DidChangeWorkspaceFoldersParams) -> None:
        server.follow_folders()

    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: lsp.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        server.projects.open(document.uri, document.text, document.language_id)
        server.check_soon()

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: lsp.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes[-1:]:
            server.projects.change(params.text_document.uri, change.text)
        server.check_soon()

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        server.projects.close(params.text_document.uri)
        server.check_soon()
