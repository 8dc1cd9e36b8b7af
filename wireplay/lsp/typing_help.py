"""Completion, hover and signature help."""

from __future__ import annotations

from lsprotocol import types as lsp

from wireplay.authoring.text.completion import call_help, complete
from wireplay.authoring.text.navigation import mention_at
from wireplay.authoring.text.subjects import Role, Subject
from wireplay.lsp.server import Server

_Kind = lsp.CompletionItemKind
_KINDS = {
    Role.KEYWORD: _Kind.Keyword,
    Role.NAMESPACE: _Kind.Module,
    Role.TYPE: _Kind.Class,
    Role.COMPONENT: _Kind.Class,
    Role.RECORD: _Kind.Struct,
    Role.ENUM: _Kind.Enum,
    Role.CHOICE: _Kind.EnumMember,
    Role.STATE: _Kind.EnumMember,
    Role.FIELD: _Kind.Field,
    Role.VARIABLE: _Kind.Variable,
    Role.CONST: _Kind.Constant,
    Role.LOCAL: _Kind.Variable,
    Role.PIN: _Kind.Variable,
    Role.FUNC: _Kind.Function,
    Role.NODE: _Kind.Function,
    Role.EVENT: _Kind.Event,
    Role.FILE: _Kind.File,
    Role.OBJECT: _Kind.Reference,
    Role.NAME: _Kind.Value,
}


def add_typing_help(server: Server) -> None:
    @server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions([".", '"']))
    def completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem] | None:
        if (file := server.file(params.text_document)) is None:
            return None
        text = server.text_of(*file)
        span, suggestions = complete(file.project, file.key, text.place(params.position))
        replaced = text.range(span)
        return [
            lsp.CompletionItem(
                written.rstrip(" :"),
                kind=_KINDS[subject.role],
                detail=subject.signature,
                documentation=_markdown(subject.doc),
                sort_text=f"{number:05}",
                text_edit=lsp.TextEdit(replaced, written),
            )
            for number, (subject, written) in enumerate(suggestions)
        ]

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        if (file := server.file(params.text_document)) is None:
            return None
        text = server.text_of(*file)
        if (found := mention_at(file.project, file.key, text.place(params.position))) is None:
            return None
        words = f"```wireplay-graph\n{found.subject.signature}\n```\n{found.subject.doc}".rstrip()
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, words), text.range(found.span))

    @server.feature(lsp.TEXT_DOCUMENT_SIGNATURE_HELP, lsp.SignatureHelpOptions(["(", ","], ["="]))
    def signature_help(params: lsp.SignatureHelpParams) -> lsp.SignatureHelp | None:
        if (file := server.file(params.text_document)) is None:
            return None
        place = server.text_of(*file).place(params.position)
        if (found := call_help(file.project, file.key, place)) is None:
            return None
        forms = [_signature(server, subject, pin) for subject, pin in found.forms]
        return lsp.SignatureHelp(forms, found.likeliest, forms[found.likeliest].active_parameter)


def _signature(server: Server, subject: Subject, active: int | None) -> lsp.SignatureInformation:
    label, units = subject.signature, server.workspace.position_codec.client_num_units
    pins, end = [], len(label)
    for pin in reversed(subject.pins):  # from the back, as a method's first pin is not among them
        end = max(label.rfind(pin.signature, 0, end), 0)
        span = units(label[:end]), units(label[: end + len(pin.signature)])
        pins.append(lsp.ParameterInformation(span, _markdown(pin.doc)))
    # An index past the last pin marks none.
    index = len(pins) if active is None else active
    return lsp.SignatureInformation(label, _markdown(subject.doc), pins[::-1], index)


def _markdown(words: str) -> lsp.MarkupContent | None:
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, words) if words else None
