import pytest

from wireplay import SavedGames, Vec2


def middle_of(game, rope):
    joint = game.component(rope, "Joint")
    return (joint.world_anchor + joint.world_other_anchor) / 2


def cut(game, rope):
    game.click(middle_of(game, rope))


def drag(game, name, *stops, seconds=0.5):
    """Picks something up, takes it to each stop in turn, and lets go."""
    at, frames = game.find(name).position, round(seconds * 60)
    game.move_pointer(at)
    game.press("click")
    game.step(2)
    for stop in map(Vec2._make, stops):
        for frame in range(1, frames + 1):
            game.move_pointer(at + (stop - at) * (frame / frames))
            game.step()
        at = stop
    game.step(20)
    game.release("click")
    game.step()


def snip(game):
    cut(game, "LeftRope")
    game.step_until(lambda: game.find("Marble").position.x > 420, seconds=5)
    cut(game, "RightRope")


def bridge(game):
    drag(game, "Anvil", (500, 150), (690, 165))
    cut(game, "Rope")


def spring(game, pull=98):
    drag(game, "Plunger", game.find("Plunger").position + Vec2(0, pull).rotated(30))


def cart(game):
    cut(game, "Rope")
    game.step(seconds=1.5)
    game.click(game.find("Switch").position)


def wrecker(game):
    drag(game, "Wrecker", (270, 200), (228, 120))
    game.step_until(lambda: game.find("Marble").position.x > 715, seconds=8)
    game.step(seconds=1)
    game.click(game.find("Switch").position)


SOLUTIONS = [snip, bridge, spring, cart, wrecker]


def level(name, **options):
    return pytest.mark.game(scene=f"scenes/{name}.scene", **options)


def outcome(game, seconds=8):
    game.step_until(lambda: game.emitted("solved") or game.emitted("marble_lost"), seconds=seconds)
    return "solved" if game.emitted("solved") else "lost"


def test_every_level_is_solved_in_turn_with_all_its_stars(game):
    game.step()
    game.click("Snip")
    for number, solve in enumerate(SOLUTIONS):
        game.step(40)
        assert game.scene_file == f"scenes/{solve.__name__}.scene"
        game.events.clear()
        solve(game)
        assert outcome(game) == "solved"
        assert (len(game.emitted("star_taken")), game.saves.get(f"stars {number}")) == (3, 3)
        game.step_until(lambda: game.find("Result").active)
        game.step(2)
        game.click("Next")
    game.step(2)
    assert [game.component(it, "Picture").frame for it in game.find("Card5/Stars").children] == [
        0
    ] * 3


@level("snip")
def test_the_wrong_rope_first_loses_the_marble_and_the_level_starts_again(game):
    cut(game, "RightRope")
    game.step_until(lambda: game.find("Marble").position.x < 200)
    cut(game, "LeftRope")
    assert outcome(game) == "lost"
    game.step(seconds=1)
    assert game.find("Marble").position == pytest.approx((270, 250), abs=1)


@level("snip")
def test_a_quick_swipe_cuts_only_the_rope_that_it_crosses(game):
    game.move_pointer((200, 100))
    game.press("click")
    game.step(2)
    game.move_pointer((180, 290))
    game.step(2)
    assert [game.component(it, "Joint").enabled for it in game.tagged("rope")] == [False, True]


@level("bridge")
def test_the_bridge_bears_the_anvil_which_stops_the_marble(game):
    cut(game, "Rope")
    game.step(seconds=3)
    assert game.find("Marble").position.x < game.find("Anvil").position.x < 500
    assert game.find("Anvil").position.y < 350


@level("spring")
@pytest.mark.parametrize("pull", [60, 125])
def test_too_weak_or_too_strong_a_shot_misses(game, pull):
    spring(game, pull)
    assert outcome(game) == "lost"


@level("wrecker")
def test_the_prop_holds_until_it_is_hit_and_a_pause_stops_everything(game):
    game.step(seconds=1)
    drag(game, "Wrecker", (240, 150), seconds=0.3)
    game.tap("pause")
    game.step(seconds=1)
    assert game.component("Prop", "Joint").enabled
    game.click("Resume")
    game.step_until(lambda: not game.component("Prop", "Joint").enabled, seconds=1)


@level("cart")
def test_a_game_saved_on_the_bridge_can_still_be_won(game):
    cart(game)
    game.step_until(lambda: game.find("Cart").position.x > 420)
    game.scene.services[SavedGames].save("bridge")
    game.step()
    game.restart("scenes/title.scene")
    game.scene.services[SavedGames].load("bridge")
    game.step(2)
    assert game.find("Cart").position.x > 420
    assert outcome(game) == "solved"
