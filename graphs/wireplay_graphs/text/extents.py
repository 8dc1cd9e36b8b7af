"""Where a value ends in its text. A model keeps only the places where things begin."""

from __future__ import annotations

import re

from wireplay_graphs.model import VALUE, Kind, Model, Pin
from wireplay_graphs.problems import NOWHERE, Place
from wireplay_graphs.text.templates import end_of_string

_PIECE = re.compile(r'#.*|"(?:[^"\\]++|\\.)*+"|-?\.?[0-9](?:[eE][-+]|[\w.])*+|\w++|\S')
_GOES_ON = re.compile(r"\s*(?:\(|=(?!=))")  # a call's brackets, or the value after a label


def end_of_value(model: Model, node_id: int, start: Place) -> Place:
    """Just past the value on the node's pin that begins at `start`. NOWHERE if none does."""
    pin = next((pin for pin in model[node_id].pins if pin.place == start), None)
    if pin is None:
        return NOWHERE
    last, depth = _last_place(model, node_id, pin), 0
    for number in range(start.line, len(model.lines) + 1):
        line = model.lines[number - 1]
        position = start.column - 1 if number == start.line else 0
        while found := _PIECE.search(line, position):
            piece, position = found[0], found.end()
            if piece[0] == '"':
                position = end_of_string(line, found.start()) or position
            depth += (piece in "([{") - (piece in ")]}")
            is_owed = piece == "=" or _GOES_ON.match(line, position) is not None
            if depth <= 0 and not is_owed and (number, position) >= last:
                return Place(number, position + 1)
    return NOWHERE


def _last_place(model: Model, node_id: int, pin: Pin) -> Place:
    last = pin.place
    while (source := model.sources(node_id).get(pin.key)) and source.output == VALUE:
        node_id, node = source.node, model[source.node]
        last = max(last, node.place)
        if not node.pins or node.kind is Kind.FORMAT:
            break
        pin = max(node.pins, key=lambda pin: pin.place)
        last = max(last, pin.place)
    return last
