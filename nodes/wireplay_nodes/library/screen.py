"""The logical screen, the camera that looks through it, and the menus on it."""

from collections.abc import Iterator

from wireplay_engine.rendering.view import View
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui.service import UI
from wireplay_engine.world.values import Vec2
from wireplay_graphs.registry import Declaration, Effect, Registry
from wireplay_graphs.types import BOOL, FLOAT
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.library.settings import setting
from wireplay_nodes.running.references import COLOR, VEC2

_UNSTEADY = "It differs from run to run and is 0 headless, so only show it."


def declarations(registry: Registry) -> Iterator[Declaration]:
    for name, kind, settable, doc in (
        ("size", VEC2, False, "The logical screen's width and height, whatever the window's."),
        ("background", COLOR, True, "The colour behind everything."),
        ("ambient", COLOR, True, "The light that falls everywhere. White changes nothing."),
        ("fullscreen", BOOL, True, "Whether the window fills the monitor."),
        ("camera", registry.types["Camera"], False, "The camera in use, or none."),
        ("fps", FLOAT, False, f"Frames drawn each second. {_UNSTEADY}"),
        ("tick_milliseconds", FLOAT, False, f"How long a frame's gameplay takes. {_UNSTEADY}"),
    ):
        yield setting(f"screen/screen.{name}", View, name, kind, doc, settable)
    for path, name, kind in (
        ("pointer_over_ui", "pointer_over_ui", BOOL),
        ("focused_button", "focused", registry.types["Button"]),
    ):
        yield setting(f"input/input.{path}", UI, name, kind, getattr(UI, name).__doc__, False)


@built_in("screen/screen.to_world")
def to_world(scene: Scene, point: Vec2) -> Vec2:
    """The point of the world that lies under a point of the logical screen."""
    return scene.services[View].screen_to_world(point)


@built_in("screen/screen.from_world")
def from_world(scene: Scene, point: Vec2) -> Vec2:
    """Where on the logical screen a point of the world is."""
    return scene.services[View].world_to_screen(point)


@built_in("screen/screen.shows")
def shows(scene: Scene, point: Vec2, margin: float = 0.0) -> bool:
    """Whether a point of the world is on the screen, or within `margin` screen units of it."""
    (x, y), (width, height) = from_world(scene, point), scene.services[View].size
    return -margin <= x <= width + margin and -margin <= y <= height + margin


@built_in("screen/shake", Effect.ACTION)
def shake(scene: Scene, strength: float = 8.0, seconds: float = 0.3) -> None:
    """Shakes the picture of the world by up to `strength` screen units."""
    scene.services[View].shake(strength, seconds)


@built_in("game/quit_game", Effect.ACTION)
def quit_game(scene: Scene) -> None:
    """Ends the game after this frame."""
    scene.services[View].quit_requested = True
