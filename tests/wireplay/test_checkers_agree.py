"""The editor and the pictures check a graph apart from the game, and must find what it finds."""

from pathlib import Path

import pytest

from wireplay.project.project import Project
from wireplay_graphs.checking.workspace import Workspace
from wireplay_graphs.editing.graph import EditableGraph

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_graphs_instance_is_a_component_in_the_editor(tmp_path):
    text = 'use "hero.graph" as Hero\n\non start {\n    log(self.get(Hero).object.position)\n}\n'
    (tmp_path / "hero.graph").write_text("var health = 3\n")
    (tmp_path / "gem.graph").write_text(text)
    project, _ = Project.find(tmp_path / "gem.graph")
    assert EditableGraph(text, project.registry, "gem.graph", project.files).problems == []


@pytest.mark.parametrize(
    "settings", sorted(EXAMPLES.glob("*/game.toml")), ids=lambda it: it.parent.name
)
def test_no_example_has_a_problem_outside_the_game(settings):
    project, _ = Project.find(settings.parent)
    workspace = Workspace(project.registry, project.files)
    keys = [it.relative_to(settings.parent).as_posix() for it in settings.parent.rglob("*.graph")]
    assert keys and [it for key in keys for it in workspace.check(key).problems] == []
