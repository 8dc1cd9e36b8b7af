import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageStat

from support.display import screen as screen
from support.doc_pictures import IMAGES, draw_all


def test_the_pictures_of_graphs_are_current(tmp_path):
    stale = [
        name
        for name in draw_all(tmp_path)
        if (tmp_path / name).read_text("utf-8") != (IMAGES / name).read_text("utf-8")
    ]
    assert not stale, "run `python tests/support/doc_pictures.py`"


@pytest.mark.slow
def test_the_pictures_of_level_editing_are_current(screen, tmp_path):
    script = Path(__file__).parent / "support" / "level_pictures.py"
    subprocess.run([sys.executable, script, tmp_path], check=True)
    for kept in IMAGES.glob("levels-*.png"):
        old, new = (Image.open(it).convert("L") for it in (kept, tmp_path / kept.name))
        # Drivers round a little differently.
        is_alike = ImageStat.Stat(ImageChops.difference(old, new)).mean[0] < 2
        assert old.size == new.size and is_alike, "run `python tests/support/level_pictures.py`"
