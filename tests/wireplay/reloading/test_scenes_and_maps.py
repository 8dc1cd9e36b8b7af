from support.live_games import live_game, with_texts
from support.projects import png, write_project
from wireplay.project.project import Project
from wireplay.recording.frames import Start
from wireplay.recording.timeline import Timeline
from wireplay.reloading.versions import frozen
from wireplay_engine.rendering.view import View
from wireplay_engine.tilemaps.tile_map import TileMap

LOUD = """prop target: object = none
prop items: list[int] = []
on start { log("start {self.name}") }
on destroy { log("destroy {self.name}") }"""


def scene(*lines):
    return {"main.scene": "\n".join(lines)}


def loud(name, props=""):
    return f'object {name} {{ Script {{ graph = "loud.graph"; {props} }} }}'


def coin(x):
    return f"object Coin {{ position = vec2({x}, 0) }}"


def start(folder, files):
    game = live_game(folder, {"loud.graph": LOUD} | files)
    game.step()
    game.log.clear()
    return game


def test_added_objects_start_removed_ones_are_destroyed_and_the_rest_play_on(tmp_path):
    game = start(tmp_path, scene(loud("A"), loud("B", "items = [1]")))
    first = game.find("A")
    assert not game.save(scene(loud("A"), "object C { position = vec2(1, 1);", loud("D"), "}"))
    game.step()
    assert sorted(game.log) == ["destroy B", "start D"]
    assert game.find("A") is first and game.find("D").parent.name == "C"


def test_a_value_follows_the_file_unless_the_game_has_changed_it(tmp_path):
    def level(n):
        values = f'position = vec2({n}, 0); tags = ["t{n}"]; Shape {{ layer = {n} }}'
        return scene(f"scene {{ background = color({n / 4}, 0, 0) }}", f"object A {{ {values} }}")

    game = start(tmp_path, level(1))
    it = game.find("A")
    it.tags = [*it.tags, "own"]
    game.save(level(2))
    assert (it.position.x, sorted(it.tags), game.component(it, "Shape").layer) == (
        2,
        ["own", "t2"],
        2,
    )
    assert game.scene.services[View].background.r == 0.5
    it.position = (7, 7)
    game.save(level(3))
    assert (it.position.x, game.component(it, "Shape").layer) == (7, 3)


def test_what_the_game_destroyed_stays_so_among_namesakes(tmp_path):
    game = start(tmp_path, scene(*map(coin, (1, 2, 3, 4))))
    game.scene.objects[2].destroy()
    game.step()
    game.save(scene(*map(coin, (2, 3, 40, 5))))
    game.step()
    assert sorted(it.position.x for it in game.scene.objects) == [2, 5, 40]


def test_a_renamed_object_is_the_same_one_and_refs_and_lists_follow(tmp_path):
    game = start(tmp_path, scene(loud("A", 'target = ref("B"); items = [1]'), "object B {}"))
    it = game.graph("A")
    game.save(
        scene(
            loud("Z", 'target = ref("C"); items = [1, 2]'),
            "object B {}",
            coin(1).replace("Coin", "C"),
        )
    )
    game.step()
    assert (game.graph("Z"), it.target.name, it.items, game.log) == (it, "C", [1, 2], [])


def test_components_children_and_hooks_come_and_go_in_every_copy_of_a_prefab(tmp_path):
    def prefab(inside):
        return {"a.prefab": f"object Thing {{ {inside} }}"}

    files = scene('object A from "a.prefab" {}') | {"tick.graph": 'on update { log("tick") }'}
    game = start(tmp_path, files | prefab("Shape {}; Collider {}; object Old { Sprite {} }"))
    copies = [game.find("A"), game.spawn("a.prefab")]
    hooked = 'Shape { on_component_update = "tick.graph" }'
    assert not game.save(prefab(f"{hooked}; Sprite {{}}; {loud('New')}"))
    game.step()
    for each in copies:
        assert [type(it).__name__ for it in each.components] == ["Shape", "Sprite"]
        assert [it.name for it in each.children] == ["New"]
    assert sorted(game.log) == ["start New", "start New", "tick", "tick"]
    game.log.clear()
    game.save(prefab("Shape {}"))
    game.step()
    assert game.log == ["destroy New"] * 2


