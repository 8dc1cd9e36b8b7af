import pytest

from support.editor import headless_editor
from support.fonts import bitmap_font
from support.projects import write_files, write_project
from wireplay import Label

FILES = {
    "game.toml": '[text]\nfonts = ["squares.fnt"]\n[ui]\ntheme = "theme.scene"\n',
    "theme.scene": "object Sample { Label { text_size = 20 } }",
    "main.scene": 'object Words { Label { text = "SO" } }',
}


@pytest.mark.parametrize("is_paused", [False, True])
def test_a_changed_font_or_theme_reaches_the_game_that_is_playing(tmp_path, is_paused):
    font = bitmap_font()
    with headless_editor(write_project(tmp_path, FILES | font)) as ui:
        ui.press("f5")
        session = ui.editor.session
        label = session.scene.find("Words").get_component(Label)
        session.is_paused, frame = is_paused, session.scene.time.frame

        def width():
            ui.frames(2)
            return label.screen_rect.right - label.screen_rect.left

        def save(key, text):
            write_files(tmp_path, {key: text})
            ui.documents.notice([key])
            ui.editor.files_changed([key])

        before = width()
        save("squares.fnt", font["squares.fnt"].replace("xadvance=", "xadvance=1"))
        wider = width()
        assert before < wider and (session.scene.time.frame == frame) == is_paused
        session.is_paused = False
        save("theme.scene", FILES["theme.scene"].replace("20", "40"))
        assert width() == pytest.approx(2 * wider) and not session.scene.errors
