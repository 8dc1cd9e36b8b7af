"""Letting the player choose the controls. Their choices are kept in the saved data."""

from typing import Annotated

from wireplay_engine.input.service import Input
from wireplay_engine.scene.scene import Scene
from wireplay_graphs.registry import Effect
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.library.inputs import ACTION_NAME

Action = Annotated[str, ACTION_NAME]


@built_in("input/input.bindings")
def bindings(scene: Scene, action: Action) -> list[str]:
    """The names of the controls that an action is bound to."""
    return scene.services[Input].bindings(action)


@built_in("input/input.bind", Effect.ACTION)
def bind(scene: Scene, action: Action, controls: list[str]) -> None:
    """Gives an action other controls, also for later runs."""
    scene.services[Input].bind(action, controls)


@built_in("input/input.rebind", Effect.ACTION)
def rebind(scene: Scene, action: Action, player: int = 0) -> None:
    """Binds the next control pressed to an action, also for later runs. Escape calls it off.

    With a `player`, only that player's devices are heard, and only their keys are replaced.
    """
    scene.services[Input].rebind(action, player)


@built_in("input/input.rebinding", is_property=True)
def rebinding(scene: Scene) -> str:
    """The action that `input.rebind` is waiting to bind, or an empty string."""
    return scene.services[Input].rebinding


@built_in("input/input.reset_bindings", Effect.ACTION)
def reset_bindings(scene: Scene, action: Action | None = None) -> None:
    """Takes back the player's changes to an action, or with no action to all."""
    scene.services[Input].reset_bindings(action or "")
