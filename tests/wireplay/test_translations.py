import pytest

from support.projects import write_files, write_project
from wireplay import Dropdown, GraphError, Label, Locale, Text, TextField
from wireplay.exporting.contents import contents_of
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.recording.recorder import Recorder
from wireplay.reloading.reloader import Reloader
from wireplay.reloading.swapping import swap_in
from wireplay.reloading.versions import freeze
from wireplay.testing import Game
from wireplay_engine.rendering.typesetting import markup
from wireplay_engine.translation.languages import best_match
from wireplay_engine.translation.messages import Phrase, Translations

TABLE = """key,en,de,Russian,notes
play,Play,Spielen,Играть,a verb
drama,Play,Schauspiel,Пьеса,
hi,"Hi, [b]{name}[/b]","Hallo, [b]{name}[/b]","Привет, [b]{name}[/b]",
coins.zero,No coins,,,
coins.one,{n} coin,{n} Münze,{n} монета,
coins.few,,,{n} монеты,
coins.many,,,{n} монет,
coins.other,{n} coins,{n} Münzen,,
"""
SCENE = """
object A { Script { graph = "a.graph" } }
object Play { Button { text = tr("play"); tooltip = tr("drama") } }
object Pick { Dropdown { options = [tr("drama"), "Play"] } }
object Sign { Text { text = tr("play") } }
object Field { TextField { placeholder = tr("play") } }
object Words { Label {} }
"""


@pytest.fixture
def project(tmp_path):
    def made(graph="", table=TABLE, scene=SCENE, file="text.csv"):
        files = {"game.toml": f'[text]\ntranslations = "{file}"\n', file: table}
        return Project(write_project(tmp_path, files | {"main.scene": scene, "a.graph": graph}))

    return made


def problems_in(project):
    return list(Inspection(project).check().problems)


def speak(game, language):
    game.scene.services[Locale].language = language


def test_plurals_follow_each_languages_rules(project):
    locale = Game(project()).scene.services[Locale]

    def forms(language):
        locale.language = language
        return [locale.tr("coins", n=n).split()[-1] for n in (0, 1, 2, 5, 11, 21, 1.0)]

    assert forms("en") == ["coins", "coin", "coins", "coins", "coins", "coins", "coins"]
    assert forms("ru") == ["монет", "монета", "монеты", "монет", "монет", "монета", "монет"]
    assert locale.tr("coins", n=0) == "0 монет"
    locale.language = "en"
    assert locale.tr("coins", n=0) == "No coins"


@pytest.mark.parametrize("tier", ["python", pytest.param("native", marks=pytest.mark.slow)])
def test_setting_the_language_retranslates_what_is_on_screen(project, tier):
    graph = """
    on start {
        find("Words").get(Label).text = tr("hi", {name: tr("coins", {n: 2})})
        find("Field").get(TextField).text = tr("play")
        wait_frames(1)
        locale.language = "de-AT"
        log("{locale.language} {locale.languages} {locale.name_of(locale.languages[2])}")
        log([locale.has("coins"), locale.has("x")])
    }"""
    made = project(graph)
    game = Game(made, tier=tier)
    game.step()
    assert game.component("Words", "Label").text == "Hi, [b]2 coins[/b]"
    twin = game.find("Play").clone()
    game.step()
    assert game.log == ['de ["en", "de", "ru"] Русский', "[true, false]"]
    assert game.component("Words", "Label").text == "Hallo, [b]2 Münzen[/b]"
    for button in (game.component(it, "Button") for it in ("Play", twin)):
        assert (button.text, button.tooltip) == ("Spielen", "Schauspiel")
    assert game.find("Pick").get_component(Dropdown).options == ["Schauspiel", "Play"]
    assert game.find("Sign").get_component(Text).text == "Spielen"
    field = game.find("Field").get_component(TextField)
    assert (field.text, field.placeholder) == ("Play", "Spielen")
    assert problems_in(made) == []


@pytest.mark.parametrize("tier", ["python", pytest.param("native", marks=pytest.mark.slow)])
def test_graphs_hear_of_a_change_of_language(project, tier):
    graph = """
    on start { locale.language = "en"; locale.language = "de"; log("after") }
    on language_changed { log(tr("play")) }"""
    game = Game(project(graph), tier=tier)
    game.step()
    assert game.log == ["Spielen", "after"]


def test_a_saved_game_loads_in_the_present_language(project):
    graph = """
    on start { find("Words").get(Label).text = tr("coins", {n: 2}) }
    func keep() { save_game() }
    func go_on() { load_game() }"""
    game = Game(project(graph))
    speak(game, "de")
    game.step()
    game.graph("A").keep()
    game.step()
    game.restart()
    speak(game, "ru")
    game.graph("A").go_on()
    game.step()
    assert game.scene.services[Locale].language == "ru"
    assert game.component("Words", "Label").text == "2 монеты"
    assert game.component("Pick", "Dropdown").options == ["Пьеса", "Play"]


