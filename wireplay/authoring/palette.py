"""The palette of one graph: its entries with their other names, as a list or as a tree."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

from wireplay.authoring.vocabulary import ALIASES
from wireplay.project.components import root_name
from wireplay.project.hosts import Host
from wireplay.project.project import Project
from wireplay_engine.input.bindings import Bindings
from wireplay_engine.inside.components import info_of
from wireplay_graphs.editing.entry import Entry
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.strings import literal_of

THIS_OBJECT = "This object"
_COMPONENT = "components/"
# The tree's branches, in order, with the categories under each. Any other follows by its name.
_BRANCHES = {
    "This graph": ("locals", "variables", "funcs", "events", "states", "records", "enums"),
    "Events": ("roots",),
    "Flow": ("flow",),
    "Objects": ("object", "component", "tag"),
    "Input": ("input",),
    "Maths": ("operators", "math", "vector", "rect", "random"),
    "Values": ("values", "string", "color", "list", "map", "grid", "enum", "parts", "file"),
    "Game": ("game", "time", "sound", "screen", "drawing", "saving", "network", "debug"),
    "Physics": ("physics", "crowd"),
    "Components": (),
    "Declare": ("declarations",),
}
_BRANCH_OF = {name: branch for branch, names in _BRANCHES.items() for name in names}


@dataclass(eq=False)
class Branch:
    name: str
    branches: list[Branch] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.entries) + sum(each.size for each in self.branches)


def for_hosts(entries: Iterable[Entry], hosts: Collection[Host]) -> list[Entry]:
    """With their aliases, and marked if the objects that run the graph have their component."""
    kinds = {component.kind for host in hosts for component in host.object.components}
    categories = {f"{_COMPONENT}{base.__name__}" for kind in kinds for base in kind.__mro__}
    categories -= {f"{_COMPONENT}{name}" for name in ("Script", "Component")}
    hooks = (hook.name for kind in kinds for hook in info_of(kind).hooks.values())
    roots = {f"On {root_name(name)}" for name in hooks if not name.startswith("on_component_")}
    found = []
    for each in entries:
        is_at_hand = each.category in categories or (
            each.category == "roots" and each.title in roots
        )
        aliases = ALIASES.get(each.title.replace("object.", "self."), ())
        is_lacking = bool(hosts) and each.category.startswith(_COMPONENT) and not is_at_hand
        found.append(replace(each, aliases=aliases, is_at_hand=is_at_hand, is_lacking=is_lacking))
    return found


def for_actions(entries: Iterable[Entry], project: Project) -> Iterator[Entry]:
    """Entries made ready for each input action, where those that they are made from fit."""
    try:
        actions = Bindings(project.config.input).declared
    except GraphError:
        return
    known = {each.title: each for each in entries}
    for action in actions:
        for word, node in (("pressed", "pressed"), ("held", "down"), ("released", "released")):
            test, words = f"input.{node}({literal_of(action).spelling})", "key input action button"
            if base := known.get(f"input.{node}"):
                yield replace(base, title=f"Is {action} {word}", text=test, inputs=())
            if base := known.get("On update"):
                doc = f"An On update root, with an If that asks whether {action} is {word}."
                text = f"on update {{\n    if {test} {{\n    }}\n}}"
                title = f"On {action} {word}"
                yield replace(
                    base, title=title, category="input", doc=doc, text=text, keywords=words
                )


def category_of(entry: Entry) -> str:
    """As a list shows it beside the entry."""
    if entry.is_at_hand:
        return THIS_OBJECT.lower()
    return "component" if entry.category.startswith(_COMPONENT) else entry.category


def tree(entries: Iterable[Entry]) -> list[Branch]:
    """What the object has comes first. A branch with one twig is not split."""
    tops: dict[str, dict[str, Branch]] = {name: {} for name in (THIS_OBJECT, *_BRANCHES)}
    for each in entries:
        first, _, rest = each.category.partition("/")
        top = "Components" if each.category.startswith(_COMPONENT) else _BRANCH_OF.get(first)
        twig = rest or first
        if each.is_at_hand:
            top, twig = THIS_OBJECT, rest or "events"
        twigs = tops.setdefault(top or _heading(first), {})
        twigs.setdefault(twig, Branch(_heading(twig))).entries.append(each)
    for branch in (each for twigs in tops.values() for each in twigs.values()):
        if branch.entries[0].category.startswith(_COMPONENT):
            branch.entries.sort(key=_by_member)
    found = []
    for name, twigs in tops.items():
        order = _BRANCHES.get(name, ())
        ranked = sorted(twigs, key=lambda it: (order.index(it) if it in order else len(order), it))
        branches = [twigs[each] for each in ranked]
        if len(branches) == 1 and name not in (THIS_OBJECT, "Components"):
            found.append(Branch(name, entries=branches[0].entries))
        elif branches:
            found.append(Branch(name, branches))
    return found


def _by_member(entry: Entry) -> tuple[bool, str]:
    """Methods first, then each field's getter and setters together."""
    member = entry.title.partition(".")[2]
    return f".{member}(" not in entry.text, member.partition(".")[0] or "~"


def _heading(category: str) -> str:
    return category[:1].upper() + category[1:]
