"""`wireplay compile`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wireplay.cli.arguments import find_graph
from wireplay.cli.reporting import Failure, as_seen_from_here, problems_in, say
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Function

if TYPE_CHECKING:
    from wireplay_nodes.binding.graph import Graph


def command(
    graph: Annotated[Path, typer.Argument(help="A .graph file.")],
    llvm: Annotated[bool, typer.Option("--llvm", help="Show the LLVM IR instead.")] = False,
    glsl: Annotated[bool, typer.Option("--glsl", help="Show its `on pixel` instead.")] = False,
) -> None:
    """Compile a graph, and show what it calls Python for, and its generated Python."""
    project, key = find_graph(graph)
    with problems_in(project.root):
        loaded = project.graph(key)
    for warning in as_seen_from_here(loaded.unit.problems, project.root):
        say(warning)
    print((_shader(loaded) if glsl else _listing(loaded, llvm)).rstrip("\n"))


def _shader(graph: Graph) -> str:
    from wireplay_nodes.running.shading import glsl_of

    if graph.pixel_root is None:
        raise Failure(f"{graph.unit.key} has no `on pixel`")
    return glsl_of(graph).text.replace("$", "effect_")


def _listing(graph: Graph, shows_llvm: bool) -> str:
    """Each root's tier and its calls into Python, as comments; and then the generated code."""
    from wireplay_graphs.backends.llvm.printer import print_llvm
    from wireplay_graphs.model import Kind

    job, lines = graph.compiled.whole, []
    job.settle()
    tier = f"Python ({job.why_not})" if job.module is None else "machine code"
    for root in graph.unit.roots:
        name = f"{root.state}: " * bool(root.state) + f"{root.kind.value} {root.name}"
        if root.is_per_pixel or "shades" in root.traits:
            lines.append(f"{name}: a shader, which --glsl shows")
            continue
        if (function := graph.program.roots.get(root)) is None:
            assert root.kind is Kind.FUNC
            lines.append(f"{name}: {tier}, as part of each graph that calls it")
            continue
        calls = _calls_into_python(function) if job.module else []
        lines.append(f"{name}: {tier}{', calling Python at' if calls else ''}")
        lines += [f"    line {line}: `{label}`" for line, label in calls]
    printable = ("".join(it if it.isprintable() else "?" for it in line) for line in lines)
    source = (
        print_llvm(graph.program.functions).text if shows_llvm else graph.compiled.python.source
    )
    return "".join(f"{';' if shows_llvm else '#'} {line}\n" for line in printable) + f"\n{source}"


def _calls_into_python(function: Function) -> list[tuple[int, str]]:
    """With those in the branches of its forks."""
    found, blocks = set(), [function.body]
    for block in blocks:  # which grows as it goes
        for statement in block:
            if isinstance(statement, code.HostCall) and statement.site is not None:
                call = statement.function
                if not call.is_rare and not (call.native and call.native(call)):
                    found.add((statement.site.place.line, statement.site.label))
            elif isinstance(statement, code.Call) and statement.function.is_branch:
                blocks.append(statement.function.body)
            blocks += code.blocks_of(statement)
    return sorted(found)
