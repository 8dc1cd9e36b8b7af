import pytest

from wireplay import GraphError
from wireplay.project.config import edit_config, parse_config


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('\ntitel = "A"', 2, "did you mean `title`?"),
        ("[window]\nsize = [800]", 2, "a width and a height"),
        ('[window]\n\ntitle = "A"', 3, "above the first [table]"),
        ("pixel_art = true", 1, "under [window]"),
        ('window.fullscreen = "yes"', 1, "true or false"),
        ("format = 2\nnew_key = 1", 1, "upgrade Wireplay"),
        ("fixed_rate = nan", 1, "1 to 1000"),
        ("fixed_rate = 59,5", 1, "decimal point"),
        ("title = \u201cA\u201d", 1, "curly quotes"),
        ("\n<<<<<<< HEAD", 2, "merge"),
        ('[input]\na = "x"\ndash = ["spcae"]', 3, "space"),
        ("modules = [", 1, "not valid TOML"),
    ],
)
def test_a_mistake_is_located(text, line, words):
    with pytest.raises(GraphError) as caught:
        parse_config(text)
    (problem,) = caught.value.problems
    assert problem.place.line == line
    assert words in problem.message


def test_backslashes_in_a_path_are_not_escapes():
    assert parse_config('start_scene = "levels\\new.scene"').start_scene == "levels/new.scene"


def test_an_edit_keeps_everything_else():
    text = '# Mine\ntitle   = "A"  # keep\n\n[window]\nsize = [ 320, 200 ]\n'
    assert edit_config(text, {}) == text
    edited = edit_config(text, {"title": "B", "window.pixel_art": True})
    assert edited == text.replace('"A"', '"B"') + "pixel_art = true\n"
    with pytest.raises(GraphError):
        edit_config(text, {"window.size": 3})
