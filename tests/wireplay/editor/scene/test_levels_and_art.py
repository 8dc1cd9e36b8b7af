from pathlib import Path

import pytest

from support.editor import headless_editor
from support.projects import png, write_project
from support.sheets import write_sheet
from wireplay import Animator, TileMap, Vec2
from wireplay.editor.art.importer import Importer
from wireplay.editor.files import commands
from wireplay.editor.scene.maps.session import MapSession
from wireplay.editor.scene.session import SceneSession

ART = Path(__file__).parents[4] / "examples" / "platformer" / "art"
FILES = {
    "game.toml": "[window]\nsize = [160, 96]\n",
    "art/tiles.png": png(48, 64),
    "coin.prefab": 'object Coin { Shape { size = vec2(10, 10) }; Script { graph = "coin.graph" } }',
    "coin.graph": "prop worth: int = 1\n\non start { self.rotation = worth }\n",
}


@pytest.fixture
def ui(tmp_path):
    with headless_editor(write_project(tmp_path / "game", FILES), (1400, 1300)) as driver:
        yield driver


@pytest.fixture
def painting(ui):
    ui.menu("File", "New tile map...", "Create")
    return ui


def at(ui, x, y):
    return tuple(ui.editor.scene_panel.to_screen((x, y)))


def cell(ui, column, row):
    return at(ui, 16 * column + 8, 16 * row + 8)


def live(ui):
    return ui.editor.service(MapSession).staged


def rows(ui, layer=0):
    cells = live(ui).map.layers[layer].cells
    return ["".join(f"{cells.at(x, y):x}" for x in range(6)).replace("0", ".") for y in range(4)]


def test_painting_with_each_tool_undoing_and_playing_it_unsaved(painting):
    ui = painting
    ui.click(cell(ui, 0, 0))
    assert "choose a tile" in ui.editor.status.text
    ui.drag("tile 0", "tile 1")
    ui.drag(cell(ui, 0, 0), cell(ui, 2, 0), steps=1)
    ui.menu("Rectangle", "tile 2")
    ui.drag(cell(ui, 4, 3), cell(ui, 1, 1), steps=2)
    ui.press("e")
    ui.click(cell(ui, 2, 2))
    with ui.holding("alt"):
        ui.click(cell(ui, 1, 0))
    ui.press("g")
    ui.click(cell(ui, 0, 3))
    assert rows(ui) == ["121222", "233332", "23.332", "233332"]
    ui.press("ctrl+z", "ctrl+z")
    assert rows(ui) == ["1212..", ".3333.", ".3333.", ".3333."]
    ui.press("f5")
    tiles = ui.editor.session.scene.find("Level").get_component(TileMap)
    assert tiles.is_solid_at(Vec2(1, 1)) and not tiles.is_solid_at(Vec2(0, 1))
    assert not (ui.editor.project.root / "maps").exists()
    ui.click("tab Scene")
    ui.click(cell(ui, 0, 3))  # the fill again, which the running game takes
    ui.click("tab Game")
    ui.until(lambda: tiles.is_solid_at(Vec2(0, 1)))


def test_f_frames_the_selection_while_the_pointer_is_over_the_viewport(painting):
    ui = painting
    ui.menu("Done", "file game.toml")
    ui.move("panel Scene")
    ui.press("f")
    assert ui.editor.scene_panel.eye.center == (160, 48)  # of the map, which is two screens wide


def test_a_terrain_a_layer_and_a_tiles_collision(painting):
    ui = painting
    ui.drag("tile 0", "tile 8")
    ui.menu("Make a terrain of these", "New layer", "Tile layer", "Rectangle")
    ui.drag(cell(ui, 1, 1), cell(ui, 4, 3), steps=1)
    assert rows(ui, 1) == ["......", ".1223.", ".4556.", ".7889."]
    ui.menu("Edit the tiles' collision", "tileset tile 1", "Top half", "One way")
    _, top, right, bottom = ui.rect("large tile")
    ui.drag((right, (top + bottom) / 2), (right, top + (bottom - top) / 4), steps=1)
    ui.click("tab Scene")
    tile = live(ui).map.tiles[2]
    assert tile.settings == {"one_way": True} and tile.shapes[0].convex.bounds() == (0, 0, 16, 4)
    commands.move(ui.editor, "art/tiles.png", "ground.png")
    ui.settle()
    assert live(ui).map.tiles[2].image == "ground.png"


