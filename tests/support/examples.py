"""The example games, for tests that play each of them for thousands of frames."""

import os
import shutil
from pathlib import Path

import pytest

EXAMPLES = sorted(each.parent for each in Path(__file__).parents[2].glob("examples/*/game.toml"))

every_example = pytest.mark.parametrize("folder", EXAMPLES, ids=lambda folder: folder.name)


def affordable(folder, scratch):
    """The Python tier takes many minutes over the whole swarm, so a copy has a hundredth of it.

    Set WIREPLAY_FULL_SIZE=1 to play it as it ships.
    """
    if folder.name != "swarm" or os.environ.get("WIREPLAY_FULL_SIZE"):
        return folder
    copy = Path(shutil.copytree(folder, scratch / folder.name))
    graph = copy / "graphs" / "swarm.graph"
    text = graph.read_text(encoding="utf-8")
    assert "count: int = 20000" in text
    graph.write_text(text.replace("count: int = 20000", "count: int = 200"), encoding="utf-8")
    return copy
