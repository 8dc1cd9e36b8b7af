import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wireplay_engine.input.controls import KEYS, InputError, InputEvent
from wireplay_engine.input.service import Input
from wireplay_engine.rendering.camera import Camera
from wireplay_engine.saves.service import Saves
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.scene import Scene

FRAME = 1 / 60


class Listener(Component):
    """Notes the jumps that it sees, and checks that the columns say the same."""

    def on_awake(self):
        self.input = self.scene.services[Input]
        self.columns = self.input.action_columns("jump")
        self.seen = []

    def on_update(self, dt):
        self.look("update")

    def on_fixed_update(self, dt):
        self.look("fixed")

    def look(self, phase):
        for name in ("value", "down", "pressed", "released"):
            answer = getattr(self.input, name)("jump")
            assert getattr(self.columns, name).cells[0] == answer
            if answer and name in ("pressed", "released"):
                self.seen.append(f"{phase} {name}")


def listening():
    scene = Scene(headless=True, strict=True)
    return scene, scene.services[Input], scene.create_object().add_component(Listener)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([0, 0.002, FRAME, 0.3])), max_size=20))
def test_each_press_and_release_is_seen_once_in_each_kind_of_update(frames):
    scene, source, listener = listening()
    flips = 0
    for count, dt in frames:
        for _ in range(count):
            flips += 1
            source.set_value("space", flips % 2)
        scene.tick(dt)
    for _ in range(40):
        scene.tick(FRAME)
    for phase in ("update", "fixed"):
        assert listener.seen.count(f"{phase} pressed") == (flips + 1) // 2
        assert listener.seen.count(f"{phase} released") == flips // 2
    assert source.down("jump") == bool(flips % 2)


def test_a_tap_inside_one_frame_is_down_for_that_frame():
    scene, source, _ = listening()
    source.tap("d")
    scene.tick(FRAME)
    assert source.axis("left", "right") == 1 and source.pressed_control() == "d"
    scene.tick(FRAME)
    assert source.axis("left", "right") == 0 and not source.any_pressed()


@pytest.mark.parametrize(("switch", "off", "on"), [("paused", True, False), ("time_scale", 0, 1)])
def test_a_press_during_a_pause_does_not_fire_afterwards(switch, off, on):
    scene, source, listener = listening()
    setattr(scene, switch, off)
    source.press("space")
    scene.tick(0.001)
    setattr(scene, switch, on)
    listener.seen.clear()
    scene.tick(0.1)
    assert listener.seen == [] and source.down("jump")
    source.release("space")
    source.press("space")
    scene.tick(0.1)
    assert listener.seen.count("fixed pressed") == 1


def test_a_second_control_does_not_press_a_held_action_again():
    scene, source, listener = listening()
    for step in (source.press, source.release):
        for control in ("space", "pad_a"):
            step(control)
            scene.tick(FRAME)
    assert listener.seen == ["fixed pressed", "update pressed", "fixed released", "update released"]


def test_a_stick_has_a_dead_zone_and_does_not_chatter():
    scene, source, _ = listening()
    values, presses = [], 0
    for position in (0.15, 0.62, 0.58, 0.62, 1.0):
        source.set_value("pad_left_stick_up", position)
        scene.tick(FRAME)
        values.append(source.value("up"))
        presses += source.pressed("up")
    assert values == pytest.approx([0, 0.525, 0.475, 0.525, 1]) and presses == 1


def test_pointer_and_wheel_reach_the_columns():
    scene, source, _ = listening()
    columns = scene.tables["input"].columns
    source.move_pointer((30, 40))
    source.send(InputEvent("wheel", -2))
    scene.tick(FRAME)
    names = ("pointer_x", "pointer_y", "pointer_world_x", "pointer_world_y", "wheel")
    assert [columns[name].cells[0] for name in names] == [30, 40, 30, 40, -2]
    assert source.pressed("wheel_down") and not columns["any_pressed"].cells[0]
    source.press("q")
    scene.tick(FRAME)
    assert columns["wheel"].cells[0] == 0 and columns["any_pressed"].cells[0]


