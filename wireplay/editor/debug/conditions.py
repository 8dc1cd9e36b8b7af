"""Asking for a breakpoint's condition."""

from __future__ import annotations

from wireplay.debugging.breakpoints import Breakpoint
from wireplay.debugging.expressions import Expression
from wireplay.debugging.outline import Outline
from wireplay.editor.state.editor import Editor, Question
from wireplay_graphs.checking.workspace import Workspace
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.parser import read_model
from wireplay_graphs.types import BOOL


def ask_for_condition(editor: Editor, breakpoint: Breakpoint, is_new: bool = False) -> None:
    breakpoints = editor.breakpoints

    def accept() -> None:
        if text := (question.entry or "").strip():
            _check_condition(editor, breakpoint, text)
        breakpoint.condition, breakpoint.is_enabled = text, True
        if is_new:
            breakpoints.all.append(breakpoint)
        breakpoints.changed()

    if is_new:  # until the question is answered
        breakpoints.remove(breakpoint)
    about = (
        "It stops only when this is true. Write it as in the graph, over the locals and "
        "variables in sight. With nothing here, it always stops."
    )
    answers = {"Set": accept, "Cancel": None}
    editor.ask(question := Question("Condition", about, answers, breakpoint.condition))


def _check_condition(editor: Editor, breakpoint: Breakpoint, text: str) -> None:
    try:
        files, key = editor.project.files, breakpoint.file
        workspace = Workspace(editor.project.registry, files)
        unit = workspace.check(key, read_model(files.text(key), key))  # which the condition joins
    except GraphError as error:
        raise Refusal(f"Mend this first: {error.problems[0].message}") from None
    outline = Outline(unit.model)
    if unit.errors or (node := breakpoint.statement_in(outline)) is None:
        raise Refusal("Mend this graph's errors first.")
    Expression(workspace, unit, text, BOOL, outline.in_sight[node])
