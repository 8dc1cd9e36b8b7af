import pytest

from wireplay import Vec2

PEA, CHERRY, MINT, LEMON = "1234"
# What a good player buys, in order: a tower and its cell, or an upgrade of the one in a cell.
PLAN = [
    *[(PEA, cell) for cell in ((4, 4), (4, 3), (6, 5), (6, 6), (6, 7), (6, 4), (3, 0))],
    *[(PEA, (6, row)) for row in (8, 9, 10)],
    (CHERRY, (8, 5)),
    (LEMON, (8, 4)),
    (MINT, (8, 3)),
    *[(PEA, (8, row)) for row in (0, 1, 6)],
    *[("upgrade", cell) for cell in ((6, 5), (6, 4), (6, 6), (8, 4), (6, 5), (6, 4), (6, 6))],
    *[("upgrade", cell) for cell in ((8, 5), (8, 4), (8, 6), (8, 6), (8, 5), (4, 4), (4, 4))],
]


@pytest.fixture(autouse=True)
def past_the_title(game):
    game.step()
    game.click("New game")
    game.step()


def middle(cell):
    return Vec2(40, 80) + Vec2(*cell) * 48


def buy(game, key, cell):
    """Whether it was bought."""
    before = game.globals.money
    if key == "upgrade":
        game.click(middle(cell))
        game.step()
        game.tap("u")
    else:
        game.tap(key)
        game.click(middle(cell))
    game.step()
    return game.globals.money < before


def play_waves(game, plan):
    plan, referee, nest = list(plan), game.graph("Game"), game.graph("Nest")
    game.click("Speed")
    while referee.current_state == "Playing":
        while plan and buy(game, *plan[0]):
            plan.pop(0)
        game.click("Send the wave")
        game.step_until(
            lambda: nest.current_state == "Resting" or referee.current_state != "Playing"
        )
    game.step_until(lambda: game.find("Menu").active)
    return game.component("Heading", "Label").text


def pause_and_save(game):
    game.tap("escape")
    game.step()
    game.click(game.find("Save"))
    game.step()


def offered(game):
    buttons = (game.find(name) for name in ("Continue", "Play", "Save", "Restart"))
    return [game.component(it, "Button").text for it in buttons if it.active]


def test_a_good_plan_saves_the_picnic_and_that_ends_its_saved_game(game):
    pause_and_save(game)
    game.click("Resume")
    game.step()
    assert play_waves(game, PLAN) == "The picnic is saved!"
    assert offered(game) == ["Start again"]
    game.restart()
    game.step()
    assert offered(game) == ["New game"]


def test_a_few_peas_lose_and_the_game_starts_again(game):
    assert play_waves(game, PLAN[:2]) == "Only crumbs are left"
    assert offered(game) == ["Start again"]
    game.step()
    game.click("Start again")
    game.step(3)
    referee = game.graph("Game")
    assert (referee.current_state, referee.slices, game.globals.money) == ("Playing", 12, 120)
    assert not game.tagged("tower")


def test_a_tower_turns_the_bugs_that_are_on_their_way(game):
    game.tap("space")
    game.step(5)
    ant = game.component("Ant", "Bug")
    spot = ant.route[8]
    game.click(spot)
    game.step()
    assert spot not in ant.route and spot not in game.graph("Lawn").route
    assert ant.route[-1] == game.find("Cake").position


def test_the_last_way_through_cannot_be_blocked(game):
    assert [buy(game, PEA, cell) for cell in ((0, 4), (0, 6), (1, 5))] == [True, True, False]
    assert game.component("Note", "Text").text == "Leave them a way through"


def test_a_bug_cannot_be_walled_in(game):
    game.spawn("prefabs/stag.prefab", middle((0, 0)))
    game.component("Stag", "Bug").speed = 0
    assert [buy(game, PEA, cell) for cell in ((0, 0), (1, 0), (0, 1))] == [False, True, False]


def test_towers_cost_money_grow_and_sell(game):
    assert [buy(game, LEMON, cell) for cell in ((6, 4), (7, 4))] == [True, False]
    assert buy(game, PEA, (7, 4)) and buy(game, "upgrade", (7, 4))
    pea = game.graph("PeaShooter", "graphs/tower.graph")
    assert (pea.level, pea.damage, game.globals.money) == (2, 8, 10)
    game.click("Sell")
    game.step()
    assert (len(game.tagged("tower")), game.globals.money) == (1, 38)
    assert buy(game, PEA, (7, 4))


def test_the_keys_alone_can_build(game):
    start = game.find("Cursor").position
    for key in ("down", "right", "tab", "enter"):
        game.tap(key)
        game.step()
    assert game.find("CherryMortar").position == start + Vec2(48, 48)


def test_a_pause_holds_the_bugs(game):
    game.tap("space")
    game.step(seconds=1)
    game.tap("escape")
    held = game.find("Ant").position
    game.step(seconds=1)
    assert game.find("Ant").position == held
    game.click("Resume")
    game.step(5)
    assert game.find("Ant").position != held


def resume_and_play(game):
    game.tap("enter")
    game.step(seconds=3)
    bugs = [(it.position, game.component(it, "Bug").health) for it in game.tagged("bug")]
    return game.globals.money, bugs


def test_a_game_saved_with_a_cherry_in_the_air_continues_as_it_would_have(game):
    assert buy(game, CHERRY, (2, 4))
    game.tap("space")
    game.step_until(lambda: game.emitted("fired"))
    game.step(5)
    pause_and_save(game)
    assert offered(game) == ["Resume", "Saved", "Start again"]
    game.component("Play", "Button").focus()
    uninterrupted = resume_and_play(game)
    game.restart(seed=8)
    game.step()
    assert offered(game) == ["Continue", "New game"]
    game.tap("enter")
    game.step(seconds=1)
    assert offered(game) == ["Resume", "Save", "Start again"]
    assert resume_and_play(game) == uninterrupted and game.globals.money > 75


def test_a_loss_offers_the_saved_game(game):
    pause_and_save(game)
    game.click("Resume")
    game.step()
    game.emit("cake_bitten", 12)
    game.step(2)
    assert offered(game) == ["Load saved game", "Start again"]
    game.click("Load saved game")
    game.step()
    assert (game.graph("Game").current_state, game.graph("Game").slices) == ("Paused", 12)
