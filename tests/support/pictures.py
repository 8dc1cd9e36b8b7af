"""Pictures of graph text, and what must hold for every picture."""

from support.graphs import TextFiles, shared_registry
from wireplay.drawing.shapes import measure
from wireplay_graphs.checking.workspace import Workspace
from wireplay_graphs.picture import placing
from wireplay_graphs.picture.arrangement import Arrangement
from wireplay_graphs.picture.build import picture_of
from wireplay_graphs.text.parser import parse_model


def unit_of(text):
    return Workspace(shared_registry(), TextFiles({})).check("test.graph", parse_model(text))


def picture(text, *arguments, **options):
    return picture_of(unit_of(text), measure, *arguments, **options)


def titled(drawn, title):
    (box,) = [box for box in drawn.boxes if box.title == title]
    return box


def arranged(drawn, moves):
    """The arrangement after a user has dragged boxes, given by title, this far."""
    for title, by in moves.items():
        placing.move(drawn, [titled(drawn, title)], by, measure)
    return Arrangement().after(drawn)


def overlaps(drawn):
    found, open_boxes = [], []
    for box in sorted(drawn.boxes, key=lambda box: box.y):
        open_boxes = [other for other in open_boxes if other.y + other.height > box.y]
        found += [
            (other.key, box.key)
            for other in open_boxes
            if other.x < box.x + box.width and box.x < other.x + other.width
        ]
        open_boxes.append(box)
    return found


def hidden_wires(drawn):
    """Those that pass behind a box."""

    def points(wire):
        for curve in wire.curves():
            for t in (step / 24 for step in range(25)):
                weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
                yield [
                    sum(w * p[axis] for w, p in zip(weights, curve, strict=True)) for axis in (0, 1)
                ]

    return [
        wire
        for section in drawn.sections
        for wire in section.wires
        if any(
            box.x + 1 < x < box.x + box.width - 1 and box.y + 1 < y < box.y + box.height - 1
            for x, y in points(wire)
            for box in section.boxes
        )
    ]


def check_picture(drawn):
    assert overlaps(drawn) == []
    keys = [box.key for box in drawn.boxes]
    assert len(keys) == len(set(keys))
    for wire in drawn.wires:
        assert wire.output in wire.source.outputs and wire.input in wire.target.inputs
        assert wire.turns_back or wire.source.x + wire.source.width < wire.target.x
    for box in drawn.boxes:
        assert all(0 < port.y < box.height for port in box.inputs + box.outputs)
        assert all(port.value_x + port.value_width < box.width for port in box.inputs)
