"""Every real error is reported once, and none that only follows from another."""

import random
from functools import cache
from pathlib import Path

import pytest

from support.breaking import broken
from support.graphs import Stage, problems_of
from support.projects import write_project
from wireplay.project.project import Project
from wireplay_graphs.checking.workspace import Workspace
from wireplay_graphs.editing.graph import OpenFiles
from wireplay_graphs.editing.spans import file_spans
from wireplay_graphs.problems import Code, GraphError
from wireplay_graphs.scenes.parser import read_scene
from wireplay_graphs.text.parser import parse_model, read_model
from wireplay_graphs.text.recovery import MOST_ERRORS

EXAMPLES = sorted(it.parent for it in Path(__file__).parents[3].glob("examples/*/game.toml"))


def marked_lines(text):
    return [number for number, line in enumerate(text.split("\n"), 1) if "#!" in line]


@pytest.mark.parametrize(
    "text",
    [
        "var a = = 1 #!\nvar b = 1e999 #!\non start {\n  log(a + b +) #!\n  log(nope) #!\n}",
        "on start {\n  let a = (1 + #!\n  let b = a * 2\n  log(b)\n  wait('x') #!\n}",
        "on start {\n  log(1 #!\n  log(2)\n  log(3]) #!\n}",
        "on start { log(1 +); log(2) } #!\non update { nope() } #!",
        "on start {\nlog(1 +) #!\nif true {\nlog(* 2) #!\n}\n}",
        # A block is still read when its heading cannot be.
        "on start {\n  if 1 = 2 { #!\n    log(1 2) #!\n  } else if ) { #!\n    nope() #!\n  }\n}",
        "on start {\n  for i, x in [1 2] { #!\n    log(i + x)\n    break\n    nope() #!\n  }\n}",
        "func f(a: int, b -> int { #!\n  return a + b + c #!\n}\non start { log(f(1, 2) + 1) }",
        # What is broken is still declared.
        "func f() -> int {\n  return + * #!\n}\non start { wait(f())\n  f(1) } #!",
        "func move_toward( { } #!\non start { move_toward(1) }",
        "record R { a: } #!\nenum E { A B } #!\nvar r: R\nvar e = E.C\non start { log(R(1).b) }",
        "state A { on update { goto B } }\nstate B extra { } #!",
        "porp speed = 1 #!\nint count = 2 #!\non start { log(speed + count) }",
        "on start {\n  var speed = 1 #!\n  speed += 1\n}",
        # Braces that do not match.
        "func f() -> int {\n  if true { #!\n    log(1)\n  return 1\n}\non start { f(1) } #!",
        "on start {\n  let a = 1\n  } #!\n  log(a)\n}\non update { nope() } #!",
        "on start {\n  if true #!\n    log(1)\n  } else {\n    log(2)\n  }\n  nope() #!\n}",
        "state A {\n  on update { #!\n    log(1)\n  on exit { }\n}\nvar b = + #!",
        "on start {\n  once() {\n    log(1) #!\n    log(2)\n  }\n  nope() #!\n}",
        # Text from elsewhere.
        "on start {\n<<<<<<< a #!\n  let a = 1\n=======\n  let a = 2\n>>>>>>> b\n  log(a)\n}",
        "/* one #!\n   two */\nvar a = nope #!",
        "on start {\n  if true: #!\n    log(1)\n    log(2)\n}",
    ],
)
def test_errors_are_on_the_marked_lines(text):
    lines = [problem.place.line for problem in problems_of(text)]
    assert lines == marked_lines(text)


SHARED = {
    "lib.graph": "event hurt(amount: \nglobal score = +\nfunc twice(n: int) -> int { return n * }"
}
USER = """\
use "lib.graph"
on hurt(amount) { score += amount; emit hurt(lib.twice(1)) }
"""


def test_what_another_file_declares_is_known_though_it_is_broken_and_its_user_does_not_run():
    for user in (USER, USER.partition("\n")[2].replace("lib.twice(1)", "1")):
        with pytest.raises(GraphError) as caught:
            Stage(SHARED).add(user)
        found = [(each.file, each.place.line) for each in caught.value.problems]
        assert found == [("lib.graph", 1), ("lib.graph", 2), ("lib.graph", 3)]


SCENE = """\
object A {
    position = vec2(1 2) #!
    rotation = "far" #!
    Script {
        graph = "a.graph #!
        other = ref("B")
    }
    Sprite { colour = 1 } #!
}
object B C { #!
    Shape { }
}
object D {
    Script { graph = "a.graph"; other = ref("B") }
    Shape { #!
        size = vec2(1, 1)
}
object E { scale = 1e999 } #!
"""


def test_a_scene(tmp_path):
    folder = write_project(tmp_path, {"main.scene": SCENE, "a.graph": "prop other: object"})
    project = Project.find(folder)[0]
    with pytest.raises(GraphError) as caught:
        project.plan("main.scene")
    assert [each.place.line for each in caught.value.problems] == marked_lines(SCENE)


