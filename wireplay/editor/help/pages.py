"""The manual's files, and the page about one node."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from wireplay_graphs.checking.unit import Applied, Unit
from wireplay_graphs.model import Kind
from wireplay_graphs.picture.parts import Box, Role
from wireplay_graphs.registry import Declaration, Registry, RootKind

_PACKAGE = Path(__file__).parents[2]
# A wheel holds the README and docs/ in the package, and a checkout holds them at its top.
FOLDER = _PACKAGE / "manual" if (_PACKAGE / "manual").is_dir() else _PACKAGE.parent

_LINK = re.compile(r"\[([^\]]+)\]\((docs/[\w-]+\.md)\)")
_SECTIONS = {Role.SEND: "Events", Role.WAIT: "Waiting", Role.FUNC: "Declarations"}
_SECTIONS |= dict.fromkeys((Role.GETTER, Role.FORMULA, Role.PURE), "Values")


class Page(NamedTuple):
    """`file` is where its links start from. `anchor` is the heading to show."""

    file: str
    title: str
    text: str
    anchor: str = ""


def contents() -> dict[str, dict[str, str]]:
    """The README's table of the manual: by topic, each page's file by its name."""
    rows = (
        line.split("|") for line in page_at("README.md").text.partition("## Manual")[2].split("\n")
    )
    return {
        cells[1].strip(): {name[0].upper() + name[1:]: file for name, file in links}
        for cells in rows
        if len(cells) > 2 and (links := _LINK.findall(cells[2]))
    }


def page_at(address: str) -> Page:
    """Such as `docs/nodes.md#flow`."""
    file, _, anchor = address.partition("#")
    try:
        text = (FOLDER / file).read_text(encoding="utf-8")
    except (OSError, UnicodeError):
        text = f"# {file}\n\nThis is not a page of the manual."
    text = re.sub(r"<!--.*?-->|!\[[^\]]*\]\([^)]*\.svg\)", "", text)  # SVG cannot be shown here
    return Page(file, text.partition("\n")[0].lstrip("# "), text, anchor)


def page_about(box: Box, unit: Unit, registry: Registry) -> Page:
    """Its entry in the node reference, and where to read on."""
    from wireplay_nodes.manual.page import entries

    parts, links = [box.doc], []
    meanings = (unit.meanings.get(each) for each in (box.node, *box.nodes))
    targets = (it.target for it in meanings if isinstance(it, Applied))
    declared = [it for it in targets if isinstance(it, Declaration)]
    # `Set self.get(Label).text` is about `text`, though `self` and `get` are part of it.
    named = next((it for it in declared if it.doc == box.doc), None)
    trigger = next((it.trigger for it in unit.roots if it.node == box.node), None)
    if named:
        forms = (it for it in registry.nodes[named.name] if it.category == named.category)
        parts = [named.doc, _pin_table(box), "## As text", *entries(forms)]
        section = named.category.rpartition("/")[2]
        if f" {section.lower()}\n" in page_at("docs/nodes.md").text.lower():
            links.append(f"[All {section} nodes](nodes.md#{section.lower()})")
        links.append("[How to read an entry](nodes.md)")
    elif isinstance(trigger, RootKind):
        links += ["[All roots](nodes.md#roots)", "[When each one runs](lifecycle.md)"]
    else:
        section = _SECTIONS.get(box.role, "Statements")
        if box.node in unit.model.dag and unit.model[box.node].kind in (Kind.ON, Kind.GOTO):
            section = "States" if box.title.startswith(("Go", "On enter", "On exit")) else "Events"
        links.append(f"[{section} in the graph language](language.md#{section.lower()})")
    title = box.title.replace("`", "'")[:80]
    text = "\n\n".join([f"# {_plain(title)}", *parts, *links])
    return Page("docs/nodes.md", title, text)


def _pin_table(box: Box) -> str:
    rows = ["| Pin | Type | If left alone |", "|---|---|---|"]
    for port in (*box.inputs, *box.folded):
        if port.type and port.label:
            kind = ", ".join(getattr(port.type, "choices", ())[:12]) or port.type.name
            default = f"`{port.value}`" if port.is_default else ""
            rows.append(f"| {port.label} | {_plain(kind)} | {default} |")
    return "\n".join(rows) if rows[2:] else ""


def _plain(words: str) -> str:
    return re.sub(r"([*_<>\[\]#\\])", r"\\\1", words)
