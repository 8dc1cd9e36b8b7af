import random

import pytest

from support.widgets import Screen, drawn
from wireplay import Camera, Particles, SavedGames, Scene, Text, View
from wireplay_engine.ui.service import UI
from wireplay_engine.ui.widget import Widget

FORM = """
object Form {
    Column { gap = 2 }
    object Name { TextField { text = "Ann"; tooltip = "Who?" } }
    object Level { Slider { } }
    object Mode { Dropdown { options = ["a", "b", "c"] } }
    object Sure { Toggle { text = "Sure" } }
    object Bag {
        Scroll { size = vec2(300, 120) }
        Column { }
        object A { Button { text = "A"; draggable = true } }
        object B { Button { text = "B"; accepts_drops = true } }
        object C { Button { text = "C"; accepts_drops = true } }
        object D { Button { text = "D" } }
    }
}
object Popup { active = false; Panel { modal = true }; object Ok { Button { text = "Ok" } } }
"""
CONTROLS = ["mouse_left"] * 5 + ["up", "down", "down", "left", "enter", "pad_a", "escape", "w"]


def act(screen, dice):
    source, scene = screen.input, screen.scene
    if dice.random() < 0.4:
        source.move_pointer((dice.uniform(260, 540), dice.uniform(160, 440)))
    if dice.random() < 0.6:
        source.set_value(dice.choice(CONTROLS), dice.random() < 0.5)
    source.type("x" * (dice.random() < 0.1))
    if dice.random() < 0.04:
        screen.find("Popup").active ^= True
    if dice.random() < 0.02:
        scene.paused ^= True
    if dice.random() < 0.02 and (doomed := scene.find(dice.choice(["A", "C", "Sure"]))):
        doomed.destroy()
    scene.tick(0.1)
    seen, screen.seen = screen.seen, []
    widgets = [it for each in scene.objects for it in each.get_components(Widget)]
    fields = [(it.screen_rect, [getattr(it, n) for n in it._info.defaults]) for it in widgets]
    states = screen.ui._capture(), source._capture()
    return screen.fired(""), seen, screen.ui.tooltip, repr(fields), states


@pytest.mark.parametrize("seed", range(3))
def test_from_any_frame_the_same_input_does_the_same(tmp_path, seed):
    screen, points, course = Screen(tmp_path, FORM), [], []
    screen.find("Form").run_when_paused = True
    screen.fired()
    for frame in range(150):
        points.append(screen.scene.checkpoint())
        course.append(act(screen, random.Random(seed * 1000 + frame)))
    for first in random.Random(seed).sample(range(147), 70):
        screen.scene.restore(points[first])
        for frame in range(first, first + 3):
            assert act(screen, random.Random(seed * 1000 + frame)) == course[frame], (first, frame)
    assert not screen.scene.errors


def test_an_open_list_and_a_selection_look_as_they_did(tmp_path):
    screen = Screen(tmp_path, FORM)
    for steps in (lambda: screen.taps("left_shift+left"), lambda: screen.click("Mode")):
        steps()
        screen.step()
        point, before = screen.scene.checkpoint(), repr(drawn(screen.scene))
        screen.taps("escape", "down")
        assert repr(drawn(screen.scene)) != before
        screen.scene.restore(point)
        assert repr(drawn(screen.scene)) == before


def test_a_saved_game_keeps_the_caret_and_drops_a_drag_whose_button_is_up(tmp_path):
    screen = Screen(tmp_path, FORM)
    screen.restart()  # without its listeners, which cannot be saved
    screen.step()
    screen.tap("home")
    screen.scene.services[SavedGames].save("typing")
    screen.hover("A")
    screen.press("click")
    screen.step()
    screen.hover("B")
    screen.scene.services[SavedGames].save("dragging")
    assert screen.scene.services[UI]._state.drag.has_begun

    screen.restart()
    screen.scene.services[SavedGames].load("typing")
    screen.type("Jo")
    assert screen.Name.text == "JoAnn"
    screen.scene.services[SavedGames].load("dragging")
    heard = []
    screen.A.on_drag_ended, screen.B.on_dropped = heard.append, heard.append
    screen.step()
    assert heard == [None] and screen.scene.services[UI]._state.drag is None


def test_a_state_with_the_wrong_kind_of_widget_is_refused(tmp_path):
    screen = Screen(tmp_path, FORM)
    state = screen.ui._capture()
    editing = state.interaction.editing._replace(widget=screen.Level)
    with pytest.raises(ValueError, match="Slider"):
        screen.ui._restore(state._replace(interaction=state.interaction._replace(editing=editing)))


def test_cameras_shake_and_emitters_go_on_as_they_would_have():
    scene = Scene(strict=True)
    hero, view = scene.create_object(position=(900, 0)), scene.services[View]
    first, second = (scene.create_object().add_component(Camera, target=hero) for _ in range(2))
    puff = scene.create_object().add_component(Particles, start_burst=5, destroy_when_done=True)
    first.enabled = False
    first.enabled = True
    view.shake(10, 2)
    point = scene.checkpoint()

    def play():
        for _ in range(12):
            scene.tick(0.1)
            hero.position += (5, 0)
            yield view.camera, view._shaken(), puff.is_valid

    course = list(play())
    second.enabled = False
    second.enabled = True
    view.shake(50, 5)
    scene.restore(point)
    assert list(play()) == course and course[0][0] is first and not course[-1][2]


def test_a_text_that_takes_another_course_after_a_restore_is_drawn_anew():
    scene = Scene()
    text, marks = scene.create_object().add_component(Text, text="0"), set()
    point = scene.checkpoint()
    for words in ("1", "2"):
        scene.restore(point)
        text.text = words
        marks.add(text._table.columns["edits"].cells[text._row])
    assert len(marks) == 2
