"""Each "did you mean" is also data, and following it mends the file."""

import pytest

from support.projects import png, write_project
from wireplay.authoring.text.spans import quick_fix
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project

# The file, with the slip and what mends it between `<`, `|` and `>`.
GRAPHS = [
    "var speed = 1\non update { log(speed + <sped|speed>) }",
    "var speed = 1\non update { log(<Speed|speed>) }",
    "on update { log(<position|self.position>) }",
    "on update { <print|log>(1) }",
    "on update { log(self.<positon|position>) }",
    'on update { log(input.<presed|pressed>("space")) }',
    'on update { log(input.pressed("<spcae|space>")) }',
    "on update { log(self.<|get(Sprite).>flip_x) }",
    "on update { log(clamp(1, low = 0, <hihg|high> = 2)) }",
    "on <updte|update> { }",
    "var a: <flaot|float>",
    "var a: list[<str|string>]",
    "event scored\non start { emit <scord|scored> }",
    "state Idle { on update { goto <Idel|Idle> } }",
    "enum Mode { Easy }\nvar a = Mode.<Esy|Easy>",
    "on update { cooldown(1) { <redy|ready> { } } }",
    "var a: list[int] = []\non start { a.<push|append>(1) }",
    'prop a: image = "<art/bal.png|art/ball.png>"',
    'use "<lbi.graph|lib.graph>"',
    'on start { spawn("b.prefab", props = {<sped|speed>: 1}) }',
    "<prpo|prop> a = 1",
]
SCENES = [
    "object A { <Sprit|Sprite> { } }",
    "object A { <Checkbox|Toggle> { } }",
    "object A { <positon|position> = vec2(1, 2) }",
    'object A { Sprite { <imgae|image> = "art/ball.png" } }',
    'object A { Sprite { image = "<art/bal.png|art/ball.png>" } }',
    'object A { Script { graph = "lib.graph"; <sped|speed> = 2 } }',
    'object A { Sprite { <on_update|on_component_update> = "lib.graph" } }',
    'object Hero { }\nobject A { Camera { target = ref("<Hreo|Hero>") } }',
    'object B { object Hero { } }\nobject A { Camera { target = ref("<|B/>Hero") } }',
    'object A { Shape { kind = "<circel|circle>" } }',
]


@pytest.mark.parametrize("marked", [*GRAPHS, *SCENES])
def test_following_a_hint_mends_the_file(tmp_path, marked):
    before, rest = marked.split("<")
    slip, after = rest.split(">")
    wrong, right = (before + each + after for each in slip.split("|"))
    key = "a.graph" if marked in GRAPHS else "a.scene"
    files = {
        key: wrong,
        "art/ball.png": png(),
        "lib.graph": "prop speed = 1\non update { }",
        "b.prefab": 'object B { Script { graph = "lib.graph" } }',
    }
    project, _ = Project.find(write_project(tmp_path, files))
    (problem,) = Inspection(project).check([key]).problems
    assert type(problem.message) is str
    span, new = quick_fix(problem)
    lines = wrong.split("\n")
    line = lines[span.line - 1]
    lines[span.line - 1] = line[: span.column - 1] + new + line[span.end.column - 1 :]
    assert "\n".join(lines) == right
