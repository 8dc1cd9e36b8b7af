"""Lets the player pick up draggable bodies with the pointer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.physics.geometry import Convex, separation
from wireplay_engine.physics.grid import touching
from wireplay_engine.physics.joint_reading import is_body
from wireplay_engine.physics.limits import LARGEST

if TYPE_CHECKING:
    from wireplay_engine.input.service import Input
    from wireplay_engine.physics.joints import Joints
    from wireplay_engine.physics.rigs import Rigs


def follow_pointer(controls: Input, rigs: Rigs, joints: Joints) -> None:
    point, is_pressed = controls.pointer_world(), controls.pressed("click")
    if not abs(point.x) + abs(point.y) <= LARGEST:
        return
    for body in joints.members:
        if is_body(body) and body._grip and body._grip.by_pointer:
            if controls.down("click") and body._fields.draggable and not is_pressed:
                body.drag_to(point)
            else:
                body.let_go()
    if not is_pressed:
        return
    dot = Convex([point])
    # The newest is on top, as it is drawn.
    for fixture in reversed(touching(rigs.index.everything, dot.bounds())):
        body = fixture.rig.part
        is_draggable = fixture.rig.kind == "dynamic" and body._fields.draggable
        if is_draggable and separation(dot, fixture.convex).amount <= 0:
            body.grab(point)
            body._grip = body._grip and body._grip._replace(by_pointer=True)
            return
