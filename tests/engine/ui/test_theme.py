"""Themes, nine-slice images, and games whose own names are those of widgets."""

import pytest

from support.live_games import with_texts
from support.projects import png, write_project
from support.widgets import Screen, drawn
from wireplay import Label, SavedGames, Scene
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.reloading.swapping import swap_in
from wireplay.reloading.versions import freeze
from wireplay.testing import Game
from wireplay_engine.rendering.batch import QuadsDraw, TextDraw
from wireplay_engine.rendering.text import Text
from wireplay_engine.ui.button import Button
from wireplay_engine.world.values import Color

RED, BLUE = Color.parse("red"), Color.parse("blue")
THEME = """object Samples {
    Column { gap = 3 }
    object A { Button { text = "Sample"; size = vec2(9, 9); color = "red"; text_size = 10 } }
    object B { Button { text_size = 99 } }
    object C { Picture { image = "a.png" } }
    object Tooltip { Label { text_size = 7 } }
}"""
FILES = {"game.toml": '[ui]\ntheme = "theme.scene"', "theme.scene": THEME}
MENU = """object Menu {
    Column {}
    object Play { Button { text = "Play"; tooltip = "Go" } }
    object Quit { Button { color = "blue" } }
    object Logo { Picture {} }
}"""


def test_a_theme_gives_looks_and_no_content_and_a_scene_overrides_it(tmp_path):
    screen = Screen(tmp_path, MENU, FILES)
    assert (screen.Play.color, screen.Quit.color, screen.Menu.gap) == (RED, BLUE, 3)
    assert (screen.Quit.text_size, screen.Quit.text, screen.Quit.size) == (10, "", (0, 0))
    assert screen.Logo.image == ""
    screen.step(seconds=0.6)
    assert drawn(screen.scene)[-1].draw.size == 7

    class Danger(Button):
        color: Color = BLUE

    made = screen.scene.create_object().add_component(Danger)
    assert (made.color, made.text_size) == (BLUE, 10)


def test_an_edited_theme_restyles_the_running_game(tmp_path):
    screen = Screen(tmp_path, MENU, FILES)
    edited = THEME.replace('"red"; text_size = 10', '"green"')
    swap_in(screen.scene, with_texts(freeze(screen._project), {"theme.scene": edited}))
    assert (screen.Play.color, screen.Quit.color) == (Color.parse("green"), BLUE)
    assert screen.Play.text_size == 22


def test_a_saved_game_takes_the_look_of_a_newer_theme(tmp_path):
    old = Game(write_project(tmp_path, FILES | {"main.scene": MENU, "a.png": png()}))
    old.step()
    old.scene.services[SavedGames].save("main")
    saves = {key: old.saves.get(key) for key in old.saves.slot_keys()}
    theme = THEME.replace('color = "red"; text_size = 10', 'color = "green"; image = "a.png"')
    (tmp_path / "theme.scene").write_text(theme)
    game = Game(tmp_path, saves=saves)
    game.step()
    play = game.component("Play", Button)
    expected = play.color, play.text_size, play.image, play.screen_rect
    game.scene.services[SavedGames].load("main")
    game.step()
    play = game.component("Play", Button)
    assert (play.color, play.text_size, play.image, play.screen_rect) == expected
    assert game.component("Quit", Button).color == BLUE


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"game.toml": '[ui]\ntheme = "gone.scene"'}, "game.toml:2:1: error: there is no file"),
        ({"game.toml": '[ui]\ntheme = "a.toml"'}, "game.toml:2:1: error: `theme` must be the path"),
        (FILES | {"theme.scene": "object A { Button { colour = 1 } }"}, "theme.scene:1:21: error"),
    ],
)
def test_a_mistake_in_a_theme_is_located(tmp_path, files, expected):
    (problem,) = Inspection(Project(write_project(tmp_path, files))).check().problems
    assert str(problem).startswith(expected)


def skins(screen):
    return [it.draw for it in drawn(screen.scene) if isinstance(it.draw, QuadsDraw)]


@pytest.mark.parametrize("kind", ["Panel", "Button", "Bar", "Picture", "TextField", "Dropdown"])
def test_the_corners_of_an_image_keep_their_size(tmp_path, kind):
    fields = (
        'image = "a.png"; image_border = Rect(1, 2, 3, 4); image_scale = 2; size = vec2(100, 60)'
    )
    (skin,) = skins(Screen(tmp_path, f"object A {{ {kind} {{ {fields} }} }}"))
    assert skin.targets[::4].tolist() == [[350, 270, 2, 4], [352, 274, 92, 48], [444, 322, 6, 8]]
    assert skin.sources[::4].tolist() == [[0, 0, 1, 2], [1, 2, 5, 3], [6, 5, 3, 4]]
    assert skin.color == Color()


