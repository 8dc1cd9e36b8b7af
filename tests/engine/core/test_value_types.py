import copy

import pytest

from wireplay import Color, Vec2


def test_changing_a_part_of_a_vector_says_what_to_do():
    with pytest.raises(AttributeError, match="assign a new one"):
        Vec2(1, 2).x += 1
    assert copy.deepcopy(Vec2(1, 2)) == Vec2(1, 2)


def test_an_unknown_colour_lists_the_names():
    with pytest.raises(ValueError, match="white, black"):
        Color.parse("gold")