def test_placing_moving_and_setting_a_maps_objects(painting):
    ui = painting
    ui.menu("Objects", "card coin.prefab")
    ui.drag(cell(ui, 2, 2), cell(ui, 4, 2), steps=1)
    ui.click("Done")
    ui.drag(cell(ui, 3, 2), cell(ui, 3, 4), steps=2)  # which takes the map up again
    ui.click("map object.worth")
    ui.type("5\n")
    ui.click(cell(ui, 2, 2))
    ui.press("delete")
    stand_ins = live(ui).component.game_object.children
    assert sorted(it.position for it in stand_ins) == [(56, 72), (72, 40)]
    ui.press("f5")
    ui.frames(2)
    coins = ui.editor.session.scene.find("Level/Map Objects").children
    assert [(it.position, it.rotation) for it in coins] == [
        ((56, 72), 5),
        ((72, 40), 1),
    ]


def test_resizing_at_the_left_keeps_the_tiles_in_their_place(painting):
    ui = painting
    ui.menu("tile 0", cell(ui, 1, 1), "Resize the map", "Columns")
    ui.type("23\n")
    ui.menu("right", "Resize")
    assert live(ui).component.tile_at(live(ui).component.world_to_cell(Vec2(24, 24))) == 1
    assert live(ui).component.top_left == (-48, 0)


def test_a_wrong_tile_size_is_corrected(painting):
    ui = painting
    ui.menu("Change the tile size", "Tile width")
    ui.type("8\n")
    ui.click("Change")
    assert live(ui).map.lattice.size == (8, 8) and ui.has("tile 47")


def test_a_dropped_sheet_is_sliced_animated_and_given_a_collider(ui):
    ui.move(at(ui, 80, 48))
    ui.editor.service(Importer).drop([ART / "fox.png"])
    ui.frames(6)
    assert (ui.editor.project.root / "art/fox.png").exists()
    ui.menu("Slice and animate", "Find the frames", "frame 1", "frame 0", "New clip")
    ui.type("walk\n")
    ui.drag("frame 2", "frame 5", steps=1)
    ui.drag("clip frame 0", "clip frame 2", steps=2)
    ui.right_click("clip frame 3")
    ui.menu("Plays from the start", "tab Scene", "Sprite heading", "Add component")
    ui.type("collider\n")
    fox = ui.editor.scene_panel.stage.objects["Fox",]
    animator, width = fox.get_component(Animator), fox.components[-1].size.x
    assert (animator.clips, animator.clip) == ({"idle": [1, 0], "walk": [3, 4, 2]}, "walk")
    assert fox.position == (80, 48) and 12 < width < 24
    x, y = ui.point("handle Collider right")
    ui.drag((x, y), (x + 10 * ui.editor.scene_panel.eye.zoom, y), steps=2)
    assert f"size = vec2({width + 10:g}, " in ui.documents.text("main.scene")
    while ui.documents.undo_label:
        ui.press("ctrl+z")
    assert not (ui.editor.project.root / "art/fox.png").exists() and not ui.has("tab art/fox.png")
    assert not ui.editor.service(SceneSession).outline.items


def test_the_import_dialog_and_show_in_folder(ui, monkeypatch):
    launched = []
    monkeypatch.setattr("wireplay.editor.state.desktop.launch", launched.append)
    ui.press("ctrl+i")
    ui.click("Path")
    ui.type(f"{ART / 'coin.png'}\n")
    ui.click("Show thumbnails")
    ui.right_click("card art/coin.png")
    ui.click("Show in folder")
    assert str(ui.editor.project.root / "art") in launched[0][-1]


def test_a_damaged_map_shows_its_error_until_it_is_mended(painting):
    ui, key = painting, "maps/level.tmx"
    ui.documents.change("Type", {key: ui.documents.text(key)[:-9]})
    ui.settle()
    assert ui.has("first error") and not ui.has("Brush")
    ui.press("ctrl+z")
    assert not ui.has("first error") and ui.has("Brush")


def test_a_pictures_tab_leads_to_the_prefab_that_shows_it(ui):
    prefab = 'object Gem { Sprite { image = "art/tiles.png" } }\n'
    ui.documents.change("New", {"gem.prefab": prefab})
    ui.open("art/tiles.png")
    ui.menu("Edit gem.prefab", "Columns")
    ui.type("3\n")
    assert "columns = 3" in ui.documents.text("gem.prefab")


def test_a_json_sheet_opens_as_frames_and_its_tags_are_clips(ui, tmp_path):
    ui.editor.service(Importer).run([tmp_path / write_sheet(tmp_path, tags=[("go", 0, 2)])])
    ui.settle()
    ui.double_click("file art/hero.json")
    ui.menu("Add it to the scene", "clip go", "Plays from the start", "tab Scene")
    assert ui.editor.scene_panel.stage.objects["Hero",].get_component(Animator).clip == "go"
