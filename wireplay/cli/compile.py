"""`wireplay compile`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wireplay.cli.arguments import find_graph
from wireplay.cli.reporting import as_seen_from_here, problems_in, say

if TYPE_CHECKING:
    from wireplay_nodes.graph import Graph


def command(graph: Annotated[Path, typer.Argument(help="A .graph file.")]) -> None:
    """Show a graph's generated Python, and what runs natively."""
    project, key = find_graph(graph)
    with problems_in(project.root):
        loaded = project.graph(key)
    for warning in as_seen_from_here(loaded.unit.problems, project.root):
        say(warning)
    print(_listing(loaded).rstrip("\n"))


def _listing(graph: Graph) -> str:
    """What runs natively, or why not, as comments; and then the generated Python."""
    from wireplay_nodes.running.tiers import NATIVE_PHASES

    lines = []
    for name, kernel in graph.kernels.items():
        if name not in NATIVE_PHASES:
            lines.append(f"on {name}: Python (only the three update phases run natively)")
        elif kernel.source is None:
            lines.append(f"on {name}: Python ({kernel.why_not})")
        else:
            bails = [each for each in kernel.source.bails if not each.is_error]
            lines.append(f"on {name}: native when hot{', bailing out at' if bails else ''}")
            lines += [f"    {each}" for each in bails]
    printable = ("".join(it if it.isprintable() else "?" for it in line) for line in lines)
    return "".join(f"# {line}\n" for line in printable) + f"\n{graph.python.source}"
