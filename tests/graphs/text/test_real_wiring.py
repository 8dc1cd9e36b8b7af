"""Graphs that people really built keep every wire through printing and parsing."""

from support.wiring import AFTERWARDS, graph_text, load_shapes, pin_name
from wireplay_graphs.model import BODY, OF, THEN, Kind
from wireplay_graphs.text.compare import same_graph
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.text.printer import print_model


def wiring_of(model, root):
    def entry(node_id):
        node = model[node_id]
        if node.kind in (Kind.LET, Kind.NODE, Kind.ASSIGN):
            return entry(model.sources(node_id)["value"].node)
        assert node.kind is not Kind.NAME or node.name in variables
        return root if node.kind is Kind.ON else int(node.name[1:])

    def actions(node_id):
        for statement in model.chain(node_id):
            if model[statement].kind is Kind.FORK:
                firsts = (model.signals(statement)[each.key] for each in model[statement].branches)
                return [action for first in firsts for action in actions(first)]
            if model[statement].kind not in (Kind.NODE, Kind.LOOSE):
                return [entry(statement)]
        return []

    variables = {model[node_id].name for node_id in model.declarations}
    signals, values = set(), set()
    for node_id in model.dag:
        node = model[node_id]
        if node.kind in (Kind.ON, Kind.CALL, Kind.LET, Kind.ASSIGN):
            for output, first in model.signals(node_id).items():
                is_next = output in (THEN, BODY)
                label = pin_name(AFTERWARDS) if is_next else node.branches[int(output)].label
                signals |= {(entry(node_id), label, target) for target in actions(first)}
        for pin in node.pins if node.kind is Kind.CALL else ():
            source, output = model.sources(node_id)[pin.key]
            if model[source].kind is Kind.MEMBER:
                source, output = model.sources(source)[OF].node, model[source].name
            else:
                output = output.partition("_")[2]
            values.add((entry(source), output, entry(node_id), pin.label))
    return signals, values


def test_every_wire_survives():
    for shape in load_shapes():
        model = parse_model(graph_text(shape))
        again = parse_model(print_model(model))
        assert same_graph(model, again, layout=True), shape["source"]
        root = shape["nodes"].index("input") if "input" in shape["nodes"] else None
        signals = {(a, pin_name(output), b) for a, output, b in shape["signals"]}
        values = {(a, pin_name(output), b, pin_name(pin)) for a, output, b, pin in shape["values"]}
        assert wiring_of(again, root) == (signals, values), shape["source"]
