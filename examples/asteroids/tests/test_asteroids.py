import math

import pytest

playing = pytest.mark.game(scene="scenes/play.scene")


def hunt(game):
    """One frame of a player who turns to where the nearest rock will be, and holds fire."""
    game.press("fire")
    ships, rocks = game.tagged("ship"), game.tagged("rock")
    if not ships or not rocks:
        return
    here = ships[0].position
    rock = min(rocks, key=lambda rock: math.dist(rock.position, here))
    flight = math.dist(rock.position, here) / 640
    aim = rock.position + game.graph(rock, "graphs/drift.graph").velocity * flight - here
    turn = (math.degrees(math.atan2(aim.y, aim.x)) - ships[0].rotation + 180) % 360 - 180
    (game.press if turn > 3 else game.release)("right")
    (game.press if turn < -3 else game.release)("left")


def sizes(game):
    return sorted(game.graph(rock, "graphs/rock.graph").size for rock in game.tagged("rock"))


def test_a_good_shot_goes_from_the_title_to_the_second_wave_and_its_saucer(game):
    game.step(2)
    game.tap("enter")
    game.step(2)
    game.step_until(lambda: hunt(game) or game.tagged("saucer"), seconds=120)
    assert game.graph("Waves").wave >= 2
    assert game.graph("Game").score >= 3 * (20 + 2 * 50 + 4 * 100)


@playing
def test_a_rock_splits_in_two(game):
    game.step_until(lambda: sizes(game) == [3, 3, 3])
    game.step_until(lambda: hunt(game) or game.emitted("scored"))
    game.step()
    assert sizes(game) == [2, 2, 3, 3]
    assert game.component("Hud/Score", "Label").text == "20"


@playing
def test_the_ship_wraps_round_the_screen(game):
    game.hold("thrust", seconds=1.2)
    assert game.find("Ship").position.y < -200
    game.hold("thrust", seconds=0.5)
    assert game.find("Ship").position.y > 100


@playing
def test_flying_blind_loses_and_the_best_score_is_saved(game):
    game.press("thrust")
    game.step_until(lambda: game.graph("Game").current_state == "Over", seconds=300)
    game.release("thrust")
    score = game.graph("Game").score
    assert len(game.emitted("ship_lost")) == 3
    assert game.saves.get("best", 0) == score > 0
    game.step(2)
    game.click("Play again")
    game.step(2)
    assert (game.graph("Game").score, game.graph("Game").lives) == (0, 3)
    assert game.component("Hud/Best", "Label").text == f"BEST {score}"


@playing
def test_the_pause_menu_holds_the_rocks_resumes_and_restarts(game):
    game.step(seconds=2)
    game.tap("escape")
    held = game.find("Rock").position
    game.step(seconds=1)
    assert game.find("Rock").position == held
    game.click("Resume")
    game.step(3)
    assert game.find("Rock").position != held
    game.tap("escape")
    game.step()
    game.click("Restart")
    game.step(2)
    assert (sizes(game), game.scene.paused) == ([], False)
