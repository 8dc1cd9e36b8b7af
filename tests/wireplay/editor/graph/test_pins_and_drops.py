"""The lists and editors of pins, what is dragged onto the canvas, and references."""

import pytest

from support.canvas import KEY, on_canvas, selected
from support.pictures import titled
from wireplay.editor.state.problems import ProjectProblems
from wireplay.editor.state.search import Search
from wireplay.editor.ui import widgets

SCENE = """\
object Hero {
    tags = ["hero"]
    Script { graph = "main.graph" }
    Animator { clips = {"run": [0], "idle": [1]} }
    Collider { layer = "heroes" }
    object Hat { }
}
object Score {
    Label { }
    Animator { clips = {"blink": [0]} }
}
"""
FILES = {
    "game.toml": '[input]\ndash = ["x"]\n',
    "main.scene": SCENE,
    "gem.prefab": "object Gem { }",
    "other.graph": 'event won\non won { self.add_tag("winner") }\n',
}


@pytest.mark.parametrize(
    ("statement", "field", "offered", "absent", "after"),
    [
        ('log(input.down(""))', "input.down.action", "dash", "run", '"dash"'),
        ('log(input.down(""))', "input.down.action", "left", "run", '"left"'),
        ('self.add_tag("")', "add_tag.tag", "hero", "run", '"hero"'),
        ('self.add_tag("")', "add_tag.tag", "winner", "run", '"winner"'),
        ('self.get(Animator).play("")', "Animator.play.clip", "run", "blink", '"run"'),
        ('self.get(Collider).layer = ""', "Set Collider.layer.to", "heroes", "hero", '"heroes"'),
        (
            "self.get(Collider).collides_with = []",
            "Set Collider.collides_with.to",
            "heroes",
            "hero",
            '["heroes"]',
        ),
        ('log(find(""))', "find.name", "Score", "Gem", '"Score"'),
        ('log(self.find(""))', "find.path", "Hat", "Score", '"Hat"'),
        (
            'self.get(Label).text = ""',
            "Set Label.text.target",
            "Score",
            "Hero",
            'find("Score").get',
        ),
        ("spawn(_)", "spawn.prefab", "gem.prefab", "main.scene", '"gem.prefab"'),
        (
            "tween(_, 0.0, 1)",
            "tween.target",
            "self.scale",
            "self.name",
            "(self.scale, vec2(0, 0), 1)",
        ),
        ("self.add(_)", "add.kind", "Body", "vec2", "add(Body)"),
    ],
)
def test_a_pin_offers_a_list(tmp_path, statement, field, offered, absent, after):
    with on_canvas(tmp_path, f"on start {{ {statement} }}\n", FILES) as ui:
        ui.click(f"field {field}")
        assert not ui.has(absent)
        ui.click(offered)
        assert after in ui.text()


def test_nothing_typed_into_a_pin_is_code(tmp_path):
    text = """\
var title = ""
var tint: color
on start { self.add_tag("") }
on start { self.scale = _ }
on start { self.get(Label).color = color("red") }
on start { self.name = _ }
"""
    with on_canvas(tmp_path, text, FILES) as ui:
        ui.click("field add_tag.tag")
        ui.type('a "new" one\n')
        ui.menu("field Set self.scale.to", "y")
        ui.type("5\n")
        ui.press("escape")
        ui.menu("field Set Label.color.to", "colour")
        ui.press("escape")
        ui.menu("var title", "Value")
        ui.type('C:\\ "x"\n')
        ui.menu("var tint", "Value", "colour")
        for part in (r'"a \"new\" one"', "vec2(0, 5)", r'"C:\\ \"x\""', 'tint: color = color("#'):
            assert part in ui.text()
        assert '.color = color("#' in ui.text()


