from unittest.mock import Mock

import pytest

from support.editor import headless_editor
from support.fonts import bitmap_font
from support.projects import write_files, write_project
from wireplay import Label
from wireplay.editor.state.editor import Hardware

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


def test_a_scene_is_not_drawn_before_it_has_started(tmp_path, monkeypatch):
    files = {
        "main.scene": 'object A { Script { graph = "a.graph" } }',
        "a.graph": 'on start { wait(0.3); load_scene("b.scene") }',
        "b.scene": 'object Unstarted { Script { graph = "b.graph" } }',
        "b.graph": 'on start { self.name = "Started" }',
    }
    target = Mock(texture_id=0)
    monkeypatch.setattr("wireplay_engine.platform.renderer.RenderTarget", lambda *size: target)
    with headless_editor(write_project(tmp_path, files)) as ui:
        ui.press("f5")
        drawn, renderer = [], Mock()
        renderer.draw = lambda scene, *_, **__: drawn.append(scene.objects[0].name)
        ui.editor.hardware = Hardware(renderer, Mock(), Mock(), lambda *point: point)
        ui.frames(30)
        assert list(dict.fromkeys(drawn)) == ["A", "Started"]
