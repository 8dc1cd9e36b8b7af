"""Prints a pixel program as GLSL. Every name in it is made here, and none comes from the graph.

The text has `$` where a prefix goes, so that one shader can hold several. It needs:

    vec4 $value(int n)                  four of the instance's numbers
    vec4 $picture(vec2 uv)              the picture that it is applied to
    vec4 $image(int number, vec2 uv)    one of its images

It defines `float $margin()`, and `vec4 $shade(...)` of the pixel's parts in `PARTS`.
"""

from __future__ import annotations

import math
from typing import NamedTuple, NoReturn, assert_never

from wireplay_graphs.backends.glsl.operations import HELPERS, OPERATIONS, WIDE_OPERATIONS
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Block, Column, Constant, Function, Operand, Register, Site
from wireplay_graphs.lowering.pixels import PIXEL, SAMPLE, SAMPLE_IMAGE, PixelProgram
from wireplay_graphs.problems import Code, GraphError, Problem

PARTS = {"color": "vec4", **dict.fromkeys(("uv", "size", "world", "screen"), "vec2")}

_TYPES = {"float": "float", "int": "int", "bool": "bool", "object": "int"}
_LARGEST_INT, _LARGEST_FLOAT, _SMALLEST_FLOAT = 2**31 - 1, 3.4e38, 1.2e-38


class GlslModule(NamedTuple):
    text: str
    numbers: list[Column]  # what `$value` gives, four at a time
    images: list[Column | str]  # what holds each path, or the path itself
    size: int  # in statements, with each function written out wherever it is called
    samples: int  # how often it calls `$picture`, counted in the same way


def print_glsl(program: PixelProgram, site: Site) -> GlslModule:
    """Raises GraphError, at `site` if the statement has none, for what a shader cannot do."""
    return _Printer(program, site).module()


