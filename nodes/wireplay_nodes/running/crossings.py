"""The Python functions that make a module's host calls, from the exchange and back into it."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.backends.llvm.conventions import (
    HostLink,
    LlvmModule,
    argument_kinds,
    in_exchange,
)
from wireplay_graphs.backends.python.printer import print_python
from wireplay_graphs.ir import hosting
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Constant, Function, HostFunction
from wireplay_graphs.ir.values import scalar

_HEAP = types.Provided(lambda host: host.heap)


class Crossings:
    def __init__(self, llvm: LlvmModule) -> None:
        links = (link for link in llvm.links if isinstance(link, HostLink))
        self.functions = {link: _crossing(link.function) for link in links}
        self.python = print_python("host calls", list(self.functions.values()))
        self.python.code  # noqa: B018 (so that it is compiled in the background too)


def _crossing(call: HostFunction) -> Function:
    builder, operands = Builder(Function("cross")), []
    lanes = [lane for each in call.parameters for lane in each.lanes]
    for lane, (column, row) in zip(lanes, in_exchange(argument_kinds(call)), strict=True):
        value = scalar(builder, builder.load(column, Constant("int", row)))
        if lane.kind != column.kind:
            heap = hosting.provided(builder, _HEAP)
            value = hosting.ask_host(hosting.method("peek"), types.ANY, heap, value)
        operands.append(value.lane)
    results = builder.host(call, tuple(operands))
    builder.forget()  # what the call ran may have used the exchange
    for result, (column, row) in zip(
        results, in_exchange([it.kind for it in results]), strict=True
    ):
        builder.store(column, Constant("int", row), result)
    return builder.function
