import shutil
from pathlib import Path

import pytest

from support.display import virtual_display
from support.editor import headless_editor
from support.projects import png, write_project
from wireplay import Vec2
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.fields import Describer
from wireplay.editing.scenes.picking import survey
from wireplay.editing.stage import Stage
from wireplay.editor.scene.session import SceneSession
from wireplay.project.project import Project
from wireplay_engine.rendering.view import Viewpoint

EXAMPLES = sorted(it.parent for it in (Path(__file__).parents[4] / "examples").glob("*/game.toml"))
FILES = {
    "game.toml": 'modules = ["ruler.py"]\n',
    "ruler.py": """\
from wireplay import Component, ExecuteInEditor

class Ruler(Component, ExecuteInEditor):
    length: float = 10.0
    limit: int | None = None
    _seen = ()

    def on_validate(self):
        self._seen += (self.length,)
""",
    "main.scene": """\
object Box {
    position = vec2(200, 200)  # keep
    Shape { size = vec2(100, 100) }
}
object Brain {
    position = vec2(600, 400)
    Script { graph = "brain.graph" }
    Ruler { }
}
object Menu { Button { text = "Go"; anchor = "top" } }
object Coin from "coin.prefab" { position = vec2(200, 450) }
""",
    "coin.prefab": "object Coin {\n    object Face { Shape { size = vec2(60, 60) } }\n}\n",
    "brain.graph": """\
enum Mood { Calm, Angry }
record Wave { count: int = 1, delay: float = 0.5 }
prop speed: float = 20  # pixels a second
prop mood: Mood = Mood.Calm
prop target: object
prop waves: list[Wave] = []
prop prices: map[string, int] = {}
prop look: image

func shout(times: int, word: string = "hey") {
    log(word)
}
""",
    "a.png": png(40, 40),
}


@pytest.fixture
def ui(tmp_path):
    with headless_editor(write_project(tmp_path / "game", FILES), (1500, 1400)) as driver:
        yield driver


def text(ui):
    return ui.documents.text("main.scene")


def at(ui, x, y):
    return ui.editor.scene_panel.to_screen((x, y))


def selection(ui):
    return ui.editor.service(SceneSession).selection


def enter(ui, name, words):
    ui.click(name)
    ui.press("ctrl+a")
    ui.type(f"{words}\n")


def test_an_object_is_created_renamed_duplicated_and_deleted(ui):
    ui.menu("Create an object", "Create Circle")
    assert selection(ui) == [("Circle",)] and 'kind = "circle"' in text(ui)
    ui.click("object Circle")
    ui.press("f2")
    ui.type("Sun\n")
    ui.press("ctrl+d")
    assert "object Sun {" in text(ui) and selection(ui) == [("Sun2",)]
    ui.press("ctrl+x", "ctrl+v", "delete")
    assert "Sun2" not in text(ui)
    enter(ui, "Search objects", "ruler")
    assert ui.has("object Brain") and not ui.has("object Box")
    while ui.documents.history.done:
        ui.press("ctrl+z")
    assert text(ui) == FILES["main.scene"]


def test_dragging_a_row_reparents_or_reorders(ui):
    ui.drag("object Brain", "object Box")
    assert selection(ui) == [("Box", "Brain")] and "position = vec2(400, 200)" in text(ui)
    left, top, right, _ = ui.rect("object Box")
    ui.drag("object Menu", ((left + right) / 2, top + 2))
    assert text(ui).startswith("object Menu")


def test_shapes_markers_widgets_and_instances_are_picked(ui):
    for point, name in [((170, 170), "Box"), ((600, 400), "Brain"), ((400, 30), "Menu")]:
        ui.click(at(ui, *point))
        assert selection(ui) == [(name,)]
    ui.click(at(ui, 178, 428))
    assert selection(ui) == [("Coin",)]
    ui.click(at(ui, 178, 428))
    assert selection(ui) == [("Coin", "Face")]
    ui.drag(at(ui, 100, 100), at(ui, 700, 420))
    assert selection(ui) == [("Box",), ("Brain",)]


def test_handles_move_turn_and_scale_in_one_step_each(ui):
    scene = ui.editor.scene_panel.stage.scene
    ui.drag(at(ui, 170, 170), at(ui, 220.3, 180.2))
    assert text(ui) == FILES["main.scene"].replace("200, 200", "250, 210")
    with ui.holding("ctrl"):
        ui.drag(at(ui, 250, 210) + Vec2(50, 0), at(ui, 290, 300) + Vec2(50, 0))
    assert "vec2(288, 210)" in text(ui)
    pivot = at(ui, 288, 210)
    ui.press("r")
    ui.drag(pivot + Vec2(70, 0), pivot + Vec2(142, 0))
    assert "scale = vec2(2, 1)" in text(ui)
    ui.press("e")
    ui.click("Snap")
    ui.drag(pivot + Vec2(72, 0), pivot + Vec2(3, 72))
    assert "rotation = 90" in text(ui) and len(ui.documents.history.done) == 4
    assert ui.editor.scene_panel.stage.scene is scene and scene.find("Box").rotation == 90
    ui.press("ctrl+z")
    assert scene.find("Box").rotation == 0


