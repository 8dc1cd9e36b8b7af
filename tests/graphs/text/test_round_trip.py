"""Properties over random text and random models."""

import networkx as nx
from hypothesis import given

from support.syntax_samples import (
    NAMES,
    OPERATORS,
    GraphSampler,
    comments_in,
    mutated,
    randoms,
    seeded,
)
from wireplay_graphs.model import BODY, OF, THEN, Branch, Comments, Kind, Model, Node, Pin, Source
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.compare import same_graph
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.text.printer import print_model
from wireplay_graphs.text.strings import literal_of


def check_round_trip(text):
    model = parse_model(text)
    printed = print_model(model)
    again = parse_model(printed)
    assert nx.is_directed_acyclic_graph(model.dag)
    assert print_model(again) == printed
    assert same_graph(model, again)
    return printed


@seeded
@given(randoms)
def test_text_is_stable_and_keeps_its_comments(random):
    text = GraphSampler(random).text()
    assert comments_in(check_round_trip(text)) == comments_in(text)


@seeded
@given(randoms)
def test_damaged_text_is_refused_with_a_place_or_round_trips(random):
    text = mutated(GraphSampler(random).text(), random)
    try:
        parse_model(text)
    except GraphError as error:
        problem = error.problems[0]
        assert problem.place.line and problem.place.column
        assert not any(name in problem.message for name in ("$END", "SEP", "LABEL", "TEMPLATE"))
    else:
        check_round_trip(text)


def random_pin(model, owner, key, locals_, depth, random):
    pin = Pin(key, parenthesised=random.random() < 0.1, on_new_line=random.random() < 0.1)
    model[owner].pins.append(pin)
    roll = random.random()
    if depth and roll < 0.6:
        model.wire(Source(random_node(model, locals_, depth - 1, random)), owner, key)
    elif locals_ and roll < 0.75:
        model.wire(random.choice(locals_), owner, key)
    elif roll < 0.95:
        pin.literal = literal_of(random.choice([3, -3, 1e300, -0.0, True, None, '{"\\n\n}#:']))


def random_node(model, locals_, depth, random):
    name = random.choice(NAMES)
    node, keys = random.choice(
        [
            (Node(Kind.NAME, name), []),
            (Node(Kind.MEMBER, name), [OF]),
            (Node(Kind.INDEX), [OF, "index"]),
            (Node(random.choice([Kind.CALL, Kind.START]), name), random.choice([[OF, "0"], []])),
            (Node(Kind.UNARY, random.choice(["-", "+", "not"])), ["a"]),
            (Node(Kind.BINARY, random.choice(OPERATORS[:9])), ["a", "b"]),
            (Node(Kind.COMPARE, parts=tuple(random.sample(OPERATORS[9:], 2))), ["0", "1", "2"]),
            (Node(Kind.CHOOSE), ["yes", "condition", "no"]),
            (Node(random.choice([Kind.LIST, Kind.MAP]), on_many_lines=depth > 1), ["0", "1"]),
            (Node(Kind.FORMAT, parts=("{", "\\", '"}'), formats=("", ".1f")), ["0", "1"]),
        ]
    )
    node_id = model.add(node)
    for key in keys:
        random_pin(model, node_id, key, locals_, depth, random)
    return node_id


def random_model(random, local_name):
    model = Model()
    previous = model.add(Node(Kind.ON, "start", branches=[Branch(BODY, on_one_line=True)]))
    model.declarations.append(previous)
    locals_ = []
    for number in range(random.randint(1, 5)):
        statement = model.add(Node(Kind.LET, local_name(number)))
        random_pin(model, statement, "value", locals_, 4, random)
        model.link(previous, THEN if locals_ else BODY, statement)
        locals_.append(Source(statement, model[statement].name))
        previous = statement
    return model


@seeded
@given(randoms)
def test_a_model_built_directly_prints_as_the_same_graph(random):
    model = random_model(random, "local{}".format)
    assert same_graph(model, parse_model(print_model(model)))


@seeded
@given(randoms)
def test_clashing_names_never_change_a_wire(random):
    model = random_model(random, lambda number: random.choice("abx"))
    again = parse_model(print_model(model))
    for each in (model, again):
        for number, node_id in enumerate(each.chain(each.signals(each.declarations[0])[BODY])):
            each[node_id].name = f"local{number}"
            for _, reader, key, wire in list(each.dag.out_edges(node_id, keys=True, data=True)):
                if wire["output"] not in (THEN, BODY):
                    each.join(node_id, f"local{number}", reader, key)
    assert same_graph(model, again)


@seeded
@given(randoms)
def test_a_comment_put_on_anything_is_kept_and_stays_a_comment(random):
    text = GraphSampler(random)
    text.chattiness = 0
    model = parse_model(text.text())
    size, written = len(model.dag), []
    for node in map(model.__getitem__, model.dag):
        for owner in (node, *node.pins, *node.branches, *node.fields, *node.results):
            if random.random() < 0.2:
                above, beside = (f"c{len(written) + step}" for step in range(2))
                written += [f"# {above}", f"# {beside}"]
                owner.comments = Comments([f"{above}\nlog(1)"], f"# {beside}")
    printed = print_model(model)
    assert comments_in(printed) == sorted(written)
    assert len(parse_model(printed).dag) == size
