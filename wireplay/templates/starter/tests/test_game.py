def test_walking_into_a_gem_scores(game):
    game.hold("right", seconds=0.7)
    assert game.graph("Score").score == 1
    assert game.component("Score", "Label").text == "1"


def test_the_player_stays_in_the_arena(game):
    game.hold("up", seconds=2)
    assert game.find("Player").position.y == 40
