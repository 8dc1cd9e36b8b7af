import shutil
import subprocess
from types import SimpleNamespace

import pytest
from raylib import ffi, rl

from support.display import focus_window, unavailable, virtual_display, wait_until, xdotool
from wireplay_engine.input.local_players import LocalPlayers
from wireplay_engine.input.service import Input
from wireplay_engine.platform import devices
from wireplay_engine.platform.devices import Devices, pad_values
from wireplay_engine.platform.window import Window
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui.text_field import TextField

PIPES = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}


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


def test_gamepads_are_numbered_as_they_come_and_kept_apart(rig, monkeypatch):
    pushed = {3: 0, 7: 1}  # by GLFW's slot, the button that is down

    def read(slot, state):
        state.buttons = [index == pushed.get(slot) for index in range(15)]
        state.axes = [0, 0, 0, 0, -1, -1]
        return slot in pushed

    monkeypatch.setattr(devices, "rl", SimpleNamespace(glfwGetGamepadState=read))
    players = rig.scene.services[LocalPlayers]
    players.assign("pad_2", 2)
    rig.frame()
    assert [rig.input.pressed_control(it) for it in (1, 2)] == ["pad_a", "pad_b"]
    del pushed[3]
    assert rig.frame().released("pad_a", 1) and players.gamepads == ["pad_2"]
    pushed[9] = 2
    assert rig.frame().pressed("pad_x", 1) and rig.input.down("pad_b", 2)


def test_after_a_restore_the_keys_count_as_they_are_now(rig):
    xdotool("keydown", "a")
    wait_until(lambda: rig.frame().down("left"))
    point = rig.scene.checkpoint()
    xdotool("keyup", "a", "keydown", "d")
    wait_until(lambda: rig.frame().down("right"))
    rig.scene.restore(point)
    assert rig.frame().direction() == (1, 0)


def typing_into_a_field(rig, layout):
    for tool in ("setxkbmap", "xclip"):
        if not shutil.which(tool):
            unavailable(f"typing in another layout, and the clipboard, need the program {tool}")
    subprocess.run(["setxkbmap", layout], check=True)
    field = rig.scene.create_object().add_component(TextField)
    wait_until(lambda: rig.frame() and field.is_editing)
    return field


# X's key codes, which name places on the keyboard: these are Q, W, A, C and 2 on a US one.
Q, W, A, C, TWO = 24, 25, 38, 54, 11


@pytest.mark.parametrize(("layout", "text", "a"), [("fr", "azé", Q), ("ru", "йц2", A)])
def test_typing_and_its_shortcuts_follow_the_players_layout(rig, layout, text, a):
    field = typing_into_a_field(rig, layout)
    xdotool("key", Q, W, TWO)
    wait_until(lambda: not rig.frame().any_pressed() and field.text == text)
    xdotool("key", f"Control_L+{a}", f"Control_L+{C}")
    wait_until(lambda: rig.frame() and rl.GetClipboardText() != ffi.NULL)
    assert ffi.string(rl.GetClipboardText()).decode() == field.selected_text == text


def test_another_programs_text_is_pasted_and_keys_repeat(rig):
    field = typing_into_a_field(rig, "us")
    with subprocess.Popen(["xclip", "-quiet", "-selection", "clipboard"], **PIPES) as owner:
        try:
            owner.stdin.write("勇者\nx".encode())
            owner.stdin.close()
            owner.stderr.readline()  # it says when it has the clipboard
            xdotool("key", "ctrl+v")
            wait_until(lambda: rig.frame() and field.text == "勇者 x")
        finally:
            owner.terminate()
    xdotool("keydown", "BackSpace")
    wait_until(lambda: rig.frame() and field.text == "")


def test_a_key_that_was_held_before_typing_began_types_nothing(rig):
    xdotool("keydown", "s")
    wait_until(lambda: rig.frame().down("down"))
    field = rig.scene.create_object().add_component(TextField)
    wait_until(lambda: rig.frame() and rl.IsKeyPressedRepeat(rl.KEY_S))
    xdotool("keyup", "s", "key", "x")
    assert wait_until(lambda: rig.frame() and field.text) == "x"
