"""The nodes that a wire brings with it when its two ends differ in type."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.editing import accepting, snippets, structure
from wireplay_graphs.editing.draft import Content, Draft
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.structure import Input
from wireplay_graphs.model import OF, Source
from wireplay_graphs.picture.formulas import Reading, is_component
from wireplay_graphs.types import Type


def converts(given: Type, wanted: Type) -> bool:
    """A number becomes text, an object its component, and a component its object."""
    if wanted is types.STRING:
        is_vector = isinstance(given, types.Record) and given.is_vector
        return is_vector or given in (types.INT, types.FLOAT, types.BOOL)
    if given.name == "object":
        return is_component(wanted) and wanted.name != "Component"
    return wanted.name == "object" and is_component(given)


def reaches(graph: EditableGraph, given: Type, at: Input) -> bool:
    """Whether a value of this type can be wired to a pin, converted if need be."""
    wanted = accepting.wanted_at(graph, at)
    return wanted.takes(given) or converts(given, wanted.type)


def converted(
    graph: EditableGraph, draft: Draft, content: Content, given: Type, wanted: Type
) -> Content:
    if wanted is types.STRING:
        text = '"{_}"' if "string" in graph.unit.names else "string(_)"
    elif given.name == "object":
        text = f"_.get({snippets.type_text(graph.unit, wanted)})"
    else:
        text = "_.object"
    wrapper = snippets.expression(draft, text)
    assert isinstance(wrapper, Source)
    draft.fill((wrapper.node, "0" if wanted is types.STRING else OF), content)
    return wrapper


def pin_for(graph: EditableGraph, given: Type, at: Input) -> Input:
    """A target pin is that of `_.get(Label)`. A Label takes the place of that whole call."""
    if at[1] == OF and Reading(graph.unit).is_component_lookup(at[0]):
        fed = structure.consumer(graph.model, at[0])
        if fed and is_component(given) and accepting.fits(given, graph.unit.node_types[at[0]]):
            return fed
    return at