KEEPING = """
func keep() { save_game() }
func go_on() { load_game() }
on language_changed { log(locale.language) }"""


def saves_of(game):
    game.step()
    game.graph("A").keep()
    game.step()
    return {key: game.saves.get(key) for key in game.saves.slot_keys()}


@pytest.mark.parametrize(("language", "heard"), [("en", []), ("de", ["de"])])
def test_graphs_hear_that_a_saved_game_has_loaded_in_another_language(project, language, heard):
    game = Game(project(KEEPING))
    game.restart(saves=saves_of(game))
    speak(game, language)
    game.log.clear()
    game.graph("A").go_on()
    game.step(3)
    assert game.log == heard


def test_a_saved_game_shows_corrected_texts_and_keeps_those_whose_key_is_gone(project):
    saves = saves_of(Game(project(KEEPING)))
    table = TABLE.replace("play,Play", "play,Start").replace("drama,", "stage,")
    game = Game(project(KEEPING, table, SCENE.replace("drama", "stage")), saves=saves)
    game.graph("A").go_on()
    game.step(2)
    button = game.component("Play", "Button")
    assert (button.text, button.tooltip) == ("Start", "Play")
    assert game.component("Sign", "Text").text == "Start"


@pytest.mark.parametrize(
    ("template", "name", "expected"),
    [
        ("{name}: hello", "ليلى", "<ليلى>: hello"),
        ("[b]{name}[/b] يهاجم", "Mira", "[b]<Mira>[/b] يهاجم"),
        ("{name} يهاجم", "ليلى", "ليلى يهاجم"),
        ("{name} يهاجم", "12", "12 يهاجم"),
        ("[color={name}]يهاجم", "red", "[color=red]يهاجم"),
        ("[b]{name}[/b]: 3", "ليلى", "[b]ليلى[/b]: 3"),
        ("Привет {name}", "Zoë", "Привет Zoë"),
    ],
)
def test_a_value_that_runs_the_other_way_does_not_turn_its_sentence(template, name, expected):
    text = Translations(("en",), {"a": {"en": template}}).render(Phrase("a", {"name": name}), "en")
    assert text == expected.replace("<", "\u2068").replace(">", "\u2069")


def test_a_text_that_was_replaced_stays(project):
    game = Game(project())
    game.step()
    game.component("Play", "Button").text = "Play"
    game.component("Pick", "Dropdown").options[0] = "Other"
    speak(game, "de")
    assert game.component("Play", "Button").text == "Play"
    assert game.component("Pick", "Dropdown").options == ["Other", "Play"]


def test_values_stay_plain_in_markup(project):
    table = "key,en\nhi,Hi [b]{name}[/b]\nkey,[{name}] [color={tint}]x"
    locale = Game(project(table=table, scene="")).scene.services[Locale]
    spans = markup.parse(locale.tr("hi", name="[/b][size=99]A"), 1, False).spans
    assert spans[1] == ("[/b][size=99]A", markup.Style(bold=True))
    spans = markup.parse(locale.tr("key", name="b", tint="#ff0000"), 1, False).spans
    assert [(text, style.color) for text, style in spans] == [("[b] ", None), ("x", (1, 0, 0, 1))]


def test_a_spreadsheets_file_and_its_fallbacks(project):
    table = "Texts;;;\n\nID;English;pt;Português (pt_br)\na;A\\n{{;Á;\nb;{t:.1f};;\nc;C;Ç;Çê\n"
    made = project(table=table.encode("utf-16"), scene="")
    locale = Game(made).scene.services[Locale]
    assert locale.tr("a") == "A\n{"
    locale.language = "pt_BR"
    assert [locale.tr(key, t=1.25) for key in "abc"] == ["Á", "1.2", "Çê"]


@pytest.mark.parametrize(
    ("wanted", "chosen"),
    [
        (["de_AT.UTF-8"], "de"),
        (["C", "fr_FR", "pt_BR@x"], "pt-BR"),
        (["pt_PT"], "pt"),
        (["zh_TW"], "zh-Hant"),
        (["zh_CN"], "zh-Hans"),
        (["POSIX", "", "xx"], ""),
    ],
)
def test_the_nearest_language_is_chosen(wanted, chosen):
    assert best_match(wanted, ["en", "de-CH", "de", "pt-BR", "pt", "zh-Hans", "zh-Hant"]) == chosen


def test_a_window_starts_in_the_systems_language_and_a_replay_in_the_recorded_one(
    project, monkeypatch, tmp_path
):
    made = project()
    monkeypatch.setenv("LANGUAGE", "sv:ru")
    assert made.new_scene(headless=True).services[Locale].language == "en"
    scene = made.new_scene(headless=False)
    recorder = Recorder(tmp_path / "a.replay", made, scene, "main.scene")
    recorder.tick(scene, 1 / 60)
    recorder.close()
    monkeypatch.setenv("LANGUAGE", "de")
    game = Game(made)
    game.replay("a.replay", exact=True)
    assert game.component("Play", "Button").text == "Играть"


