"""The Hierarchy and the Inspector during play."""

import pytest

from support.editor import headless_editor
from support.projects import write_project
from wireplay.editor.live.state import Live
from wireplay_nodes.catalog import COMPONENTS

GAME = {
    "main.scene": 'object Hero { Shape { }; Script { graph = "hero.graph" } }\nobject Wall { }',
    "shot.prefab": "object Shot { }",
    "hero.graph": """prop speed = 60.0
var shot: object
var seen = [1]
on start { shot = spawn("shot.prefab") }
on update { self.position.x += speed * time.delta }""",
}


@pytest.fixture
def ui(tmp_path):
    with headless_editor(write_project(tmp_path, GAME), (1600, 1000)) as ui:
        ui.click("object Hero")
        ui.press("f5")
        ui.live = ui.editor.service(Live)
        yield ui
        assert ui.documents.unsaved == []


def go_to(ui, frame):
    ui.editor.session.is_paused = True
    ui.editor.session.timeline.seek(frame)
    ui.until(lambda: ui.editor.session.timeline.frame == frame)
    ui.settle()


def test_they_show_the_game_until_the_scene_is_wanted(ui):
    assert ui.has("live Shot") and not ui.has("object Hero") and ui.has("live Script.seen = [1]")
    ui.click("live Script.shot = <Shot>")
    assert ui.live.chosen.name == "Shot"
    ui.click("Search the game")
    ui.type("shape")
    assert ui.has("live Hero") and not ui.has("live Wall")
    for target, is_live in (
        ("Show the scene file", False),
        ("Show the game", True),
        ("tab Scene", False),
        ("tab Game", True),
        ("Stop", False),
    ):
        ui.click(target)
        assert (ui.has("live Hero"), ui.has("object Hero")) == (is_live, not is_live)


def test_an_edit_reaches_the_game_and_its_replays_but_no_file(ui):
    timeline = ui.editor.session.timeline
    for name, typed in (("Script.speed", "0"), ("object.rotation", "45"), ("Shape.glow", "7")):
        ui.click(f"live {name}")
        ui.type(f"{typed}\n")
    hero, end = ui.live.chosen, timeline.frame
    stopped_at = hero.position.x
    go_to(ui, 1)
    assert ui.live.chosen.rotation == 0
    go_to(ui, end)
    hero = ui.live.chosen
    assert (hero.position.x, hero.rotation, hero.components[0].glow) == (stopped_at, 45, 7)


def test_a_destroyed_object_is_found_again_in_the_past(ui):
    ui.click("live Shot")
    timeline = ui.editor.session.timeline
    timeline.apply(lambda scene: scene.find("Shot").destroy())
    ui.frames(3)
    assert ui.live.chosen is None and not ui.has("live Shot")
    go_to(ui, 2)
    assert ui.live.chosen.name == "Shot"


def test_every_component_can_be_looked_at_and_is_left_as_it_was(tmp_path):
    names = [kind.__name__ for kind in COMPONENTS]
    scene = "\n".join(f"object {name} {{ {name} {{ }} }}" for name in names)
    with headless_editor(write_project(tmp_path, {"main.scene": scene}), (1600, 1000)) as ui:
        ui.press("f5", "f6")
        session = ui.editor.session
        before = session.scene.snapshot()
        for name in names:
            ui.editor.service(Live).choose(session.scene.find(name))
            ui.frames(2)
            assert ui.has(f"live {name}.enabled")
        assert session.scene.snapshot() == before and not session.timeline.changed_frames
