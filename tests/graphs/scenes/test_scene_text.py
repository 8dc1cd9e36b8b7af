"""Scene and prefab files as text."""

import pytest
from hypothesis import given

from support.syntax_samples import SceneSampler, comments_in, mutated, randoms, seeded
from wireplay_graphs.problems import GraphError
from wireplay_graphs.scenes.document import Document, NameValue, ObjectEntry, Property, value_of
from wireplay_graphs.scenes.parser import parse_scene, parse_value
from wireplay_graphs.scenes.printer import print_scene, print_value

CANONICAL = r"""# Level one.

scene { gravity = vec2(0, -9.80); title = "{not} interpolated" }

object Player {  # the hero
    tags = [
        "hero",  # first
        # more later
    ]
    Script Health { mode = Mode.Easy; object = none }
    Sprite {
        on_component_start = graph("fx.graph:fade", seconds = .5)     # aligned
    }
    object "Left Hand" from "parts\new.prefab" { loot = {"gold": 3} }
    # the end of the player
}
"""


def test_structure():
    document = parse_scene(CANONICAL)
    gravity, title = document.settings.entries
    assert [item.value.literal.value for item in gravity.value.items] == [0, -9.8]
    assert title.value.literal.value == "{not} interpolated"
    (player,) = document.objects
    health, sprite = player.components
    assert (health.type, health.name, health.place) == ("Script", "Health", (10, 5))
    assert health.entries[0] == Property("mode", NameValue("Mode.Easy"))
    assert [item.label for item in sprite.entries[0].value.items] == ["", "seconds"]
    (hand,) = player.children
    assert (hand.name, hand.prefab) == ("Left Hand", r"parts\new.prefab")
    assert print_scene(document) == CANONICAL


def test_loose_spelling_is_tidied():
    text = '\ufeffobject A{x=1,\r\n\tB{}C{y=[1,],}}object D from "d.prefab"'
    assert print_scene(parse_scene(text)) == (
        'object A {\n    x = 1\n    B { }\n    C { y = [1] }\n}\nobject D from "d.prefab" { }\n'
    )


def test_a_document_built_directly():
    value = value_of({"a{": [1, -2.5, None], 'b"': True})
    document = Document([ObjectEntry("true", entries=[Property("data", value)])])
    assert parse_scene(print_scene(document)) == document
    assert print_value(value) == r'{"a{": [1, -2.5, none], "b\"": true}'
    assert parse_value(print_value(value)) == value


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("Object A { }", 1, "write `object`"),
        ('object A { Object B from "b" { } }', 12, "write `object`"),
        ("Sprite { }", 1, "expected `object NAME { }`"),
        ("object Left Hand { }", 13, "in quotes"),
        ("object A { x = 1,5 }", 18, "decimal comma"),
        ("object A { x = 1 + 2 }", 18, "no arithmetic"),
        ("object A { x: 1 }", 13, "with `=`"),
        ("object A { B { x: 1 } }", 16, "with `=`"),
        ('object A form "a"', 10, "did you mean `from`"),
        ("object A { x = }", 16, "expected a value"),
        ("object A { B { C { } } }", 16, "a property"),
        ("object A {", 10, "never closed"),
        ("scene { } scene { }", 11, "one `scene { }` block"),
        ("object A {" * 65, 650, "64 deep"),
    ],
)
def test_errors(text, column, words):
    with pytest.raises(GraphError) as caught:
        parse_scene(text)
    (problem,) = caught.value.problems
    assert words in problem.message
    assert problem.place == (1, column)


@pytest.mark.parametrize("text", ["", "1 2", "vec2(", "1,5"])
def test_a_bad_value(text):
    with pytest.raises(GraphError):
        parse_value(text)


@seeded
@given(randoms)
def test_text_is_stable_and_keeps_its_comments(random):
    text = SceneSampler(random).text()
    document = parse_scene(text)
    printed = print_scene(document)
    assert parse_scene(printed) == document
    assert print_scene(parse_scene(printed)) == printed
    assert comments_in(printed) == comments_in(text)


@seeded
@given(randoms)
def test_damaged_text_is_refused_with_a_place_or_round_trips(random):
    try:
        document = parse_scene(mutated(SceneSampler(random).text(), random))
    except GraphError as error:
        assert error.problems[0].place.line
    else:
        assert parse_scene(print_scene(document)) == document
