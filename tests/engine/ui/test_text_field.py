import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.fonts import noto
from support.widgets import Screen, drawn
from wireplay.project.project import Project
from wireplay.recording.recorder import Recorder
from wireplay_engine.input.service import Input
from wireplay_engine.rendering.batch import RectDraw
from wireplay_engine.rendering.typesetting.breaking import grapheme_edges
from wireplay_engine.rendering.typesetting.fonts import Fonts
from wireplay_engine.ui.line_editing import Line

FORM = """object Form {
    Column {}
    object Name { TextField { placeholder = "Name" } }
    object Town { TextField { max_length = 4 } }
    object Go { Button { text = "Go" } }
}"""


@pytest.fixture
def screen(tmp_path):
    return Screen(tmp_path, FORM)


def test_the_first_field_of_a_menu_takes_typing_at_once(screen):
    screen.type("Zoe\u0308 ß")
    screen.taps("backspace", "backspace", "enter")
    changes = [("Name", "text_changed", it) for it in ("Zoë ß", "Zoë ", "Zoë")]
    assert screen.fired() == [*changes, ("Name", "submitted", "Zoë")]
    assert not screen.Name.is_editing and screen.focus == "Name"
    with pytest.raises(AssertionError, match="no text field is being edited"):
        screen.type("x")


def test_no_key_reaches_the_game_meanwhile(tmp_path):
    screen = Screen(tmp_path, "object Chat { TextField { focusable = false } }")
    screen.press("d")
    screen.step()
    screen.Chat.edit()
    screen.step(2)
    assert screen.seen == ["right"] and not screen.input.down("right")
    screen.taps("w", "space", "p", "keypad_1")
    screen.press("escape")
    screen.step()
    screen.press("escape")  # as a key repeats
    screen.step()
    assert screen.seen == ["right"] and not screen.Chat.is_editing
    screen.tap("w")
    assert screen.seen == ["right", "up"]


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("home delete", "|ne two, 3"),
        ("left left backspace", "one two| 3"),
        ("left_ctrl+backspace right_ctrl+backspace", "one |"),
        ("home left_ctrl+right left_ctrl+left_shift+right", "one|, 3"),
        ("left_shift+left left_shift+left left", "one two,| 3"),
        ("left right_shift+home", "|3"),
        ("left_super+a", "|"),
        ("left_ctrl+right_alt+a", "one two, 3|"),
    ],
)
def test_keys_move_the_caret_and_select(screen, keys, text):
    screen.type("one two, 3")
    screen.taps(*keys.split())
    screen.type("|")
    assert screen.Name.text == text


def test_cut_and_copy_leave_text_for_the_clipboard(screen):
    screen.type("one two")
    screen.taps("left_ctrl+left_shift+left", "left_ctrl+c")
    assert (screen.Name.selected_text, screen.input._typing.copied) == ("two", "two")
    screen.taps("left_ctrl+a", "left_ctrl+x")
    assert (screen.Name.text, screen.input._typing.copied) == ("", "one two")


def test_a_paste_is_one_line_and_is_cut_between_whole_characters(screen):
    screen.type("a\r\nb\0\ufdd0\ud800")
    screen.tap("tab")
    screen.type("abc👍🏽")
    assert (screen.Name.text, screen.Town.text) == ("a b", "abc")
    screen.taps("backspace")
    screen.type("👍🏽!")
    screen.taps("left", "backspace")
    assert screen.Town.text == "a👍🏽"


def test_the_mouse_places_the_caret_selects_and_leaves(screen):
    screen.type("HHHH HHHH")
    left, y = screen.Name.screen_rect.left + 22 * 0.55, screen.Name.screen_center.y
    screen.drag((left + 14, y), (left + 49, y + 90))
    assert screen.Name.selected_text == "HH"
    for _ in range(2):
        screen.click((left + 100, y))
    assert screen.Name.selected_text == "HHHH"
    screen.hover("Go")
    assert screen.Name.is_editing and screen.focus == "Name"
    screen.click((5, 5))
    assert not screen.Name.is_editing


