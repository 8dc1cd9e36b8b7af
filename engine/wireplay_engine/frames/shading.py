"""What the layer that knows graphs tells the renderer about an effect."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from wireplay_engine.rendering.drawable import Array
    from wireplay_engine.scene.component import Component
    from wireplay_engine.world.columns import Table


class Shader(NamedTuple):
    """GLSL with `$` where a prefix goes. `effect_shaders.py` wraps it in a program."""

    text: str
    numbers: int  # how many it reads through `$value`
    images: int
    size: int  # in statements
    samples: int  # how many of those call `$picture`


class Shading(Protocol):
    """One version of an effect's graph in one scene. `table` has a row for each instance."""

    shader: Shader
    table: Table
    reads_the_time: bool

    def component_at(self, row: int) -> Component | None: ...

    def effect_row_at(self, row: int) -> int:
        """The row of the `Effect` that an instance is on, or 0. It wakes no bare object."""

    def numbers(self) -> list[Any]:
        """For each number of the shader: an array with a value for every row, or one value."""

    def images(self) -> list[tuple[list[str], Array]]:
        """For each image of the shader: the paths in use, and every row's index into them."""

    def error(self, message: str) -> Exception:
        """An error that is located at the graph's `on pixel`."""
