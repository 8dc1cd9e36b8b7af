"""Programs, graphs and scripts written against a release keep working."""

import pytest

from support import surface


def test_nothing_that_was_promised_is_gone_or_renamed():
    promises = surface.promised(surface.FIXTURE.read_text())
    assert {("wireplay", "Component"), ("command run", "--headless")} <= promises
    assert surface.broken(promises, surface.offered()) == []


@pytest.mark.parametrize(
    ("today", "is_kept"),
    [
        (lambda a, b=1: None, True),
        (lambda a, b=1, c=2: None, True),
        (lambda a=0, b=1: None, True),
        (lambda a: None, False),
        (lambda a, b: None, False),
        (lambda a, c=1: None, False),
        (lambda a, c=2, b=1: None, False),
    ],
)
def test_only_additions_keep_a_signature(today, is_kept):
    offers = [("wireplay", surface.python_calls("f", today))]
    assert (surface.broken(surface.promised("wireplay: f(a, b?)"), offers) == []) == is_kept