def test_the_wheel_zooms_around_the_pointer_and_the_middle_button_pans(ui):
    point = at(ui, 200, 200)
    ui.scroll(point, 3)
    assert at(ui, 200, 200) == pytest.approx(point, abs=1.5)
    ui.drag(point, point + Vec2(40, 0), button=2)
    assert at(ui, 200, 200) == pytest.approx(point + Vec2(40, 0), abs=1.5)


def test_an_edit_reaches_the_live_component_and_validates_it(ui):
    ui.click("object Brain")
    ruler = ui.editor.scene_panel.stage.objects["Brain",].components[1]
    enter(ui, "Ruler.length", "12.3")
    assert "Ruler { length = 12.3 }" in text(ui) and ruler._seen == (10, 12.3)
    start = ui.point("Ruler.length")
    ui.drag(start, (start[0] + 40, start[1]))
    assert ruler.length == round(ruler.length, 1) > 13 and len(ui.documents.history.done) == 2
    assert f"length = {ruler.length:g} }}" in text(ui) and len(ruler._seen) > 4
    ui.click("Reset Ruler.length")
    assert text(ui) == FILES["main.scene"] and ruler._seen[-1] == 10
    ui.click("has Ruler.limit")
    assert "limit = 0" in text(ui)


def test_each_type_of_prop_has_its_widget(ui):
    ui.click("object Brain")
    ui.menu("Script.mood", "Angry", "Script.target", "Coin/Face")
    ui.menu("Add to Script.waves", "Add to Script.prices")
    enter(ui, "Script.waves[0].count", "4")
    enter(ui, "Script.prices key 0", "axe")
    ui.drag("file a.png", "Script.look")
    for written in (
        "mood = Mood.Angry",
        'target = ref("Coin/Face")',
        "waves = [Wave(count = 4, delay = 0)]",
        'prices = {"axe": 0}',
        'look = "a.png"',
    ):
        assert written in text(ui)
    ui.drag("object Box", "Script.target")
    assert 'target = ref("Box")' in text(ui)
    assert ui.editor.project.template("main.scene").errors == []


def test_a_name_that_is_being_typed_is_kept_when_another_object_is_chosen(ui):
    ui.click("object Box")
    ui.click("name")
    ui.type("Crate")
    ui.click(at(ui, 600, 400))
    assert "object Crate {" in text(ui) and selection(ui) == [("Brain",)]


def test_a_hook_takes_a_new_graph_or_a_func(ui):
    ui.click("object Menu")
    ui.menu("Button.on_clicked", "brain.graph:shout")
    enter(ui, "Button.on_clicked.times", "3")
    assert 'on_clicked = graph("brain.graph:shout", times = 3)' in text(ui)
    ui.click("object Box")
    ui.click("New graph for Shape.on_component_update")
    assert 'on_component_update = "box.graph"' in text(ui)
    assert ui.documents.text("box.graph").startswith("on update")
    assert [tab.key for tab in ui.editor.tabs] == ["box.graph"]
    assert ui.editor.project.template("main.scene").errors == []


def test_components_are_added_by_search_and_removed(ui):
    ui.click("object Box")
    ui.click("Add component")
    ui.type("coll\n")
    assert "    Collider {" in text(ui)
    ui.menu("Collider menu", "Remove")
    assert text(ui) == FILES["main.scene"]
    ui.menu("Add component", "Add New graph")
    assert 'graph = "box.graph"' in text(ui) and ui.documents.exists("box.graph")


def test_components_are_listed_by_what_they_are_for(ui):
    ui.menu("object Box", "Add component")
    names = ["Add New graph", "Add Script", "Add Sprite", "Add Body", "Add Bar", "Add Ruler"]
    assert sorted(names, key=lambda name: ui.rect(name)[1]) == names


def test_the_edit_menu_works_on_the_selected_objects(ui):
    ui.menu("object Box", "Edit", "Duplicate")
    assert selection(ui) == [("Box2",)]
    ui.menu("Edit", "Delete")
    assert text(ui) == FILES["main.scene"]


def test_a_prefab_leads_back_to_its_scene(ui):
    assert not ui.has("Back to the scene")
    ui.double_click("file coin.prefab")
    ui.click("Back to the scene")
    assert ui.has("object Box") and not ui.has("Back to the scene")