def test_a_checkpoint_has_the_language_and_what_follows_it(project):
    game = Game(project('on start { find("Words").get(Label).text = tr("coins", {n: 5}) }'))
    game.step()
    point, label = game.scene.checkpoint(), game.find("Words").get_component(Label)
    speak(game, "de")
    label.text = "gone"
    game.scene.restore(point)
    assert (game.scene.services[Locale].language, label.text) == ("en", "5 coins")
    speak(game, "ru")
    assert label.text == "5 монет"


def test_saving_the_table_changes_the_screen_unless_it_is_broken(project, tmp_path):
    made = freeze(project())
    game, reloader = Game(made), Reloader(made)
    speak(game, "de")
    for table in (TABLE.replace("Spielen", "Los"), 'key,en\n"play,x'):
        if reloader.update(Project(write_files(tmp_path, {"text.csv": table})).files, ["text.csv"]):
            swap_in(game.scene, reloader.version)
        assert game.component("Play", "Button").text == "Los"
    assert [problem.file for problem in reloader.problems] == ["text.csv"]


def test_an_export_carries_tables_from_any_folder(project, tmp_path):
    made = project('const A: list[int] = data("docs/a.csv")', file="tools/text.csv")
    write_files(tmp_path, {"docs/a.csv": "n\n1", "docs/b.csv": ""})
    contents = contents_of(made, Inspection(made).check())
    assert {it for it in contents.keys if ".csv" in it} == {"tools/text.csv", "docs/a.csv"}
    assert contents.languages == ["en", "de", "ru"]
    assert contents.modules == {"babel", "charset_normalizer"}


@pytest.mark.parametrize(
    ("call", "is_warning", "words"),
    [
        ('tr("plya")', False, 'no key "plya"; did you mean `play`'),
        ('tr("play" if true else "stop")', False, 'no key "stop"'),
        ('tr("item.{1}")', False, 'no key is like "item.{...}"'),
        ('tr("hi")', False, "needs a value for `name`"),
        ('tr("coins", {n: "3"})', False, "give it a number"),
        ('tr("play", {name: 1})', True, "has no `{name}`"),
    ],
)
def test_check_finds_mistakes_in_calls(project, call, is_warning, words):
    (problem,) = problems_in(project(f"on start {{ log({call}) }}"))
    assert (problem.file, problem.is_warning) == ("a.graph", is_warning)
    assert words in problem.message


@pytest.mark.parametrize(
    ("old", "new", "line", "is_warning", "words"),
    [
        ("Hallo, [b]{name}", "Hallo, [b]{Name}", 4, False, "did you mean `name`"),
        ("Hallo, [b]{name}", "Hallo, [b]du", 4, True, "lacks the `{name}`"),
        ("Spielen", "Spiel{en", 2, True, "this brace is no placeholder"),
        ("Spielen", "", 2, True, "has no `de`, so it shows in `en`"),
        ("Spielen", "Spielen[/b]", 2, True, "closes nothing"),
        ("Spielen", "遊ぶ", 2, True, "遊"),
        ("{n} монеты", "", 5, True, '`ru` also needs "coins.few"'),
        ("drama", "play", 3, False, "already on line 2"),
        ("notes", "Klingonese", 1, True, "is ignored"),
        ("notes", "German", 1, False, "column 3 is `de` already"),
        ("en,de,Russian", "a,b,c", 1, False, "no row names the languages"),
    ],
)
def test_check_finds_mistakes_in_the_table(project, old, new, line, is_warning, words):
    (problem,) = problems_in(project(table=TABLE.replace(old, new), scene=""))
    assert (problem.file, problem.place.line, problem.is_warning) == ("text.csv", line, is_warning)
    assert words in problem.message


def test_check_finds_mistakes_in_scenes_and_settings(project, tmp_path):
    (problem,) = problems_in(project(scene='object A {\nLabel { text = tr("nope") } }'))
    assert (problem.place, problem.message) == ((2, 19), 'text.csv has no key "nope"')
    (tmp_path / "text.csv").unlink()
    with pytest.raises(GraphError, match=r"game\.toml:2:1"):
        Game(tmp_path)
    (tmp_path / "game.toml").write_text("")
    assert "has no translations" in problems_in(Project(tmp_path))[0].message


def test_a_mistake_while_playing_is_reported_and_shows_the_key(project):
    game = Game(project('var key = "nope"\non start { log(tr(key)); locale.language = "sv" }'))
    game.scene.tick(1 / 60)
    assert game.log == ["nope"]
    first, second = map(str, game.scene.errors)
    assert 'no text for the key "nope"' in first and "it has en, de, ru" in second


def test_a_games_own_names_hide_these(project):
    graph = """
    record Place { language: int }
    var locale = Place(3)
    func tr(n: int) -> int { return n + locale.language }
    event language_changed(to: int)
    on language_changed(to) { log(to) }
    on start { emit language_changed(tr(1)) }"""
    game = Game(project(graph))
    game.step()
    assert game.log == ["4"]
