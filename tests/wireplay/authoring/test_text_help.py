"""Completion, hover, definitions, references and renames, with no window and no protocol."""

import random

import pytest

from support.language import FILES, write_game
from wireplay.authoring.text import navigation
from wireplay.authoring.text.completion import call_help, complete, narrowed
from wireplay.authoring.text.formatting import replacements
from wireplay.authoring.text.highlighting import highlights
from wireplay.authoring.text.outline import outline
from wireplay.authoring.text.renaming import rename
from wireplay.authoring.text.spans import offset_of, place_of
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay_graphs.editing.refusal import Refusal


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    project = Project(write_game(tmp_path_factory.mktemp("game")))
    assert Inspection(project).by_file() == {}
    return project


@pytest.fixture
def project(game):
    yield game
    for key in list(game.files.overlay):
        game.edit(key, None)


def typed(project, key, marked):
    project.edit(key, marked.replace("|", ""))
    return place_of(marked, marked.index("|"))


def subject_at(project, key, marked):
    text = project.files.text(key)
    offset = text.index(marked.replace("|", "")) + marked.index("|")
    return navigation.mention_at(project, key, place_of(text, offset)).subject


def shown(project, location):
    """Its file, and its text with what follows."""
    text = (project.root / location.file).read_text("utf-8")
    start = offset_of(text, location.span.place)
    return location.file, text[start : start + location.span.length] + "|" + text[
        start + location.span.length
    ]


HEAD = 'use "enemy.graph" as Enemy\nvar foe: Enemy\nvar names: list[string] = []\n'
# What is typed, what must be offered, and what must not.
IN_GRAPHS = [
    ("on update {\n    self.|\n}", "position get", "clamp"),
    ("on update { if self.position.|", "x length", "position"),
    ("on update {\n    for name in names {\n        log(na|\n    }\n}", "name names", "while"),
    ("on update { if true { let gone = 1 }\n|\n}", "while foe kills clamp input", "gone"),
    ('on update { log("a {foe.|', "health flee current_state", "Mood"),
    ("on update { let a = [it.| for it in [self]] }", "rotation", "health"),
    ("on update { let a = 1 if foe.| }", "health", "Loot"),
    ("on update { input.| }", "pressed", "position"),
    ("on update { Enemy.| }", "Mood Loot", "health"),
    ("on update { foe.mood = | }", "Enemy.Mood.Angry", "while"),
    ("on update { self.get(|) }", "Sprite Armor Enemy", "clamp"),
    ("on update { self.get(Armor).| }", "plates dent", "flip_x"),
    ("on update { foe.flee(vec2(0, 0), |", "pace_=_", "away_=_"),
    ("on update { log(falloff(rea| = 2, damage = 1)) }", "reach", "damage"),
    ('on update { log(input.axis("|', "dash space", "self"),
    ('on update { spawn("|") }', "enemy.prefab", "hero.graph"),
    ('on update { self.get(Sprite).image = "art/|', "art/hero.png", "enemy.prefab"),
    ('on update { self.has_tag("|") }', "foe seen", "dash"),
    ('on update { spawn("enemy.prefab", props = {|', "health:_ plates:_", "self"),
    ("on update { emit | }", "hurt", "update"),
    ("on update { cooldown(1) { ready { }\n| } }", "busy", "ready"),
    ("on update { switch(foe.mood) { | } }", "Enemy.Mood.Calm else", "self"),
    ("state A { on | }", "enter hurt(amount) cracked(left)", "self"),
    ("state A { on update { goto | } }", "A", "foe"),
    ("on |", "update", "enter"),
    ("var a: map[string, |", "int Sprite Enemy list", "foe"),
    ("on start {\n    let a: list[|\n}", "int", "foe"),
    ("on start { foe.| }", "health", "repeat"),
    ("var a: Enemy.|", "Mood Loot", "flee"),
    ('use "|', "hero.graph", "a.graph"),
    ("pr|", "prop", "self"),
    ("sync |", "var", "on"),
    ("on start { wait( }\non update { self.| }\nvar = =", "position", "wait"),
    ("on update {\n    let = 3\n    let b = self\n    b.|\n}", "position", "wait"),
]
IN_SCENES = [
    ("object A {\n    |\n}", "position_=_ Sprite Armor object", "image_=_"),
    ("object A { Spr| { } }", "Sprite", "position_=_"),
    ('object A { Sprite { image = "art/hero.png"; | } }', "color_=_", "image_=_"),
    ('object A { Sprite { image = "|', "art/hero.png", "hero.graph"),
    ('object A { Script { |; graph = "enemy.graph" } }', "health_=_", "kills_=_"),
    ('object A from "enemy.prefab" { Script { mood = |', "Mood.Calm", "true"),
    ('object A from "enemy.prefab" { Script { loot = Loot(gold = 1, |) } }', "rare_=_", "gold_=_"),
    ('object A from "enemy.prefab" { object |', "Gun", "A"),
    ('object A from "|"', "enemy.prefab", "main.scene"),
    ('object A { Armor { on_cracked = "enemy.graph:|" } }', "enemy.graph:rest", "hero.graph"),
    ('object A { Camera { target = ref("|\n}}\nobject B from "enemy.prefab"', "B/Gun", "Hero"),
    ('object A { Shape { kind = "|" } }', "circle", "true"),
    ('object A { tags = ["|"] }', "foe", "dash"),
    ("object A { position = }\nobject B { active = | }", "true", "none"),
]


