"""Everything that a game or a script may rely on, as lines of `owner: item; item`.

`python tests/support/surface.py` adds what is new to the fixture. It never takes anything out.
"""

import dataclasses
import inspect
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import typer

import wireplay
from wireplay.cli import COMMANDS
from wireplay.project.checker import SCENE_SETTINGS
from wireplay.project.components import OBJECT_PROPERTIES
from wireplay.project.config import Config
from wireplay.templates.creating import summaries
from wireplay.templates.effects import library_effects
from wireplay.testing import Game
from wireplay.testing.game import Event
from wireplay_engine.audio.voices import Playback
from wireplay_engine.input.bindings import DEFAULT_ACTIONS
from wireplay_engine.input.controls import CONTROLS
from wireplay_engine.scene.errors import SceneError
from wireplay_graphs import types
from wireplay_graphs.problems import Place, Problem
from wireplay_graphs.registry import REQUIRED
from wireplay_nodes import catalog
from wireplay_nodes.running.instance import Instance
from wireplay_nodes.running.references import Task

FIXTURE = Path(__file__).parents[1] / "fixtures" / "surface.txt"

# The engine's layers share these, so they have no underscore. The docs leave them out.
INTERNAL = {
    "Assets": "has_prop is_changing_scene locate postpone_change recipe root set_props texts",
    "Audio": "forget music_fade reject",
    "Color": "to_bytes",
    "Graph": "bind_all checked_props compiled func_code funcs hooks instance_class instance_maker "
    "is_same_as is_twin key kind latest library lowering pixel_root program props require_props "
    "twin unit",
    "Hook": "name parameters",
    "Input": "action_columns add_player is_typing remove_player send type",
    "Locale": "use",
    "Network": "add_player follow_players is_remote is_shared on_appear on_vanish remove_player "
    "scene_loaded take_side",
    "Playback": "clip fade follows_owner heard_from is_over owner position reach",
    "Problem": "code covered end fix is_warning node source_line",
    "Random": "state",
    "Rect": "around contains",
    "Saves": "clock export_with_clock flush has_room_for keep_unread on_loaded slot_keys "
    "write_failure",
    "Scene": "driver report stages tables validate",
    "Time": "begin_fixed_step begin_frame blend end_fixed_step fixed_rate go_to in_fixed_step "
    "max_fixed_steps moment passes paused paused_for seconds_ticked set step steps_between ticks "
    "unpausables write_step",
    "UI": "focused tooltip",
    "View": "has_moving_effects painters quit_requested shadings viewpoint",
    "Voice": "number",
}
SERVICES = "Assets Audio Input LocalPlayers Locale Network Physics Random SavedGames Saves UI View"
CONSTRUCTED = "CellGrid Color Curve Hook Rect Scene Vec2"
# The manual names their members, though a game is given them and does not import them.
GIVEN = (Event, Instance, Place, Playback, Problem, SceneError, Task)


def calls(name, pins, after=""):
    """The signature, and then each older one that it still serves. A pin is (text, is optional).

    So a new optional pin at the end, or a new default, breaks nothing.
    """
    required = max([at + 1 for at, (_, optional) in enumerate(pins) if not optional], default=0)
    for count in range(len(pins), required - 1, -1):
        for first_optional in range(required, count + 1):
            shown = [text + "?" * (at >= first_optional) for at, (text, _) in enumerate(pins)]
            yield f"{name}({', '.join(shown[:count])}){after}"


def python_calls(name, function):
    parameters = inspect.signature(function).parameters.values()
    marks = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    pins = [
        (marks.get(it.kind, it.name), it.default is not it.empty or it.kind in marks)
        for it in parameters
        if it.name != "self"
    ]
    return calls(name, pins)


def members(name, thing):
    kind = thing if isinstance(thing, type) else type(thing)
    names = {*dir(thing), *getattr(kind, "__annotations__", ())}
    inherited = {
        it for base in (Exception, str, tuple) if issubclass(kind, base) for it in dir(base)
    }
    for member in sorted(names - inherited - set(INTERNAL.get(name, "").split())):
        if not member.startswith("_"):
            value = getattr(kind, member, None)
            is_method = inspect.isfunction(value) or inspect.ismethod(value)
            yield name, python_calls(member, value) if is_method else [member]