class _Printer:
    def __init__(self, program: PixelProgram, site: Site) -> None:
        self._program, self._site = program, site
        self._functions = {it: f"$f{number}" for number, it in enumerate(program.functions)}
        self._numbers: dict[Column, int] = {}
        self._images: dict[Column | str, int] = {}
        self._lines: list[str] = []
        self._names: dict[Register, str] = {}
        self._wide: set[Operand] = set()

    def module(self) -> GlslModule:
        self._lines += [f"{kind} $pixel_{name};" for name, kind in PARTS.items()]
        for function in self._program.functions:
            self._function(function)
        main, margin = self._program.main, self._program.margin
        self._lines += [
            "",
            "float $margin() {",
            "    float margin = 0.0;",
            *([f"    {self._functions[margin]}(margin);"] if margin else []),
            "    return margin;",
            "}",
            "",
            f"vec4 $shade({', '.join(f'{kind} {name}' for name, kind in PARTS.items())}) {{",
            *(f"    $pixel_{name} = {name};" for name in PARTS),
            f"    {self._functions[main]}();",
            "    return $pixel_color;",
            "}",
        ]
        text = "\n".join([HELPERS, *self._lines, ""])
        return GlslModule(text, list(self._numbers), list(self._images), *self._weigh()[main])

    def _weigh(self) -> dict[Function, tuple[int, int]]:
        weights: dict[Function, tuple[int, int]] = {}
        for function in self._program.functions:
            size = samples = 0
            for statement in code.walk(function.body):
                inner = weights[statement.function] if isinstance(statement, code.Call) else (1, 0)
                size, samples = size + inner[0], samples + inner[1]
                if isinstance(statement, code.HostCall):
                    samples += statement.function.callee == SAMPLE
            weights[function] = size, samples
        return weights

    def _function(self, function: Function) -> None:
        own = [it for it in code.registers_set(function.body) if it not in function.parameters]
        self._names = {it: f"r{number}" for number, it in enumerate([*function.parameters, *own])}
        self._wide = _wide_registers(function.body)
        parameters = [f"{_TYPES[it.kind]} {self._names[it]}" for it in function.parameters]
        parameters += [f"out {_TYPES[it]} result{at}" for at, it in enumerate(function.results)]
        self._lines += ["", f"void {self._functions[function]}({', '.join(parameters)}) {{"]
        by_type: dict[str, list[str]] = {}
        for register in own:
            kind = "uvec2" if register in self._wide else _TYPES[register.kind]
            by_type.setdefault(kind, []).append(self._names[register])
        self._lines += [f"    {kind} {', '.join(names)};" for kind, names in by_type.items()]
        self._block(function.body, "    ")
        self._lines.append("}")

    def _block(self, block: Block, indent: str) -> None:
        for statement in block:
            self._statement(statement, indent)

    def _statement(self, statement: code.Statement, indent: str) -> None:
        def write(line: str) -> None:
            self._lines.append(indent + line)

        names = self._names
        match statement:
            case code.Set():
                write(f"{names[statement.target]} = {self._operation(statement)};")
            case code.Checked():
                left, right = self._operands(statement)
                write(f"{names[statement.target]} = {left} {statement.operator} {right};")
            case code.Load():
                write(f"{names[statement.target]} = {self._load(statement.column)};")
            case code.Store() if statement.column.table == PIXEL:
                write(f"$pixel_{statement.column.name} = {self._operands(statement)[1]};")
            case code.If():
                write(f"if ({self._operands(statement)[0]}) {{")
                self._block(statement.then, indent + "    ")
                if statement.otherwise:
                    write("} else {")
                    self._block(statement.otherwise, indent + "    ")
                write("}")
            case code.Loop():
                write("for (; turns_left > 0; turns_left--) {")
                self._block(statement.body, indent + "    ")
                write("}")
            case code.Jump():
                write(f"{statement.keyword};")
            case code.Return():
                for number, result in enumerate(self._operands(statement)):
                    write(f"result{number} = {result};")
                write("return;")
            case code.Call():
                arguments = [*self._operands(statement), *(names[it] for it in statement.targets)]
                write(f"{self._functions[statement.function]}({', '.join(arguments)});")
            case code.HostCall() if statement.function.callee in (SAMPLE, SAMPLE_IMAGE):
                *image, x, y = self._operands(statement)
                call = f"$image({image[0]}, " if image else "$picture("
                parts = zip(statement.targets, "rgba", strict=True)
                taken = " ".join(f"{names[target]} = found.{part};" for target, part in parts)
                write(f"{{ vec4 found = {call}vec2({x}, {y})); {taken} }}")
            case code.Store() | code.HostCall() | code.Invoke() | code.Wait() | code.FailIf():
                self._refuse(statement.site)
            case code.Number() | code.Move() | code.Try() | code.Steps() | code.Goto():
                self._refuse(None)
            case _:
                assert_never(statement)

    def _refuse(self, site: Site | None) -> NoReturn:
        site = site or self._site
        message = f"`{site.label}` does something that a shader cannot"
        place = site.file, site.place, site.source_line, site.node
        raise GraphError([Problem(message, *place, code=Code.MISPLACED)])

    def _operation(self, statement: code.Set) -> str:
        is_wide = statement.target in self._wide or not self._wide.isdisjoint(statement.operands)
        pattern = (WIDE_OPERATIONS if is_wide else OPERATIONS).get(statement.operation)
        if pattern is None:
            self._refuse(None)
        return pattern.format(*map(self._widened if is_wide else self._text, statement.operands))

    def _operands(self, statement: code.Statement) -> list[str]:
        return [self._text(operand) for operand in statement.operands]

    def _widened(self, operand: Operand) -> str:
        if isinstance(operand, Constant):
            return f"uvec2({operand.value & 0xFFFFFFFF}u, {operand.value >> 32 & 0xFFFFFFFF}u)"
        return self._names[operand] if operand in self._wide else f"widened({self._names[operand]})"

    def _text(self, operand: Operand) -> str:
        if isinstance(operand, Register):
            return self._names[operand]
        if operand.kind == "object":
            return self._image(str(operand.value or ""))
        if operand.kind == "bool":
            return "true" if operand.value else "false"
        if operand.kind == "int":
            text = str(max(-_LARGEST_INT, min(_LARGEST_INT, operand.value)))
        else:
            text = _float_text(float(operand.value))
        return f"({text})" if text[0] == "-" else text

    def _image(self, source: Column | str) -> str:
        return "(-1)" if source == "" else str(self._images.setdefault(source, len(self._images)))

    def _load(self, column: Column) -> str:
        if column.table == PIXEL:
            return f"$pixel_{column.name}"
        if column.kind == "object":
            return self._image(column)
        four, lane = divmod(self._numbers.setdefault(column, len(self._numbers)), 4)
        return f"{_TYPES[column.kind]}($value({four}).{'xyzw'[lane]})"


def _wide_registers(block: Block) -> set[Operand]:
    wide: set[Operand] = set()
    for statement in (it for it in code.walk(block) if isinstance(it, code.Set)):
        is_wide = statement.operation == "scramble" or not wide.isdisjoint(statement.operands)
        if is_wide and statement.target.kind == "int":
            wide.add(statement.target)
    return wide


def _float_text(value: float) -> str:
    if math.isnan(value) or abs(value) < _SMALLEST_FLOAT:
        return "0.0"
    return repr(max(-_LARGEST_FLOAT, min(_LARGEST_FLOAT, value)))