def test_a_file_drops_onto_a_pin_a_box_or_nothing(tmp_path):
    with on_canvas(tmp_path, "on start { spawn(_); wait(1) }\n", FILES) as ui:
        ui.drag("file main.scene", "field spawn.prefab")
        assert "does not take a scene" in ui.editor.status.text
        ui.drag("file gem.prefab", "field spawn.prefab")
        ui.drag("file main.scene", ui.nothing)
        assert 'spawn("gem.prefab")' in ui.text() and 'load_scene("main.scene")' in ui.text()
        ui.press("ctrl+z", "ctrl+z")
        ui.drag("file gem.prefab", "box spawn")
        assert 'spawn("gem.prefab")' in ui.text()


def test_a_score_label_is_made_by_dragging(tmp_path):
    with on_canvas(tmp_path, "var score = 0\n\non start { }\n", FILES) as ui:
        x, y = ui.point("out On start.signal")
        ui.drag((x, y), (x + 300, y))
        ui.type("set text\n")
        ui.drag("object Score", "field Set Label.text.target")
        ui.drag("var score", "in Set Label.text.to")
        assert "prop score_object: object" in ui.text()
        assert "score_object.get(Label).text = string(score)" in ui.text()
        assert 'score_object = ref("Score")' in ui.text("main.scene")
        ui.drag("object Score", ui.nothing)
        assert ui.text().count("prop") == 1 and selected(ui) == ["score_object"]
        ui.press("f5")
        ui.frames(5)
        assert ui.editor.session.scene.find("Score").components[0].text == "0"


@pytest.mark.parametrize(
    ("scene", "dragged", "file", "written"),
    [
        (
            'object A { Button { on_clicked = "main.graph" } }\nobject B { }',
            "B",
            "main.scene",
            'graph("main.graph", b = ref("B"))',
        ),
        ('object A from "a.prefab"\nobject B { }', "B", "main.scene", 'b = ref("B")'),
        ('object A from "a.prefab"', "A/Lamp", "a.prefab", 'lamp = ref("Lamp")'),
        ('object A from "a.prefab"', "A", KEY, "loose { self }"),
        ("object B { }", "B", KEY, 'find("B")'),
    ],
)
def test_a_dragged_object_is_set_wherever_the_graph_runs(tmp_path, scene, dragged, file, written):
    prefab = 'object A { Script { graph = "main.graph" }; object Lamp { } }'
    with on_canvas(tmp_path, "on clicked { }\n", {"main.scene": scene, "a.prefab": prefab}) as ui:
        if "/" in dragged:
            left, top, _, bottom = ui.rect("object A")
            ui.click((left + 6, (top + bottom) / 2))
        ui.drag(f"object {dragged}", ui.nothing)
        assert written in ui.text(file)
        (problems := ui.editor.service(ProjectProblems)).check()
        assert not problems.errors


def test_promoting(tmp_path):
    with on_canvas(tmp_path, 'on start { wait(2); spawn("gem.prefab") }\n', FILES) as ui:
        ui.right_click("in wait.seconds")
        ui.click("Promote to prop")
        ui.press("enter")
        ui.drag("out spawn.result", ui.nothing)
        ui.click("entry Promote to variable")
        ui.type("gem\n")
        assert ui.text().startswith(
            "prop seconds: float = 2 var gem: object on start { wait(seconds)"
        )
        assert "gem = spawn_result" in ui.text()


def test_deleting_a_box_leaves_no_ghost(tmp_path):
    text = 'var n = 1\non start { self.get(Label).text = "{n * 2 + n}"; wait(1) }\n'
    with on_canvas(tmp_path, text) as ui:
        for title in ('"{n * 2 + n}"', "Set Label.text"):
            ui.click(f"box {title}")
            ui.press("delete")
        assert ui.text() == "var n = 1 on start { wait(1) }"


def test_what_the_project_finds_is_marked_on_its_node(tmp_path):
    with on_canvas(tmp_path, 'on start { log(input.down("dsah")) }\n', FILES) as ui:
        ui.until(lambda: titled(ui.document.picture, "input.down").problems)
        assert ui.has("first problem")
        ui.menu("field input.down.action", "dash")
        ui.until(lambda: not titled(ui.document.picture, "input.down").problems)


