"""What `check` and `run` say of fonts, characters and markup."""

import pytest

from support.commands import wireplay  # noqa: F401
from support.fonts import pixel_font
from support.projects import write_project
from wireplay.exporting.contents import contents_of
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.reloading.measurements import forget_measurements
from wireplay.testing import Game

WITH_FONT = {"game.toml": '[text]\nfonts = ["fonts\\new.ttf"]\n', "fonts/new.ttf": pixel_font()}


def problems(folder, files):
    found = Inspection(Project(write_project(folder, files))).check().problems
    return [(it.file, it.place.line, it.is_warning, it.message) for it in found]


def label(fields):
    return {"main.scene": f"object A {{\n Label {{ {fields} }}\n}}"}


@pytest.mark.parametrize(
    "files",
    [
        label('text = "é ♥"'),
        {"a.prefab": 'object A {\n Text { text = "♥" } }'},
        {"a.graph": 'on start {\n self.get(Label).text = "{time.now} ♥" }'},
        {"a.graph": '\nconst LINES = ["♥"]'},
        {
            "a.graph": 'prop a = ""',
            "main.scene": 'object A {\nScript { graph = "a.graph"; a = "♥" } }',
        },
    ],
)
def test_a_character_that_no_font_has_is_a_warning_until_a_font_has_it(tmp_path, files):
    ((_, line, is_warning, message),) = problems(tmp_path, files)
    assert (line, is_warning) == (2, True) and message.startswith("no font has ♥ (U+2665);")
    assert problems(tmp_path, files | WITH_FONT) == []


def test_a_font_of_its_own_counts_and_strings_that_are_never_shown_do_not(tmp_path):
    files = label('text = "♥"; font = "a.ttf"') | {"a.ttf": pixel_font()}
    graph = 'on start { log("敵 {1}"); log(find("敵")); self.get(Label).text = "♥" }'
    assert problems(tmp_path, files | {"a.graph": graph}) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"game.toml": '[text]\nfonts = ["gone.ttf"]'}, (False, 'there is no file "gone.ttf"')),
        ({"game.toml": '[text]\nfonts = "a.ttf"'}, (False, "`fonts` must be a list of font files")),
        ({"game.toml": "[window]\nfonts = []"}, (False, "move it under [text]")),
        (label('font = "gone.ttf"'), (False, 'there is no file "gone.ttf"')),
        (label('font = "game.toml"'), (False, "is not a TTF, OTF or BMFont")),
        ({"a.graph": 'on start {\n self.get(Text).font = "b.otf" }'}, (False, "there is no file")),
        (
            {"a.graph": 'on render {\ndraw.text("a", vec2(0, 0), font = "b.fnt") }'},
            (False, "no file"),
        ),
        (label('markup = true; text = "[image=gone.png]"'), (False, 'no file "gone.png"')),
        (label('markup = true; text = "[color=puce]a"'), (True, '"puce" is not a colour')),
        (label('markup = true; text = "a[/b]"'), (True, "`[/b]` closes nothing")),
        (label('markup = true; text = "[colour=red]a[/colour]"'), (True, "`[colour=red]` is no")),
        (label('markup = true; text = "[Enter] [[/x] [i]a[/i]"'), (True, "`[/i]` is no tag")),
    ],
)
def test_mistakes_are_located(tmp_path, files, expected):
    ((_, line, is_warning, message),) = problems(tmp_path, files)
    assert (line, is_warning) == (2, expected[0]) and expected[1] in message


def test_run_warns_once_and_plays(tmp_path, wireplay, caplog):  # noqa: F811
    write_project(tmp_path, {"main.scene": 'object A {\n Button { text = "♥" }\n}'})
    status, _, errors = wireplay("run", "--headless", "--frames", "2")
    assert status == 0 and "main.scene:2:18: warning: no font has ♥" in errors
    assert not caplog.messages


def test_a_font_that_is_saved_while_the_game_runs_moves_its_text(tmp_path):
    game = Game(write_project(tmp_path, WITH_FONT | label('text = "OO"; text_size = 10')))
    shown = game.component("A", "Label")
    assert shown.screen_rect.right == 405
    (tmp_path / "fonts/new.ttf").write_bytes(pixel_font(is_variable=True))
    forget_measurements(game.scene, ["fonts/new.ttf"])
    assert shown.screen_rect.right == 408


def test_an_export_carries_the_shaper_only_with_a_font(tmp_path):
    hidden = {"game.toml": '[text]\nfonts = ["tools/a.ttf"]', "tools/a.ttf": pixel_font()}
    for files, has_font in (({}, False), (hidden, True)):
        project = Project(write_project(tmp_path, files))
        contents = contents_of(project, Inspection(project).check())
        assert ("uharfbuzz" in contents.modules) == ("tools/a.ttf" in contents.keys) == has_font
