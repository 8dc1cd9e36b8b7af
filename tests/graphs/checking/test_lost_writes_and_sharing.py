"""Graphs that run, but not as they read. ¶ marks where the warning goes."""

import pytest

from support.graphs import problems_of
from wireplay_graphs.problems import Code

TOP = """record Mob { hp: int = 3, at: vec2 = vec2(), bag: list[int] = [] }
const ROW = [0, 0]
var mobs = [Mob()]
var boss = Mob()
var by_name = {"a": Mob()}
var numbers = [1, 2]
var grid = [[0]]
var total = 0
"""


def problems_in(text):
    is_body = not text.startswith(("func ", "var "))
    text = TOP + (f"on start {{ {text} }}" if is_body else text)
    return problems_of(text.replace("¶", "")), text.splitlines()[-1].find("¶") + 1


def assert_warns(text, words, code):
    (problem,), column = problems_in(text)
    assert (problem.is_warning, problem.code, problem.place.column) == (True, code, column)
    assert words in problem.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("for m in mobs { ¶m.hp -= 1 }", "`for i, m in mobs` and assign `mobs[i].hp`"),
        ("for name, m in by_name { ¶m.hp -= 1 }", "assign `by_name[name].hp`"),
        ("for m in mobs { if m.hp > 0 { ¶m.hp = m.hp - 1 } }", "a copy of the item"),
        ("for m in mobs { ¶m.hp -= 1; if m.hp <= 0 { log(1) } }", "a copy of the item"),
        ("for m in mobs { log(m); ¶m.at.x += 1 }", "`mobs[i].at.x`"),
        ("for m in by_name.values() { ¶m.hp = 0 }", "assign `by_name[key].hp`"),
        ("for m in mobs { ¶m.bag = [1] }", "a copy of the item"),
        ("for m in mobs { tween(¶m.at.x, 5, 1) }", "a copy of the item"),
        ("for m in mobs { ¶m.hp = 0; loose { log(m) } }", "a copy of the item"),
        ("for n in numbers { ¶n *= 2 }", "assign `numbers[i]`"),
        ("for v in [vec2()] { ¶v.x = 1; log(v.y) }", "assign `items[i].x`"),
        ('for name in by_name { ¶name = "b" }', "is not used again"),
        ("let m = mobs[0]; ¶m.hp -= 1", "assign it back"),
        ("let m = boss; ¶m.hp -= 1", "assign it back"),
        ("let p = self.position; ¶p.x += 1", "assign it back"),
        ("let hp = boss.hp; ¶hp -= 1", "assign it back"),
        ("let m = Mob(); mobs.append(m); ¶m.hp = 9", "not read again"),
        ("func hurt(m: Mob) { ¶m.hp -= 1 }", "`return` it"),
        ("func empty(items: list[int]) { ¶items = [] }", "`return` it"),
        ("¶by_name.values()[0].hp = 1", "the copy that `values` gives"),
        ("¶sorted(numbers).append(1)", "the copy that `sorted` gives"),
        ("¶shuffled(numbers)[0] = 1", "the copy that `shuffled` gives"),
        ('let tags = self.tags; ¶tags.append("a")', "reads; use `add_tag`"),
        ('¶saved("best", numbers).append(1)', "and `save` it"),
        ('let best = saved("best", by_name); ¶best["a"].hp = 1', "and `save` it"),
        ('¶input.bindings("jump").append("z")', "give it to `input.bind`"),
        ('¶all_with_tag("enemy").clear()', "the copy that `all_with_tag` gives"),
    ],
)
def test_a_write_that_is_lost(text, words):
    assert_warns(text, words, Code.CHANGES_A_COPY)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("var cells = ¶repeat(repeat(0, 3), 3)", "every item is the same list"),
        ('log(¶repeat({"a": 1}, total))', "every item is the same map"),
        ("mobs = ¶repeat(Mob(), 3)", "has the same `bag`"),
        ("let row = [0]; grid = [row, ¶row]", "more than once"),
        ('log({"a": numbers, "b": ¶numbers})', "more than once"),
        ("let row = [0]; for i in range(3) { grid.append(¶row) }", "the same `row`"),
        ("for i in range(3) { grid[i] = ¶numbers }", "the same `numbers`"),
        ("let next = copy(grid); ¶next[0][0] = 1; grid = next", "changes the original too"),
        ("let next = copy(mobs); ¶next[0].bag.clear(); mobs = next", "changes the original too"),
    ],
)
def test_a_list_that_is_shared(text, words):
    assert_warns(text, words, Code.SHARED_LIST)


@pytest.mark.parametrize(
    "text",
    [
        "for i in range(length(mobs)) { mobs[i].hp -= 1 }",
        "for i in range(length(mobs)) { let m = mobs[i]; m.hp -= 1; mobs[i] = m }",
        "for m in copy(mobs) { m.hp -= 1; mobs.append(m) }",
        "for m in mobs { m.bag.append(1); m.bag[0] = 2; m.bag += [3] }",
        "for row in grid { row[0] = 1; row += [2] }",
        "for child in self.children { child.position.x += 1 }",
        "for v in [vec2()] { v.x += 1; total += int(v.x) }",
        "for n in numbers { n *= 2; total += n }",
        "let p = self.position; p.x += 1; self.position = p",
        "let n = total; while n > 0 { n -= 1 }",
        "let n = total; for i in range(3) { log(n); n += 1 }",
        "let n = total; node twice = n * 2; n += 1; log(twice)",
        "let n = total; fork { branch { wait_until(n > 0) }; branch { n = 1 } }",
        "let other = self; other = self.parent; other.position.x = 1",
        "let items = numbers; items = grid[0]; items.append(1)",
        "let at = total; at += 1; numbers[at] = 0",
        "func hurt(m: Mob) -> Mob { m.hp -= 1; return m }",
        "func power(m: Mob) -> int { m.hp *= 2; return m.hp }",
        "func fill(items: list[int]) { items += [1]; items.append(2) }",
        "let last = sorted(numbers).pop(); log(last)",
        "let mine = copy(numbers); grid.append(mine); mine.append(1)",
        "log(repeat(vec2(), 3)); log(repeat(self, 3)); log(repeat([0], 1))",
        "for i in range(3) { grid.append(repeat(0, 3)) }",
        "for i in range(3) { let row = [0]; grid.append(row) }",
        "let row = [0]; for i in range(3) { row = [i]; grid.append(row) }",
        "for row in copy(grid) { grid.append(row) }",
        "grid = [ROW, ROW]",
        'let best = saved("best", numbers); best.append(1); save("best", best)',
        'all_with_tag("enemy")[0].position.x = 1',
        'let it = all_with_tag("enemy").pop(); it.destroy()',
        "grid = []",
        "node row = [0]; grid = [row, row]",
        "let next = copy(grid); next[0] = copy(grid[0]); next[0][0] = 1; grid = next",
        "let next = copy(mobs); next[0].hp = 1; mobs = next",
    ],
)
def test_what_works_as_it_reads_gets_no_warning(text):
    assert problems_in(text)[0] == []