@pytest.mark.parametrize("half", ['title = "Ga', "[inp", 'modules = ["no.py"]', "size = [1]"])
def test_half_typed_settings_break_nothing(tmp_path, half):
    with on_canvas(tmp_path, 'var n = 0\non start { log(input.down("left")) }\n', FILES) as ui:
        ui.documents.change("Type", {"game.toml": half})
        ui.until(lambda: ui.has("problem 0"))
        for steps in (["var n"], ["field input.down.action", "right"], ["Add a node"]):
            ui.menu(*steps)
        ui.type("delay\n")
        ui.right_click("var n")
        ui.menu("Find references", "tab Scene", "object Hero", "tab Game")
        ui.open("other.graph")
        assert '"right"' in ui.text() and "wait(" in ui.text() and ui.has("event won")
        assert not ui.editor.log.errors


def test_no_two_rows_of_the_palette_read_the_same(tmp_path, monkeypatch):
    names = [
        f"the_distance_that_this_very_patient_hero_has_walked_since_{it}" for it in ("dawn", "dusk")
    ]
    shown, shorten = set(), widgets.shortened_within
    monkeypatch.setattr(
        widgets, "shortened_within", lambda *it: shown.add(cut := shorten(*it)) or cut
    )
    with on_canvas(tmp_path, "".join(f"var {name} = 0\n" for name in names)) as ui:
        ui.right_click(ui.nothing)
        ui.type("patient hero")
        shown.clear()
        ui.frames()
        assert len({row for row in shown if row.endswith(("dawn", "dusk"))}) == 6
        ui.press("ctrl+a")
        ui.type("character velocity")
        assert {f"Add to CharacterController.velocity.{axis}" for axis in "xy"} <= shown


def test_the_palettes_tree(tmp_path):
    with on_canvas(tmp_path, "on start { }\n", FILES) as ui:
        ui.right_click(ui.nothing)
        assert ui.rect("branch Animator")[1] < ui.rect("branch Flow")[1]
        ui.press("left", "down", "down", "right")
        assert not ui.has("branch Animator")
        ui.menu("branch Events", "branch Flow", "entry While")
        assert "while" in ui.text()


def test_references_lead_to_their_nodes(tmp_path):
    with on_canvas(tmp_path, 'on start { emit won; spawn("gem.prefab") }\n', FILES) as ui:
        ui.click("box Emit won")
        assert ui.has("sends 0") and ui.has("hears 0")
        ui.move("box Emit won")
        ui.until(lambda: ui.has("tip Heard by other.graph (on won)"))
        ui.press("alt+shift+f")
        ui.click("found 2")
        assert (ui.editor.active.key, selected(ui)) == ("other.graph", ["On won"])
        ui.right_click("file gem.prefab")
        ui.menu("Find references", "found 0")
        assert selected(ui) == ["spawn"]
        ui.press("ctrl+shift+f")
        ui.type("WINNER")
        ui.click("found 0")
        assert selected(ui) == ["add_tag"]


@pytest.mark.parametrize("title", ["Add to gems", "Set Label.text", "Label.text"])
def test_find_in_the_project_knows_a_nodes_title(tmp_path, title):
    text = 'var gems = 0\non start {\n    gems += 1\n    self.get(Label).text = "a"\n}\n'
    with on_canvas(tmp_path, text, FILES) as ui:
        ui.press("ctrl+shift+f")
        ui.type(title)
        ui.click("found 0")
        assert selected(ui)[0].endswith(title) and not ui.has("found 1")


def test_a_local_has_references_too(tmp_path):
    with on_canvas(
        tmp_path, "on start {\nlet n = 1\nn += 2\nlog(n)\n}\non start { let n = 5 }"
    ) as ui:
        ui.right_click("box n")
        ui.click("Find references")
        assert [it.role for it in ui.editor.service(Search).results] == [
            "declares",
            "sets",
            "reads",
        ]