@pytest.mark.parametrize(("marked", "wanted", "unwanted"), [*IN_GRAPHS, *IN_SCENES])
def test_what_is_offered(project, marked, wanted, unwanted):
    key, head = ("a.scene", "") if marked.startswith("object") else ("a.graph", HEAD)
    found = complete(project, key, typed(project, key, head + marked)).suggestions
    texts = {each.text.replace(" ", "_") for each in found}
    assert texts >= set(wanted.split()) and unwanted not in texts


@pytest.mark.parametrize("marked", ["# self.|", "var a = 1.|", 'var a = "self.|"', "var na|"])
def test_nothing_is_offered_in_comments_numbers_plain_text_and_new_names(project, marked):
    assert complete(project, "a.graph", typed(project, "a.graph", marked)).suggestions == []


def test_a_suggestion_replaces_the_whole_word_or_string(project):
    for marked, span in (("self.po|sit", (1, 17, 5)), ('spawn("a|rt/b")', (1, 19, 5))):
        place = typed(project, "a.graph", f"on start {{ {marked} }}")
        assert complete(project, "a.graph", place).span == span
    found = complete(project, "a.graph", typed(project, "a.graph", "on start { self.|")).suggestions
    assert [it.text for it in narrowed(found, "rot")] == [
        "rotation",
        "world_rotation",
        "remove_tag",
    ]


@pytest.mark.parametrize(
    ("marked", "pin"),
    [
        ("foe.flee(|", "away: vec2"),
        ("foe.flee(vec2(1, 2), |)", "pace: float = 1"),
        ("foe.flee(vec2(1, |", "y: float = 0"),
        ('log(falloff(reach = [1, 2][0] + length("a,b")|', "reach: float = 200"),
        ("names.append(|", "item: T"),
        ("emit hurt(|", "amount: int"),
        ("let a = Enemy.Loot(1, |", "rare: bool = false"),
    ],
)
def test_the_pin_that_is_being_given(project, marked, pin):
    found = call_help(project, "a.graph", typed(project, "a.graph", f"{HEAD}on start {{ {marked}"))
    subject, active = found.forms[found.likeliest]
    assert subject.pins[active].signature == pin and pin in subject.signature


