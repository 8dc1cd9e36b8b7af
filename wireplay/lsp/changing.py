"""Renames, formatting and quick fixes. The client makes the edits; the server writes no file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from wireplay.authoring.text import renaming
from wireplay.authoring.text.formatting import formatted
from wireplay.authoring.text.navigation import mention_at
from wireplay.authoring.text.spans import quick_fix
from wireplay.authoring.text.subjects import Mention
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.renaming import rename_paths
from wireplay.lsp.projects import OpenFile, OpenProject, key_in, path_of
from wireplay.lsp.server import Server, diagnostics
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError

_ANY_FILE = lsp.FileOperationRegistrationOptions(
    [lsp.FileOperationFilter(lsp.FileOperationPattern("**"), "file")]
)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise JsonRpcException(refusal.reason, lsp.LSPErrorCodes.RequestFailed) from None


def _leaves_its_layout(move: lsp.FileRename, moves: Sequence[lsp.FileRename]) -> bool:
    """A graph's positions and comment boxes are in a file beside it."""
    layout = path_of(f"{move.old_uri}.layout")
    is_moving = any(each.old_uri == f"{move.old_uri}.layout" for each in moves)
    return layout is not None and layout.is_file() and not is_moving


def add_changing(server: Server) -> None:
    def edits(owner: OpenProject, texts: dict[str, str]) -> dict[str, list[lsp.TextEdit]]:
        return {
            owner.uri(key): server.text_of(owner, key).edits_to(it) for key, it in texts.items()
        }

    def warn(words: str) -> None:
        server.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Warning, words))

    def named_at(file: OpenFile | None, position: lsp.Position) -> tuple[OpenFile, Mention]:
        found = file and mention_at(file.project, file.key, server.text_of(*file).place(position))
        if not file or not found:
            raise Refusal("there is no name here, or it is not declared")
        return file, found

    @server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(params: lsp.PrepareRenameParams) -> lsp.Range:
        with _refusing():
            file, found = named_at(server.file(params.text_document), params.position)
            renaming.home_to_rename(found.subject)
        return server.text_of(*file).range(found.span)

    @server.feature(lsp.TEXT_DOCUMENT_RENAME)
    def rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit:
        with _refusing():
            file, found = named_at(server.file(params.text_document), params.position)
            texts, notes = renaming.rename(file.project, found.subject, params.new_name.strip())
        for note in notes:
            warn(note)
        return lsp.WorkspaceEdit(edits(file.owner, texts))

    @server.feature(lsp.WORKSPACE_WILL_RENAME_FILES, _ANY_FILE)
    def rename_files(params: lsp.RenameFilesParams) -> lsp.WorkspaceEdit | None:
        moves: dict[OpenProject, dict[str, str]] = {}
        for each in params.files:
            old, new = path_of(each.old_uri), path_of(each.new_uri)
            owner = server.projects.around(old.parent) if old else None
            if old and new and owner and new.is_relative_to(owner.project.root):
                moves.setdefault(owner, {})[key_in(owner.project, old)] = key_in(owner.project, new)
        changes: dict[str, list[lsp.TextEdit]] = {}
        layouts = [
            lsp.RenameFile(f"{each.old_uri}.layout", f"{each.new_uri}.layout")
            for each in params.files
            if _leaves_its_layout(each, params.files)
        ]
        for owner, moved in moves.items():
            change = Change(owner.project)
            try:
                for old_key, new_key in moved.items():
                    rename_paths(owner.project, old_key, new_key, change)
                changes |= edits(owner, change.texts)
            except Refusal as refusal:
                warn(f"The paths in other files were not changed: {refusal.reason}")
        can = (
            server.client_capabilities.workspace
            and server.client_capabilities.workspace.workspace_edit
        )
        if not (layouts and can and "rename" in (can.resource_operations or ())):
            return lsp.WorkspaceEdit(changes) if changes else None
        unversioned = lsp.OptionalVersionedTextDocumentIdentifier
        steps = [lsp.TextDocumentEdit(unversioned(uri=uri), it) for uri, it in changes.items()]
        return lsp.WorkspaceEdit(document_changes=[*steps, *layouts])

    @server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
    def formatting(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
        if (file := server.file(params.text_document)) is None:
            return None
        try:
            return server.text_of(*file).edits_to(formatted(file.owner.text(file.key), file.key))
        except GraphError:  # which is shown already; an editor may ask at every save
            return None

    quick_fixes = lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix])

    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)
    def code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction] | None:
        if (file := server.file(params.text_document)) is None:
            return None
        text, found = server.text_of(*file), []
        lines = range(params.range.start.line + 1, params.range.end.line + 2)
        for problem in file.owner.problems().get(file.key, ()):
            if problem.place.line in lines and (fix := quick_fix(problem)):
                edit = lsp.TextEdit(text.range(fix[0]), fix[1])
                found.append(
                    lsp.CodeAction(
                        f"Change to `{fix[1].strip(chr(34))}`",
                        lsp.CodeActionKind.QuickFix,
                        diagnostics(text, [problem]),
                        is_preferred=True,
                        edit=lsp.WorkspaceEdit({params.text_document.uri: [edit]}),
                    )
                )
        return found
