"""Gravity, and questions about where colliders are. With no `layers`, all of them count."""

from collections.abc import Iterator

from wireplay_engine.physics.service import Physics, RayHit
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Vec2
from wireplay_graphs.registry import Declaration, Effect, Registry
from wireplay_graphs.types import BOOL
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.library.settings import setting
from wireplay_nodes.running.references import VEC2

_HIT = {"other": GameObject, "point": Vec2, "normal": Vec2, "distance": float}


def declarations(registry: Registry) -> Iterator[Declaration]:
    for name, kind in (("gravity", VEC2), ("allow_sleep", BOOL), ("show_colliders", BOOL)):
        doc = getattr(Physics, name).__doc__
        yield setting(f"physics/physics.{name}", Physics, name, kind, doc)


@built_in("physics/raycast", Effect.ACTION, {"hit": _HIT, "miss": {}})
def raycast(
    scene: Scene,
    start: Vec2,
    end: Vec2,
    layers: list[str] | None = None,
    ignore: GameObject | None = None,
    triggers: bool = False,
) -> tuple[object, ...]:
    """Takes `hit` with the first collider on a line, or `miss`. It passes those it starts in."""
    found = ray_hit(scene, start, end, layers, ignore, triggers)
    return ("hit", *found[1:]) if found.hit else ("miss",)


@built_in("physics/ray_hit")
def ray_hit(
    scene: Scene,
    start: Vec2,
    end: Vec2,
    layers: list[str] | None = None,
    ignore: GameObject | None = None,
    triggers: bool = False,
) -> RayHit:
    """`raycast` as an expression. After a miss, `hit` is false and `point` is the line's end."""
    return scene.services[Physics].raycast(start, end, layers or (), ignore, triggers)


@built_in("physics/overlap_circle")
def overlap_circle(
    scene: Scene,
    center: Vec2,
    radius: float,
    layers: list[str] | None = None,
    ignore: GameObject | None = None,
    triggers: bool = True,
) -> list[GameObject]:
    """The objects whose colliders touch a circle, oldest collider first."""
    return scene.services[Physics].overlap_circle(center, radius, layers or (), ignore, triggers)


@built_in("physics/overlap_box")
def overlap_box(
    scene: Scene,
    center: Vec2,
    size: Vec2,
    rotation: float = 0.0,
    layers: list[str] | None = None,
    ignore: GameObject | None = None,
    triggers: bool = True,
) -> list[GameObject]:
    """The objects whose colliders touch a box, oldest collider first."""
    physics = scene.services[Physics]
    return physics.overlap_box(center, size, rotation, layers or (), ignore, triggers)


@built_in("physics/overlap_point")
def overlap_point(
    scene: Scene,
    point: Vec2,
    layers: list[str] | None = None,
    ignore: GameObject | None = None,
    triggers: bool = True,
) -> list[GameObject]:
    """The objects whose colliders hold a point, oldest collider first."""
    return scene.services[Physics].overlap_point(point, layers or (), ignore, triggers)
