"""Several players at one screen: whose each gamepad, and each part of the keyboard, is."""

from wireplay_engine.input.local_players import LocalPlayers
from wireplay_engine.scene.scene import Scene
from wireplay_graphs.registry import Effect
from wireplay_nodes.binding.declaring import built_in


@built_in("input/input.assign", Effect.ACTION)
def assign(scene: Scene, devices: list[str], player: int = 0) -> int:
    """Gives a player devices such as `"pad_2"` or `"keyboard_left"`, and gives the player's number.

    With 0, the player is the first who has none. One who is new joins the game.
    """
    return scene.services[LocalPlayers].assign(devices, player)


@built_in("input/input.unassign", Effect.ACTION)
def unassign(scene: Scene, player: int) -> None:
    """Frees a player's devices. Any player but the first also leaves the game."""
    scene.services[LocalPlayers].unassign(player)


@built_in("input/input.devices")
def devices(scene: Scene, player: int) -> list[str]:
    """The devices that were assigned to a player."""
    return scene.services[LocalPlayers].devices(player)


@built_in("input/input.joining", is_property=True)
def joining(scene: Scene) -> list[str]:
    """The devices that were assigned to nobody, and on which something has just gone down."""
    return scene.services[LocalPlayers].joining


@built_in("input/input.gamepads", is_property=True)
def gamepads(scene: Scene) -> list[str]:
    """The gamepads that are plugged in, such as `"pad_1"`."""
    return scene.services[LocalPlayers].gamepads
