"""After any edits, renames and deletions, a project gives what a fresh one gives."""

import random
from contextlib import suppress

import pytest

from support.edited_projects import EditedProject
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.project.templates import Ref
from wireplay_graphs.checking.unit import Applied, CurrentState, VariableUse
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.problems import Code, GraphError


def code_of(project, key):
    graph = project.graph(key)
    programs = [graph.compiled, *map(graph.func_code, graph.funcs)]
    defaults = [[it.default for it in columns] for _, columns in graph.program.variables.values()]
    # A first value from another file keeps the line that it had, until that file's turn comes.
    funcs = {
        (root.unit.key, root.name): root.unit.model.lines
        for each in programs
        for root in each.program.roots
    }
    return [without_comments(it.python.source) for it in programs], defaults, funcs


def without_comments(source):
    return [line.partition("  # ")[0] for line in source.splitlines()]


def meanings_of(project, key):
    unit, found = project.unit(key), []
    if any(it.code is Code.CYCLE for it in project.library.errors(key)):
        return None  # the name at which the check came back to its start has no meaning
    for node, meaning in sorted(unit.meanings.items()):
        target = meaning.variable if isinstance(meaning, VariableUse) else meaning
        target = target.target if isinstance(target, Applied) else target
        if owner := getattr(target, "unit", None):
            assert owner is project.library.workspace.units[owner.key]
            found.append((node, owner.key, isinstance(target, CurrentState) or target.node))
    roots = [(it.name, it.traits, it.result) for it in unit.roots]
    return found, roots, unit.node_types, {it.key for it in unit.uses}


def objects_of(project, key):
    def shown(values):
        return {
            name: (it.path, it.ups, it.downs, it.component) if isinstance(it, Ref) else it
            for name, it in values.items()
        }

    def described(each):
        parts = [
            (it.kind, shown(it.fields), shown(it.props), repr(it.graphs)) for it in each.components
        ]
        return each.name, each.properties, parts, list(map(described, each.children))

    template = project.template(key)
    return list(map(described, template.objects)), template.problems


def answer(project, question, key):
    try:
        return question(project, key)
    except GraphError as error:
        return sorted(error.problems, key=str)


def problems_of(project, _):
    return Inspection(project).by_file()


class OpenGraph:
    """As the canvas has it, with a workspace of its own."""

    def __init__(self, project, key):
        self._files, self._revision = project.files, project.revision
        self._graph = EditableGraph(self._files.text(key), project.registry, key, self._files)

    def problems(self):
        graph, files = self._graph, self._files
        graph.replace_text(files.text(graph.key))
        graph.recheck(files.graphs_edited_since(self._revision))
        self._revision = files.revision
        return sorted(map(str, graph.workspace.problems(graph.unit)))


def questions_about(project):
    keys = project.files.keys()
    graphs = [key for key in keys if key.endswith(".graph")]
    return [
        (problems_of, ""),
        *((question, key) for key in graphs for question in (code_of, meanings_of)),
        *((objects_of, key) for key in keys if key not in graphs),
    ]


def compare(folder, seed, steps):
    chance = random.Random(seed)
    edited = EditedProject(folder, chance)
    project = edited.project = Project(folder)
    sound, key = 0, chance.choice(["enemy.graph", "player.graph", "game.graph"])
    on_canvas = OpenGraph(project, key)
    for _ in range(steps):
        for _ in range(chance.choice([1, 1, 1, 3])):
            edited.edit()
        fresh = Project(folder)
        for unsaved in edited.unsaved.items():
            fresh.edit(*unsaved)
        assert project.files.keys() == fresh.files.keys(), edited.history
        # Only some are asked, and in any order, as results are made when they are first needed.
        questions = questions_about(fresh)
        asked = chance.sample(questions, min(len(questions), chance.choice([1, 4, 99])))
        answers = {it: answer(project, *it) for it in asked}
        for it in reversed(asked):
            assert answers[it] == answer(fresh, *it), (it, edited.history[-6:])
        if key in fresh.files.keys():  # noqa: SIM118 - it is no dict
            assert on_canvas.problems() == OpenGraph(fresh, key).problems(), edited.history[-6:]
        with suppress(GraphError):
            sound += bool(fresh.plan("main.scene"))
    return sound


@pytest.mark.parametrize("seed", range(2))
def test_an_edited_project_equals_a_fresh_one(tmp_path, seed):
    assert compare(tmp_path, seed, 25) > 3


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 8))
def test_an_edited_project_equals_a_fresh_one_for_longer(tmp_path, seed):
    assert compare(tmp_path, seed, 50) > 5