def test_a_list_is_built_from_a_grid_with_the_mouse(tmp_path):
    text = "enum Tile { Wall }\nvar g = grid(1, 1, 0)\n"
    text += "on start { log([_ for c in g]); log(choices(_)) }\n"
    with on_canvas(tmp_path, text) as ui:
        ui.right_click("box List from each")
        ui.click("Add value output")
        ui.drag("out List from each.c", "in List from each.value")
        ui.click("field List from each.if")
        ui.click("field choices.enum")
        ui.click("Tile")
        assert "log([c for c, value in g if false]); log(choices(Tile))" in ui.text()


def test_an_event_is_sent_to_one_object_or_to_everyone(tmp_path):
    with on_canvas(tmp_path, "event hit\non start { emit hit }") as ui:
        ui.right_click("box Emit hit")
        ui.click("Send to one object")
        assert "emit hit to self" in ui.text() and ui.has("field Emit hit.to")
        ui.right_click("box Emit hit")
        ui.click("Send to everyone")
        assert ui.text().endswith("{ emit hit }")
        for opener in ("File", "Create an object"):
            ui.click(opener)
            ui.press("escape")
            assert not ui.has("Quit") and not ui.has("Create Circle")


def test_a_format_text_is_typed_without_quotes(tmp_path):
    with on_canvas(tmp_path, 'var keys = 0\non start { self.name = "" }') as ui:
        ui.drag("in Set self.name.to", ui.nothing)
        ui.type("format text\n")
        ui.type('Keys: {keys}, "{find("A").name}" and {}\n')
        assert r"""= "Keys: {keys}, \"{find("A").name}\" and {_}" }""" in ui.text()
        ui.double_click(next(it for it in ui.marks if it.startswith('box "Keys')))
        ui.press("end")
        ui.type("!\n")
        assert r"""= "Keys: {keys}, \"{find("A").name}\" and {_}!" }""" in ui.text()


def test_a_loose_text_becomes_a_format_text_and_a_loose_number_is_dragged(tmp_path):
    with on_canvas(tmp_path, "var gems = 0\n") as ui:
        ui.right_click(ui.nothing)
        ui.type("format text\nplain\n")
        ui.click(next(it for it in ui.marks if it.startswith("field Value.")))
        ui.type("Gems: {gems}\n")
        assert 'loose { "Gems: {gems}" }' in ui.text()
        ui.documents.change("Type", {"main.graph": "loose { 10 }\n"})
        ui.settle()
        ui.press("f")
        x, y = ui.point(next(it for it in ui.marks if it.startswith("field Value.")))
        ui.drag((x, y), (x + 40, y))
        assert "loose { 20 }" in ui.text()


def test_an_action_is_found_by_its_name(tmp_path):
    settings = {"game.toml": '[input]\nOpen_Gate = ["e"]'}
    with on_canvas(tmp_path, "var keys = 0\n", settings) as ui:
        ui.right_click(ui.nothing)
        ui.type("on open gate\n")
        assert 'on update { if input.pressed("Open_Gate") { } }' in ui.text()
        x, y = ui.point("out If.then")
        ui.drag((x, y), (x + 40, y))
        ui.type("increment\n")
        assert "{ keys += 1 }" in ui.text()


@pytest.mark.parametrize(("words", "place"), [("pos", "position"), ("position.y", "position.y")])
def test_a_tween_offers_the_fields_of_other_objects(tmp_path, words, place):
    with on_canvas(tmp_path, "prop gate: object\non start { tween(_, 0, 1) }") as ui:
        ui.click("field tween.target")
        ui.type(f"gate {words}\n")
        assert f"tween(gate.{place}, " in ui.text() and not ui.has("first problem")


def test_a_vector_is_typed_as_soon_as_its_editor_opens(tmp_path):
    with on_canvas(tmp_path, "on start { self.position = vec2(0, 0) }") as ui:
        ui.click("field Set self.position.to")
        ui.type("608")
        ui.press("tab")
        ui.type("200\n")
        assert "vec2(608, 200)" in ui.text() and not ui.has("x")
