from pathlib import Path

import pytest

from support.projects import run_wireplay
from support.recordings import record

EXAMPLES = sorted(it.parent for it in (Path(__file__).parents[3] / "examples").glob("*/game.toml"))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda it: it.name)
def test_an_example_replays_in_a_new_process_on_both_tiers(example, tmp_path):
    path = tmp_path / "play.replay"
    assert record(example, path, 3000, tier="native") == []
    for tier, hash_seed in (("python", "1"), ("native", "2")):
        options = "--headless", "--tier", tier, "--game", example
        result = run_wireplay("replay", path, *options, PYTHONHASHSEED=hash_seed, timeout=1800)
        assert result.stderr == "Replayed 3,000 frames, the same as recorded.\n"
