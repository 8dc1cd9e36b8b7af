import pytest

from support.examples import affordable, every_example
from support.projects import run_wireplay
from support.recordings import record


@pytest.mark.slow
@every_example
def test_an_example_replays_in_a_new_process_on_both_tiers(folder, tmp_path):
    example, path = affordable(folder, tmp_path), tmp_path / "play.replay"
    assert record(example, path, 3000, tier="native") == []
    for tier, hash_seed in (("python", "1"), ("native", "2")):
        options = "--headless", "--tier", tier, "--game", example
        result = run_wireplay("replay", path, *options, PYTHONHASHSEED=hash_seed, timeout=1800)
        assert result.stderr == "Replayed 3,000 frames, the same as recorded.\n"
