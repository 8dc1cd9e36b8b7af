"""Lowers `on pixel` to functions that cannot fail, for the GLSL printer.

They are ordinary IR. The pixel is row 0 of the table `PIXEL`, and sampling is a host call.
"""

from __future__ import annotations

from typing import NamedTuple

from wireplay_graphs.checking.pixels import margin_statement
from wireplay_graphs.checking.unit import Root
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Block, Function
from wireplay_graphs.ir.pruning import prune
from wireplay_graphs.lowering import storage
from wireplay_graphs.lowering.program import Lowering
from wireplay_graphs.recursion import deep_recursion

PIXEL = "pixel"
SAMPLE, SAMPLE_IMAGE = code.Member("call", "sample"), code.Member("call", "sample_image")


class PixelProgram(NamedTuple):
    functions: list[Function]
    main: Function
    margin: Function | None  # it gives one float


class PixelLowering(Lowering):
    def pixels(self, root: Root) -> PixelProgram:
        with deep_recursion():
            main, margin = self.function(root), None
            if (statement := margin_statement(root)) is not None:
                margin = Function("margin", results=("float",))
                context = self._context(root, margin)
                context.builder.give(context.value(root.unit.inputs[statement]["value"]).lane)
            while self._owed:
                self._owed.pop()()
            functions = _reached([main, *filter(None, [margin])], {})
            for function in functions:
                function.parameters = function.parameters[len(code.FIXED) :]
                _drop_checks(function.body)
                prune(function)
            return PixelProgram(list(functions), main, margin)


def _reached(callers: list[Function], found: dict[Function, None]) -> dict[Function, None]:
    """Each comes after those that it calls."""
    for function in callers:
        if function not in found:
            calls = (it for it in code.walk(function.body) if isinstance(it, code.Call))
            _reached([it.function for it in calls], found)
            found[function] = None
    return found


def _drop_checks(block: Block) -> None:
    """A shader has nobody to report to, and counts the turns of its loops itself."""
    block[:] = [statement for statement in block if not _only_checks(statement)]
    for statement in block:
        if isinstance(statement, code.Call):
            statement.operands = statement.operands[len(code.FIXED) :]
        for inner in code.blocks_of(statement):
            _drop_checks(inner)


def _only_checks(statement: code.Statement) -> bool:
    if isinstance(statement, code.HostCall):
        return statement.function.is_rare and not statement.targets
    if isinstance(statement, code.Store):
        return statement.column == storage.FUEL or statement.column.name == "margin"
    return isinstance(statement, code.FailIf)
