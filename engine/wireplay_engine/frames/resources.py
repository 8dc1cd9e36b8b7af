"""What the compositor draws with. Programs and scratch textures are kept while they are in use."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar

from wireplay_engine.frames.effect_shaders import (
    MOST_IMAGES,
    SAMPLERS,
    VALUES_UNIT,
    Variant,
    sources_of,
)

if TYPE_CHECKING:
    from wireplay_engine.frames.atlas import Atlas
    from wireplay_engine.frames.effects import Material, SceneEffects
    from wireplay_engine.frames.gpu import Area, Gpu, Program, Texture

_CLEAR = (0, 0, 0, 0)
_MOST_PROGRAMS = 128
_IDLE_DRAWS = 8  # the editor draws a few scenes in turn, each at a size of its own


class _Closable(Protocol):
    def close(self) -> None: ...


T = TypeVar("T", bound=_Closable)


class Recent(Generic[T]):
    """A cache that closes what has not been asked for in the last few draws."""

    def __init__(self) -> None:
        self._things: dict[Hashable, tuple[T, int]] = {}
        self._draws = 0

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        thing = self._things[key][0] if key in self._things else make()
        self._things[key] = thing, self._draws
        return thing

    def end_draw(self) -> None:
        self._draws += 1
        for key in [key for key, it in self._things.items() if it[1] < self._draws - _IDLE_DRAWS]:
            self._things.pop(key)[0].close()

    def close(self) -> None:
        while self._things:
            self._things.popitem()[1][0].close()


class Scratch(Recent["Texture"]):
    def __init__(self, gpu: Gpu) -> None:
        super().__init__()
        self._gpu = gpu

    def cleared(self, role: str, size: tuple[int, int], color: tuple[int, ...] = _CLEAR) -> Texture:
        """The texture for that role and size. Drawing goes into it from now on."""
        texture = self.get((role, size), lambda: self._gpu.texture(*size))
        self._gpu.aim(texture, (0, 0, *size))
        self._gpu.clear(color)
        return texture


class Programs:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._known: dict[Variant, Program | str] = {}  # the longest unused first

    def of(self, variant: Variant) -> Program | str:
        """The program, or the driver's error message."""
        found = self._known.pop(variant, None)
        if found is None:
            try:
                found = self._gpu.program(*sources_of(variant), SAMPLERS)
            except RuntimeError as error:
                found = str(error)
            if len(self._known) >= _MOST_PROGRAMS:
                self._drop(next(iter(self._known)))
        self._known[variant] = found
        return found

    def close(self) -> None:
        for variant in list(self._known):
            self._drop(variant)

    def _drop(self, variant: Variant) -> None:
        if not isinstance(program := self._known.pop(variant), str):
            program.close()


class Resources(NamedTuple):
    """What all the views of one frame are drawn with."""

    gpu: Gpu
    atlas: Atlas
    programs: Programs
    scratch: Scratch
    effects: SceneEffects
    values: Texture
    pixel_art: bool

    def page(self, number: int) -> Texture | None:
        return self.atlas.pages[number] if number >= 0 else None

    def images_of(self, materials: Sequence[Material]) -> list[Texture | None]:
        return [self.page(page) for material in materials for page in material.pages]

    def bind_images(self, materials: Sequence[Material], light: Texture | None = None) -> None:
        self.gpu.bind(VALUES_UNIT, self.values, light, *self.images_of(materials)[:MOST_IMAGES])


class Target(NamedTuple):
    """Where a view is drawn. A camera's image is stored top row first, unlike other textures."""

    texture: Texture | None
    area: Area
    is_image: bool = False
