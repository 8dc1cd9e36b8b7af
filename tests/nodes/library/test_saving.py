import json
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from support.graphs import Stage
from wireplay import Saves, node

TYPES = "enum Mode { Easy, Hard }\nrecord Entry { name: string, at: vec2 }\n"


def run_in(folder, body, types=TYPES, **options):
    stage = Stage(**options)
    stage.scene.services[Saves].open(folder)
    stage.add(f"{types}\non start {{ {body} }}")
    return stage.tick(), stage.errors


@pytest.mark.parametrize(
    ("value", "default"),
    [
        ("Mode.Hard", "Mode.Easy"),
        ('[Entry("a", vec2(1, 2))]', '[Entry("", vec2())]'),
        ('{"a": color("red")}', '{"": color("white")}'),
        ('image("a.png")', 'image("b.png")'),
        ("[3, 4]", "[0]"),
        ('{"a": 3}', '{"": 0}'),
        ("{3: [1.5], -1: []}", "{0: [0.0]}"),
        ("{0.5: true}", "{0.0: false}"),
        ("{true: 1, false: 2}", "{true: 0}"),
        ("{Mode.Hard: {2: Mode.Hard}}", "{Mode.Easy: {0: Mode.Easy}}"),
        ('{vec2(1, 2): "door"}', '{vec2(): ""}'),
        ('{color("red"): 1}', '{color("blue"): 1}'),
        ('{Entry("a", vec2(1, 2)): 4}', '{Entry("", vec2()): 0}'),
        ('[image("a.png"), none]', '[image("b.png")]'),
    ],
)
def test_a_value_comes_back_in_a_later_run(value, default, tmp_path):
    assert run_in(tmp_path, f'save("k", {value})') == ([], [])
    body = f'let it = {value}; it = saved("k", {default}); log(it == {value})'
    assert run_in(tmp_path, body) == (["true"], [])


@pytest.mark.parametrize("default", ["1", "0.5", "true", "vec2(1, 2)", "[1]", "Mode.Hard"])
@pytest.mark.parametrize("stored", ['"text"', '["a", "b"]', '{"x": 1}'])
def test_another_type_gives_the_default_and_is_reported_in_a_later_run(stored, default, tmp_path):
    reading = f'log(saved("k", {default}) == {default})'
    assert run_in(tmp_path, f'save("k", {stored}); {reading}') == (["true"], [])
    lines, (error,) = run_in(tmp_path, reading)
    assert lines == ["true"] and error.startswith('"k"') and "was saved as" in error


@pytest.mark.parametrize("value", ["self", "[self]", "{self: 1}"])
def test_an_object_cannot_be_saved(value, tmp_path):
    _, (error,) = run_in(tmp_path, f'save("k", {value})')
    assert 'cannot save "k"' in error


@pytest.mark.parametrize(
    ("reading", "logged"),
    [
        ('audio.volume = saved("k", 1); log(audio.volume)', "0.25"),
        ('let it: float = saved("none", 1); log(it)', "1.0"),
        ('save("k", [0.5]); let it: list[float] = saved("k", [1]); log(it)', "[0.5]"),
        ('let it: float = get({"a": 1}, "a", 2); log(it)', "1.0"),
    ],
)
def test_a_whole_default_reads_a_float_where_one_is_needed(reading, logged, tmp_path):
    assert run_in(tmp_path, f'save("k", 0.25); {reading}') == ([logged], [])


def test_a_float_read_as_an_int_is_not_lost_in_silence(tmp_path):
    lines, (error,) = run_in(tmp_path, 'save("k", 0.25); log(saved("k", 1))')
    assert lines == ["1"] and '"k" was saved as the float 0.25' in error and "1.0" in error


def stored(folder):
    return json.loads((folder / "save.json").read_text())


def store(folder, value, version=1):
    (folder / "save.json").write_text(json.dumps({"version": version, "data": {"k": value}}))


BEFORE = """enum Mode { Easy, Hard, Gone }
record Run { depth: int, gold: int, mode: Mode, dropped: string }
record Hero { runs: list[Run], best: map[int, Run] }"""
AFTER = """enum Mode { Story, Hard, Easy }
const START = [2 * 3]
record Run { gold: int, lives: int = START[0] - 3, mode: Mode, depth: int, bag: list[int] = START }
record Hero { name: string, best: map[int, Run], runs: list[Run] }"""
READ_HERO = 'let hero = saved("k", Hero("new", {}, []))'


def save_hero(folder, mode):
    body = f'let run = Run(7, 500, Mode.{mode}, "x"); let other = Run(1, 2, Mode.Easy, "")\n'
    assert run_in(folder, body + 'save("k", Hero([run, other], {1: run}))', BEFORE) == ([], [])


