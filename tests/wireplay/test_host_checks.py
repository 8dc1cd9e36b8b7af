"""`check` warns of a component or a clip that a graph's object lacks."""

import pytest

from support.projects import write_project
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay_graphs.problems import Code

BEETLE = """\
object Beetle {
    Script { graph = "a.graph"; look = ref("./Look") }
    Collider { }
    object Look { Sprite { }; Animator { clips = {"walk": [0], "idle": [1]} } }
}"""
NO_BODY = "`Beetle` in main.scene has no Body; add one to it"
PUSH = "self.get(Body).mass = 2"


def warnings(folder, graph, **others):
    files = {"main.scene": BEETLE, "a.graph": f"prop look: object\n{graph}"}
    files |= {name.replace("_", "."): text for name, text in others.items()}
    problems = list(Inspection(Project.find(write_project(folder, files))[0]).check().problems)
    assert all(
        it.is_warning and it.code in (Code.MISSING_COMPONENT, Code.UNKNOWN_CLIP) for it in problems
    ), problems
    return [each.message for each in problems]


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (f"on start {{ {PUSH} }}", NO_BODY),
        ("var body = self.get(Body)", NO_BODY),
        (f"func push() {{ {PUSH} }}\non start {{ push() }}", NO_BODY),
        ("on start { look.parent.get(Body).mass = 2 }", NO_BODY),
        ('on start { self.find("Look").get(Body).mass = 2 }', NO_BODY.replace("Beetle", "Look")),
        (
            'var it = look.get(Animator)\non start { it.play("wlak") }',
            '`Look` in main.scene has no clip "wlak"; did you mean `walk`?',
        ),
        (
            'on start { log(look.get(Animator).clip == "swim") }',
            '`Look` in main.scene has no clip "swim"; it has walk, idle',
        ),
    ],
)
def test_it_warns(tmp_path, graph, message):
    assert warnings(tmp_path, graph) == [message]


@pytest.mark.parametrize(
    "graph",
    [
        'on start { self.get(Collider).bounce = 1; look.get(Animator).play("walk") }',
        f"on start {{ if self.get(Body) != none {{ {PUSH} }} }}",
        f"on start {{ self.add(Body); {PUSH} }}",
        f"on start {{ loose {{ {PUSH} }} }}",
        f"func never_called() {{ {PUSH} }}",
        "on trigger_enter(other) { other.get(Body).mass = 2 }",
        'on start { look = find("X"); look.get(Body).mass = 2 }',
        'on start { look.get(Animator).clips = {"a": [1]}; look.get(Animator).play("a") }',
    ],
)
def test_it_keeps_quiet_where_the_game_may_be_right(tmp_path, graph):
    assert warnings(tmp_path, graph) == []


def test_a_hook_runs_only_its_own_root(tmp_path):
    scene = 'object B { Button { on_clicked = "a.graph" } }'
    assert not warnings(tmp_path, f"on clicked {{ }}\non start {{ {PUSH} }}", main_scene=scene)
    assert warnings(tmp_path, f"on clicked {{ {PUSH} }}", main_scene=scene)


def test_the_copies_of_a_prefab_count_once_and_may_add_what_it_lacks(tmp_path):
    graph, copy = f"on start {{ {PUSH} }}", 'object {} from "b.prefab" {{ {} }}\n'
    bare = copy.format("A", "") + copy.format("B", "")
    found = warnings(tmp_path, graph, b_prefab=BEETLE, main_scene=bare)
    assert found == [NO_BODY.replace("main.scene", "b.prefab")]
    whole = copy.format("A", "Body { }")
    assert not warnings(tmp_path, graph, b_prefab=BEETLE, main_scene=whole)
    assert warnings(tmp_path, graph + '\non update { spawn("b.prefab") }', main_scene=whole)


@pytest.mark.parametrize(
    ("scene", "graph", "is_loose"),
    [
        ("object Door { Collider {} Joint {} }", "", True),
        ('object Post {}\nobject Door { Joint { other = ref("Post") } }', "", True),
        ("object Door { Body {} Joint {} }", "", False),
        ("object Car { Body {} object Door { Joint {} } }", "", False),
        ('object C { Body {} object A {} }\nobject B { Joint { other = ref("C/A") } }', "", False),
        ("object Door { Joint { enabled = false } }", "", False),
        ("object Door { Joint {} }", "on awake { self.add(Body) }", False),
        ("object Door { Joint {} }", "on awake { self.get(Joint).other = look }", False),
    ],
)
def test_it_warns_of_a_joint_with_no_body(tmp_path, scene, graph, is_loose):
    found = [it.partition(",")[0] for it in warnings(tmp_path, graph, main_scene=scene)]
    assert found == ["this joint holds nothing; add a Body to `Door`"] * is_loose
