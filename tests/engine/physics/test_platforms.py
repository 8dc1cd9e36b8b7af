"""Characters ride what they stand on, and nothing presses them into solid ground."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from support.physics import box, character, new_scene, polygon, step
from wireplay import Body, Collider, Component, Scene, Vec2

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)
frame_rates = st.sampled_from([15, 24, 30, 50, 60, 75, 144, 240])
fixed_rates = st.sampled_from([30, 60, 120])
WAYS = ["velocity", "fixed_update", "update", "parent", "child", "offset", "dynamic", "shared"]


class Driver(Component):
    """Calls `move(dt)` in each frame or in each fixed step."""

    each_frame: bool = False

    def on_update(self, dt):
        if self.each_frame:
            self.move(dt)

    def on_fixed_update(self, dt):
        if not self.each_frame:
            self.move(dt)


def drive(platform, way, velocity):
    """Sets it moving, and gives a function that tells how far it has gone."""
    scene, collider, start = platform.scene, platform.get_component(Collider), platform.position
    moved = platform
    if way in ("parent", "child", "shared"):
        platform.parent = scene.create_object("holder")
        moved = platform if way == "child" else platform.parent
    if way == "child":
        platform.parent.add_component(Body, kind="kinematic")

    def move(dt):
        if way == "offset":
            collider.offset += velocity * dt
        else:
            moved.position += velocity * dt

    if way in ("velocity", "dynamic"):
        kind = "kinematic" if way == "velocity" else "dynamic"
        platform.add_component(Body, kind=kind, velocity=velocity, fixed_rotation=True)
    else:
        scene.create_object().add_component(Driver, each_frame=way == "update").move = move
    return lambda: platform.world_position + collider.offset - start


@settings(quick, max_examples=150)
@given(
    st.sampled_from(WAYS),
    st.builds(Vec2, st.integers(-900, 900), st.integers(-900, 900)),
    st.booleans(),
    st.sampled_from([2, 8, 40]),
    st.sampled_from([0, 0.01, 0.04]),
    frame_rates,
    fixed_rates,
)
@example("shared", Vec2(687, 0), False, 2, 0, 15, 30)
def test_it_rides_any_platform_from_the_first_frame(way, velocity, one_way, thick, gap, fps, rate):
    scene = Scene(fixed_rate=rate, max_fixed_steps=10, headless=True, strict=True)
    platform = box(scene, 0, thick / 2, 60, thick, one_way=one_way)
    hero = character(scene, 10, -gap)
    travelled, squeezes, checks = drive(platform, way, velocity), [], []
    hero.on_squeezed = squeezes.append
    if way == "shared":
        hero.game_object.parent = platform.parent
    scene.stages.physics.append(
        lambda: checks.append((hero.ground, hero.game_object.world_position - travelled()))
    )
    for _ in range(fps // 4):
        scene.tick(1 / fps)
    assert checks and not squeezes
    for ground, place in checks:
        assert ground is platform
        assert place == pytest.approx((10, 0), abs=0.06)


def press(scene, way, start, travel, speed, size):
    """A block that goes from `start` by `travel`, and stops there."""
    block, goal = box(scene, *start, *size, "press"), start + travel
    body = block.add_component(Body, kind="kinematic") if way != "collider" else None

    def move(dt):
        left = goal - block.position
        stride = left.normalized() * min(left.length, speed * dt)
        if way == "velocity":
            body.velocity = stride / dt
        else:
            block.position += stride

    scene.create_object().add_component(Driver, each_frame=way == "update").move = move
    return block


@settings(quick, max_examples=120)
@given(
    st.sampled_from([(0, 1), (0, -1), (1, 0), (-1, 0)]),
    st.sampled_from(["velocity", "collider", "fixed_update", "update"]),
    st.integers(100, 1400),
    st.integers(-2, 24),
    st.sampled_from([4, 64]),
    st.sampled_from([1, 16]),
    st.integers(-30, 30),
    frame_rates,
    fixed_rates,
)
def test_a_press_never_puts_it_in_a_wall(toward, way, speed, gap, thick, wall, aside, fps, rate):
    scene = Scene(fixed_rate=rate, max_fixed_steps=10, headless=True, strict=True)
    toward, is_upright = Vec2(*toward), bool(toward[1])
    own = 20 if is_upright else 12  # the hero's size along the press's way
    hero = character(scene, 0, 0)
    hero.offset, squeezes = Vec2(0, 0), []
    hero.on_squeezed = squeezes.append

    def size(depth):
        return (128, depth) if is_upright else (depth, 128)

    box(scene, *toward * (own / 2 + 10 + wall / 2), *size(wall))
    if not is_upright:
        box(scene, 0, 18, 400, 16)
    behind = own / 2 + thick / 2 if toward.y < 0 else own / 2 + thick / 2 + 15
    start = toward * -behind + (aside * is_upright, 0)
    travel = behind + own / 2 + 10 - gap - thick / 2
    block = press(scene, way, start, toward * travel, speed, size(thick))
    for _ in range(int((travel / speed + 0.25) * fps)):
        scene.tick(1 / fps)
        assert hero.game_object.position.dot(toward) <= 10
        assert hero.game_object.position.dot(Vec2(toward.y, toward.x)) == pytest.approx(0, abs=0.02)
    if gap >= own:
        assert not squeezes and not hero.is_squeezed
    else:
        assert squeezes == [block]
        assert hero.game_object.position.dot(toward) == pytest.approx(10, abs=0.05)


def test_a_squeezed_character_can_walk_out_and_cannot_jump_in():
    scene = new_scene()
    box(scene, 0, 8, 400, 16)
    hero = character(scene, 0, 0)
    press(scene, "velocity", Vec2(0, -60), Vec2(0, 30), 200, (40, 40))
    step(scene, 20)
    hero.velocity = Vec2(0, -500)
    step(scene, 5)
    assert hero.is_squeezed and hero.is_on_ground and hero.is_on_ceiling
    assert hero.game_object.position == pytest.approx((0, 0), abs=0.02)
    hero.velocity = Vec2(120, 0)
    step(scene, 20)
    assert not hero.is_squeezed
    assert hero.game_object.position == pytest.approx((40, 0), abs=0.02)


def test_a_block_pushes_it_up_a_slope_and_over_a_step():
    scene = new_scene()
    box(scene, 0, 8, 400, 16), box(scene, 120, -0.75, 200, 1.5)
    polygon(scene, (50, 0), (150, -60), (150, 0))
    hero = character(scene, 0, 0)
    press(scene, "velocity", Vec2(-30, -100), Vec2(114, 0), 200, (20, 300))
    for _ in range(45):
        step(scene)
        assert not hero.is_squeezed
    assert hero.game_object.position == pytest.approx((100, -33.6), abs=0.1)


def test_a_one_way_lift_leaves_it_at_a_ceiling_unsqueezed():
    scene = new_scene()
    box(scene, 0, -58, 400, 16)
    box(scene, 0, 2, 60, 4, one_way=True).add_component(
        Body, kind="kinematic", velocity=Vec2(0, -120)
    )
    hero = character(scene, 0, 0)
    for _ in range(25):
        step(scene)
        assert hero.game_object.position.y >= -30 and not hero.is_squeezed
    assert not hero.is_on_ground


def test_a_door_that_appears_on_it_does_not_press_it_through_the_floor():
    scene = new_scene()
    box(scene, 0, 2, 400, 4)
    hero = character(scene, 0, 0)
    step(scene, 2)
    box(scene, 0, -55, 200, 100)
    step(scene, 10)
    assert hero.is_squeezed and hero.game_object.position == pytest.approx((0, 0), abs=0.02)