@pytest.mark.parametrize(
    ("key", "marked", "signature", "doc", "home"),
    [
        (
            "hero.graph",
            "{foe.he|alth}",
            "prop health: int = 10",
            "hits that",
            "enemy.graph health|:",
        ),
        ("hero.graph", "{f|oe.", "let foe: Enemy", "", "hero.graph foe| "),
        ("hero.graph", ".fl|ee", "-> (far: bool, left: float)", "Runs from", "enemy.graph flee|("),
        ("hero.graph", "|pace", "pace: float = 1", "", "enemy.graph pace|:"),
        ("hero.graph", "run.far|", "far: bool", "", "enemy.graph far|:"),
        ("hero.graph", ": Enemy.M|ood", "enum Mood { Calm, Angry }", "", "enemy.graph Mood| "),
        ("hero.graph", "get(En|emy)", 'use "enemy.graph" as', "Walks and", "hero.graph Enemy|\n"),
        ("hero.graph", '"d|ash"', 'action "dash"', "", "game.toml dash| "),
        ("hero.graph", '"B|oss"', 'object "Boss"', "", "main.scene Boss| "),
        ("hero.graph", "{h|ealth:", "prop health", "", "enemy.graph health|:"),
        ("enemy.graph", "|falloff", "falloff(damage: float", "Fades", "combat.py falloff|("),
        ("enemy.graph", "|dent", "Armor.dent(depth: float)", "Wears", "combat.py dent|("),
        ("enemy.graph", "goto F|leeing", "state Fleeing", "", "enemy.graph Fleeing| "),
        ("enemy.prefab", "A|rmor", "component Armor", "Takes the edge", "combat.py Armor|("),
        ("enemy.prefab", "pl|ates", "Armor.plates: int = 3", "How many", "combat.py plates|:"),
        ("enemy.prefab", "g|old", "gold: int", "", "enemy.graph gold|:"),
        ("main.scene", "h|ealth", "prop health", "hits that", "enemy.graph health|:"),
        ("main.scene", ":r|est", "func rest(seconds: float)", "", "enemy.graph rest|("),
        ("main.scene", "/G|un", "object Boss/Gun", "", "enemy.prefab Gun| "),
        ("main.scene", '"hero.g|raph', '"hero.graph"', "", "hero.graph |u"),
    ],
)
def test_hover_and_definition(project, key, marked, signature, doc, home):
    subject = subject_at(project, key, marked)
    assert signature in subject.signature and doc in subject.doc
    (found,) = navigation.definitions(project, subject)
    assert " ".join(shown(project, found)) == home


def test_a_built_in_node_leads_to_its_python_even_on_a_line_with_a_mistake(project):
    place = typed(project, "a.graph", "on start { log(cl|amp(1, }")
    subject = navigation.mention_at(project, "a.graph", place).subject
    file, text = shown(project, *navigation.definitions(project, subject))
    assert file.endswith("maths.py") and text == "clamp|("


RENAMES = [
    (
        "hero.graph",
        "foe.h|ealth -=",
        {"enemy.graph": 2, "hero.graph": 3, "enemy.prefab": 1, "main.scene": 1},
    ),
    ("enemy.prefab", "Mood.A|ngry", {"enemy.graph": 1, "hero.graph": 1, "enemy.prefab": 1}),
    ("hero.graph", ": Enemy.M|ood", {"enemy.graph": 2, "hero.graph": 2, "enemy.prefab": 1}),
    ("enemy.graph", "* p|ace", {"enemy.graph": 3, "hero.graph": 1}),
    ("hero.graph", "run.f|ar", {"enemy.graph": 2, "hero.graph": 1}),
    ("hero.graph", "h|urt", {"enemy.graph": 2, "hero.graph": 1}),
    ("hero.graph", "a|mount", {"enemy.graph": 1, "hero.graph": 1}),
    ("enemy.graph", "-= a|mount", {"enemy.graph": 2}),
    ("hero.graph", "let f|oe", {"hero.graph": 4}),
    ("hero.graph", "get(E|nemy", {"hero.graph": 4}),
    ("hero.graph", "k|ills", {"enemy.graph": 1, "hero.graph": 1}),
    ("main.scene", "s|econds", {"enemy.graph": 2, "main.scene": 1}),
    ("main.scene", "object B|oss", {"main.scene": 2, "hero.graph": 1}),
    ("main.scene", "/G|un", {"main.scene": 1, "enemy.prefab": 1}),
]