def test_arrows_and_tab_leave_it_and_hiding_it_frees_the_keys(screen):
    screen.taps("tab", "left_shift+tab")
    assert screen.Name.is_editing
    screen.input.tap("pad_down")
    screen.step()
    assert screen.Town.is_editing
    screen.find("Form").active = False
    screen.seen.clear()
    screen.tap("w")
    assert screen.seen == ["up"]


def test_a_gamepad_spells_a_letter_at_a_time(screen):
    screen.taps("pad_a", "pad_down", "pad_right", "pad_right", "pad_down", "pad_right", "pad_left")
    screen.taps("pad_a", "pad_down")
    assert screen.fired("submitted") == [("Name", "submitted", "Bab")] and screen.focus == "Town"


def caret_of(screen):
    marks = (it.draw for it in drawn(screen.scene) if it.clip and isinstance(it.draw, RectDraw))
    return next((it.position.x for it in marks if it.size.x < 3), None)


def test_a_long_text_slides_so_that_the_blinking_caret_shows(screen):
    screen.type("W" * 60)
    left, _, right, _ = screen.Name.screen_rect
    assert right - 15 < caret_of(screen) < right
    screen.tap("home")
    assert left < caret_of(screen) < left + 15
    screen.step(seconds=0.6)
    assert caret_of(screen) is None


def test_arabic_is_typed_from_the_right(screen, tmp_path):
    screen.scene.services[Fonts].use([noto(tmp_path, "arabic")])
    screen.type("بب")
    places = [caret_of(screen)]
    screen.type("بببب")
    places.append(caret_of(screen))
    screen.tap("right")
    assert screen.Name.screen_center.x < places[1] < caret_of(screen) < places[0]


def test_a_game_may_rewrite_what_is_typed(screen):
    field = screen.Name
    field.on_text_changed = lambda text: setattr(field, "text", text.upper())
    screen.type("ac")
    screen.tap("left")
    for letter in "bb":
        screen.type(letter)
    assert field.text == "ABBC"


def test_typing_is_recorded(screen, tmp_path):
    project = Project(tmp_path)
    scene = project.new_scene(headless=True)
    recorder = Recorder(tmp_path / "a.replay", project, scene, "main.scene")
    controls = scene.services[Input]
    for act in (lambda: None, lambda: controls.type("勇者😀"), lambda: controls.tap("backspace")):
        act()
        recorder.tick(scene, 1 / 60)
    recorder.close()
    screen.replay("a.replay", exact=True)
    assert screen.Name.text == "勇者"


EDITS = st.one_of(
    st.tuples(st.just("typed"), st.text("a \u0301👍🏽\u200d\n", max_size=4), st.just(8)),
    st.tuples(st.just("stepped"), st.sampled_from([-1, 1]), st.booleans(), st.booleans()),
    st.tuples(st.just("erased"), st.sampled_from([-1, 1]), st.booleans()),
    st.tuples(st.just("spelt"), st.sampled_from([-1, 1]), st.just(8)),
    st.tuples(st.just("with_word_selected")),
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(EDITS, max_size=12))
def test_edits_keep_the_limit_and_steps_never_split_a_character(edits):
    line = Line("", 0, 0)
    for name, *arguments in edits:
        before, line = line, getattr(line, name)(*arguments)
        assert max(line.caret, line.anchor) <= len(line.text) <= 8
        if name == "stepped" and before.caret == before.anchor:
            assert line.caret in grapheme_edges(line.text)


def test_a_chat_line_can_go_on_editing_after_enter(screen):
    field = screen.Name
    field.on_submitted = lambda: (setattr(field, "text", ""), field.edit())
    screen.type("hi")
    screen.taps("enter", "w")
    assert (field.is_editing, field.text, screen.seen) == (True, "", [])
