"""Compiles, while exporting, every module that the game can come to ask for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from wireplay.network.shared import Shared
from wireplay.project.files import suffix_of
from wireplay.project.plan import Plan
from wireplay.project.project import Project
from wireplay_graphs.backends.llvm import compiler
from wireplay_graphs.backends.llvm.cache import Shipped
from wireplay_graphs.backends.llvm.conventions import LlvmModule, NumberLink
from wireplay_graphs.recursion import deep_recursion
from wireplay_nodes.binding.actions import GraphAction
from wireplay_nodes.binding.graph import Graph
from wireplay_nodes.running.compiled import Compiled
from wireplay_nodes.running.compiling import CORE, object_file
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.recipes import Signature
from wireplay_nodes.spawning.spawners import Spawners

_MULTIPLAYER = re.compile(r"\b(Networked|sync|(server|client)\s+on)\b")


def can_compile_ahead() -> bool:
    """Elsewhere only LLVM can load machine code, so the game takes that along."""
    return compiler.is_available() and compiler.ELF_TRIPLE is not None


def compile_ahead(project: Project, sources: Iterable[str], folder: Path) -> None:
    """`sources` are the keys of the game's graphs, scenes and prefabs."""
    shipped = Shipped(folder)
    with deep_recursion():
        for module in modules_of(project, sorted(sources)):
            shipped.write(module.text, object_file(module.text))


def modules_of(project: Project, sources: list[str]) -> Iterator[LlvmModule]:
    yield CORE.print_module()
    yield from _of_one_side(project, sources)
    if any(_MULTIPLAYER.search(project.files.text(key)) for key in sources):
        files = project.files
        joined = Project(project.root, files.lone_file, has_config=files.is_project)
        yield from _of_one_side(Shared(joined, is_server=False).project, sources)


def _of_one_side(project: Project, sources: list[str]) -> Iterator[LlvmModule]:
    """A client's graphs are compiled differently from a lone player's."""
    plans = [project.plan(key) for key in sources if suffix_of(key) != ".graph"]
    graphs = [project.graph(key) for key in sources if suffix_of(key) == ".graph"]
    signatures: dict[Signature, None] = {}
    for compiled in _programs(graphs, plans, bool(project.config.modules)):
        yield (whole := compiled.whole.print_module())
        things = (link.thing for link in whole.links if isinstance(link, NumberLink))
        signatures |= {it: None for it in things if isinstance(it, Signature)}
        if compiled.python.regions:
            yield compiled.regions.print_module()
    if signatures:
        prefabs = [key for key in sources if suffix_of(key) == ".prefab"]
        yield from _spawners(project, graphs[0], prefabs, list(signatures))


def _programs(graphs: list[Graph], plans: list[Plan], has_python: bool) -> list[Compiled]:
    """A func has a program of its own if a hook is bound to it, or if Python may call it."""
    called = [(graph, name) for graph in graphs for name in graph.funcs if has_python]
    for step in (step for plan in plans for step in plan.components):
        called += [(it.graph, it.name) for _, it in step.actions if isinstance(it, GraphAction)]
        called += [(graph, name) for _, graph, name, _ in step.late_hooks]
    funcs = [graph.func_code(name) for graph, name in dict.fromkeys(called) if name in graph.funcs]
    return [*(graph.compiled for graph in graphs), *funcs]


def _spawners(
    project: Project, any_graph: Graph, prefabs: list[str], signatures: list[Signature]
) -> Iterator[LlvmModule]:
    """A graph may compute the path that it spawns, so each node is paired with every prefab."""
    scene = project.new_scene(headless=True, tier="python")
    try:
        scene.services[Runtime].load(any_graph)  # as the one that spawns would be
        programs: dict[Compiled, None] = {}
        for prefab in prefabs:
            takes = project.spawn_props(prefab).targets
            for signature in signatures:
                if all(name in takes for name, _ in signature.props):
                    programs |= dict.fromkeys(scene.services[Spawners].code_of(prefab, signature))
        yield from (it.whole.print_module() for it in programs)
    finally:
        scene.unload()
