"""Opening Tiled's files for a command, and the paths by which they name other files."""

from __future__ import annotations

import json
import posixpath
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from xml.parsers import expat

from wireplay.editing.maps.elements import TiledElement
from wireplay.editing.maps.json_elements import parse_json
from wireplay.editing.maps.xml_elements import parse_xml
from wireplay.editing.scenes.change import Change
from wireplay.project.project import Project
from wireplay_engine.files.assets import AssetError, beside
from wireplay_engine.tilemaps.documents import TILED_SUFFIXES, Texts, blaming
from wireplay_graphs.editing.refusal import Refusal


@contextmanager
def refusing_damage(key: str) -> Iterator[None]:
    try:
        with blaming(key):
            yield
    except AssetError as error:
        raise Refusal(str(error)) from None


def parse(text: str, key: str) -> TiledElement:
    """The top element: a map, a tileset or a template."""
    with refusing_damage(key):
        if not text.lstrip().startswith("<"):
            document = json.loads(text)
            return parse_json(
                text, document.get("type", "map" if "layers" in document else "tileset")
            )
        if "<!ENTITY" in text:
            raise Refusal(f"{key}: XML entities are not supported; save it again in Tiled")
        try:
            expat.ParserCreate().Parse(text.lstrip(), True)
        except expat.ExpatError as error:
            raise ValueError(error) from None
        return parse_xml(text)


@contextmanager
def editing(change: Change, key: str) -> Iterator[TiledElement]:
    """What is done to the file's top element inside is written to the change."""
    top = parse(change.text(key), key)
    with refusing_damage(key):
        yield top
    change.write(key, top.text())


def texts_of(change: Change) -> Texts:
    return ChainMap(change.texts, change.project.files.overlay)


def path_from(user: str, key: str) -> str:
    """How the file `user` names another."""
    root = "/" + "?/" * key.count("../")  # deep enough for a key that leads out of the project
    return posixpath.relpath(root + key, root + posixpath.dirname(user))


def relinked(text: str, old: str, new: str, moved: Callable[[str], str]) -> str:
    """A file's text for when it moves from `old` to `new`, and each that it names to `moved`."""
    top = parse(text, old)
    for element in top.walk():
        names = ["source", "image", "template", *["value"] * (element.get("type") == "file")]
        for name in names:
            path = element.get(name)
            if isinstance(path, str) and path and not path.startswith(("data:", ":")):
                before = beside(old, path)
                if (after := moved(before)) != beside(new, path):
                    element.set(name, path_from(new, after))
        if element.get("name") == "prefab" and element.get("type", "string") == "string":
            path = element.get("value")  # as a string, it starts at the project folder
            if isinstance(path, str) and path and moved(path) != path:
                element.set("value", moved(path))
    return top.text()


def relink_all(project: Project, old: str, new: str) -> dict[str, str]:
    """For a file or a folder that is about to move. The keys are those from before the move."""
    change = Change(project)

    def moved(key: str) -> str:
        return new + key[len(old) :] if key == old or key.startswith(f"{old}/") else key

    for key, text in change.readable(TILED_SUFFIXES):
        with suppress(Refusal):  # a damaged one is left as it is, and `check` reports it
            change.write(key, relinked(text, key, moved(key), moved))
    return change.texts


def checked_name(name: str, what: str) -> str:
    if not name.strip() or not name.isprintable():
        raise Refusal(f"type a name for the {what}")
    return name.strip()
