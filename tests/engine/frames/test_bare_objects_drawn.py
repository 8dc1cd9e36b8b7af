# ruff: noqa: F811
from support.frames import renderer  # noqa: F401
from support.projects import write_project
from wireplay import load_game

FILES = {
    "game.toml": "[window]\nsize = [100, 100]\n",
    "main.scene": """scene { ambient = color("#404040") }
        object Wheel { position = vec2(50, 50); Script { graph = "wheel.graph" } }""",
    "wheel.graph": """on update {
        self.rotation += 25
        spawn("spark.prefab", vec2(5 * time.frame, 0), parent = self, props = {heat: random(0, 1)})
    }""",
    "spark.prefab": """object Spark {
        Shape { kind = "circle"; radius = 6 }
        Shape { size = vec2(20, 2) }
        Effect { graph = "glow.graph" }
        Particles { start_burst = 3; speed = 40 }
        object Lamp { Light { radius = 25 } }
        object Hidden { active = false; Shape { size = vec2(90, 90) } }
    }""",
    "glow.graph": """prop heat = 0.0
        on pixel { pixel.color.g = heat }
        on start { wait_frames(5); self.destroy() }""",
}


def test_bare_objects_are_drawn_as_ordinary_ones_and_stay_bare(renderer, tmp_path):
    from wireplay_engine.platform.renderer import RenderTarget

    folder, target, pictures = write_project(tmp_path, FILES), RenderTarget(100, 100), []
    for tier in ("python", "native"):
        scene = load_game(folder, strict=True, tier=tier)
        for _ in range(9):
            scene.tick(0.05)
            renderer.draw(scene, target)
        pictures.append(target.pixels())
    target.close()
    assert (pictures[0] == pictures[1]).all() and pictures[0].std() > 10
    assert [str(it) for it in scene.tables["objects"].owners if it] == ["Wheel"]
    assert len(scene.objects) > 12