def test_a_graph_dropped_on_an_object_selects_it(ui):
    ui.documents.change("New", {"a.graph": "on start { }"})
    ui.menu("object Brain")
    ui.drag("file a.graph", "object Box")
    assert selection(ui) == [("Box",)] and ui.editor.status.text == "Box now runs a.graph"


def test_files_are_dropped_into_the_viewport_and_an_object_becomes_a_prefab(ui):
    ui.drag("file a.png", at(ui, 500, 200))
    assert 'image = "a.png"' in text(ui) and selection(ui) == [("A",)]
    ui.drag("file coin.prefab", at(ui, 500, 100))
    assert 'object Coin2 from "coin.prefab"' in text(ui)
    ui.right_click(at(ui, 170, 170))
    ui.click("Make a prefab...")
    ui.press("enter")
    assert 'object Box from "box.prefab"' in text(ui)


def test_a_scene_with_errors_shows_the_rest_and_can_be_mended(ui):
    broken = FILES["main.scene"].replace("Ruler { }", "Gone { a = 1 }").replace("size =", "sise =")
    ui.documents.change("Break", {"main.scene": broken})
    ui.click("object Brain")
    assert ui.has("first error") and ("Box",) in ui.editor.scene_panel.stage.objects
    ui.menu("Gone menu", "Remove", "object Box", "Reset Shape.sise")
    assert not ui.has("first error")
    ui.documents.change("Break", {"main.scene": "object {"})
    ui.settle()
    assert ui.has("first error") and not ui.has("object Box")


def test_a_dragged_value_goes_to_every_selected_object_as_an_override(ui):
    ui.click("object Box")
    with ui.holding("ctrl"):
        ui.click("object Coin")
    start = ui.point("object.rotation")
    ui.drag(start, (start[0] + 40, start[1]))
    turned = ui.editor.scene_panel.stage.objects["Box",].rotation
    assert turned > 0 and text(ui).count(f"rotation = {turned:g}") == 2
    assert len(ui.documents.history.done) == 1
    ui.right_click("label object.rotation")
    ui.click("Apply to the prefab")
    assert "rotation" in ui.documents.text("coin.prefab") and text(ui).count("rotation") == 1


def test_the_interface_is_drawn_where_the_game_would_show_it(tmp_path):
    scene = """
        object Eye { position = vec2(3000, 0); Camera { zoom = 2 } }
        object Go { Button { anchor = "top_left"; size = vec2(200, 90); color = color("#ff0000") } }
    """
    project = Project(write_project(tmp_path, {"main.scene": scene}))
    with virtual_display():
        from wireplay_engine.platform.renderer import Renderer, RenderTarget
        from wireplay_engine.platform.window import Window

        stage, eye = Stage(project, "main.scene"), Viewpoint(Vec2(2900, -50))
        stage.refresh()
        stage.scene.tick(0)
        pivot = survey(stage.scene, stage.objects, True)["Go",].pivot
        x, y = map(int, eye.to_screen(pivot, Vec2(400, 300)) + Vec2(30, 12))
        with Window("test", (400, 300)), Renderer() as renderer:
            target, reds = RenderTarget(400, 300), []
            for is_shown in (False, True):
                renderer.draw(stage.scene, target, eye, with_interface=is_shown)
                reds.append(target.pixels()[y, x, 0] > 200)
            target.close()
    assert reds == [False, True]


@pytest.mark.parametrize("folder", EXAMPLES, ids=lambda it: it.name)
def test_every_object_of_an_example_is_shown_and_looking_changes_nothing(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "game")
    with headless_editor(copy) as ui:
        session = ui.editor.service(SceneSession)
        for key in Project(copy).files.keys((".scene", ".prefab")):
            ui.open(key)
            assert ui.editor.scene_panel.stage.objects.keys() == session.outline.items.keys()
            for path in list(session.outline.items)[:8]:
                session.select([path])
                ui.frames()
        assert ui.documents.unsaved == []


@pytest.mark.parametrize(
    ("component", "shown", "hidden"),
    [
        ("Shape { radius = 3 }", {"size", "origin"}, {"radius", "points"}),
        ('Shape { kind = "polygon" }', {"points"}, {"size", "radius", "origin"}),
        ('Shape { radius = "wide" }', {"radius"}, {"points"}),
        ('Collider { shape = "circle"; trigger = true }', {"radius"}, {"size", "bounce"}),
        ('Body { kind = "kinematic" }', {"velocity"}, {"mass"}),
    ],
)
def test_fields_that_have_no_effect_are_hidden(tmp_path, component, shown, hidden):
    (tmp_path / "main.scene").write_text(f"object A {{ {component} }}\n")
    project, key = Project.find(tmp_path / "main.scene")
    described = Describer(project, key).describe(Change(project).outline(key).part(("A",), 0))
    assert {field.name for field in described.fields} & (shown | hidden) == shown
