"""The examples with effects and lights play the same whether or not they are drawn."""

import pytest

from support.examples import EXAMPLES
from support.frames import renderer  # noqa: F401
from wireplay import Input, load_game
from wireplay.recording.hashing import StateHasher


@pytest.mark.slow
@pytest.mark.parametrize("name", ["dungeon/scenes/play.scene", "effects"])
def test_a_drawn_game_plays_as_a_headless_one(renderer, name):  # noqa: F811
    from wireplay_engine.platform.renderer import RenderTarget

    path, target, hashes = EXAMPLES[0].parent / name, RenderTarget(96, 54), []
    for headless in (True, False):
        scene = load_game(path, headless=headless, strict=True, tier="python")
        hasher = StateHasher(scene)
        for frame in range(24):
            scene.services[Input].press(("right", "down")[frame // 12])
            scene.tick(0.1)
            if not headless:
                renderer.draw(scene, target)
        hashes.append(hasher.take())
    assert hashes[0] == hashes[1] and target.pixels().std() > 10
    target.close()
