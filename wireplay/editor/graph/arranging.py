"""Commands on the picture alone: places, reroute points and comment boxes."""

from __future__ import annotations

from wireplay.drawing.shapes import measure
from wireplay.editor.graph.document import GraphDocument
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.picture import placing
from wireplay_graphs.picture.arrangement import MOST_POINTS, Arrangement
from wireplay_graphs.picture.parts import Box, CommentBox, Point, Wire, around

# Which way boxes move, and the share of their size that lines up.
ALIGNMENTS = {
    "Left": (0, 0.0),
    "Centre": (0, 0.5),
    "Right": (0, 1.0),
    "Top": (1, 0.0),
    "Middle": (1, 0.5),
    "Bottom": (1, 1.0),
}


def put_down(document: GraphDocument, boxes: list[Box], label: str = "Move nodes") -> None:
    """After they have been moved."""
    placing.clear_the_way(document.picture, boxes, measure)
    document.store_layout(label)


def align(document: GraphDocument, side: str) -> None:
    axis, share = ALIGNMENTS[side]
    bounds = around([box.rect for box in document.selection])
    line = bounds[axis] + bounds[axis + 2] * share
    for box in document.selection:
        by = round(line - box.rect[axis] - box.rect[axis + 2] * share)
        placing.move(document.picture, [box], (by * (1 - axis), by * axis), measure)
    put_down(document, document.selection, "Align")


def tidy(document: GraphDocument) -> None:
    """The selection, or else everything, goes back to its automatic place."""
    if document.selection:
        placing.tidy(document.picture, document.selection, measure)
    else:
        now = Arrangement().after(document.picture)
        document.arrange(Arrangement(expanded=now.expanded, comments=now.comments))
        for comment in document.picture.comments[::-1]:
            placing.make_room_for(document.picture, comment, measure)
    document.store_layout("Tidy")


def set_points(document: GraphDocument, wire: Wire, points: list[Point]) -> None:
    """Not yet as an undo step."""
    section = next((each for each in document.picture.sections if wire in each.wires), None)
    if section is None:
        raise Refusal("that wire is no longer there")
    wire.points, section.is_arranged = tuple((round(x), round(y)) for x, y in points), True
    placing.refit(document.picture, [section], measure)


def add_point(document: GraphDocument, wire: Wire, index: int, at: Point) -> None:
    if len(wire.points) == MOST_POINTS:
        raise Refusal(f"a wire can have at most {MOST_POINTS} reroute points")
    set_points(document, wire, [*wire.points[:index], at, *wire.points[index:]])
    put_down(document, [wire.target], "Add a reroute point")


def remove_point(document: GraphDocument, wire: Wire, index: int) -> None:
    set_points(document, wire, [*wire.points[:index], *wire.points[index + 1 :]])
    document.store_layout("Remove a reroute point")


def add_comment(document: GraphDocument, text: str) -> None:
    """Round the selection."""
    if not document.selection:
        raise Refusal("select the nodes that the comment is about")
    if not text.strip():
        raise Refusal("write the comment")
    comment = CommentBox(text.strip(), "grey", list(document.selection))
    document.picture.comments.append(comment)
    placing.make_room_for(document.picture, comment, measure)
    document.store_layout("Add a comment box")


def change_comment(document: GraphDocument, comment: CommentBox, color: str, text: str) -> None:
    """With no text, it goes. Its nodes stay."""
    picture = document.picture
    if comment not in picture.comments:
        raise Refusal("that comment box is no longer there")
    comment.text, comment.color = text.strip(), color
    if comment.text:
        placing.make_room_for(picture, comment, measure)
    else:
        picture.comments.remove(comment)
        placing.refit(picture, picture.sections, measure)
        document.chosen_comment = None
    document.store_layout("Change a comment box" if comment.text else "Delete a comment box")
