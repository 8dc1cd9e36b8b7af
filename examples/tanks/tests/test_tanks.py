import math

from wireplay import Physics


def mine(game):
    return game.graph("Player", "graphs/tank.graph")


def roll_out(game):
    game.step(3)
    assert game.find("Title").active
    game.tap("fire")
    game.step(2)
    assert not game.find("Title").active and mine(game).current_state == "Driving"


def hunt(game):
    """One frame of a player who aims ahead of the nearest bot, and seeks it when it hides."""
    here = game.find("Player").position
    bots = [it for it in game.tagged("tank") if it.name == "Bot" and it.find("Hull").active]
    if not bots:
        return
    bot = min(bots, key=lambda it: math.dist(it.position, here))
    lead = game.component(bot, "CharacterController").velocity * math.dist(bot.position, here) / 430
    game.move_pointer(bot.position + lead)
    game.press("fire")
    is_hidden = game.scene.services[Physics].raycast(here, bot.position, ["wall"]).hit
    x, y = bot.position - here if is_hidden else (0, 0)
    for action, push in {"right": x, "left": -x, "down": y, "up": -y}.items():
        (game.press if push > 10 else game.release)(action)


def test_a_good_shot_wins_and_the_bots_get_better(game):
    roll_out(game)
    game.step_until(lambda: hunt(game) or game.globals.winner, seconds=180)
    game.step()
    assert game.component("Result/Heading", "Label").text == "VICTORY"
    assert game.globals.skill > 1


def test_one_who_sits_still_loses_and_the_next_round_begins(game):
    roll_out(game)
    game.step_until(lambda: game.globals.winner, seconds=400)
    game.step()
    assert game.component("Result/Heading", "Label").text.endswith(" WINS")
    game.step_until(lambda: not game.globals.winner, seconds=6)
    assert [each.kills for each in game.globals.standings] == [0, 0, 0, 0]


def test_alone_the_menu_pauses_and_restarts(game):
    roll_out(game)
    game.step_until(lambda: game.emitted("wrecked"))
    game.tap("pause")
    before = [each.position for each in game.tagged("tank")]
    game.step(30)
    assert [each.position for each in game.tagged("tank")] == before
    game.click("Restart")
    game.step(2)
    assert not game.scene.paused and not game.find("Menu").active
    assert [each.kills for each in game.globals.standings] == [0, 0, 0, 0]
