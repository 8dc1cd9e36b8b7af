"""Bodies, colliders and characters. Start at `world.py`; pymunk loads with the first of them."""
