"""Drawing by hand: with the sprite batch in `on render`, and pixel by pixel in `on pixel`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any

from wireplay_engine.inside.scenes import update_set_for
from wireplay_engine.rendering.batch import SpriteBatch
from wireplay_engine.rendering.camera import drawn_position
from wireplay_engine.scene import hooks
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.values import Vec2
from wireplay_graphs import types
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import ask_host, get_attribute, method, provided, set_attribute
from wireplay_graphs.ir.values import Value
from wireplay_graphs.lowering.targets import Cells
from wireplay_graphs.registry import CallSite, Declaration, Effect, Registry, RootKind
from wireplay_nodes.binding import declaring
from wireplay_nodes.binding.inlining import Bool, Colour, Vector, inline
from wireplay_nodes.running.references import COLOR, IMAGE, VEC2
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
    yield from (_part_of_the_pixel(*each) for each in _PIXEL_PARTS)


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


PIXEL_ROOT = RootKind(
    "pixel",
    "In an `Effect`, for each pixel that is drawn. It runs on the graphics card.",
    can_wait=False,
    pixel_nodes=frozenset(
        {"pixel", "math", "vector", "color", "rect", "enum", "random/noise"}
        | {f"time/time.{it}" for it in ("now", "delta", "real_now", "real_delta", "frame")}
    ),
)
# The name, the columns' name, the type and the help of each.
_PIXEL_PARTS = (
    ("color", "color", COLOR, "The colour that the pixel gets. It starts as `sample(pixel.uv)`."),
    ("uv", "uv", VEC2, "Where the pixel is in the frame, from 0,0 at the top left to 1,1."),
    ("size", "size", VEC2, "The size of one pixel of the picture, in the units of `pixel.uv`."),
    ("world_position", "world", VEC2, "Where the pixel is in the world."),
    ("screen_position", "screen", VEC2, "Where the pixel is on the logical screen."),
    (
        "margin",
        "margin",
        types.FLOAT,
        "How many pixels around the frame are drawn too. Set it first.",
    ),
)


def _part_of_the_pixel(name: str, stored_as: str, kind: types.Type, doc: str) -> Declaration:
    def cells(site: CallSite) -> Cells:
        columns = [Column("pixel", stored_as + it.suffix, it.kind) for it in kind.lanes]
        return Cells(site.builder, kind, columns)

    def assign(site: CallSite, _: Sequence[Value], value: Value) -> None:
        cells(site).set(value)

    return Declaration(
        f"pixel/pixel.{name}",
        doc,
        (),
        kind,
        lambda site, _: cells(site).get(),
        assign=assign if name in ("color", "margin") else None,
        is_property=True,
        only_in=PIXEL_ROOT.name,
    )


def _no_pictures(host: Runtime) -> object:
    """Python or a hook has called a func that was written for `on pixel`."""
    raise RunFailure(Cause.MISPLACED, "`sample` works only in `on pixel`")


_PICTURES = types.Provided(_no_pictures, is_lazy=True)


@inline("pixel/sample", only_in=PIXEL_ROOT.name)
def sample(site: CallSite, uv: Vector) -> Colour:
    """The colour at a place of the picture that the effect is applied to, or of an image."""
    return ask_host(method("sample"), COLOR, provided(site.builder, _PICTURES), uv)


@inline("pixel/sample", only_in=PIXEL_ROOT.name)
def sample_image(site: CallSite, image: Annotated[Any, IMAGE], uv: Vector) -> Colour:
    """The colour at a place of the picture that the effect is applied to, or of an image."""
    return ask_host(method("sample_image"), COLOR, provided(site.builder, _PICTURES), image, uv)
