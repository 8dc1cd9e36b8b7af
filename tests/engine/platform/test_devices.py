import pytest

from support.display import focus_window, virtual_display, wait_until, xdotool
from wireplay_engine.input.service import Input
from wireplay_engine.platform.devices import Devices, pad_values
from wireplay_engine.platform.window import Window
from wireplay_engine.scene import Scene


class Rig:
    def __init__(self, window):
        self.window, self.devices, self.scene = window, Devices(window), Scene(strict=True)
        self.input = self.scene.services[Input]
        self.id = focus_window("Devices")

    def frame(self, **options):
        self.window.begin_frame()
        self.window.end_frame()
        self.devices.feed(self.scene, **options)
        self.scene.tick(1 / 60)
        return self.input


@pytest.fixture
def rig():
    with virtual_display(keys=True), Window("Devices", limit_fps=False) as window:
        yield Rig(window)


def test_quick_taps_and_clicks_all_arrive(rig):
    xdotool("mousemove", "--window", rig.id, 120, 45, "click", "--repeat", 5, "--delay", 1, 1)
    xdotool("click", 4, "key", "--delay", 1, *["w", "Up", "bracketleft"] * 3, "F5")
    counts = dict.fromkeys(["click", "wheel_up", "up", "left_bracket", "f5"], 0)

    def count():
        source = rig.frame()
        for action in counts:
            counts[action] += source.pressed(action)
        return counts["f5"] and not source._players[0].seen

    wait_until(count)
    assert counts == {"click": 5, "wheel_up": 1, "up": 6, "left_bracket": 3, "f5": 1}
    assert rig.input.pointer() == pytest.approx((120, 45))


def test_losing_the_focus_lets_go_of_everything(rig):
    xdotool("keydown", "a")
    wait_until(lambda: rig.frame().down("left"))
    assert rig.frame(focused=False).released("left")
    assert not rig.frame().down("left")
    xdotool("keydown", "d")
    wait_until(lambda: rig.frame().down("right"))
    xdotool("windowfocus", xdotool("search", "--maxdepth", 0, "--name", "").split()[0])
    wait_until(lambda: rig.frame().released("right"))


def test_a_panel_maps_the_pointer_its_own_way(rig):
    xdotool("mousemove", "--window", rig.id, 100, 50)
    wait_until(lambda: rig.frame(to_logical=lambda x, y: (x * 2, y - 10)).pointer() == (200, 40))


def test_a_gamepad_state_becomes_controls():
    buttons = [1] + [0] * 13 + [1]
    assert pad_values(buttons, [0.02, -0.5, 1.0, 0.0, -1.0, 0.0]) == {
        "pad_a": 1,
        "pad_left": 1,
        "pad_left_stick_up": 0.5,
        "pad_right_stick_right": 1,
        "pad_right_trigger": 0.5,
    }
