"""Definitions, references, symbols and semantic tokens."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial

from lsprotocol import types as lsp

from wireplay.authoring.text import navigation
from wireplay.authoring.text.highlighting import LITERALS, highlights
from wireplay.authoring.text.outline import Heading, outline
from wireplay.authoring.text.spans import Location
from wireplay.authoring.text.subjects import Role, Subject
from wireplay.lsp.positions import ClientText
from wireplay.lsp.projects import OpenFile, OpenProject
from wireplay.lsp.server import Server

_MOST_SYMBOLS = 1000
_LONGEST_TEXT = 200_000  # for symbols and tokens, which a client asks for after each edit
_Kind = lsp.SymbolKind
# Each role's kind of symbol, and its type of semantic token.
_ROLES: dict[str, tuple[lsp.SymbolKind, str]] = {
    Role.KEYWORD: (_Kind.Key, "keyword"),
    Role.NAMESPACE: (_Kind.Module, "namespace"),
    Role.TYPE: (_Kind.Class, "type"),
    Role.COMPONENT: (_Kind.Class, "class"),
    Role.RECORD: (_Kind.Struct, "struct"),
    Role.ENUM: (_Kind.Enum, "enum"),
    Role.CHOICE: (_Kind.EnumMember, "enumMember"),
    Role.STATE: (_Kind.Namespace, "enumMember"),
    Role.FIELD: (_Kind.Field, "property"),
    Role.VARIABLE: (_Kind.Variable, "variable"),
    Role.CONST: (_Kind.Constant, "variable"),
    Role.LOCAL: (_Kind.Variable, "variable"),
    Role.PIN: (_Kind.Variable, "parameter"),
    Role.FUNC: (_Kind.Function, "function"),
    Role.NODE: (_Kind.Function, "function"),
    Role.EVENT: (_Kind.Event, "event"),
    Role.FILE: (_Kind.File, "string"),
    Role.OBJECT: (_Kind.Object, "variable"),
    Role.NAME: (_Kind.String, "string"),
}
_TOKEN_TYPES = list(dict.fromkeys([*(token for _, token in _ROLES.values()), *LITERALS]))
_LEGEND = lsp.SemanticTokensLegend(_TOKEN_TYPES, ["declaration", "readonly"])


def add_finding(server: Server) -> None:
    def subject_at(file: OpenFile, position: lsp.Position) -> Subject | None:
        place = server.text_of(*file).place(position)
        found = navigation.mention_at(file.project, file.key, place)
        return found.subject if found else None

    def located(owner: OpenProject, found: list[Location]) -> list[lsp.Location]:
        text_of = cache(partial(server.text_of, owner))
        return [lsp.Location(owner.uri(file), text_of(file).range(span)) for file, span in found]

    @server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
    def definition(params: lsp.DefinitionParams) -> list[lsp.Location] | None:
        file = server.file(params.text_document)
        if file is None or (subject := subject_at(file, params.position)) is None:
            return None
        return located(file.owner, navigation.definitions(file.project, subject))

    @server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
    def references(params: lsp.ReferenceParams) -> list[lsp.Location] | None:
        file = server.file(params.text_document)
        if file is None or (subject := subject_at(file, params.position)) is None:
            return None
        found = navigation.references(file.project, file.key, subject)
        if not params.context.include_declaration and subject.role is not Role.NAME:
            declarations = navigation.definitions(file.project, subject)
            found = [each for each in found if each not in declarations]
        return located(file.owner, found)

    @server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def document_symbols(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol] | None:
        if (file := server.file(params.text_document)) is None or _is_too_long(*file):
            return None
        return _symbols(server.text_of(*file), outline(file.project, file.key))

    @server.feature(lsp.WORKSPACE_SYMBOL)
    def workspace_symbols(params: lsp.WorkspaceSymbolParams) -> list[lsp.SymbolInformation]:
        found = (it for owner in server.projects.all() for it in matching(owner, params.query))
        return [each for each, _ in zip(found, range(_MOST_SYMBOLS), strict=False)]

    def matching(owner: OpenProject, query: str) -> Iterator[lsp.SymbolInformation]:
        is_project = owner.project.files.is_project
        for key in owner.project.files.keys() if is_project else owner.uris:
            if _is_too_long(owner, key):
                continue
            text = server.text_of(owner, key)
            headings = [(each, "") for each in outline(owner.project, key, with_ends=False)]
            for each, parent in headings:  # which grows as it goes
                headings += [(child, each.name) for child in each.children]
                letters = iter(each.name.casefold())
                if each.role is not Role.COMPONENT and all(
                    it in letters for it in query.casefold()
                ):
                    yield lsp.SymbolInformation(
                        location=lsp.Location(owner.uri(key), text.range(each.span)),
                        name=each.name,
                        kind=_ROLES[each.role][0],
                        container_name=parent or None,
                    )

    @server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
    def semantic_tokens(params: lsp.SemanticTokensParams) -> lsp.SemanticTokens | None:
        if (file := server.file(params.text_document)) is None or _is_too_long(*file):
            return None
        text, last, numbers = server.text_of(*file), lsp.Position(0, 0), []
        for span, kind, is_declaration in highlights(file.project, file.key):
            start, end = text.position(span.place), text.position(span.end)
            numbers += [
                start.line - last.line,
                start.character - last.character * (start.line == last.line),
                end.character - start.character,
                _TOKEN_TYPES.index(_ROLES[kind][1] if kind in _ROLES else kind),
                is_declaration + 2 * (kind == Role.CONST),
            ]
            last = start
        return lsp.SemanticTokens(numbers)


def _is_too_long(owner: OpenProject, key: str) -> bool:
    return len(owner.text(key)) > _LONGEST_TEXT


def _symbols(text: ClientText, headings: Sequence[Heading]) -> list[lsp.DocumentSymbol]:
    return [
        lsp.DocumentSymbol(
            name=each.name,
            kind=_ROLES[each.role][0],
            range=text.between(each.span.place, each.end),
            selection_range=text.range(each.span),
            detail=each.detail or None,
            children=_symbols(text, each.children),
        )
        for each in headings
    ]
