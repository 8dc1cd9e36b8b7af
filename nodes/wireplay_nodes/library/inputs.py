"""What the player is doing. An object that a player owns reads that player's input."""

from typing import Annotated, Any

from wireplay_engine.input.service import Input
from wireplay_graphs import types
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import ask_host, method, provided
from wireplay_graphs.ir.values import load
from wireplay_graphs.registry import CallSite
from wireplay_nodes.binding.inlining import Bool, Float, Vector, fixed, inline, vector
from wireplay_nodes.library import vectors
from wireplay_nodes.library.action_names import unless_quiet
from wireplay_nodes.running.references import service

ACTION_NAME = types.Name("input action")
Action = Annotated[Any, ACTION_NAME]


def _service(host: Any) -> Input:
    found: Input = host.scene.services[Input]
    return found


def _player(site: CallSite) -> Any:
    return load(site.builder, Column("objects", "player", "int", provide=_service), site.object_row)


def _cell(site: CallSite, name: str, kind: types.Kind) -> Any:
    return load(site.builder, Column("input", name, kind, provide=_service), _player(site))


def _of_action(site: CallSite, question: str, action: Any, kind: types.Type) -> Any:
    name = action.known
    if name is None:
        asked = provided(site.builder, service(Input))
        fast = unless_quiet if question in ("pressed", "released") else None
        return ask_host(method(question), kind, asked, action, _player(site), native=fast)

    def provide(host: Any) -> None:
        _service(host).action_columns(name)

    column = Column("input", f"{question}:{name}", kind.lanes[0].kind, provide=provide)
    return load(site.builder, column, _player(site))


@inline("input/input.down")
def down(site: CallSite, action: Action) -> Bool:
    """Whether an action, or a key such as `"w"`, is held."""
    return _of_action(site, "down", action, types.BOOL)


@inline("input/input.pressed")
def pressed(site: CallSite, action: Action) -> Bool:
    """Whether an action has just gone down. Each press is seen in one update and one fixed step."""
    return _of_action(site, "pressed", action, types.BOOL)


@inline("input/input.released")
def released(site: CallSite, action: Action) -> Bool:
    """Whether an action has just been let go."""
    return _of_action(site, "released", action, types.BOOL)


@inline("input/input.value")
def value(site: CallSite, action: Action) -> Float:
    """How far an action is pushed, from 0 to 1."""
    return _of_action(site, "value", action, types.FLOAT)


@inline("input/input.axis")
def axis(site: CallSite, negative: Action, positive: Action) -> Float:
    """From -1 to 1: the second action less the first."""
    return value(site, positive) - value(site, negative)


@inline("input/input.direction", is_property=True)
def direction(site: CallSite) -> Vector:
    """Where the arrow keys, WASD or the stick point. It is no longer than 1."""
    left, right, up, below = (fixed(site, name) for name in ("left", "right", "up", "down"))
    return vectors.limit_length(
        vector(axis(site, left, right), axis(site, up, below)), fixed(site, 1.0)
    )


@inline("input/input.any_pressed", is_property=True)
def any_pressed(site: CallSite) -> Bool:
    """Whether any key or button has just gone down."""
    return _cell(site, "any_pressed", "bool")


@inline("input/input.pointer", is_property=True)
def pointer(site: CallSite) -> Vector:
    """Where the mouse is on the logical screen."""
    return vector(_cell(site, "pointer_x", "float"), _cell(site, "pointer_y", "float"))


@inline("input/input.pointer_world", is_property=True)
def pointer_world(site: CallSite) -> Vector:
    """Where the mouse is in the scene."""
    return vector(_cell(site, "pointer_world_x", "float"), _cell(site, "pointer_world_y", "float"))


@inline("input/input.wheel", is_property=True)
def wheel(site: CallSite) -> Float:
    """How many notches the wheel has just turned. Away from the player is positive."""
    return _cell(site, "wheel", "float")
