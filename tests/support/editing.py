"""Opening graphs for editing, and finding their nodes."""

from support.graphs import shared_registry
from wireplay_graphs.editing import palette, structure
from wireplay_graphs.editing.graph import EditableGraph, OpenFiles
from wireplay_graphs.text.compare import same_graph
from wireplay_graphs.text.parser import parse_model


def opened(text, others=None):
    files = others and OpenFiles({key: parse_model(it, key) for key, it in others.items()})
    return EditableGraph(text, shared_registry(), files=files)


def find(graph, name, nth=0):
    """The nth node with this name or kind, in file order."""
    model = graph.model
    ids = structure.subtree(model, *model.declarations)
    return [each for each in ids if name in (model[each].name, model[each].kind)][nth]


def entry(graph, title, **where):
    return next(each for each in palette.entries(graph, **where) if each.title == title)


def _places(model):
    for node in map(model.__getitem__, structure.subtree(model, *model.declarations)):
        parts = (node, *node.pins, *node.branches, *node.fields, *filter(None, [node.type]))
        yield [each.place for each in parts]


def assert_reloads(graph):
    again = parse_model(graph.text)
    assert same_graph(graph.model, again, layout=True), graph.text
    assert list(_places(graph.model)) == list(_places(again)), graph.text


def body(graph):
    """The text with each run of white space as one space."""
    assert_reloads(graph)
    return " ".join(graph.text.split())
