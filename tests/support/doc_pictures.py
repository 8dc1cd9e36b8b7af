"""Where the docs' pictures of graphs come from. Run this file to draw them again."""

import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
IMAGES = ROOT / "docs" / "images"

_GRAPHS = ROOT / "tests/wireplay/drawing/graphs"
_COMMANDS = {
    "readme-graph.svg": ("draw", ROOT / "examples/pong/graphs/paddle.graph", "--only", "update"),
    "paddle-graph.svg": ("draw", _GRAPHS / "paddle_before.graph"),
    "paddle-diff.svg": ("diff", "HEAD", "paddle.graph"),
}


def draw_all(into):
    """Gives the files' names."""
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        shutil.copy(_GRAPHS / "paddle_before.graph", Path(folder, "paddle.graph"))
        run("git", "init", "-q", "-b", "main")
        run("git", "add", "paddle.graph")
        settings = ("user.name=Test", "user.email=test@example.com", "commit.gpgsign=false")
        run("git", *(part for each in settings for part in ("-c", each)), "commit", "-m", "Start")
        shutil.copy(_GRAPHS / "paddle.graph", folder)
        for name, arguments in _COMMANDS.items():
            run(sys.executable, "-m", "wireplay", *arguments, "-o", into / name)
    return [*_COMMANDS, *_draw_recipes(into)]


def _draw_recipes(into):
    from support.doc_examples import blocks_of, project_for
    from wireplay.cli import main

    graphs = [it for it in blocks_of(ROOT / "docs/recipes.md") if it.language == "graph"]
    names = [f"recipes/{Path(it.file).stem}.svg" for it in graphs]
    (into / "recipes").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        project = project_for(graphs[0], Path(folder))
        for block, name in zip(graphs, names, strict=True):
            with suppress(SystemExit):
                main(["draw", str(project / block.file), "-o", str(into / name)])
    return names


if __name__ == "__main__":
    sys.path[0] = str(ROOT / "tests")
    draw_all(IMAGES)
