import pytest

from support.graphs import Stage
from wireplay import Saves

TYPES = "enum Mode { Easy, Hard }\nrecord Entry { name: string, at: vec2 }\n"


def run_in(folder, body):
    stage = Stage()
    stage.scene.services[Saves].open(folder)
    stage.add(f"{TYPES}on start {{ {body} }}")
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
    ],
)
def test_a_value_comes_back_in_a_later_run(value, default, tmp_path):
    assert run_in(tmp_path, f'save("k", {value})') == ([], [])
    body = f'let it = {value}; it = saved("k", {default}); log(it == {value})'
    assert run_in(tmp_path, body) == (["true"], [])


@pytest.mark.parametrize("default", ["1", "0.5", "true", "vec2(1, 2)", "[1]", "Mode.Hard"])
@pytest.mark.parametrize("stored", ['"text"', '["a", "b"]', '{"x": 1}'])
def test_a_value_of_another_type_gives_the_default(stored, default, tmp_path):
    body = f'save("k", {stored}); log(saved("k", {default}) == {default})'
    assert run_in(tmp_path, body) == (["true"], [])


def test_an_object_cannot_be_saved(tmp_path):
    _, (error,) = run_in(tmp_path, 'save("k", self)')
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
