"""Looking through a value's parts, as the operators do."""

import math
import random

from wireplay_graphs.sequences import has_nan, parts_in


def test_each_part_is_met_once_however_it_is_shared():
    for seed in range(100):
        chance = random.Random(seed)
        holders = [[], *(chance.choice([list, dict])() for _ in range(10))]
        for at, holder in enumerate(holders):
            entry = (f"in {at}", holders[(at + 1) % len(holders)], chance.choice(holders))
            holder.append(entry) if isinstance(holder, list) else holder.update({at: entry})
        texts = [it for it in parts_in(holders[0]) if isinstance(it, str)]
        assert sorted(texts) == sorted(f"in {at}" for at in range(len(holders)))


def test_a_list_of_numbers_may_stay_closed():
    assert list(parts_in([1, 2], opens_numbers=False)) == [[1, 2]]


def test_a_nan_is_found_at_any_depth():
    value = innermost = [1.0]
    for _ in range(5000):
        value = [{"next": (0.0, value)}]
    assert not has_nan(value)
    innermost.append(math.nan)
    assert has_nan(value)
