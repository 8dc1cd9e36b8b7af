"""A random scene that is saved and loaded plays on as the uninterrupted one did."""

import pytest

from support.random_programs.files import Program
from support.random_programs.player import first_difference
from support.random_programs.saving import Reloaded, Watched


def reloaded_like_the_plain_play(seed, tier):
    plain = Watched(Program(seed), seed, "python")
    reloaded = Reloaded(Program(seed), seed, tier, plain.stage.library)
    assert not (difference := first_difference(plain.history, reloaded.history)), difference
    assert reloaded.faults == []
    return reloaded.loads


@pytest.mark.parametrize("seed", range(3))
def test_on_the_python_tier(seed, caplog):
    assert reloaded_like_the_plain_play(seed, "python") > 0
    assert "saved game" not in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_in_machine_code(seed):
    assert reloaded_like_the_plain_play(seed, "native") > 0