@pytest.mark.parametrize("tier", ["python", "native"])
def test_fields_and_choices_are_found_by_name_at_any_depth(tmp_path, tier):
    save_hero(tmp_path, "Hard")
    body = f"{READ_HERO}; hero.runs[1].bag.append(1); log(hero)"
    run = '(500, 3, "Hard", 7, [6])'
    hero = f'("new", {{1: {run}}}, [{run}, (2, 3, "Easy", 1, [6, 1])])'
    assert run_in(tmp_path, body, AFTER, tier=tier) == ([hero], [])


def test_a_part_that_cannot_be_read_is_reported_and_stays_in_the_file(tmp_path):
    save_hero(tmp_path, "Gone")
    before = stored(tmp_path)["data"]["k"]
    body = f'{READ_HERO}; log(hero.runs[0]); save("k", hero)'
    lines, (error,) = run_in(tmp_path, body, AFTER)
    assert lines == ['(500, 3, "Story", 7, [6])']
    assert '"k".runs[0].mode was saved as "Gone", which is not a choice of Mode' in error
    assert run_in(tmp_path, body + '; save("other", 1)', AFTER)[1] == []
    assert stored(tmp_path)["unread"] == {"k": [before]}


def test_items_that_cannot_be_read_are_left_out_in_one_short_message(tmp_path):
    store(tmp_path, ["Hard", *["Gone"] * 1000, "Easy"])
    lines, (error,) = run_in(tmp_path, 'log(saved("k", [Mode.Easy]))')
    assert lines == ['["Hard", "Easy"]'] and "and 997 more" in error and len(error) < 400


def test_a_record_as_a_key_follows_its_declaration(tmp_path):
    body = 'save("k", {Card(1, 2): "a", Card(1, 3): "b", Card(4, 5): "c"})'
    run_in(tmp_path, body, "record Card { suit: int, rank: int }")
    body = 'log(saved("k", {Card(0): ""}))'
    lines, (error,) = run_in(tmp_path, body, "record Card { suit: int, foil: bool = true }")
    assert lines == ['{(1, true): "a", (4, true): "c"}'] and "two keys" in error


@pytest.mark.parametrize(
    ("value", "logged", "problem"),
    [
        ([7, 250, 1], "(7, 250, 1)", ""),
        ([7, 250], "(7, 250, 3)", ""),
        ([7.0, 250], "(7, 250, 3)", ""),
        ([7, "rich"], "(7, 0, 3)", '"k".gold was saved as the string "rich"'),
        ([7, 250, 1, 9], "(7, 250, 1)", "4 fields with no names, but Run has 3"),
        ({"x": 1}, "(1, 0, 3)", "but is read as Run"),
    ],
)
def test_a_record_of_format_1_is_read_by_position(tmp_path, value, logged, problem):
    store(tmp_path, value)
    record = "record Run { level: int = 1, gold: int = 0, lives: int = 3 }"
    lines, errors = run_in(tmp_path, 'log(saved("k", Run()))', record)
    assert lines == [logged] and [problem in it for it in errors] == [True] * bool(problem)


class Loot(NamedTuple):
    worth: float = 2
    coins: int = 0


@node(pure=True)
def loot() -> Loot:
    return Loot(9.0, 9)


def test_a_record_from_python_has_names_and_defaults_too(tmp_path):
    store(tmp_path, {"coins": 5}, version=2)
    body = 'let it = saved("k", loot()); log(it); save("k", it)'
    assert run_in(tmp_path, body, things=[loot]) == (["(2.0, 5)"], [])
    assert stored(tmp_path)["data"] == {"k": {"worth": 2.0, "coins": 5}}


def test_the_stored_file_of_format_2(tmp_path):
    fixture = Path(__file__).parents[2] / "fixtures" / "format-2" / "save.json"
    shutil.copy(fixture, tmp_path)
    types = """enum Mode { Easy, Hard }; enum Suit { Coins, Cups }
    record Run { at: vec2, mode: Mode, depth: int }; record Card { rank: int, suit: Suit }"""
    body = """log(saved("run", Run(vec2(), Mode.Easy, 0))); log(saved("stars", {0: 0}))
    log(saved("doors", {vec2(): false})); log(saved("owned", {Card(0, Suit.Coins): 0}))
    log(saved("odd", {"": 0})); save("new", 1); delete_saved("new")"""
    lines = ['((1.0, 2.5), "Hard", 7)', "{1: 3, 2: 0}", "{(4.0, 5.0): true}", '{(2, "Cups"): 1}']
    assert run_in(tmp_path, body, types) == ([*lines, '{"$pairs": 1}'], [])
    assert stored(tmp_path) == json.loads(fixture.read_text())
