"""Collisions, bodies, joints, characters and queries. Start at `World.step` in `world.py`.

part:     a component that physics knows: a collider, a tile map, a body or a character.
outline:  a convex shape as a part describes it. The part's `Build` has a fixture for each.
fixture:  one convex shape in the scene.
rig:      the fixtures that move as one.
driver:   a body or a character. The colliders on and under its object are riders in its rig.
scenery:  static fixtures. With those of kinematic bodies and characters, they are *firm*.
loose:    dynamic.
stirred:  moved or reshaped since the last step.
link:     a joint's constraints in pymunk.
"""
