import pytest


def test_the_home_burns_away_and_comes_back(game):
    dissolve = game.graph("Dissolve/Home", "effects/dissolve.graph")
    game.step(121)
    assert dissolve.amount == pytest.approx(1, abs=0.02)
    game.step(70)
    assert dissolve.amount == 0


def test_the_frog_goes_through_its_palettes(game):
    palette, rows = game.graph("Palette/Frog", "effects/palette_swap.graph"), set()
    for _ in range(5):
        game.step(30)
        rows.add(palette.row)
    assert rows == {1, 2, 3}
