"""What the layer that knows graphs tells the renderer about an effect."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from wireplay_engine.rendering.drawable import Array
    from wireplay_engine.scene.component import Component
    from wireplay_engine.world.columns import Table


class Shader(NamedTuple):
    """GLSL with `$` where a prefix goes. `effect_shaders.py` has what it calls and defines."""

    text: str
    numbers: int  # how many it reads through `$value`
    images: int
    size: int  # in statements
    samples: int  # how many of those call `$picture`


class Shading(Protocol):
    """`table` has a row for each instance."""

    shader: Shader
    table: Table
    reads_the_time: bool

    def component_at(self, row: int) -> Component | None: ...

    def numbers(self) -> list[Any]:
        """Each is an array with a value for every row, or one value for them all."""

    def images(self) -> list[tuple[list[str], Array]]:
        """For each: some paths, and which of them every row has."""

    def error(self, message: str) -> Exception:
        """One that names the place of its `on pixel`."""
