from support.projects import png, write_project
from wireplay.testing import Game

MAP = """<map orientation="orthogonal" width="1" height="1" tilewidth="2" tileheight="2">
<tileset firstgid="1" tilewidth="2" tileheight="2" tilecount="1" columns="1">
<image source="t.png" width="2" height="2"/>
<tile id="0"><properties>
<property name="collision" type="bool" value="true"/><property name="cost" type="int" value="7"/>
</properties></tile></tileset>
<objectgroup><object id="1" name="Chest" gid="1" x="0" y="2">
<properties><property name="prefab" value="chest.prefab"/></properties>
</object></objectgroup></map>"""


def test_a_solid_tile_gives_its_prefab_only_the_settings_that_it_takes(tmp_path):
    files = {
        "main.scene": 'object Level { TileMap { file = "m.tmx" } }',
        "chest.prefab": 'object Chest { Script { graph = "chest.graph" } }',
        "chest.graph": "prop cost = 0\non start { log(cost) }",
        "m.tmx": MAP,
        "t.png": png(2, 2),
    }
    game = Game(write_project(tmp_path, files))
    assert game.graph("Chest").cost == 7