def python_api():
    things = {name: getattr(wireplay, name) for name in wireplay.__all__}
    for name, thing in things.items():
        is_called = inspect.isfunction(thing) or name in CONSTRUCTED.split()
        yield "wireplay", python_calls(name, thing) if is_called else [name]
    yield "wireplay.testing", python_calls("Game", Game)
    things |= {kind.__name__: kind for kind in GIVEN}
    # An instance also shows the attributes that `__init__` sets.
    scene = things["Scene"] = wireplay.Scene()
    things |= {name: scene.services[things[name]] for name in SERVICES.split()}
    things |= {"Graph": wireplay.parse_graph(""), "SpriteBatch": wireplay.SpriteBatch()}
    things |= {"GraphError": wireplay.GraphError([]), "Time": scene.time}
    things |= {"Game": Game(FIXTURE.parents[2] / "examples" / "pong")}
    for name, thing in things.items():
        if thing in catalog.COMPONENTS:  # its other members are nodes
            hooks = (it for it in dir(thing) if it.startswith("on_"))
            yield from ((name, [it]) for it in hooks if not hasattr(wireplay.Component, it))
        elif not inspect.isfunction(thing):
            yield from members(name, thing)
    things["Game"].close()


def commands():
    for name, module in COMMANDS.items():
        app = typer.Typer(add_completion=False)
        app.command(name)(import_module(module).command)
        parameters = typer.main.get_command(app).params
        arguments = [it for it in parameters if it.param_type_name == "argument"]
        yield f"command {name}", calls(name, [(it.name, not it.required) for it in arguments])
        for option in (it for it in parameters if it not in arguments):
            for flag in (*option.opts, *option.secondary_opts):
                yield f"command {name}", [flag]
    yield from (("templates", [name]) for name in summaries())
    yield from (("effects", [name]) for name in library_effects())


def with_default(name, value):
    """A game that leaves a value out relies on the default, so that may not change either."""
    plain = tuple(value) if isinstance(value, tuple) else value
    return [f"{name}={plain!r}"]


def names_in_files():
    config = Config()
    for key in (it.name for it in dataclasses.fields(config) if it.compare):
        yield "game.toml", with_default(key, getattr(config, key)) if key != "format" else [key]
    for owner, kinds in (("scene block", SCENE_SETTINGS), ("object block", OBJECT_PROPERTIES)):
        yield from ((owner, [f"{name} {kind}"]) for name, kind in kinds.items())
    yield from (("controls", [name]) for name in CONTROLS)
    for action, controls in DEFAULT_ACTIONS.items():
        yield from (("actions", [f"{action}={control}"]) for control in controls)
    for kind in catalog.COMPONENTS:
        for name, value in kind._info.defaults.items():
            yield f"defaults of {kind.__name__}", with_default(name, value)


def pins_of(parameters):
    return [(f"{it.name} {it.type.name}", it.default is not REQUIRED) for it in parameters]


def choices(name, kind):
    return [[f"{name}={it}"] for it in kind.choices] if isinstance(kind, types.Choice) else []


def node_items(node):
    result = "" if node.result is types.NOTHING else f" {node.result.name}"
    if node.is_property:
        yield [node.name + result]
    else:
        yield calls(node.name, pins_of(node.parameters[node.is_member :]), result)
    if node.assign:
        yield [f"{node.name}="]
    for output, values in node.outputs.items():
        yield calls(f"{node.name} -> {output}", [(text, True) for text, _ in pins_of(values)])
    yield from choices(node.name, node.result)
    for pin in node.parameters:
        yield from choices(f"{node.name}.{pin.name}", pin.type)
        if pin.default is not REQUIRED:
            yield with_default(f"{node.name}.{pin.name} default", pin.default)


def nodes():
    registry = catalog.standard_registry()
    for node in registry:
        has_owner = node.is_member or (node.is_property and node.parameters)
        owner = f"nodes of {node.parameters[0].type.name}" if has_owner else "nodes"
        yield from ((owner, item) for item in node_items(node))
    for root in registry.roots.values():
        yield "roots", calls(root.name, [(text, True) for text, _ in pins_of(root.parameters)])
    for kind in registry.types.values():
        yield "types", [kind.name]
        for name, part in kind.fields.items() if isinstance(kind, types.Record) else ():
            yield "types", [f"{kind.name}.{name} {part.name}"]


def offered():
    """Each owner and item of today, with the older forms that the item also serves."""
    offers = (*python_api(), *commands(), *names_in_files(), *nodes())
    return [(owner, list(forms)) for owner, forms in offers]


def promised(text):
    lines = (line.partition(": ") for line in text.splitlines() if not line.startswith("#"))
    return {(owner, item) for owner, _, items in lines for item in items.split("; ")}


def broken(promises, offers):
    return sorted(promises - {(owner, form) for owner, forms in offers for form in forms})


def as_text(promises):
    lines = defaultdict(list)
    for owner, item in sorted(promises):
        if not lines[owner] or len(lines[owner][-1] + item) > 98:
            lines[owner].append(f"{owner}: {item}")
        else:
            lines[owner][-1] += f"; {item}"
    heading = "# What releases have promised. `?` marks an optional pin, and `name=` a setter.\n"
    return heading + "".join(f"{line}\n" for each in lines.values() for line in each)


if __name__ == "__main__":
    new = {(owner, forms[0]) for owner, forms in offered()}
    FIXTURE.write_text(as_text(promised(FIXTURE.read_text()) | new), newline="\n")
