"""Interpolated values make no tags, and fonts are paths."""

import pytest

from support.fonts import pixel_font
from support.graphs import Stage
from support.projects import write_project
from wireplay import Component, Label, Text
from wireplay.testing import Game
from wireplay_engine.rendering.typesetting import markup

ROUTES = """
event said(line: string)
prop name = ""
var lines: list[string] = []
func show(line: string) { self.get(Label).text = line }
on said(line) { show(line) }
"""


def label_after(steps, name, has_markup=True, tier="python"):
    stage = Stage(tier=tier)
    label = stage.scene.create_object().add_component(Label, markup=has_markup)
    stage.graph(f"{ROUTES}on start {{ {steps} }}").attach(label.game_object, name=name)
    lines = stage.tick()
    assert stage.errors == []
    return label.text, lines


def styled(text):
    """What is shown, with the bold parts in capitals."""
    spans, mistakes = markup.parse(text, 10, False)
    assert mistakes == []
    return "".join(piece.upper() if style.bold else piece for piece, style in spans)


@pytest.mark.parametrize(
    ("steps", "name", "shown"),
    [
        ('self.get(Label).text = "[b]{name}[/b] x"', "a[/b]c", "A[/B]C x"),
        ('show("hi {name}")', "[b]ann", "hi [b]ann"),
        ('emit said("hi {name} {2}")', "[[b]", "hi [[b] 2"),
        ('lines.append("{name}!"); show("[b]x[/b]" + join(lines))', "[b]", "X[b]!"),
        ('show("[{name}] buy")', "b", "[b] buy"),
        ('show("{name}b] x")', "[", "[b] x"),
        ('show("[color={name}]x")', "red", "x"),
        ('show("[b]{escape_markup(name)}")', "[b]", "[B]"),
        ('show(name + "x")', "[b]", "X"),
    ],
)
def test_a_value_makes_no_tag(steps, name, shown):
    assert styled(label_after(steps, name)[0]) == shown


def test_machine_code_does_the_same():
    assert styled(label_after('show("[b]{name}")', "[/b]x", tier="native")[0]) == "[/B]X"


def test_other_strings_stay_as_they_read():
    assert label_after('show("[{name}] {[[1]]}")', "b", has_markup=False)[0] == "[b] [[1]]"
    assert label_after('show("[b]{name}"); log("{name}[b]")', "[E]") == ("[b][E]", ["[E][b]"])
    assert label_after('log("<{name}>")', "[b]")[1] == ["<[b]>"]


class Shop(Component):
    markup: bool = True


class OwnLabel(Label):
    markup: bool = True


class Sign(Text):
    markup = True


@pytest.mark.parametrize(("kind", "same"), [(Shop, "true"), (OwnLabel, "true"), (Sign, "false")])
def test_only_the_built_in_markup_field_escapes_values(kind, same):
    stage = Stage()
    stage.scene.create_object().add_component(kind)
    steps = 'let line = "{name}!"; emit said(line); log(line == "[b]!")'
    stage.add(f'event said(line: string)\nvar name = "[b]"\non start {{ {steps} }}')
    assert stage.tick() == [same]


def test_a_font_is_a_path(tmp_path):
    graph = """prop title: font
    on start { self.get(Label).font = title; wait_frames(1); self.get(Label).font = none }"""
    scene = 'object A { Label { text = "OO" }; Script { graph = "a.graph"; title = "a.ttf" } }'
    files = {"main.scene": scene, "a.graph": graph, "a.ttf": pixel_font()}
    game = Game(write_project(tmp_path, files))
    label = game.component("A", "Label")
    usual = label.screen_rect
    game.step()
    assert label.font == "a.ttf" and label.screen_rect != usual
    game.step()
    assert label.screen_rect == usual