def test_borders_shrink_in_a_small_widget_and_a_changed_color_tints(tmp_path):
    fields = 'image = "a.png"; image_border = Rect(4, 0, 4, 0); size = vec2(6, 6); color = "red"'
    (skin,) = skins(Screen(tmp_path, f"object A {{ Panel {{ {fields} }} }}"))
    assert (skin.targets.tolist(), skin.color) == ([[397, 297, 3, 6], [400, 297, 3, 6]], RED)


def test_a_button_wears_an_image_for_each_state(tmp_path):
    images = 'image = "a.png"; focus_image = "b.png"; pressed_image = "c.png"'
    scene = (
        f"object M {{ Row {{}} object A {{ Button {{}} }} object B {{ Button {{ {images} }} }} }}"
    )
    screen = Screen(tmp_path, scene, {"b.png": png(), "c.png": png()})
    worn = []
    for act in (screen.step, lambda: screen.tap("right"), lambda: screen.hold("accept")):
        act()
        worn += [it.image for it in skins(screen)]
    assert worn == ["a.png", "b.png", "c.png"]


OWN_CLASSES = """
from wireplay import Button, Component, Text

class Slider(Component):
    speed: float = 3

class Grid(Component):
    cells: int = 9

class Card(Button):
    image: str = "queen"
    font: int = 4
    tooltip: str = "mine"
    draggable: bool = True

    def grow(self):
        return "larger"

class Typed(Text):
    visible_characters: float = 0.5
    font: int = 4
"""
OWN_GRAPH = """event dropped(count: int)
record Toggle { level: int }
on start { emit dropped(self.get(Grid).cells + Toggle(level = 1).level) }
on dropped(count) { log(count * self.get(Slider).speed) }
"""


def test_a_games_own_names_hide_those_of_widgets(tmp_path):
    scene = """object A { Slider { speed = 2 } Grid {} Script { graph = "a.graph" } }
    object Hand { Row {} object B { Card { text = "B"; font = 5 } Typed { text = "abc" } } }"""
    files = {"game.toml": 'modules = ["own.py"]', "own.py": OWN_CLASSES, "a.graph": OWN_GRAPH}
    screen = Screen(tmp_path, scene, files)
    screen.drag("B", screen.B.screen_center + (9, 0))  # noqa: RUF005
    screen.step(seconds=1)
    assert (screen.log, screen.fired(), screen.ui.tooltip) == (["20.0"], [("B", "clicked")], "")
    assert isinstance(drawn(screen.scene)[-1].draw, TextDraw)
    card, typed = screen.find("B").clone().components
    assert (card.grow(), card.font, typed.visible_characters) == ("larger", 5, 0.5)
    assert typed.character_count == 3 and not screen.scene.errors


def test_a_spawns_image_goes_to_the_picture_and_not_to_the_button_around_it(tmp_path):
    files = {"a.prefab": "object A { Button {} Picture {} }", "b.prefab": "object B { Button {} }"}
    screen = Screen(tmp_path, "", files)
    both, alone = (screen.spawn(name, image="a.png") for name in files)
    assert [it.image for it in (*both.components, *alone.components)] == ["", "a.png", "a.png"]


class Sign(Text):
    def markup(self):
        return "own"

    @property
    def font(self):
        return 5


def test_a_texts_subclass_keeps_its_own_methods_and_properties(tmp_path):
    sign = Screen(tmp_path, "").scene.create_object().add_component(Sign, text="[b]")
    twin = sign.game_object.clone().get_component(Sign)
    assert (twin.markup(), twin.font, twin.character_count) == ("own", 5, 3)


OWN_HOVER = """from wireplay import Component, Hook

class Hover(Component):
    on_pointer_entered = Hook(times=int)
    on_focus_entered = Hook(times=int)

    def on_start(self):
        self.fire("on_pointer_entered", 1)
"""


def test_a_games_own_hook_hides_that_of_the_widget_beside_it(tmp_path):
    graph = "on pointer_entered(times) { log(times) }\non focus_entered(times) { log(times) }"
    files = {"game.toml": 'modules = ["own.py"]', "own.py": OWN_HOVER, "a.graph": graph}
    screen = Screen(tmp_path, 'object A { Button {} Hover {} Script { graph = "a.graph" } }', files)
    screen.click("A")
    screen.hover((1, 1))
    assert screen.log == ["1"]
    assert screen.fired("pointer", "clicked") == [("A", "clicked"), ("A", "pointer_exited")]


@pytest.mark.parametrize("kind", [Text, Label])
def test_a_subclass_keeps_its_own_character_count(kind):
    class Counter(kind):
        def on_awake(self):
            self.character_count = 99

    scene = Scene(headless=True)
    assert scene.create_object().add_component(Counter, text="abc").character_count == 99
    plain = scene.create_object().add_component(kind, text="abc")
    with pytest.raises(AttributeError):
        plain.character_count = 1
    assert plain.character_count == 3
