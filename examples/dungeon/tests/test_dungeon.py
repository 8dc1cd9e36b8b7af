import pytest

from wireplay import Audio, Locale, Vec2

WAYS = {Vec2(-1, 0): "left", Vec2(1, 0): "right", Vec2(0, -1): "up", Vec2(0, 1): "down"}
WEAPON, ARMOR, FIRST_CARRIED = 0, 1, 3
GEAR = [
    ["dagger", "sword", "axe", "sunblade"],
    ["jerkin", "mail", "crystal"],
    ["sapphire", "ruby"],
]


def enter_name(game, name="Zoë"):
    game.step()
    game.click("NewGame")
    game.type(name)
    game.tap("enter")
    game.step(3)


@pytest.fixture
def run(game):
    """A game on its first floor."""
    enter_name(game)
    return game


def text(game, name):
    return game.component(name, "Label").text


def menu(game):
    return game.graph("Menus").open


def here(game):
    return game.graph("Hero", "graphs/hero.graph").cell


def cells(game, *tiles):
    columns, _, values = game.globals.tiles
    return [Vec2(n % columns, n // columns) for n, it in enumerate(values) if it in tiles]


def way_to(game, goals):
    """The first step towards the nearest goal. Only a goal may be the stairs."""
    ground = {*cells(game, "Ground"), *goals}
    first_steps = {here(game): None}
    for cell in (waiting := [here(game)]):
        for way, action in WAYS.items():
            if (next_cell := cell + way) in ground and next_cell not in first_steps:
                first_steps[next_cell] = first_steps[cell] or action
                if next_cell in goals:
                    return first_steps[next_cell]
                waiting.append(next_cell)
    return None


def foes(game):
    return {cell for cell, it in game.globals.actors.items() if "monster" in it.tags}


def slot(game, number):
    return [*game.find("Worn").children, *game.find("Carried").children][number]


def use(game, item):
    game.tap("bag")
    game.click(slot(game, game.globals.slots.index(item)))
    if menu(game) == "Bag":
        game.tap("bag")


def play_a_turn(game):
    """As a thorough player does: use what helps, fight what shows, take everything, go down."""
    world = game.globals
    near, carried = foes(game) & {*world.in_view}, world.slots[FIRST_CARRIED:]
    wanted = ["tonic", *["fire"] * (len(near) > 2 or (world.depth == 5 and bool(near)))]
    wanted += ["bread", "elixir", "potion"] * (world.life < world.most_life * 0.45)
    for worn, kinds in zip(world.slots, GEAR, strict=False):
        wanted += kinds[kinds.index(worn) + 1 :] if worn else kinds
    if item := next((it for it in wanted if it in carried), None):
        use(game, item)
    else:
        things = {cell for cell, it in world.loot.items() if game.graph(it).id != "ember"}
        choices = (near, things, {*cells(game, "Stairs")}, {*world.loot}, foes(game))
        game.tap(next(filter(None, (way_to(game, it) for it in choices if it)), "rest"))


def talk_to_the_speaker(game):
    while menu(game) != "Talk":
        game.tap(way_to(game, {*cells(game, "Stall")}))
    game.step()


def replies(game):
    return [game.component(it, "Button").text for it in game.find("Replies").children]


@pytest.mark.parametrize("has_head_start", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_a_thorough_player_wins_the_ember(run, has_head_start):
    assert text(run, "Who") == "Zoë, level 1"
    if has_head_start:
        run.globals.depth, run.globals.might = 4, 50
        run.globals.life = run.globals.most_life = 500
        run.emit("descended")
        run.step(seconds=1)
        run.globals.loot = {}
    while menu(run) == "" and run.globals.turns < 5000:
        play_a_turn(run)
    run.step(seconds=1)
    assert (menu(run), run.globals.depth) == ("Ending", 5)
    assert text(run, "Ending/Tale").startswith("Zoë carries the Ember up")
    assert ("king",) in run.emitted("monster_slain")


def test_a_player_who_never_fights_back_loses_and_can_try_again(run):
    while not foes(run) & {*run.globals.in_view}:
        run.tap(way_to(run, foes(run)))
    while menu(run) == "" and run.globals.turns < 500:
        run.tap("rest")
    run.step(seconds=1)
    assert (run.globals.life, text(run, "Ending/Heading")) == (0, "The lantern goes out")
    run.click("New game")
    run.step(3)
    assert (menu(run), run.globals.life, run.globals.hero_name) == ("", 24, "Zoë")


def test_a_saved_run_continues_in_a_new_start_as_it_would_have(run):
    def play_on():
        for _ in range(40):
            play_a_turn(run)
        world = run.globals
        return world.turns, world.life, world.gold, world.slots[:], here(run), foes(run)

    play_on()
    run.tap("pause")
    run.click("Save")
    unbroken = play_on()
    run.restart()
    run.step()
    run.click("Continue")
    run.step()
    assert text(run, "Who").startswith("Zoë")
    assert play_on() == unbroken


def test_there_is_nothing_to_continue_at_first_and_a_name_may_be_left_out(game):
    assert not game.find("Continue").active
    enter_name(game, " ")
    assert game.globals.hero_name == "Wren"


def test_the_lantern_shows_only_what_is_in_sight(run):
    darkness, seen = run.component("Darkness", "TileMap"), {*run.globals.in_view}
    assert here(run) in seen and all((cell - here(run)).length < 8 for cell in seen)
    assert {darkness.tile_at(cell) == 2 for cell in {*cells(run, "Ground")} - seen} == {True}
    for cell in foes(run):
        assert run.globals.actors[cell].find("Body").active == (cell in seen)


def test_each_floor_is_new_and_has_a_way_down(run):
    plans = set()
    for _ in range(4):
        assert way_to(run, {*cells(run, "Stairs")})
        plans.add(tuple(cells(run, "Ground")))
        run.emit("descended")
    assert (len(plans), cells(run, "Stairs")) == (4, [])
    assert "king" in [run.graph(it, "graphs/monster.graph").id for it in run.tagged("monster")]


def test_a_click_walks_there(run):
    goal = here(run) + Vec2(-2, 1)
    run.step(seconds=0.5)
    run.click(Vec2(240, 135) + (goal - here(run)) * 24)
    run.step(seconds=1)
    assert here(run) == goal
    run.click(run.tagged("speaker")[0])
    run.step(seconds=1)
    assert menu(run) == "Talk"


def test_the_keeper_gives_one_gift(run):
    talk_to_the_speaker(run)
    assert text(run, "Words").startswith("So you are Zoë.")
    run.click("Can you help?")
    assert replies(run) == ["A blade.", "A potion.", "A spell."]
    run.click("A blade.")
    assert replies(run) == ["Where is it?", "Farewell."]
    run.click("Farewell.")
    assert (menu(run), run.globals.slots[FIRST_CARRIED]) == ("", "dagger")


def test_a_talk_is_saved_in_its_middle_and_escape_ends_it(run):
    talk_to_the_speaker(run)
    run.click("Can you help?")
    run.tap("save")
    run.restart()
    run.step()
    run.click("Continue")
    run.step()
    assert (menu(run), replies(run)) == ("Talk", ["A blade.", "A potion.", "A spell."])
    run.tap("escape")
    assert menu(run) == ""


def test_the_pedlar_sells_what_the_hero_can_pay_for(run):
    run.globals.gold = 20
    run.emit("descended")
    talk_to_the_speaker(run)
    run.click("What do you sell?")
    potion, elixir, *_ = run.find("Replies").children
    assert not run.component(elixir, "Button").clickable
    run.click(potion)
    assert (run.globals.gold, run.globals.slots[FIRST_CARRIED]) == (5, "potion")


def test_items_are_dragged_to_where_they_fit_and_the_bag_scrolls(run):
    run.globals.slots = ["", "", "", "axe", *[""] * 28, "bread"]
    run.tap("bag")
    run.drag(slot(run, FIRST_CARRIED), slot(run, ARMOR))
    assert run.globals.slots[:4] == ["", "", "", "axe"]
    run.drag(slot(run, FIRST_CARRIED), slot(run, WEAPON))
    assert (run.globals.slots[:4], text(run, "Attack")) == (["axe", "", "", ""], "8")
    run.drag(slot(run, 32), "Bin")
    assert run.component("Carried", "Scroll").scrolled.y > 0
    assert "bread" not in run.globals.slots


def test_the_options_change_what_shows_and_are_remembered(run):
    run.tap("pause")
    run.click("Options")
    run.step()
    run.tap("left")
    run.click("Language")
    for key in ("down", "down", "accept", "cancel"):
        run.tap(key)
    assert (text(run, "Who"), text(run, "Place")) == ("Zoë, уровень 1", "1 · Подвалы")
    run.restart()
    assert run.scene.services[Locale].language == "ru"
    assert run.scene.services[Audio].music_volume == pytest.approx(0.6)
