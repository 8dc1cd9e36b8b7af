import pytest


def menu(game):
    return game.graph("Menus").current_state


def play_well(game):
    """One frame of a mouse player, who returns the lowest falling ball towards a brick."""
    balls, bricks = game.tagged("ball"), game.tagged("brick")
    (game.press if game.scene.time.frame % 2 else game.release)("space")
    falling = [ball for ball in balls if game.component(ball, "Body").velocity.y > 0]
    prizes = [capsule for capsule in game.tagged("capsule") if capsule.position.y > 480]
    ball = max(falling, key=lambda each: each.position.y, default=None)
    if ball and bricks and (ball.position.y > 470 or not prizes):
        lean = max(-1, min(1, (bricks[-1].position.x - ball.position.x) / 400))
        game.move_pointer((ball.position.x - 40 * lean, 500))
    elif prizes:
        game.move_pointer(prizes[0].position)


def dodge(game):
    (game.press if game.scene.time.frame % 2 else game.release)("space")
    for ball in game.tagged("ball"):
        game.move_pointer((60 if ball.position.x > 400 else 740, 500))


def catch(game, power):
    capsule = game.spawn("prefabs/capsule.prefab", game.find("Paddle").position)
    game.graph(capsule).power = power
    game.step(2)


def test_a_good_player_clears_three_levels_and_the_score_is_kept(game):
    game.click("Play")
    game.step_until(lambda: game.emitted("game_ended") or play_well(game), seconds=600)
    assert game.emitted("game_ended") == [(True,)]
    assert game.globals.level == 3 and game.emitted("powered_up")
    assert game.component("Ending/Heading", "Label").text == "You win!"
    score = game.globals.score
    game.restart()
    game.step()
    assert game.component("Hud/Best", "Label").text == f"Best {score:,}"


@pytest.mark.game(saves={"best": 99_000})
def test_three_misses_end_the_game_and_leave_a_better_score_alone(game):
    game.click("Play")
    game.step_until(lambda: game.emitted("game_ended") or dodge(game))
    assert (menu(game), game.globals.lives, game.saves.get("best", 0)) == ("Ended", 0, 99_000)
    game.release("space")
    game.step()
    game.click("Play again")
    assert (menu(game), game.globals.lives, game.globals.score) == ("Playing", 3, 0)


def test_the_ball_rides_the_paddle_until_it_is_launched(game):
    game.step()
    game.tap("enter")
    game.hold("left", seconds=1)
    game.step(2)
    assert tuple(game.find("Ball").position) == (86, 532)
    game.hold("space", seconds=0.3)
    assert game.find("Ball").position.y < 450


def test_the_pause_menu_resumes_and_restarts(game):
    game.click("Play")
    wall = len(game.tagged("brick"))
    game.tap("space")
    game.step_until(lambda: game.globals.score > 0)
    game.tap("escape")
    held = game.find("Ball").position
    game.step(seconds=1)
    assert game.find("Ball").position == held
    game.click("Resume")
    game.step(3)
    assert game.find("Ball").position != held
    game.tap("escape")
    game.click("Restart")
    game.step(2)
    assert (game.globals.score, len(game.tagged("brick")), menu(game)) == (0, wall, "Playing")
    assert len(game.tagged("ball")) == 1 and game.saves.get("best", 0) > 0


def test_each_power_up_does_its_job(game):
    game.click("Play")
    game.tap("space")
    for power in ("Wide", "Split", "Laser", "Life"):
        catch(game, power)
    game.step(seconds=0.6)
    assert game.component("Paddle", "Collider").size.x == 168
    assert (len(game.tagged("ball")), len(game.tagged("bolt")), game.globals.lives) == (3, 2, 4)