def test_applied_events_replay_the_run():
    scene, source, listener = listening()
    twin, twin_source, twin_listener = listening()
    for frame, dt in enumerate([0.001, 0.05, 0.004, FRAME] * 5):
        source.set_value("jump" if frame % 3 else "space", frame % 2)
        scene.tick(dt)
        twin_source.queue += source.applied
        twin.tick(dt)
    assert listener.seen == twin_listener.seen != []


def test_players_are_apart_and_a_removed_one_leaves_nothing():
    scene, source, listener = listening()
    players = [source.add_player() for _ in range(40)]
    owner = scene.tables["objects"].columns["player"]
    owner.cells[listener.game_object._row] = last = players[-1]
    source.press("jump", last)
    scene.tick(FRAME)
    assert listener.columns.down.array.nonzero()[0].tolist() == [last]
    source.press("up", last)
    source.remove_player(last)
    scene.tick(FRAME)
    assert not owner.array.any() and not source.down("jump", source.add_player())
    assert not listener.columns.down.array.any()


def test_a_project_extends_and_overrides_the_actions():
    scene, source, _ = listening()
    source.define({"dash": ["left_shift", "pad_b"], "jump": "z"})
    for control in ("space", "pad_b"):
        source.press(control)
    scene.tick(FRAME)
    assert source.pressed("dash") and source.pressed("space") and not source.down("jump")


def test_rebinding_takes_the_next_press_and_is_saved(tmp_path):
    scene, source, listener = listening()
    scene.services[Saves].open(tmp_path)
    for control in ("escape", "j"):
        source.rebind("jump")
        source.tap(control)
        scene.tick(FRAME)
        assert not (source.rebinding or source.pressed("pause") or source.any_pressed())
    assert "update pressed" not in listener.seen
    later, later_source, _ = listening()
    later.services[Saves].open(tmp_path)
    assert later_source.bindings("jump") == ["j", "pad_a"]
    later_source.reset_bindings()
    assert later_source.bindings("jump") == ["space", "pad_a"]


def test_unbinding_a_held_control_lets_the_action_go():
    scene, source, _ = listening()
    source.press("space")
    scene.tick(FRAME)
    source.bind("jump", [])
    scene.tick(FRAME)
    assert source.released("jump") and not source.down("jump")


def test_a_bad_saved_binding_is_reported_and_the_rest_apply():
    scene = Scene()
    scene.services[Saves].inject({"wireplay.bindings": {"jump": ["warp"], "fire": ["f"]}})
    source = scene.services[Input]
    assert (source.bindings("jump"), source.bindings("fire")) == (["space", "pad_a"], ["f"])
    assert '"warp"' in scene.errors[0].message


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda source: source.down("jmup"), 'did you mean "jump"'),
        (lambda source: source.action_columns("zzzzzz"), "game.toml"),
        (lambda source: source.define({"dash": ["Esc"]}), '"dash".*did you mean "escape"'),
        (lambda source: source.define({"dash": 3}), "list of controls"),
        (lambda source: source.bind("w", "q"), 'no action "w"'),
        (lambda source: source.press("jump", 7), "no player 7"),
        (lambda source: source.set_value("jump", float("nan")), "finite"),
        (lambda source: source.remove_player(0), "local player"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake(Scene().services[Input])


def test_no_two_keys_share_a_code():
    assert len(set(KEYS.values())) == len(KEYS)


def test_a_pointer_that_never_moved_is_still_seen_through_the_camera():
    scene, source, _ = listening()
    scene.create_object(position=(1000, 1000)).add_component(Camera)
    scene.tick(FRAME)
    assert (source.pointer(), source.pointer_world()) == ((0, 0), (600, 700))
