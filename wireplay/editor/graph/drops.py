"""What a declaration, a file or an object does when it is dragged onto the canvas."""

from __future__ import annotations

from functools import partial

from imgui_bundle import imgui

from wireplay.authoring.choices import Chooser
from wireplay.editing.scenes import object_props
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.outline import Path, names_of
from wireplay.editing.scenes.spelling import file_stem
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.linking import Link, address
from wireplay.editor.graph.menus import Menus
from wireplay.editor.graph.palette import add
from wireplay.editor.graph.popups import Popups
from wireplay.editor.graph.space import Hit
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.scene.value_widgets import dropped_objects
from wireplay.editor.ui import widgets
from wireplay.project.file_kinds import SUFFIXES
from wireplay.project.names import FILES, name_pin
from wireplay_graphs import types
from wireplay_graphs.checking.declarations import declared_name
from wireplay_graphs.editing import converting, declarations, nodes, palette, pins, snippets
from wireplay_graphs.editing.entry import Entry, Shape
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import Kind
from wireplay_graphs.picture.parts import Point, Port
from wireplay_graphs.text.strings import literal_of

DECLARATION_PAYLOAD = "declaration"
_OWN_CATEGORIES = ("variables", "funcs", "events", "states", "enums", "records")
_SCRIPT_FIELDS = ("graph", "enabled")  # a scene could not set a prop of such a name
# The node that a file becomes when it is dropped on nothing.
_NODES = {
    "sound": "play_sound({})",
    "prefab": "spawn({})",
    "scene": "load_scene({})",
    "image": "self.get(Sprite).image = {}",
    "font": "self.get(Label).font = {}",
    "map": "self.get(TileMap).file = {}",
}


def take_drops(document: GraphDocument, popups: Popups, at: Point) -> None:
    """For the last item, which is the canvas."""
    editor = document.editor
    if key := widgets.dropped_file(editor):
        drop_file(document, key, at)
    elif paths := dropped_objects(editor.service(SceneSession)):
        for number, path in enumerate(paths):
            drop_object(document, editor.scene_key, path, (at[0], at[1] + 32 * number))
    elif imgui.begin_drag_drop_target():
        payload = imgui.accept_drag_drop_payload_py_id(DECLARATION_PAYLOAD)
        imgui.end_drag_drop_target()
        if payload is not None:
            name = declared_name(document.graph.model[payload.data_id])
            _drop_declaration(document, popups, name, at)


def _value_pins(hit: Hit) -> list[Port]:
    """The input under the pointer, or on a box's body, all of its inputs."""
    if hit.box is None:
        return []
    ports = [hit.port] if hit.port in hit.box.inputs else [*hit.box.inputs, *hit.box.folded]
    return [port for port in ports if port and port.type and port.address]


def drop_file(document: GraphDocument, key: str, at: Point) -> None:
    graph, hit, text = document.graph, document.grid.hit(*at), literal_of(key).spelling
    kind = next((name for name, endings in SUFFIXES.items() if key.lower().endswith(endings)), "")
    if key.lower().endswith(".graph"):
        document.run(f"Use {key}", declarations.add_declaration, f'use "{key}"')
    elif not kind:
        raise Refusal(f"no pin takes a file such as {key}")
    elif hit.box:
        port = next((it for it in _value_pins(hit) if _file_kind(graph, it) == kind), None)
        if port is None:
            where = "this pin" if hit.port else f"`{hit.box.title}`"
            raise Refusal(f"{where} does not take {'an' if kind == 'image' else 'a'} {kind}")
        with document.edit("Change a value"):
            pins.set_literal(graph, address(port), key)
    else:
        add(document, Entry(key, "file", "", _NODES[kind].format(text), Shape.ACTION), at)


def _file_kind(graph: EditableGraph, port: Port) -> str:
    named = name_pin(graph.unit, address(port))
    if named and named.named in FILES:
        return named.named
    return port.type.name if isinstance(port.type, types.Path) else ""


def drop_object(document: GraphDocument, scene: str, path: Path, at: Point) -> None:
    """Gives a prop that refers to it, set on each object of the file that runs the graph."""
    graph, hit, name = document.graph, document.grid.hit(*at), names_of(path)[-1]
    change, kind = Change(document.editor.project), graph.registry.types["object"]
    slots = object_props.slots_of(change, scene, document.key)
    hosts = Chooser(document.editor.project, graph).hosts
    fitting = (it for it in _value_pins(hit) if converting.reaches(graph, kind, address(it)))
    port = next(fitting, None)
    if hit.box and port is None:
        raise Refusal(
            f"`{hit.box.title}` does not take an object {'there' if hit.port else ''}".strip()
        )
    with document.edit(f"Refer to {name}", "drop objects", None if port else at) as edit:
        own = (it.name for it in graph.unit.variables if it.kind is Kind.PROP and it.type == kind)
        if [each.holder.path for each in slots] == [path]:
            text = "self"
        elif not slots:
            text = f"find({literal_of(name).spelling})"
            edit.notice = f"No object of {scene} runs this graph, so it finds `{name}` by its name."
        elif known := next(
            (it for it in own if object_props.point_at(change, scene, slots, it, path)), ""
        ):
            text = known
        else:
            text = _new_prop(graph, name)
            object_props.set_to(change, scene, slots, text, path)
            edit.texts = change.texts
            edit.notice = f"The new prop `{text}` is set to {name} in {', '.join(change.texts)}."
            if others := dict.fromkeys(
                it.file for it in hosts if it.file not in (scene, *edit.texts)
            ):
                edit.notice += f" It is still none in {', '.join(others)}."
        entry = Entry(name, "variables", "", text, result=kind)
        if port:
            edit.added = [nodes.add(graph, entry, to_input=address(port))]
        else:
            edit.added = [nodes.add(graph, entry, root=document.root_at(at))]


def _new_prop(graph: EditableGraph, object_name: str) -> str:
    """`Score` gives `score`, or beside a variable of that name, `score_object`."""
    stem = file_stem(object_name)
    name = snippets.fresh_name(graph, stem, _SCRIPT_FIELDS)
    name = name if name == stem else snippets.fresh_name(graph, f"{stem}_object")
    declarations.add_declaration(graph, f"prop {name}: object")
    return name


def _drop_declaration(document: GraphDocument, popups: Popups, name: str, at: Point) -> None:
    def is_about_it(entry: Entry) -> bool:
        is_own = entry.category in _OWN_CATEGORIES
        return is_own and entry.title.split()[-1].partition(".")[0] == name

    def choose() -> None:
        for entry in found:
            Menus(document, popups).item(entry.title, partial(add, document, entry, at))

    hit = document.grid.hit(*at)
    if hit.box and hit.port and _value_pins(hit) == [hit.port]:
        link = Link(document, hit.box, hit.port)
        if entry := next(filter(is_about_it, palette.entries(document.graph, **link.anchor)), None):
            add(document, entry, None, link)
            return
    if found := list(filter(is_about_it, palette.entries(document.graph))):
        popups.open(choose)
