"""A program's code for both tiers. Every scene shares it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from wireplay_graphs.backends.llvm.conventions import LlvmModule
from wireplay_graphs.backends.python.printer import PythonModule, print_python
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Function
from wireplay_graphs.ir.regions import Region, outlined
from wireplay_graphs.lowering.program import Program
from wireplay_nodes.running.compiling import Job


class Compiled:
    """A program `stays_in_python` if it runs too seldom to compile, or is being debugged."""

    def __init__(self, program: Program, stays_in_python: bool = False) -> None:
        self.program = program
        self.stays_in_python = stays_in_python
        self.whole = Job(_printing(lambda: program.functions))
        self.regions = Job(_printing(lambda: list(self.outlines.values())))

    @cached_property
    def python(self) -> PythonModule:
        return print_python(self.program.unit.key, self.program.functions)

    @cached_property
    def outlines(self) -> dict[Region, Function]:
        return {region: outlined(region) for region in self.python.regions}

    @cached_property
    def emits(self) -> bool:
        statements = (it for each in self.program.functions for it in code.walk(each.body))
        return any(isinstance(statement, code.Invoke) for statement in statements)


def _printing(functions: Callable[[], list[Function]]) -> Callable[[], LlvmModule]:
    def print_module() -> LlvmModule:
        from wireplay_graphs.backends.llvm.printer import print_llvm

        return print_llvm(functions())

    return print_module
