"""Drawing by hand in `on render`: the sprite batch's methods, with the batch filled in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wireplay_engine.inside.scenes import update_set_for
from wireplay_engine.rendering.batch import SpriteBatch
from wireplay_engine.rendering.camera import drawn_position
from wireplay_engine.scene import hooks
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.values import Vec2
from wireplay_graphs import types
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.hosting import (
    get_attribute,
    provided,
    set_attribute,
)
from wireplay_graphs.ir.values import Value
from wireplay_graphs.registry import CallSite, Declaration, Effect, Registry
from wireplay_nodes.binding import declaring
from wireplay_nodes.binding.inlining import Bool, inline
from wireplay_nodes.running.runtime import Runtime

_ROOT = "render"


def _current_batch(host: Runtime) -> object:
    scene = host.scene
    # The checker cannot tell which roots a func is called from.
    render_set = update_set_for(scene, hooks.RENDER)
    if render_set.left_in_pass is None:
        raise RunFailure(
            Cause.MISPLACED, "drawing works only in `on render`, and in the funcs that it calls"
        )
    return render_set.hook_arguments[0]


_BATCH = types.Provided(_current_batch, is_lazy=True)


def _batch(site: CallSite) -> Value:
    return provided(site.builder, _BATCH)


def _drawing_node(registry: Registry, name: str) -> Declaration:
    spec = declaring.NodeSpec(f"drawing/draw.{name}", Effect.ACTION, options={"only_in": _ROOT})
    method = declaring.declare(registry, getattr(SpriteBatch, name), spec, types.ANY)

    def build(site: CallSite, arguments: Sequence[Value]) -> Value | None:
        return method.build(site, [_batch(site), *arguments])

    return replace(method, parameters=method.parameters[1:], build=build)


def declarations(registry: Registry) -> Iterator[Declaration]:
    for name in ("rect", "circle", "line", "polygon", "text", "sprite"):
        yield _drawing_node(registry, name)


def _set_screen_space(site: CallSite, value: Value) -> None:
    set_attribute(_batch(site), "screen_space", value)


@inline("drawing/draw.screen_space", is_property=True, assign=_set_screen_space, only_in=_ROOT)
def screen_space(site: CallSite) -> Bool:
    """While true, drawings go on the screen instead of in the world. It starts false each time."""
    return get_attribute(_batch(site), "screen_space", types.BOOL)


@declaring.built_in("drawing/draw.position_of", only_in=_ROOT)
def position_of(target: GameObject) -> Vec2:
    """Where an object is drawn in the scene: blended between the last two fixed steps."""
    return drawn_position(target)
