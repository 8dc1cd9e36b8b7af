"""What a root or a func does, as a short text that its comments and its layout do not change."""

from __future__ import annotations

import hashlib
import json
from typing import NamedTuple

from wireplay_graphs.model import Model, Node
from wireplay_graphs.text.printer import print_type


class Fingerprint(NamedTuple):
    """Saved games hold both parts, so the way that they are made is a stored format."""

    digest: str
    numbers: dict[int, int]  # for each of its nodes, one that edits elsewhere do not change


def fingerprint(model: Model, root: int) -> Fingerprint:
    order, numbers, facts = [root], {root: 0}, []
    for node_id in order:  # which grows as it goes
        sources = model.sources(node_id).items()
        ways = {f"{key} {source.output}": source.node for key, source in sources}
        ways |= {f"-> {output}": other for output, other in model.signals(node_id).items()}
        for _, other in sorted(ways.items()):
            if other not in numbers:
                numbers[other] = len(order)
                order.append(other)
        facts.append([_facts(model[node_id]), sorted((it, numbers[ways[it]]) for it in ways)])
    return Fingerprint(hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16], numbers)


def _facts(node: Node) -> list[object]:
    fields = [*node.fields, *node.results, *(it for each in node.branches for it in each.fields)]
    return [
        [node.kind.value, node.name, node.parts, node.formats, node.type and print_type(node.type)],
        [(it.name, it.type and print_type(it.type)) for it in fields],
        [(it.key, it.label, it.literal and it.literal.value) for it in node.pins],
        [(it.key, it.label, it.literal and it.literal.value) for it in node.branches],
    ]
