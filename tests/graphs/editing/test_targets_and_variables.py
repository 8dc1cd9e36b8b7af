"""Target pins, wires that convert, what a deleted box takes with it, and promoting."""

import pytest

from support.editing import body, entry, find, opened
from support.pictures import picture, titled
from wireplay_graphs.editing import nodes, pins, promoting, wiring
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import OF, Kind, Source

HEAD = "enum Mode { A, B } prop other: object prop label: Label var n = 0 var mode = Mode.A"


def graph_of(statements, loose=""):
    head = HEAD.replace(" prop", "\nprop").replace(" var", "\nvar")
    return opened(f"{head}\non start {{ {statements} }}\n" + f"loose {{ {loose} }}" * bool(loose))


def root(graph):
    return body(graph).partition("on start { ")[2].removesuffix("}").strip()


def loose_node(graph):
    return Source(graph.model.signals(graph.model.declarations[-1])["body"])


@pytest.mark.parametrize(
    ("statement", "title", "shown"),
    [
        ('self.get(Label).text = "a"', "Set Label.text", "self"),
        ("self.get(Body).velocity.x += 1", "Add to Body.velocity.x", "self"),
        ('other.get(Animator).play("a")', "Animator.play", "other"),
        ("log(self.get(Sprite).frame)", "Sprite.frame", "self"),
        ("log(label.text)", "Label.text", "label"),
        ("log(self.get(Sprite))", "Sprite", "self"),
    ],
)
def test_a_component_node_has_a_target_pin(statement, title, shown):
    box = titled(picture(graph_of(statement).text), title)
    (port,) = [each for each in box.inputs if each.label == "target"]
    assert (port.value or port.feeder.title) == shown


@pytest.mark.parametrize("owner", ["self.get(Label)", "label"])
@pytest.mark.parametrize(("wired", "now"), [("other", "other.get(Label)"), ("label", "label")])
def test_a_target_takes_an_object_or_the_component(owner, wired, now):
    graph = graph_of(f'{owner}.text = "a"', wired)
    wiring.connect(
        graph, loose_node(graph), (find(graph, "text" if owner == "label" else "get"), OF)
    )
    assert root(graph).startswith(f'{now}.text = "a"') and "self" not in graph.text
    wiring.disconnect(graph, (find(graph, "text" if now == "label" else "get"), OF))
    assert root(graph).startswith('self.get(Label).text = "a"') and not graph.problems


@pytest.mark.parametrize("value", ["n", "n * 0.5", "n > 1", "self.position"])
def test_a_number_converts_itself_for_a_text_pin(value):
    graph = graph_of('label.text = ""', value)
    wiring.connect(graph, loose_node(graph), (find(graph, "="), "value"))
    assert root(graph) == f"label.text = string({value})" and not graph.problems


def test_the_palette_offers_what_converts():
    graph = graph_of('label.text = ""')
    at = find(graph, "="), "value"
    nodes.add(graph, entry(graph, "Get n", to_input=at), to_input=at)
    source = Source(find(graph, "n", 1))
    nodes.add(graph, entry(graph, "Set Text.text", from_output=source), from_output=source)
    assert root(graph) == "label.text = string(n) loose { self.get(Text).text = string(n) }"


def test_a_number_is_no_action_name():
    graph = graph_of('log(input.down("left"))', "n")
    assert wiring.why_not_connect(graph, loose_node(graph), (find(graph, "down"), "0"))


@pytest.mark.parametrize(
    ("statement", "name", "left"),
    [
        ('self.get(Label).text = "a"', "=", ""),
        ('self.get(Animator).play("a")', "play", ""),
        ("self.get(Body).velocity = vec2(1, 2)", "=", ""),
        ("mode = Mode.B", "=", ""),
        ("destroy(self)", "destroy", ""),
        ("draw.circle(vec2(1, 1), 2)", "circle", ""),
        ('other.get(Label).text = "a"', "=", "loose { other }"),
    ],
)
def test_deleting_leaves_only_what_had_a_box(statement, name, left):
    graph = graph_of(statement)
    nodes.delete(graph, [find(graph, name)])
    assert root(graph) == left


def test_nothing_is_left_of_a_value_that_a_pin_showed():
    graph = graph_of("mode = Mode.B; log([vec2(1, 2), self.position])", "mode")
    wiring.connect(graph, loose_node(graph), (find(graph, "="), "value"))
    pins.remove_pin(graph, (find(graph, "list"), "0"))
    assert root(graph) == "mode = mode log([self.position])"


@pytest.mark.parametrize(
    ("statement", "pin", "declared", "after"),
    [
        ("wait(2)", "0", "float = 2", "wait(it)"),
        ("log(2)", "0", "int = 2", "log(it)"),
        ("shake()", "seconds", "float = 0.3", "shake(seconds = it)"),
        ("self.look_at(vec2(1, 2))", "0", "vec2 = vec2(1, 2)", "self.look_at(it)"),
        ('play_sound("a.wav")', "0", 'sound = "a.wav"', "play_sound(it)"),
    ],
)
def test_promoting_a_pin_keeps_its_value(statement, pin, declared, after):
    graph = graph_of(statement)
    promoting.promote_pin(graph, (find(graph, "call"), pin), "it", Kind.PROP)
    assert f"prop it: {declared}" in graph.text and root(graph) == after and not graph.problems


def test_promoting_an_output_sets_a_variable_where_it_comes_out():
    graph = graph_of('spawn("a.prefab"); log(n + 1)')
    promoting.promote_output(graph, Source(find(graph, "spawn")), "made")
    promoting.promote_output(graph, Source(find(graph, "+")), "more")
    assert root(graph) == (
        'let spawn_result = spawn("a.prefab") made = spawn_result '
        "node value = n + 1 more = value log(value)"
    )
    with pytest.raises(Refusal, match="means something else"):
        promoting.promote_output(graph, Source(find(graph, "+")), "time")
