"""Small scenes from text, drawn into arrays."""

import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from support.display import unavailable, virtual_display
from support.projects import write_project
from wireplay import load_game

ES_HEAD = "#version 300 es\n" + "".join(
    f"precision highp {kind};\n" for kind in ("float", "int", "sampler2D")
)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


@pytest.fixture(scope="module")
def renderer():
    from wireplay_engine.platform.renderer import Renderer
    from wireplay_engine.platform.window import Window

    with virtual_display(), Window(limit_fps=False), Renderer() as renderer:
        yield renderer


@pytest.fixture
def shown(renderer, tmp_path):
    """Gives a `Shown` of a scene's text, and of graphs by their names."""
    return lambda text, **graphs: Shown(renderer, tmp_path, text, graphs)


class Shown:
    """A 100 by 100 scene on black. quarters.png is red, green over blue, white, 20 a side."""

    def __init__(self, renderer, folder, text, graphs):
        quarters = np.uint8([[RED, GREEN], [BLUE, WHITE]]).repeat(10, 0).repeat(10, 1)
        Image.fromarray(quarters).save(folder / "quarters.png")
        files = {f"{name}.graph": graph for name, graph in graphs.items()}
        files["game.toml"] = "[window]\nsize = [100, 100]\npixel_art = true\n"
        settings = "" if text.startswith("scene") else 'scene { background = color("black") }\n'
        files["main.scene"] = settings + text
        self.renderer, self.folder = renderer, write_project(folder, files)
        self.scene = load_game(folder, tier="python")
        self.scene.tick(0.125)

    def pixels(self, size=(100, 100), **options):
        from wireplay_engine.platform.renderer import RenderTarget

        target = RenderTarget(*size)
        self.renderer.draw(self.scene, target, **options)
        pixels = target.pixels().astype(int)
        target.close()
        return pixels

    def colors(self, *points, **options):
        pixels = self.pixels(**options)
        return [tuple(pixels[y, x].tolist()) for x, y in points]

    @property
    def errors(self):
        return [str(error) for error in self.scene.errors]


def require_valid_glsl(programs, folder):
    """Each pair of a vertex and a fragment shader, as GLSL 3.30 and as ES 3.00."""
    if not shutil.which("glslangValidator"):
        unavailable("checking shaders needs glslangValidator, from glslang-tools")
    files = []
    for number, pair in enumerate(programs):
        for name, head in (("desktop", "#version 330\n"), ("es", ES_HEAD)):
            for ending, text in zip(("vert", "frag"), pair, strict=True):
                files.append(folder / f"{name}{number}.{ending}")
                files[-1].write_text(head + text, encoding="ascii")
    done = subprocess.run(["glslangValidator", *files], capture_output=True, text=True)
    assert done.returncode == 0 and "WARNING" not in done.stdout, done.stdout[-3000:]
