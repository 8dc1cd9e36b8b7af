"""The wiring of real graphs, from a data file beside the checkout, as graph text.

Entry N of a graph becomes a call to a stand-in named `nN`, with the pins that its wires name.
The root is `on start`, and its outputs are parameters. Output `out` of entry N is read as
`vN.out`, or as `vN_out` where a root or a branch carries it.
"""

import json
from collections import Counter, defaultdict
from pathlib import Path

import networkx as nx
import pytest

DATA = Path(__file__).resolve().parents[3] / "shared" / "data" / "graph-shapes.jsonl"
AFTERWARDS = "_signal"


def load_shapes():
    """Every graph in the data file. Skips the calling test if there is no such file."""
    if not DATA.is_file():
        pytest.skip("the wiring of real graphs (graph-shapes.jsonl) is not beside this checkout")
    return [json.loads(line) for line in DATA.read_text(encoding="utf-8").splitlines()]


def graph_text(shape):
    return _Converter(shape).text()


def pin_name(name):
    return "p_" + name.replace(".", "_").replace(":", "_")


class _Converter:
    def __init__(self, shape):
        kinds = shape["nodes"]
        self.root = kinds.index("input") if "input" in kinds else len(kinds)
        self.signals = defaultdict(lambda: defaultdict(list))
        self.inputs, self.outputs = defaultdict(list), defaultdict(dict)
        flow, values = nx.DiGraph(), nx.DiGraph()
        flow.add_node(self.root)
        values.add_nodes_from(range(len(kinds)))
        for source, output, target in shape["signals"]:
            self.signals[source][output].append(target)
            flow.add_edge(source, target)
        for source, output, target, pin in shape["values"]:
            self.inputs[target].append((pin, source, output))
            self.outputs[source][output] = None
            if source not in flow:
                values.add_edge(source, target)
        self.flow = flow
        self.readers = Counter(source for source, *_ in shape["values"])
        self.pure = [node for node in nx.topological_sort(values) if node not in flow]
        self.needs = {
            node: {
                source
                for reader in {node, *nx.ancestors(values, node)}
                for _, source, _ in self.inputs[reader]
                if source in flow
            }
            for node in values
        }
        # An output that a live node reads from out of sight goes through a variable.
        self.variables = {
            source
            for node in nx.descendants(flow, self.root)
            for source in self.needs[node] - nx.ancestors(flow, node)
        }
        self.undeclared = [node for node in self.pure if self.readers[node] > 1]

    def text(self):
        seen = {self.root, *self.variables}
        body = self.shared(seen) + self.after(self.root, AFTERWARDS, seen)
        for node in self.flow:
            if node != self.root and not self.flow.in_degree(node):
                body += ["loose {", *self.chain(node, seen), "}"]
        body += [f"loose {{ node v{node} = {self.call(node)} }}" for node in self.undeclared]
        body += [f"loose {{ {self.call(node)} }}" for node in self.pure if not self.readers[node]]
        variables = [f"var v{node}" for node in sorted(self.variables)]
        return "\n".join([*variables, f"on start{self.carried(self.root)} {{", *body, "}"])

    def carries(self, node):
        return node == self.root or bool(self.signals[node].keys() - {AFTERWARDS})

    def carried(self, node):
        names = [f"v{node}_{pin_name(output)}" for output in self.outputs[node]]
        return f"({', '.join(names)})" if names else ""

    def call(self, node):
        pins = (f"{pin_name(pin)} = {self.read(*source)}" for pin, *source in self.inputs[node])
        return f"n{node}({', '.join(pins)})"

    def read(self, node, output):
        if self.carries(node):
            return f"v{node}_{pin_name(output)}"
        is_inline = node not in self.flow and self.readers[node] == 1
        return f"{self.call(node) if is_inline else f'v{node}'}.{pin_name(output)}"

    def shared(self, seen):
        ready = [node for node in self.undeclared if self.needs[node] <= seen]
        self.undeclared = [node for node in self.undeclared if node not in ready]
        return [f"node v{node} = {self.call(node)}" for node in ready]

    def chain(self, node, seen):
        call, seen = self.call(node), seen | {node}
        if self.carries(node):
            lines = [f"{call} {{"]
            for output in sorted(self.signals[node].keys() - {AFTERWARDS}):
                lines.append(f"{pin_name(output)}{self.carried(node)} {{")
                lines += [*self.shared(seen), *self.after(node, output, seen), "}"]
            lines.append("}")
        elif self.outputs[node]:
            keyword = "" if node in self.variables else "let "
            lines = [f"{keyword}v{node} = {call}", *self.shared(seen)]
        else:
            lines = [call]
        return lines + self.after(node, AFTERWARDS, seen)

    def after(self, node, output, seen):
        chains = [self.chain(target, seen) for target in self.signals[node].get(output, ())]
        if len(chains) < 2:
            return chains[0] if chains else []
        return ["fork {", *(line for chain in chains for line in ("branch {", *chain, "}")), "}"]
