"""Drawing by hand in `on render`: the sprite batch's methods, with the batch filled in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wireplay_engine.rendering.batch import SpriteBatch
from wireplay_engine.scene import Scene
from wireplay_graphs import types
from wireplay_graphs.conversion import RunFailure
from wireplay_graphs.ir import boxing
from wireplay_graphs.ir.values import Value
from wireplay_graphs.registry import CallSite, Declaration, Effect, Registry
from wireplay_nodes import declaring
from wireplay_nodes.inlining import Bool, inline

_ROOT = "render"


def _current_batch(scene: Scene) -> object:
    # The checker cannot tell which roots a func is called from.
    if scene._render_set._left_in_pass is None:
        raise RunFailure("drawing works only in `on render`, and in the funcs that it calls")
    return scene._render_set._hook_arguments[0]


def _batch(site: CallSite) -> Value:
    operands = (boxing.external(_current_batch),)
    return boxing.from_python(site.builder, types.ANY, "{0}(scene)", operands, pure=True)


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
    site.builder.python("{0}.screen_space = {1}", (_batch(site).lane, value.lane))


@inline("drawing/draw.screen_space", is_property=True, assign=_set_screen_space, only_in=_ROOT)
def screen_space(site: CallSite) -> Bool:
    """While true, drawings go on the screen instead of in the world. It starts false each time."""
    lanes = _batch(site).lanes
    return boxing.from_python(site.builder, types.BOOL, "{0}.screen_space", lanes, pure=True)
