"""The pytest plugin. It imports the engine only when a test asks for `game`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from wireplay.project.project import Project
    from wireplay.testing.game import Game

_PROJECTS: pytest.StashKey[dict[Path, Project]] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("wireplay").addoption(
        "--game-tier",
        choices=("auto", "python", "native"),
        default="auto",
        help="How the graphs of the `game` fixture run.",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_PROJECTS] = {}
    config.addinivalue_line("markers", "game(scene, seed, tier, saves): how `game` starts.")


@pytest.fixture
def game(request: pytest.FixtureRequest) -> Iterator[Game]:
    """The project above the test's file, loaded with no window and with saves in memory."""
    from wireplay.project.project import Project
    from wireplay.testing.game import Game
    from wireplay_graphs.problems import GraphError

    options = {"tier": request.config.getoption("--game-tier")}
    for marker in reversed(list(request.node.iter_markers("game"))):
        options |= dict(zip(("scene",), marker.args, strict=False)) | dict(marker.kwargs)
    project, _ = Project.find(request.path.parent)
    project = request.config.stash[_PROJECTS].setdefault(project.root, project)
    try:
        loaded = Game(project, **options)
    except GraphError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    yield loaded
    loaded.close()
