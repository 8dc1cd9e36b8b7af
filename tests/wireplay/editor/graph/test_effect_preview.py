import pytest

from support.editor import headless_editor
from support.projects import png, write_project
from wireplay import Effect, Sprite

FADE = "prop amount = 0.5\nprop unseen = 1\non pixel { pixel.color.a = amount }\n"
FILES = {
    "main.scene": "object Box { Shape { } }\n",
    "fade.graph": FADE,
    "plain.graph": "on update { }\n",
    "a.png": png(40, 40),
}


@pytest.fixture
def ui(tmp_path):
    with headless_editor(write_project(tmp_path / "game", FILES), (1500, 1400)) as driver:
        yield driver


def test_the_preview_follows_the_graph_and_keeps_its_last_good_version(ui):
    ui.open("plain.graph")
    assert not ui.has("effect preview")
    ui.open("fade.graph")
    preview = ui.editor.tabs[-1].preview.preview
    assert ui.has("effect preview") and not ui.has("Try unseen")
    x, y = ui.point("Try amount")
    ui.drag((x, y), (x + 40, y))
    tried = preview.value_of("amount")
    assert tried > 0.5 and not ui.documents.unsaved

    ui.documents.change("Edit", {"fade.graph": FADE.replace("= amount", "= amount * unseen")})
    ui.frames(3)
    assert ui.has("Try unseen") and preview.value_of("amount") == tried
    good = preview.scene
    ui.documents.change("Edit", {"fade.graph": FADE.replace("= amount", "= random()")})
    ui.frames(3)
    assert preview.scene is good and preview.is_behind and ui.has("effect preview")

    ui.documents.change("Edit", {"fade.graph": FADE})
    ui.frames(3)
    ui.menu("Preview on", "a.png")
    ui.frames(2)
    assert preview.scene.objects[-1].get_component(Sprite).image == "a.png"
    ui.menu("Preview on", "main.scene")
    ui.frames(2)
    box, screen = preview.scene.objects
    assert box.name == "Box" and screen.get_component(Effect).whole_screen
    assert not ui.editor.log.lines


def test_an_effect_is_added_from_the_library_from_a_file_or_new(ui):
    ui.click("object Box")
    for search in ("Effect: outl", "fade.graph", "New effect"):
        ui.click("Add component")
        ui.type(f"{search}\n")
    scene = ui.documents.text("main.scene")
    for graph in ("effects/outline.graph", "fade.graph", ui.editor.tabs[-1].key):
        assert f'graph = "{graph}"' in scene
    assert ui.documents.text(ui.editor.tabs[-1].key) == "on pixel {\n}\n"
    assert scene.count("Effect {") == 3 and ui.editor.project.template("main.scene").problems == []


def test_searching_for_a_shader_finds_the_effect(ui):
    ui.click("object Box")
    ui.click("Add component")
    ui.type("shader\n")
    assert "Effect {" in ui.documents.text("main.scene")


def test_a_sprite_is_given_a_cameras_image(ui):
    scene = 'object Eye { Camera { image_name = "map" } }\nobject Box { Sprite { } }\n'
    ui.documents.change("Edit", {"main.scene": scene})
    ui.frames(2)
    ui.click("object Box")
    ui.menu("Sprite.image", "camera:map")
    assert 'image = "camera:map"' in ui.documents.text("main.scene")
