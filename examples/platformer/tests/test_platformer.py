import pytest

from wireplay import Input, Physics, Vec2

FIRST_BANK = Vec2(800, 200)  # where the ground ends at the first pool


@pytest.fixture
def fox(game):
    """The fox's controller, standing at the start of a game that has begun."""
    game.tap("x")
    game.step(10)
    return game.component("Fox", "CharacterController")


def state(game):
    return game.graph("Game").current_state


def put_fox(game, position):
    game.find("Fox").teleport(position)
    game.step(2)


def jump_height(game, frames):
    start = top = game.find("Fox").position.y
    game.press("jump")
    for frame in range(60):
        if frame == frames:
            game.release("jump")
        game.step()
        top = min(top, game.find("Fox").position.y)
    return start - top


def head_home(game, fox):
    """One frame of a careful player, who runs right, jumps at trouble and waits for rafts."""
    at, ray = fox.game_object.position, game.scene.services[Physics].raycast

    def floor(ahead, depth=30, **options):
        return ray(at + Vec2(ahead, -12), at + Vec2(ahead, depth), layers=["default"], **options)

    def thorns(ahead):
        ground = floor(ahead, 70)
        return ground.hit and floor(ahead, 70, triggers=True).distance < ground.distance

    runs, jumps = True, False
    raft = min(game.tagged("raft"), key=lambda it: abs(it.position.x - at.x))
    route = game.graph(raft)
    has_arrived = (raft.position - route.home - Vec2(route.travel_x, route.travel_y)).length < 6
    is_at_bank = 0 < route.home.x - at.x < 60 and not floor(8).hit
    if fox.ground is raft:
        runs = jumps = has_arrived
    elif fox.is_on_ground and is_at_bank:
        runs = jumps = (raft.position - route.home).length < 2
    elif fox.is_on_ground:
        enemy = any((it.position - at - Vec2(22, 0)).length < 14 for it in game.tagged("enemy"))
        jumps = fox.is_on_wall or thorns(22) or enemy or not floor(3, 50).hit
    elif not has_arrived and floor(-4, 90).object is raft:
        runs = False
    (game.press if runs else game.release)("right")
    presses = jumps and fox.is_on_ground and not game.scene.services[Input].down("jump")
    (game.press if presses or fox.velocity.y < 0 else game.release)("jump")


def test_a_careful_player_gets_home(game, fox):
    game.step_until(lambda: head_home(game, fox) or state(game) != "Playing", seconds=150)
    game.step(seconds=2)
    assert game.component("Heading", "Label").text == "Home at last!"
    assert game.globals.coins > 20
    assert len(game.emitted("checkpoint_reached")) == len(game.tagged("lantern"))
    assert game.saves.get("best_time", 0.0) == game.graph("Game").seconds


def test_a_reckless_player_loses_and_starts_again(game, fox):
    def run_blindly():
        (game.press if fox.is_on_wall or fox.velocity.y < 0 else game.release)("jump")
        return state(game) == "Lost"

    game.press("right")
    game.step_until(run_blindly)
    game.release("right")
    game.release("jump")
    game.step(seconds=1)
    assert game.component("Heading", "Label").text == "Out of hearts"
    game.click("Start again")
    game.step(3)
    assert (state(game), game.globals.hearts, game.globals.coins) == ("Playing", 5, 0)


def test_a_pause_holds_the_fox_in_the_air(game, fox):
    game.hold("jump", seconds=0.2)
    game.tap("escape")
    held = game.find("Fox").position
    game.step(seconds=1)
    assert game.find("Fox").position == held
    game.click("Resume")
    game.step(seconds=1)
    assert fox.is_on_ground


def test_holding_the_key_jumps_higher(game, fox):
    assert jump_height(game, 2) < 24 < 48 < jump_height(game, 40)


@pytest.mark.parametrize(("frames_late", "jumps"), [(4, True), (8, False)])
def test_a_jump_works_just_after_an_edge(game, fox, frames_late, jumps):
    put_fox(game, FIRST_BANK - Vec2(20, 0))
    game.press("right")
    game.step_until(lambda: not fox.is_on_ground)
    game.step(frames_late)
    game.tap("jump")
    assert (fox.velocity.y < 0) == jumps


@pytest.mark.parametrize(("height", "jumps"), [(12, True), (55, False)])
def test_a_jump_pressed_just_before_landing_is_kept(game, fox, height, jumps):
    floor = game.find("Fox").position
    put_fox(game, floor - Vec2(0, 70))
    game.step_until(lambda: floor.y - game.find("Fox").position.y < height)
    game.press("jump")
    game.step_until(lambda: fox.is_on_ground)
    game.step(3)
    assert (fox.velocity.y < 0) == jumps


@pytest.mark.parametrize("name", ["Beetle", "Frog", "Bat"])
def test_enemies_are_stomped_from_above(game, fox, name):
    enemy = game.find(name)
    put_fox(game, enemy.position - Vec2(0, 18))
    game.step_until(lambda: not enemy.is_valid, seconds=0.5)
    assert fox.velocity.y < 0 and game.globals.hearts == 5


def test_a_mushroom_reaches_the_high_planks_and_down_drops_through(game, fox):
    put_fox(game, Vec2(3070, 200))
    game.hold("right", seconds=0.95)
    assert fox.is_on_ground and round(game.find("Fox").position.y) == 104
    game.tap("down")
    game.step(15)
    assert game.find("Fox").position.y > 120


def test_a_jump_does_not_spoil_a_bounce(game, fox):
    put_fox(game, game.find("Mushroom").position - Vec2(24, 0))
    game.press("right")
    game.step_until(lambda: game.emitted("bounced"))
    game.tap("jump")
    assert fox.velocity.y < -400


def test_it_runs_up_a_slope_and_can_jump_there(game, fox):
    game.press("right")
    game.step_until(lambda: game.find("Fox").position.y < 180)
    assert fox.is_on_ground and fox.ground_normal.x < 0
    game.tap("jump")
    assert not fox.is_on_ground


def test_an_enemy_hurts_from_the_side(game, fox):
    put_fox(game, game.find("Beetle").position - Vec2(20, 0))
    game.step(seconds=1)
    assert game.globals.hearts == 4


def test_water_sends_the_fox_back_to_its_lantern(game, fox):
    lantern = game.find("Lantern").position
    put_fox(game, lantern)
    put_fox(game, FIRST_BANK + Vec2(24, 0))
    game.step(seconds=2)
    assert (game.find("Fox").position - lantern).length < 1
    assert game.globals.hearts == 4
