from pathlib import Path

from wireplay import Picture, load_game
from wireplay_engine.rendering.image_users import user_of_image
from wireplay_engine.tilemaps.tile_map import TileMap

PLATFORMER = Path(__file__).parents[3] / "examples" / "platformer"


def test_an_image_of_a_map_or_a_picture_leads_to_its_component():
    scene = load_game(PLATFORMER, headless=True)
    (level,) = [it for each in scene.objects for it in each.get_components(TileMap)]
    logo = scene.create_object().add_component(Picture, image="art/other.png")
    assert user_of_image(scene, level._loaded().images[0]) is level
    assert user_of_image(scene, "art/other.png") is logo
    assert user_of_image(scene, "art/unused.png") is None
