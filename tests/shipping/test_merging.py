"""Two branches, edited as the editor edits, are merged by git with no driver of ours."""

import os
import shutil
import subprocess

import pytest

from support.editing import find
from support.pictures import arranged, titled
from wireplay.drawing.shapes import measure
from wireplay.editing.scenes import objects, properties
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.properties import Holder
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.templates.creating import create
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing import declarations, pins
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.picture.arrangement import layout_path, load_arrangement
from wireplay_graphs.picture.build import picture_of

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

GEM, PLAYER, SCENE = "graphs/gem.graph", "graphs/player.graph", "main.scene"


class Repository:
    def __init__(self, root):
        self.root = root
        create(root)
        self.git("init", "-b", "main")
        self.commit()

    def git(self, *arguments):
        plain = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments]
        return subprocess.run(
            command, cwd=self.root, env=os.environ | plain, capture_output=True, text=True
        )

    def commit(self):
        self.git("add", ".")
        assert self.git("commit", "-m", "Edit").returncode == 0

    def merge(self, ours, theirs):
        for name, edit in (("theirs", theirs), ("ours", ours)):
            self.git("switch", "-c", name, "main")
            edit(self)
            self.commit()
        assert self.git("merge", "theirs").returncode == 0, self.git("diff").stdout
        problems = Inspection(Project(self.root)).check().problems
        assert not [str(each) for each in problems if not each.is_warning]

    def text(self, key):
        return (self.root / key).read_text()

    def graph(self, key):
        project = Project(self.root)
        return EditableGraph(self.text(key), project.registry, key, project.files)

    def picture(self, key):
        arrangement = load_arrangement(self.root / key)
        return picture_of(self.graph(key).unit, measure, arrangement), arrangement

    def scene(self):
        project = Project(self.root)
        project.load(scene := project.new_scene(headless=True))
        return scene


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "game")


def in_graph(key, command):
    def edit(repository):
        command(graph := repository.graph(key))
        (repository.root / key).write_text(graph.text)

    return edit


def declaring(key, text):
    return in_graph(key, lambda graph: declarations.add_declaration(graph, text))


def typing_into(name, value):
    def command(graph):
        node = find(graph, name)
        pins.set_literal(graph, (node, graph.model[node].pins[-1].key), value)

    return in_graph(GEM, command)


def in_scene(command, *arguments):
    def edit(repository):
        command(change := Change(Project(repository.root)), SCENE, *arguments)
        for key, text in change.texts.items():
            (repository.root / key).write_text(text)

    return edit


def moving(title, across):
    def edit(repository):
        arrangement = arranged(repository.picture(GEM)[0], {title: (across, 0)})
        layout_path(repository.root / GEM).write_text(arrangement.to_text())

    return edit


def test_different_roots(repository):
    first_root = in_graph(GEM, lambda graph: pins.set_formula(graph, find(graph, "*"), "45"))
    repository.merge(first_root, typing_into("wait", 2))
    assert "rotation += 45\n" in repository.text(GEM) and "wait(2)" in repository.text(GEM)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("on start { log(1) }", "on collision_start(other) { log(2) }"),
        ("on start { log(1) }", "on update { log(2) }"),
        ("on awake { log(1) }", "func heal() { log(2) }"),
        ("prop armour = 1", "prop turn_rate = 2"),
        ("var lives = 1", "on destroy { log(2) }"),
    ],
)
def test_each_branch_adds_a_root_or_a_variable(repository, ours, theirs):
    repository.merge(declaring(PLAYER, ours), declaring(PLAYER, theirs))
    text = " ".join(repository.text(PLAYER).split())
    assert ours in text and theirs in text


def test_a_new_declaration_never_changes_what_the_others_do(repository):
    graph = repository.graph(PLAYER)
    graph.replace_text("var z = 1\non update { log(1) }\non awake { }\nstate Last { }\n")
    for text in ("var a = z", "on update { log(2) }", "state First { }"):
        declarations.add_declaration(graph, text)
    for earlier, later in (("var z", "var a"), ("log(1)", "log(2)"), ("Last", "First")):
        assert graph.text.index(earlier) < graph.text.index(later)


def test_different_objects(repository):
    repository.merge(
        in_scene(properties.set_value, Holder(("Player",)), "position", Vec2(1, 2)),
        in_scene(properties.set_value, Holder(("Arena",)), "rotation", 5.0),
    )
    scene = repository.scene()
    assert (scene.find("Player").position, scene.find("Arena").rotation) == (Vec2(1, 2), 5)


def test_each_branch_adds_an_object_under_another(repository):
    repository.merge(
        in_scene(objects.add_instance, ("Gems",), "prefabs/gem.prefab"),
        in_scene(objects.create, ("Player",), "Hat"),
    )
    scene = repository.scene()
    assert len(scene.find("Gems").children) == 4 and scene.find("Hat").parent.name == "Player"


def test_each_branch_adds_an_object_at_the_top(repository):
    repository.merge(
        in_scene(objects.create, (), "Wall", None, {"Shape": {}}),
        in_scene(objects.create, (), "Lives", None, {"Label": {}}),
    )
    scene = repository.scene()
    assert scene.find("Wall") and scene.find("Lives")


def test_both_branches_move_nodes(repository):
    repository.merge(moving("wait", 30), moving("tween", -20))
    picture, _ = repository.picture(GEM)
    assert [titled(picture, it).offset for it in ("wait", "tween")] == [(30, 0), (-20, 0)]


def test_both_branches_move_one_node(repository):
    repository.merge(moving("wait", 30), moving("wait", 70))
    assert titled(repository.picture(GEM)[0], "wait").offset == (70, 0)


def test_one_branch_moves_a_node_and_the_other_edits_near_it(repository):
    repository.merge(moving("tween", 30), typing_into("wait", 2))
    assert titled(repository.picture(GEM)[0], "tween").offset == (30, 0)