def test_a_broken_prefab_gives_no_errors_in_its_instances(tmp_path):
    files = {
        "a.graph": "prop speed = 1",
        "a.prefab": 'object A {\n    Shape { radius = 4\n    Script { graph = "a.graph" }\n}',
        "b.prefab": 'object B from "a.prefab" { Script { speed = 2 } }',
    }
    (problem,) = Project.find(write_project(tmp_path, files))[0].template("b.prefab").problems
    assert (problem.file, problem.place) == ("a.prefab", (2, 11))


def test_a_missing_brace_does_not_make_up_for_one_that_a_string_swallowed():
    text = 'scene { music = "a }\nobject A {\n    Shape { }\n}\nobject B\n    Shape { }\n}\n'
    assert [each.place.line for each in read_scene(text).problems] == [1, 5]


def test_a_global_whose_type_a_syntax_error_hides_stops_its_users():
    with pytest.raises(GraphError) as caught:
        Stage({"lib.graph": "R { a: int }\nglobal g: R"}).add("on start { log(g) }")
    assert [each.file for each in caught.value.problems] == ["lib.graph"]


def test_reading_stops_in_a_file_of_nothing_but_errors():
    problems = read_model("var a = +\n" * 5000).problems
    assert [each.code for each in problems] == [Code.SYNTAX] * MOST_ERRORS + [Code.LIMIT]


@cache
def graphs_of(example):
    project = Project.find(example)[0]
    keys = project.files.keys((".graph",))
    return project, {key: parse_model(project.files.text(key), key) for key in keys}


def spans_of(model):
    """Each declaration's lines, counted from 0, and the names that it declares."""
    for ids, span in file_spans(model, model.lines).spans.items():
        yield span, {name for it in ids for name in (model[it].name, model[it].alias) if name}


def check_one_break(example, dice):
    project, models = graphs_of(example)
    key = dice.choice(sorted(models))
    text, at = broken("\n".join(models[key].lines), dice)
    if not (model := read_model(text, key)).problems:
        return False  # it means something else now, and may rightly give any error
    line, added = text.count("\n", 0, at), len(model.lines) - len(models[key].lines)
    span, names = next(it for it in spans_of(models[key]) if line in it[0])
    workspace = Workspace(project.registry, OpenFiles(models | {key: model}, project.files))
    errors = [error for each in models for error in workspace.check(each).errors]
    assert any(error.file == key for error in errors)
    for error in errors:
        old_line = (
            error.place.line - 1 - added * (error.file == key and error.place.line > line + 1)
        )
        if error.file == key and old_line in span:
            continue
        lines = models[error.file].lines
        user = next(it for it, _ in spans_of(models[error.file]) if old_line in it)
        uses_it = any(name in lines[number] for name in names for number in user)
        assert uses_it and error.code is not Code.SYNTAX, f"{error}\nafter {model.lines[line]}"
    return True


@pytest.mark.parametrize("breaks", [4, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda it: it.name)
def test_a_break_gives_errors_only_in_its_declaration_and_what_uses_that(example, breaks):
    dice, done = random.Random(f"{example.name} {breaks}"), 0
    while done < breaks:
        done += check_one_break(example, dice)


LIBRARY = """\
prop speed = 1
const K = 2
global score = 0
event hurt(n: int)
enum Mode { A, B }
record R { a: int }
func twice(n: int) -> int { return n * 2 }
"""
CALLER = """\
use "lib.graph"
var r: lib.R
on start { emit hurt(lib.twice(lib.K + r.a)); score += self.get(lib).speed; log(lib.Mode.A) }
on hurt(n) { log(nope) }
"""


@pytest.mark.parametrize("keyword", ["prop", "const", "global", "event", "enum", "record", "func"])
def test_a_name_that_an_error_hides_in_a_used_file_is_not_reported_as_unknown(keyword):
    with pytest.raises(GraphError) as caught:
        Stage({"lib.graph": LIBRARY.replace(f"{keyword} ", "")}).add(CALLER)
    elsewhere = [it.covered for it in caught.value.problems if it.file != "lib.graph"]
    assert (elsewhere, len(caught.value.problems)) == (["nope"], 2)


def test_a_use_that_lacks_its_as_still_gives_its_name():
    with pytest.raises(GraphError) as caught:
        Stage({"lib.graph": LIBRARY}).add('use "lib.graph" Lib\nvar lib: Lib = self.get(Lib)')
    assert [it.place.line for it in caught.value.problems] == [1]


@pytest.mark.parametrize("rest", ["", " ", "  # Said."])
@pytest.mark.parametrize("following", ["", "\n    log(1)", "\n\n"])
def test_what_a_line_lacks_is_blamed_on_its_end(rest, following):
    (problem,) = problems_of(f"var gold = 1\non start {{\n    gold -={rest}{following}\n}}")
    assert problem.place == (3, 12)
