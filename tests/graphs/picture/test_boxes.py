from support.pictures import check_picture, picture, titled, unit_of
from wireplay.drawing.shapes import measure
from wireplay_graphs.model import BODY, ELSE, THEN, Source
from wireplay_graphs.picture.build import picture_of
from wireplay_graphs.picture.parts import Role
from wireplay_graphs.picture.states import state_diagram

FUNCS = """
func roll(sides: int = 6) -> int { wait(1); return sides }
func many(a: int, b: int = 2, c: string = "x") { wait(1) }
"""


def titles(drawn):
    return [box.title for box in drawn.sections[0].boxes]


def wired(drawn):
    return {
        (it.source.title, it.output.label, it.target.title, it.input.label) for it in drawn.wires
    }


def test_arithmetic_is_one_box_with_inputs_for_what_is_not_plain():
    text = """prop speed: float = 1
    on update { self.position.y += input.axis("up", "down") * (speed + 1) * time.delta }"""
    drawn = picture(text)
    formula = "A * (speed + 1) * time.delta"
    assert titles(drawn) == ["On update", "Add to self.position.y", formula, "input.axis"]
    assert ("input.axis", "", formula, "A") in wired(drawn)
    assert [port.value for port in titled(drawn, "input.axis").inputs] == ['"up"', '"down"']
    assert [(it.keyword, it.name, it.detail) for it in drawn.declarations] == [
        ("prop", "speed", ": float = 1")
    ]


def test_a_formula_expands_on_request_and_keeps_its_key():
    unit = unit_of("var n = 1\non start { log(n * 2 + 3) }")
    folded = titled(picture_of(unit, measure), "n * 2 + 3")
    drawn = picture_of(unit, measure, expanded={folded.node})
    assert titles(drawn) == ["On start", "log", "+", "*", "n"]
    assert titled(drawn, "+").key == folded.key and titled(drawn, "+").is_expanded


def test_a_constructor_of_literals_sits_in_the_pin():
    drawn = picture("on start { self.scale = vec2(1, 2) }")
    assert titles(drawn) == ["On start", "Set self.scale"]
    port = titled(drawn, "Set self.scale").inputs[1]
    assert (port.value, port.type.name) == ("vec2(1, 2)", "vec2")


def test_chains_are_titles_and_pills_with_an_input_for_a_computed_holder():
    drawn = picture("""func who() -> object { return self }
    on start { who().position.x = self.get(Sprite).color.r }""")
    assert [box.title for box in drawn.sections[1].boxes] == [
        *("On start", "Set position.x", "who", "Sprite.color.r")
    ]
    assert ("who", "", "Set position.x", "target") in wired(drawn)


def test_let_names_an_actions_output_and_reads_are_wires():
    unit = unit_of("on start { let n = roll(); log(n) }" + FUNCS)
    drawn = picture_of(unit, measure)
    roll = titled(drawn, "roll")
    assert titles(drawn) == ["On start", "roll", "log"]
    assert [port.address for port in roll.outputs] == [(roll.node, THEN), Source(roll.node, "n")]
    call = unit.model.sources(roll.node)["value"].node
    assert [port.address for port in roll.inputs] == [roll.node, (call, "sides")]
    assert (roll.inputs[1].value, roll.inputs[1].is_default) == ("6", True)
    assert any(each[:3] == ("roll", "n", "log") for each in wired(drawn))


def test_an_assigned_action_comes_before_its_set_box():
    drawn = picture("var n = 0\non start { n = roll() }" + FUNCS)
    assert titles(drawn) == ["On start", "roll", "Set n"]
    assert {("roll", "", "Set n", ""), ("roll", "result", "Set n", "to")} <= wired(drawn)


def test_a_reassigned_or_distant_local_is_read_by_a_pill():
    assert titled(picture("on start { let n = 1; n += 1; log(n) }"), "n").is_alias
    assert titled(picture("on start { let n = 1\n" + "wait(1)\n" * 9 + "log(n) }"), "n").is_alias


def test_a_shared_node_has_several_wires_and_no_signal():
    drawn = picture("var n = 1\non start { node d = n + 1; log(d); wait(d) }")
    shared = titled(drawn, "n + 1")
    assert [it.target.title for it in drawn.wires if it.source is shared] == ["log", "wait"]
    assert ("On start", "", "log", "") in wired(drawn)


def test_optional_pins_fold():
    unit = unit_of("on start { many(1) }" + FUNCS)
    box = titled(picture_of(unit, measure), "many")
    assert [port.label for port in box.folded] == ["b", "c"]
    box = titled(picture_of(unit, measure, unfolded={box.node}), "many")
    assert [(it.label, it.value) for it in box.inputs[1:]] == [("a", "1"), ("b", "2"), ("c", '"x"')]


def test_branching_nodes_offer_every_output():
    drawn = picture("on start { if true { }\n for i in [1] { }\n cooldown(1) { busy { } } }")

    def outputs(title):
        return [(port.label, port.address[1]) for port in titled(drawn, title).outputs]

    assert outputs("If") == [("then", "0"), ("else", ELSE), ("afterwards", THEN)]
    assert outputs("For each") == [("each", BODY), ("i", "i"), ("afterwards", THEN)]
    assert outputs("cooldown") == [("busy", "0"), ("ready", "ready"), ("afterwards", THEN)]


def test_unfinished_graphs_show_their_problems_comments_and_loose_parts():
    drawn = picture("on start {\n claamp(_, low = 2) # why\n loose { 1 + 2 }\n log(1) }")
    check_picture(drawn)
    unknown = titled(drawn, "claamp")
    assert unknown.role is Role.UNKNOWN and unknown.comments == ("why",)
    assert "did you mean `clamp`" in unknown.problems[0].message
    assert [port.value for port in unknown.inputs[1:]] == ["_", "2"]
    assert titled(drawn, "1 + 2").is_loose
    assert ("claamp", "", "log", "") in wired(drawn)


def test_states_are_frames_and_a_diagram():
    unit = unit_of("""event hurt
    on hurt { goto Idle }
    state Idle { on update { if true { goto Chase }\n loose { goto Idle } } }
    state Chase { on enter { wait(2); goto Idle }\n on update { goto Idle } }""")
    drawn = picture_of(unit, measure)
    for frame, sections in zip(
        drawn.frames, (drawn.sections[1:2], drawn.sections[2:]), strict=True
    ):
        x, y, width, height = frame.rect
        for box in (box for section in sections for box in section.boxes):
            assert x < box.x < box.x + box.width < x + width
            assert y < box.y < box.y + box.height < y + height
    diagram = state_diagram(unit, measure)
    assert [(it.source.name, it.target.name, it.label) for it in diagram.transitions] == [
        ("any state", "Idle", "on hurt"),
        ("Idle", "Chase", "if true"),
        ("Chase", "Idle", "after 2 s, on update"),
    ]