@pytest.mark.parametrize(("key", "marked", "counts"), RENAMES)
def test_a_rename_changes_exactly_the_references(project, key, marked, counts):
    subject = subject_at(project, key, marked)
    found = navigation.references(project, key, subject)
    texts = rename(project, subject, "other_name").texts
    assert {file: text.count("other_name") for file, text in texts.items()} == counts
    expected = {file: FILES[file] for file in counts}
    for file, span in reversed(found):
        start = offset_of(text := expected[file], span.place)
        expected[file] = text[:start] + "other_name" + text[start + span.length :]
    assert texts == expected


@pytest.mark.parametrize(
    ("marked", "new", "reason"),
    [
        ("foe.h|ealth -=", "flee", "already"),
        ("foe.h|ealth -=", "if", "cannot be a name"),
        ("|spawn", "make", "built in"),
        ("enemy.p|refab", "a", "move the file"),
    ],
)
def test_a_rename_is_refused(project, marked, new, reason):
    with pytest.raises(Refusal, match=reason):
        rename(project, subject_at(project, "hero.graph", marked), new)


@pytest.mark.parametrize("line", ["log(foe.health", "unknown().health = 1"])
def test_a_rename_leaves_no_use_behind_in_a_line_with_a_mistake(project, line):
    project.edit("a.graph", f"{HEAD}on start {{\n    {line}\n}}")
    with pytest.raises(Refusal, match=r"a\.graph"):
        rename(project, subject_at(project, "enemy.graph", "prop h|ealth"), "life")


def test_a_rename_says_where_python_still_has_the_name(project):
    project.edit("test_game.py", 'boss = game.find("Boss")')
    renamed = rename(project, subject_at(project, "main.scene", "object B|oss"), "Chief")
    assert renamed.notes == ['"Boss" is still in test_game.py:1']


def test_an_object_is_renamed_between_a_strings_braces(project):
    boss = subject_at(project, "main.scene", "object B|oss")
    project.edit("a.graph", text := 'on start { log("at {find("Boss").position.x:.1f}") }')
    assert rename(project, boss, "Chief").texts["a.graph"] == text.replace("Boss", "Chief")
    project.edit("a.graph", text.replace('"Boss"', r"\"Boss\""))
    with pytest.raises(Refusal, match=r"line 1 of a\.graph"):
        rename(project, boss, "Chief")


def test_the_outline_has_each_declaration_with_its_lines(project):
    def rows(headings):
        return [(it.name, it.span.line, it.end.line, *rows(it.children)) for it in headings]

    found = rows(outline(project, "enemy.graph"))
    assert found[0] == ("Mood", 3, 3, ("Calm", 3, 3), ("Angry", 3, 3))
    assert ("flee", 13, 16) in found and ("Idle", 22, 27, ("on hurt", 23, 26)) in found
    assert rows(outline(project, "main.scene"))[1] == ("Boss", 7, 9, ("Script", 8, 8))


def test_names_are_coloured_by_what_they_are(project):
    line = FILES["hero.graph"].split("\n")[6]
    found = [it for it in highlights(project, "hero.graph") if it.span.line == 7]
    assert [(line[it.span.column - 1 : it.span.end.column - 1], it.kind) for it in found] == [
        *[("log", "node"), ('"🙂 {', "string"), ("foe", "local"), ("health", "variable")],
        *[('"', "string"), ("foe", "local"), ("health", "variable"), ("1", "number")],
    ]


def test_replacements_lead_from_any_text_to_any_other():
    dice = random.Random(1)
    for _ in range(500):
        text, new = ("".join(dice.choices("ab \n", k=dice.randrange(12))) for _ in range(2))
        for start, end, piece in reversed(list(replacements(old := text, new))):
            text = text[: offset_of(old, start)] + piece + text[offset_of(old, end) :]
        assert text == new
