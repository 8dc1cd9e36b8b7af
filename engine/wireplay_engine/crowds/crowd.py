"""The component that puts an object in the spatial index."""

from wireplay_engine.scene.column_component import ColumnComponent


class Crowd(ColumnComponent):
    """Lets the `crowd` nodes find its object, as a circle, under each of the object's tags.

    radius: the circle's, in the scene; the object's scale does not change it.
    """

    radius: float = 8.0
