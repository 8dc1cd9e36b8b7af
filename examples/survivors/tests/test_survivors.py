import numpy as np
import pytest

playing = pytest.mark.game(scene="scenes/play.scene")
FAVOURITES = ["Moons", "Wand", "Flare", "Might", "Herbs", "Storm", "Magnet", "Boots"]


def state(game):
    return game.graph("Game").current_state


def pull(game, tag, falloff):
    """The sum of the ways to all that have a tag, with the nearest counting most."""
    ways = np.array([it.position for it in game.tagged(tag)]).reshape(-1, 2)
    ways = ways - game.find("Hero").position
    far = np.maximum(np.hypot(*ways.T), 1)[:, None]
    return (ways / far * (60 / far) ** falloff).sum(axis=0)


def play_well(game):
    """A few frames of a player who keeps off enemies, gathers gems and prefers weapons."""
    if state(game) == "Choosing":
        game.step()
        cards = [card for card in game.find("Cards").children if card.active]
        game.click(
            min(cards, key=lambda it: FAVOURITES.index(game.graph(it).offer.game_object.name))
        )
    way = pull(game, "gem", 1) - pull(game, "enemy", 5)
    least = 0.4 * np.abs(way).max()
    for action, part in zip(("right", "down", "left", "up"), (*way, *-way), strict=True):
        (game.press if part > least else game.release)(action)
    game.step(15)


@pytest.mark.slow
def test_a_good_player_goes_from_the_title_to_dawn(game):
    game.step(2)
    game.tap("enter")
    game.step(2)
    while state(game) != "Over":
        play_well(game)
    game.step(seconds=1)
    assert game.component("EndMenu/Heading", "Label").text == "Dawn at last"
    assert game.saves.get("best", 0) == game.graph("Game").kills > 3000


@playing
def test_standing_still_loses_and_enter_plays_again(game):
    while state(game) != "Over":
        game.step(30)
        if state(game) == "Choosing":
            game.tap("enter")
    game.step(seconds=1)
    assert game.component("EndMenu/Heading", "Label").text == "Your light went out"
    game.tap("enter")
    game.step(2)
    assert (state(game), game.graph("Hero").health, game.graph("Game").kills) == ("Playing", 100, 0)


@playing
def test_gems_earn_a_choice_of_three_upgrades(game):
    game.spawn("prefabs/big_gem.prefab", game.find("Hero").position)
    game.step(4)
    offers = [game.graph(card).offer for card in game.find("Cards").children]
    assert (state(game), len({offer.game_object.name for offer in offers})) == ("Choosing", 3)
    before = offers[1].level
    game.tap("right")
    game.tap("enter")
    assert (offers[1].level, game.graph("Game").level) == (before + 1, 2)


@playing
@pytest.mark.parametrize("weapon", ["Wand", "Moons", "Flare", "Storm"])
def test_each_weapon_slays(game, weapon):
    game.graph("Wand", "graphs/upgrade.graph").level = 0
    game.graph(weapon, "graphs/upgrade.graph").level = 3
    game.step_until(lambda: game.emitted("slain"), seconds=15)


@playing
def test_the_pause_menu_holds_the_enemies_resumes_and_restarts(game):
    game.hold("right", seconds=1)
    game.tap("escape")
    held = game.find("Slime").position
    game.step(seconds=1)
    assert game.find("Slime").position == held
    game.tap("escape")
    game.step(2)
    assert game.find("Slime").position != held
    game.tap("escape")
    game.step()
    game.click("Restart")
    game.step(2)
    assert (state(game), game.find("Hero").position) == ("Playing", (0, 0))


def pause_and_save(game):
    game.tap("escape")
    game.step()
    game.click("Save")
    game.step()


def resume_and_play(game):
    game.tap("enter")
    game.hold("left", seconds=2)
    enemies = [it.position for it in game.tagged("enemy")]
    return game.graph("Game").kills, game.find("Hero").position, enemies


def test_a_saved_night_continues_in_a_later_run_as_it_would_have(game):
    game.step(2)
    assert not game.find("Continue").active
    game.click("New game")
    game.hold("right", seconds=4)
    pause_and_save(game)
    assert game.component("Save", "Button").text == "Saved"
    game.tap("up")
    uninterrupted = resume_and_play(game)
    game.restart(seed=8)
    game.step(2)
    game.tap("enter")
    game.step(seconds=1)
    assert (state(game), game.component("Save", "Button").text) == ("Paused", "Save")
    assert resume_and_play(game) == uninterrupted and state(game) == "Playing"


@playing
def test_a_loss_offers_the_saved_game_and_only_its_own_dawn_deletes_it(game):
    def end(who, name, value):
        game.step(2)
        setattr(game.graph(who), name, value)
        game.step(seconds=1)
        return game.find("Load").active

    game.step(2)
    pause_and_save(game)
    game.click("Restart")
    assert not end("Horde", "night", 1)
    game.click("Play again")
    assert end("Hero", "health", 0)
    game.click("Load saved game")
    game.step()
    assert (state(game), game.graph("Hero").health) == ("Paused", 100)
    game.click("Resume")
    assert not end("Horde", "night", 1)
    game.click(game.find("EndMenu/Leave"))
    game.step(3)
    assert not game.find("Continue").active
