def return_steeply(game):
    """One frame of a good player, who meets the ball with the end of the paddle."""
    ball, velocity = game.find("Ball").position, game.graph("Ball").velocity
    goal = 300
    if velocity.x < -1:
        unfolded = (ball.y + velocity.y * (66 - ball.x) / velocity.x - 27) % 1092
        goal = 27 + min(unfolded, 1092 - unfolded)
        goal += 40 if goal < 300 else -40
    gap = goal - game.find("Player").position.y
    (game.press if gap > 6 else game.release)("down")
    (game.press if gap < -6 else game.release)("up")


def state(game):
    return game.graph("Match").current_state


def score(game):
    return tuple(game.component(f"Score/{side}", "Text").text for side in ("Left", "Right"))


def test_it_plays_itself_until_a_key_is_pressed(game):
    game.step_until(lambda: len(game.emitted("struck")) == 4)
    assert state(game) == "Title"
    game.tap("x")
    resting = game.find("Player").position
    game.step(seconds=3)
    assert (state(game), game.find("Player").position) == ("Playing", resting)


def test_the_keys_move_the_paddle_as_far_as_the_walls(game):
    game.hold("up", seconds=1)
    assert game.find("Player").position.y == 70
    game.hold("down", seconds=1)
    assert game.find("Player").position.y == 530


def test_steep_shots_beat_the_computer(game):
    game.tap("accept")
    game.step_until(lambda: return_steeply(game) or state(game) == "Over", seconds=300)
    game.step(seconds=1)
    assert game.component("Heading", "Label").text == "You win!"
    assert score(game)[0] == "5"


def test_hiding_in_a_corner_loses_and_space_plays_again(game):
    game.press("up")
    game.step_until(lambda: state(game) == "Over", seconds=120)
    game.step(seconds=1)
    assert game.component("Heading", "Label").text == "You lose"
    game.tap("space")
    game.step(2)
    assert (state(game), score(game)) == ("Playing", ("0", "0"))


def test_a_pause_holds_the_ball_and_can_restart_the_match(game):
    game.hold("up", seconds=3.5)
    game.tap("escape")
    held = game.find("Ball").position
    game.step(seconds=1)
    assert (game.find("Ball").position, score(game)) == (held, ("0", "1"))
    game.tap("escape")
    game.step(5)
    assert game.find("Ball").position != held
    game.tap("escape")
    game.tap("r")
    assert (state(game), score(game)) == ("Playing", ("0", "0"))
