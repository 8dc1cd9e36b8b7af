"""Makes a function that waits into one that can stop and go on, with its state as plain data.

At a wait it stores the values that it still needs in a row of the frames, with the step to go on
at, and returns that row. Called with the row again, it loads them and goes to that step. A call
that waits is resumed by calling the callee again, so a run is resumed from its outermost call in.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from wireplay_graphs.ir import code, steps
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import ZERO, Block, Column, Constant, Function, Register
from wireplay_graphs.ir.values import Value, load, scalar, store, when
from wireplay_graphs.machine import runs
from wireplay_graphs.machine.state import Frames
from wireplay_graphs.machine.translating import call_routine

_STEP, _INNER, _GUEST_OF = map(Frames.column, ("step", "inner", "guest_of"))


def make_resumable(function: Function) -> None:
    function.body.append(code.Return(tuple(map(code.zero, function.results))))
    is_deep, waiting = steps.is_too_deep(function.body), set(_that_wait(function.body))
    layout = steps.Layout(lambda statement: is_deep or id(statement) in waiting)
    # A debugger reads these off the Python frame.
    watched = [it for it in (code.ROW, code.OBJECT_ROW) if it in function.parameters]
    watched += [code.HERE] * (code.HERE in code.registers_set(function.body))
    layout.lay_out(function.body)
    needed = steps.needed_at_each(layout.blocks)
    rewriter = _Rewriter(function)
    for block in layout.blocks:
        rewriter.end_at_returns(block)
    kept_anywhere: dict[Register, None] = {}
    for wait, before, after in layout.waits:
        kept = [it for it in dict.fromkeys([*watched, *needed[after]]) if it not in wait.targets]
        kept_anywhere |= dict.fromkeys(kept)
        entrance = layout.new_step()
        function.pauses[entrance] = code.Pause(wait.site, wait.callee, list(_slots(kept)))
        layout.blocks[before][-2:-1] = rewriter.stopping(wait, kept, entrance)
        layout.blocks[entrance] = [*rewriter.going_on(wait, kept), code.Goto(after)]
    unset = [it for it in kept_anywhere if it.mutable and it not in function.parameters]
    layout.blocks[0][:0] = [code.Set(it, f"copy_{it.kind}", (code.zero(it.kind),)) for it in unset]
    function.parameters.append(rewriter.frame)
    step = Register("int", "step")
    function.body = [
        code.Load(step, _STEP, (rewriter.frame,)),
        steps.tidied(code.Steps((step,), layout.blocks, [0, *function.pauses])),
    ]


def build_resumer(resumer: Function, function: Function) -> None:
    builder, frame = Builder(resumer), Register("int", "frame")
    resumer.parameters, resumer.results = [frame], ("int",)
    nothing = [code.zero(each.kind) for each in function.parameters[:-1]]
    builder.give(builder.call(function, (*nothing, frame))[0])


def _that_wait(block: Block) -> list[int]:
    """The identity of each statement that waits, itself or further in."""
    found: list[int] = []
    for statement in block:
        inner = [each for part in code.blocks_of(statement) for each in _that_wait(part)]
        if inner or isinstance(statement, code.Wait):
            found += (id(statement), *inner)
    return found


def _slots(registers: list[Register]) -> Iterator[tuple[Register, Column]]:
    counts: Counter[str] = Counter()
    for register in registers:
        counts[register.kind] += 1
        yield (
            register,
            Column(Frames.table, f"{register.kind} {counts[register.kind]}", register.kind),
        )


class _Rewriter:
    def __init__(self, function: Function) -> None:
        self._function = function
        self.frame = Register("int", "frame", mutable=True)

    def _begin(self) -> tuple[Builder, Value]:
        builder = Builder(Function(""))
        return builder, scalar(builder, self.frame)

    def end_at_returns(self, block: Block) -> None:
        for index in reversed(range(len(block))):
            statement = block[index]
            for inner in code.blocks_of(statement):
                self.end_at_returns(inner)
            if isinstance(statement, code.Return):
                builder, frame = self._begin()
                with when(frame != 0):
                    call_routine(builder, runs.free_frame, frame)
                builder.give(ZERO, *statement.operands)
                block[index : index + 1] = builder.block

    def _give_frame(self, builder: Builder) -> None:
        builder.give(self.frame, *map(code.zero, self._function.results))

    def _keep(self, builder: Builder, kept: list[Register], entrance: int) -> None:
        with when(scalar(builder, self.frame) == 0):
            number = scalar(builder, builder.number(self._function))
            builder.assign(self.frame, call_routine(builder, runs.new_frame, number).lane)
        builder.block.append(code.Store(_STEP, (self.frame, Constant("int", entrance)), None))
        builder.block += [code.Store(column, (self.frame, it), None) for it, column in _slots(kept)]

    def stopping(self, wait: code.Wait, kept: list[Register], entrance: int) -> Block:
        builder, frame = self._begin()
        if wait.callee is None:
            self._keep(builder, kept, entrance)
            self._give_frame(builder)
            return builder.block
        guest_of, *arguments = wait.operands
        inner = Register("int", "inner")
        builder.add(code.Call((inner, *wait.targets), wait.callee, (*arguments, ZERO), wait.site))
        with when(scalar(builder, inner) != 0):
            self._keep(builder, kept, entrance)
            store(_INNER, frame, scalar(builder, inner))
            if guest_of != ZERO:
                call_routine(builder, runs.wait_as_guest, frame, scalar(builder, guest_of))
            self._give_frame(builder)
        return builder.block

    def going_on(self, wait: code.Wait, kept: list[Register]) -> Block:
        builder, frame = self._begin()
        builder.block += [code.Load(it, column, (self.frame,)) for it, column in _slots(kept)]
        if wait.callee is None:
            return builder.block
        inner, is_guest = Register("int", "inner"), wait.operands[0] != ZERO
        nothing = [code.zero(each.kind) for each in wait.operands[1:]]
        arguments = (*nothing, load(builder, _INNER, frame).lane)
        builder.add(code.Call((inner, *wait.targets), wait.callee, arguments, wait.site))
        with when(scalar(builder, inner) != 0):
            if is_guest:
                call_routine(builder, runs.wait_as_guest, frame, load(builder, _GUEST_OF, frame))
            self._give_frame(builder)
        store(_INNER, frame, frame.like(0))
        if is_guest:
            store(_GUEST_OF, frame, frame.like(0))
        return builder.block
