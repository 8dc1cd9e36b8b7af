"""The component that runs a graph's `on pixel`. `frames/effects.py` draws through it."""

from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.component import Script

LONGEST_CHAIN = 4  # of effects on one object
EFFECT_ROW = "effect row"  # a column of its graph: the row of the Effect of a bare instance


class Effect(ColumnComponent, Script):
    """A shader: runs its graph's `on pixel` over what its object draws, or its Camera's view.

    whole_screen: runs it over the finished screen instead, widgets and all.
    """

    whole_screen: bool = False
