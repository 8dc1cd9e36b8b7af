"""Puts a view's quads in order, with their effects and their light, and cuts that into runs."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wireplay_engine.frames import quads
from wireplay_engine.frames.cells import Cells, arrange_cells
from wireplay_engine.frames.effect_shaders import ENTRIES_FOR_A_QUAD, QuadKind
from wireplay_engine.frames.quad_data import starts_of
from wireplay_engine.frames.quads import ANY_PAGE, PLANES, STYLE
from wireplay_engine.rendering.drawable import Array

if TYPE_CHECKING:
    from wireplay_engine.frames.effects import SceneEffects
    from wireplay_engine.frames.scene_quads import SceneQuads
    from wireplay_engine.frames.views import RenderView
    from wireplay_engine.scene.scene import Scene

CELLS_PAGE = -2
_KINDS: tuple[QuadKind, ...] = ("anything", "pictures", "shapes", "layers")
_ANYTHING, _PICTURES, _SHAPES, _LAYERS = range(4)
_FEW_RUNS = 32  # with no more than these, quads that have no effect keep their quicker program


class Run(NamedTuple):
    """The quads of one draw call."""

    first: int
    length: int
    page: int
    chain: int = 0
    kind: QuadKind = "anything"
    has_plain_quads: bool = False


class Arrangement(NamedTuple):
    """`entries` has those of `runs`, and then those of `runs_into_cells`."""

    entries: Array
    runs: list[Run]
    runs_into_cells: list[Run] = []
    cells: Cells | None = None


def new_entries(count: int) -> Array:
    """As `effect_shaders.py` describes them, for untrimmed quads with no effect and no light."""
    entries = np.zeros((count, ENTRIES_FOR_A_QUAD, 4), np.float32)
    entries[:, 1], entries[:, 2, 2:] = -1, 1
    return entries


def arrange(
    scene: Scene, view: RenderView, drawn: SceneQuads, effects: SceneEffects, lit: Array, spare: int
) -> Arrangement:
    """`lit` is by object row, as `effects.chains` is. Records of cells begin at `spare`."""
    sources, starts = drawn.sources, starts_of(drawn.sources)
    indices = np.concatenate([it.shown + at for it, at in zip(sources, starts, strict=False)])
    keys, orders, pages = (
        np.concatenate([getattr(it, name) for it in sources])
        for name in ("keys", "orders", "pages")
    )
    ranking = np.lexsort((orders, keys))
    if view.camera is not None:
        own, layers = view.camera._fields, keys[ranking] >> 32
        if own.layers or own.hidden_layers:
            is_chosen = np.isin(layers, own.layers) if own.layers else True
            ranking = ranking[is_chosen & ~np.isin(layers, own.hidden_layers)]
    indices, pages = indices[ranking], pages[ranking]
    objects = np.concatenate([it.objects() for it in sources])[ranking]
    chains = effects.chains.take(objects, mode="clip")
    entries = new_entries(len(indices))
    entries[:, 0, 0], entries[:, 0, 1] = indices, lit.take(objects, mode="clip")
    if not chains.any():
        return Arrangement(entries, _runs(pages, chains, chains))
    entries[:, 1] = effects.links.take(objects, axis=0, mode="clip")
    if drawn.sprites in sources and drawn.sprites.trims is not None:
        is_sprite = indices < starts[1]
        entries[is_sprite, 2] = drawn.sprites.trims.T[indices[is_sprite]]
    kinds = np.where(chains == 0, _ANYTHING, np.where(pages == ANY_PAGE, _SHAPES, _PICTURES))
    first_joined = starts[sources.index(drawn.texts) if drawn.texts in sources else 0]
    members = np.flatnonzero((indices >= first_joined) & (chains != 0))
    if not len(members):
        return Arrangement(entries, _runs(pages, chains, kinds))

    # Each stretch of one object's text, widget or map quads becomes one quad that shows a cell.
    homes = np.searchsorted(starts, indices[members], side="right") - 1
    records = np.zeros((len(PLANES), len(members), 4), np.float32)
    for home in set(homes.tolist()):
        rows = indices[members[homes == home]] - starts[home]
        records[:, homes == home] = sources[home].planes[:, rows]
    steps = np.diff([members, objects[members], homes], axis=1, prepend=-2)
    is_first = (steps[0] != 1) | (steps[1] != 0) | (steps[2] != 0)
    # A widget that is one picture or one shape needs no cell.
    is_alone = is_first & np.append(is_first[1:], True) & (homes == sources.index(drawn.kept))
    needs_cell = ~is_alone | (records[STYLE, :, 0] % (quads.KIND_MASK + 1) == quads.GLYPH)
    members, homes, is_first = members[needs_cell], homes[needs_cell], is_first[needs_cell]
    if not len(members):
        return Arrangement(entries, _runs(pages, chains, kinds))

    firsts, groups = members[is_first], is_first.cumsum() - 1
    is_text = np.array([it is drawn.texts for it in sources])[homes[is_first]]
    records, group_starts = records[:, needs_cell], np.flatnonzero(is_first)
    cells = arrange_cells(scene, view, records, group_starts, objects[firsts], is_text)
    into_cells, none = new_entries(len(members)), np.zeros(len(members), np.int64)
    into_cells[:, 0, 0], into_cells[:, 0, 2:] = indices[members], cells.offsets[groups]
    into_cells[:, 2] = cells.records[quads.SOURCE, groups]
    cell_runs = _runs(pages[members], none, none)
    entries[firsts, 0, 0] = spare + np.arange(len(firsts))
    entries[firsts, 0, 2:], entries[firsts, 2] = cells.offsets, cells.trims
    pages[firsts], kinds[firsts] = CELLS_PAGE, _LAYERS
    left = np.delete(np.arange(len(indices)), members[~is_first])
    return Arrangement(
        np.concatenate([entries[left], into_cells]),
        _runs(pages[left], chains[left], kinds[left]),
        [run._replace(first=run.first + len(left), kind="into cells") for run in cell_runs],
        cells,
    )


def _runs(pages: Array, chains: Array, kinds: Array) -> list[Run]:
    """Where many runs alternate, quads with no effect join the effect on both sides of them."""
    if not len(pages):
        return []
    own = programs = chains * len(_KINDS) + kinds
    if np.count_nonzero(np.diff(own)) > _FEW_RUNS:
        before, after = _filled(own, own != 0), _filled(own[::-1], own[::-1] != 0)[::-1]
        programs = np.where(before == after, before, own)
    if len(pictured := np.flatnonzero(pages != ANY_PAGE)):
        pages = _filled(pages, pages != ANY_PAGE)
        pages[: pictured[0]] = pages[pictured[0]]
    firsts = np.flatnonzero(np.append(True, (np.diff(programs) != 0) | (np.diff(pages) != 0)))
    chains, kinds = np.divmod(programs[firsts], len(_KINDS))
    has_plain_quads = np.logical_or.reduceat(programs != own, firsts)
    lanes = (
        firsts,
        np.diff(firsts, append=len(pages)),
        pages[firsts],
        chains,
        kinds,
        has_plain_quads,
    )
    return [
        Run(first, length, page, chain, _KINDS[kind], plain)
        for first, length, page, chain, kind, plain in zip(
            *(it.tolist() for it in lanes), strict=True
        )
    ]


def _filled(values: Array, is_given: Array) -> Array:
    """Replaces each value that is not given by the last given one before it."""
    filled: Array = values[np.maximum.accumulate(np.where(is_given, np.arange(len(values)), 0))]
    return filled