def test_only_the_scene_that_is_playing_holds_an_edit_back(tmp_path):
    other = {"other.scene": loud("B", "items = [1]")}
    game = start(tmp_path, scene(loud("A", "target = none")) | other)
    assert game.save({"loud.graph": LOUD.replace("target", "aim")}) == ["main.scene"]
    assert game.save({"loud.graph": LOUD.replace("items", "things")}) == []
    assert game.save(scene("object A {")) == ["main.scene"]
    assert game.graph("A").things == []


def test_an_edit_that_breaks_a_prefab_which_is_yet_to_be_spawned_waits(tmp_path):
    files = {"lib.graph": "global score = 0", "far.graph": "on update { score += 1 }"}
    game = start(tmp_path, files | {"b.prefab": loud("B", "items = [1]")})
    assert game.save({"loud.graph": LOUD.replace("items", "things")}) == ["b.prefab"]
    assert game.save({"loud.graph": LOUD}) == []
    assert game.save({"lib.graph": "global points = 0"}) == ["far.graph"]


def tiled(cells, *objects):
    entries = "".join(
        f'<object id="{id}" x="{x}" y="0"><properties><property name="prefab" value="c.prefab"/>'
        "</properties></object>"
        for id, x in objects
    )
    return f"""<map orientation="orthogonal" width="3" height="1" tilewidth="2" tileheight="2">
<tileset firstgid="1" source="t.tsx"/>
<layer name="Ground" width="3" height="1"><data encoding="csv">{cells}</data></layer>
<objectgroup>{entries}</objectgroup></map>"""


TILESET = """<tileset tilewidth="2" tileheight="2" tilecount="2" columns="2">
<image source="t.png" width="4" height="2"/>
<tile id="0"><properties><property name="collision" type="bool" value="true"/></properties></tile>
</tileset>"""
LEVEL = scene('object Level { TileMap { file = "m.tmx" } }') | {
    "m.tmx": tiled("1,0,0", (1, 10), (2, 20), (3, 30), (4, 40)),
    "t.tsx": TILESET,
    "t.png": png(4, 2),
    "c.prefab": "object Coin {}",
}


def test_a_map_takes_its_new_tiles_and_objects_and_keeps_what_the_game_did(tmp_path):
    game = start(tmp_path, LEVEL)
    level = game.find("Level").get_component(TileMap)
    coins = game.find("Level/Map Objects").children
    level.set_tile((2, 0), 2)
    coins[0].destroy()
    coins[1].position = (21, 0)
    assert not game.save({"m.tmx": tiled("0,1,0", (1, 11), (2, 22), (3, 33), (5, 50))})
    game.step()
    assert [level.tile_at((x, 0)) for x in range(3)] == [0, 1, 2]
    assert [it.position.x for it in game.find("Level/Map Objects").children] == [21, 33, 50]
    assert level.is_solid_at((1, 0))
    assert not game.save({"t.tsx": TILESET.replace("true", "false")})
    assert not level.is_solid_at((1, 0))
    assert game.save({"m.tmx": "<map"}) == ["m.tmx"]
    assert level.tile_at((1, 0)) == 1


def test_going_back_past_edits_of_a_scene_and_a_map_undoes_them(tmp_path):
    timeline = Timeline(frozen(Project(write_project(tmp_path, LEVEL))), Start("main.scene", 1))
    timeline.begin()

    def seen():
        level = timeline.scene.find("Level").get_component(TileMap)
        return level.tile_at((0, 0)), len(timeline.scene.objects)

    added = scene(LEVEL["main.scene"], coin(1))
    for edit in (added, {"m.tmx": tiled("2,0,0", (1, 10))}, {}):
        for _ in range(130):
            timeline.tick(0.01)
        timeline.reload(with_texts(timeline.project, edit))
    for frame, expected in ((125, (1, 6)), (255, (1, 7)), (385, (2, 4)), (135, (1, 7))):
        timeline.go_to(frame)
        assert (seen(), timeline.drift) == (expected, None)
