"""Long chains never recurse, and deep nesting is refused."""

import gc

import pytest

from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.compare import same_graph
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.text.printer import print_model

CHAINS = {
    "statements": lambda n: "on start {\n" + "    f(1)  # why\n" * n + "}\n",
    "sum": lambda n: "var a = 1" + " + 1" * n + "\n",
    "power": lambda n: "var a = 1" + " ** 1" * n + "\n",
    "not": lambda n: "var a = " + "not " * n + "b\n",
    "members": lambda n: "var a = b" + ".c" * n + "\n",
    "calls": lambda n: "var a = b" + ".c()[0]" * n + "\n",
    "choices": lambda n: "var a = 1" + " if 2 else 3" * n + "\n",
    "comparisons": lambda n: "var a = 1" + " < 2" * n + "\n",
    "holes": lambda n: 'var a = "' + "{b}" * n + '"\n',
    "else if": lambda n: "on start { if a { }" + " else if b { f() }" * n + " }\n",
}


@pytest.mark.parametrize("name", CHAINS)
def test_a_long_chain(name):
    text = CHAINS[name](20_000 if name in ("statements", "sum") else 3_000)
    model = parse_model(text)
    assert print_model(model) == text
    assert same_graph(model, model)


@pytest.mark.parametrize(
    "nested",
    [
        lambda n: "var a = " + "[" * n + "]" * n,
        lambda n: "var a = " + "f(" * n + ")" * n,
        lambda n: 'var a = ["{' + "(" * (n - 1) + "b" + ")" * (n - 1) + '}"]',
        lambda n: "var a: " + "list[" * n + "int" + "]" * n,
        lambda n: "on start { " + "if a { " * (n - 1) + "}" * n,
    ],
)
def test_nesting_ends_at_64(nested):
    model = parse_model(nested(64))
    assert same_graph(model, parse_model(print_model(model)))
    for depth in (65, 100_000):
        with pytest.raises(GraphError, match="more than 64 deep"):
            parse_model(nested(depth))
    assert gc.isenabled()
