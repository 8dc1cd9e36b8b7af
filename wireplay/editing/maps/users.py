"""Keeping the graphs that name a map's layer or object in step with it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from wireplay.editing.maps.files import texts_of
from wireplay.editing.scenes.change import SCENE_SUFFIXES, Change
from wireplay.project.file_kinds import SUFFIXES
from wireplay.project.names import Named, written_names
from wireplay_engine.files.assets import AssetError
from wireplay_engine.tilemaps.editing import blank_map
from wireplay_engine.tilemaps.loading import MapLoader
from wireplay_engine.tilemaps.model import Map
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes.source import Splice, Tokens, is_string, quoted, string_of, walk
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.strings import escape


def follow_name(change: Change, key: str, named: Named, old: str, new: str = "") -> None:
    """After a layer or an object was renamed, or with no `new` name removed.

    A graph is changed only if no other map has the name. Otherwise a note says where it stands.
    """
    if not old or old == new:
        return
    users, scenes = dict(_users(change, named, old, new)), list(_scenes_giving(change, old))
    maps = _maps(change) if users or scenes else ()
    owners = [file for file, tiled in maps if old in _names(tiled, named)]
    if key in owners:
        return
    if scenes:
        change.notes.append(f'A prop in {", ".join(scenes)} is still "{old}"')
    if not users:
        return
    if new and not owners:
        for user, text in users.items():
            change.write(user, text)
    else:
        why = ", as another map has one of that name" * bool(new)
        change.notes.append(f'The {named} "{old}" is still named in {", ".join(users)}{why}')


def _users(change: Change, named: Named, old: str, new: str) -> Iterator[tuple[str, str]]:
    """Each graph that names it, with its text for the new name."""
    for key, text in change.readable((".graph",)):
        with suppress(GraphError, Refusal):
            names = (
                written_names(change.project.unit(key)) if escape(old, braces=True) in text else ()
            )
            places = {it.pin.place for pin, it, name in names if (pin.named, name) == (named, old)}
            if places:
                tokens = Tokens(text, key, "graph")
                strings = [it for it in walk(tokens.tree) if it.kind == "STRING"]
                # A named argument's place is that of its name.
                nearest = (next((it for it in strings if it.place >= at), None) for at in places)
                found = [it for it in nearest if it and string_of(it) == old]
                written = f'"{escape(new, braces=True)}"'
                splices: list[Splice] = [tokens.instead_of(token, written) for token in found]
                if len(found) < len(places):  # such as one inside the braces of a text
                    change.notes.append(f'Look for "{old}" in {key}')
                yield key, tokens.spliced(splices)


def _scenes_giving(change: Change, text: str) -> Iterator[str]:
    """Each scene or prefab that sets a graph's prop to the text. What that means is unknown."""
    for key, written in change.readable(SCENE_SUFFIXES):
        with suppress(Refusal):
            items = change.outline(key).items.values() if quoted(text) in written else ()
            scripts = (it.entry for item in items for it in item.parts if it.graph and it.entry)
            values = (setting.value for script in scripts for setting in script.entries)
            if any(is_string(it) and string_of(it) == text for it in values):
                yield key


def _maps(change: Change) -> Iterator[tuple[str, Map]]:
    for key, _ in change.readable(SUFFIXES["map"]):
        with suppress(AssetError):
            yield key, MapLoader(change.project.root, key, texts_of(change)).load()
    if any("tileset" in text for _, text in change.readable(SCENE_SUFFIXES)):
        yield "", blank_map()  # one that has no file


def _names(tiled: Map, named: Named) -> set[str]:
    if named is Named.MAP_LAYER:
        return {layer.name for layer in tiled.layers}
    return {each.name for layer in tiled.layers for each in layer.objects}
