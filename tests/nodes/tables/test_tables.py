import pytest

from support.projects import png, write_project
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.testing import Game
from wireplay_graphs.problems import Code
from wireplay_nodes.tables import documents, sheets

ITEM = """
const HEAVY = 2.0
enum Kind { Weapon, FireScroll }
record Item { name: string, kind: Kind, max_hp: int, weight: float = HEAVY * 2, stacks: bool }
"""
CLEAN = """id,name,kind,max_hp,weight,stacks
sword,"Épée, ""old"" one",Weapon,1200,3.5,false
scroll,Käse,FireScroll,-3,,true
"""
ITEMS = {
    "sword": ('Épée, "old" one', "Weapon", 1200, 3.5, False),
    "scroll": ("Käse", "FireScroll", -3, 4.0, True),
}
GERMAN = """Gegenstände;;;;;;
Stand: Mai;;;;;;
;;;;;;
ID;Stacks;Max HP;Notiz;Weight (kg);KIND;Name
sword;FALSCH;1.200;a, b;3,5;weapon;"Épée, ""old"" one"
;;;;;;
;;;only a note;;;
scroll ; WAHR ;\u22123;;;Fire scroll;Käse
"""
TABS = """id\tname\tkind\tmax_hp\tweight\tstacks
sword\tÉpée, "old" one\tKind.Weapon\t1,200\t3.50
# a comment
id\tname\tkind\tmax_hp\tweight\tstacks
scroll\tKäse\tFireScroll\t-3.0\t\tTRUE"""
JSON = r"""{ // typed by hand
"sword": {"name": "Épée, \"old\" one", "Max HP": "1200", "weight": 3.5, "extra": [{}]},
"scroll": {"name": "Käse", "kind": "fire_scroll", "max_hp": -3, "weight": null, "stacks": true},
}"""


@pytest.fixture
def project(tmp_path):
    def with_table(kind, content, file="items.csv", declarations=ITEM, **others):
        graph = f'{declarations}\nconst T: {kind} = data("{file}")\nvar t = T\n'
        scene = 'object A { Script { graph = "a.graph" } }'
        files = {"a.graph": graph, "main.scene": scene, file: content}
        return Project(write_project(tmp_path, files | others))

    return with_table


def value_in(project, tier="python"):
    return Game(project, tier=tier).graph("A").t


def problems_in(project):
    return list(Inspection(project).check().problems)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("items.csv", CLEAN),
        ("items.csv", GERMAN),
        ("items.txt", TABS.replace("\n", "\r\n").encode("utf-16")),
        ("items.csv", GERMAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("items.csv", f"sep=,\n{CLEAN}".replace("\n", "\r")),
        ("items.csv", CLEAN.encode("utf-16-le")),
        ("items.csv", CLEAN.replace("ä", "a\u0308").encode("utf-32")),
        ("items.TSV", TABS.encode("utf-16")),
        ("items.json", JSON),
    ],
    ids=range(9),
)
def test_a_table_reads_the_same_however_it_was_saved(project, file, content):
    made = project("map[string, Item]", content, file)
    assert (problems_in(made), value_in(made)) == ([], ITEMS)


@pytest.mark.parametrize("tier", ["python", pytest.param("native", marks=pytest.mark.slow)])
def test_graphs_read_a_table_and_cannot_change_it(project, tier):
    graph = """
    record Mob { hp: int, drops: list[string] = ["bone"] }
    func total() -> string {
        let first = T[0]
        first.drops.append("gem")
        return "{T[0].drops} {T[1].drops} {T[0].hp + T[1].hp} {first.drops}"
    }"""
    game = Game(project("list[Mob]", "hp,drops\n3,\n4,\n", declarations=graph), tier=tier)
    assert game.graph("A").total() == '["bone"] ["bone"] 7 ["bone", "gem"]'


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("cp1252", "Épée"), ("cp1251", "Зелье здоровья"), ("cp932", "回復のくすり")],
)
def test_an_old_encoding_is_guessed_with_a_warning(project, encoding, word):
    made = project("list[string]", f"name\n{word}\n".encode(encoding))
    (warning,) = problems_in(made)
    assert warning.is_warning and word.split()[0] in warning.message
    assert value_in(made) == [word]


@pytest.mark.parametrize(
    ("kind", "cells", "values"),
    [
        ("float", ["1,5", "1.250", "25%", "1E+03", "1 234,5"], [1.5, 1250, 0.25, 1000, 1234.5]),
        ("float", ["0.125", "1.250", "1,250", "12,34,567.5"], [0.125, 1.25, 1250, 1234567.5]),
        ("int", ["1.500", "1,500", "1'000", "\uff11\uff12"], [1500, 1500, 1000, 12]),
        ("vec2", ["3, 4", "1,5; 2", "vec2(1,2)", "[5, 6]"], [(3, 4), (1.5, 2), (1, 2), (5, 6)]),
        ("color", ["#f00", "00FF00", "blue", "1 1 0"], None),
        ("list[string]", ["a, b | c", "d, e"], [["a, b", "c"], ["d, e"]]),
        ("list[int]", ["1, 2", "[3]", "4"], [[1, 2], [3], [4]]),
        ("list[vec2]", ["1, 2 | 3, 4", "5, 6"], [[(1, 2), (3, 4)], [(5, 6)]]),
        ("map[Kind, int]", ["weapon: 2, fire scroll = 1"], [{"Weapon": 2, "FireScroll": 1}]),
        ("list[Item]", ['[{"name": "a"}]'], [[("a", "Weapon", 0, 4.0, False)]]),
    ],
)
def test_cells(project, kind, cells, values):
    rows = "".join(f'{n};"{cell.replace(chr(34), chr(34) * 2)}"\n' for n, cell in enumerate(cells))
    made = project("list[R]", f"n;v\n{rows}", declarations=f"{ITEM}record R {{ v: {kind} }}")
    colors = [(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 0, 1)]
    assert [row.v for row in value_in(made)] == (values or colors)


def test_a_record_inside_a_record_takes_several_columns(project):
    records = "record Hit { power: int = 1, at: vec2 }\nrecord R { hit: Hit, n: int }"
    table = "n,Hit Power,hit.at.x,hit.at.y\n1,,2,3\n2,,,\n"
    made = project("map[int, R]", table, declarations=records)
    assert value_in(made) == {1: ((1, (2, 3)), 1), 2: ((1, (0, 0)), 2)}


@pytest.mark.parametrize(
    ("kind", "file", "content", "value"),
    [
        ("map[Kind, float]", "a.csv", "Prices\nkind,price\nweapon,2\n", {"Weapon": 2.0}),
        ("list[vec2]", "a.csv", "y,x\n1,2\n", [(2, 1)]),
        ("list[Item]", "a.csv", "name,kind,max_hp,stacks\n", []),
        ("list[list[int]]", "a.json", '{"v": 1, "rows": [[1], []]}', [[1], []]),
        ("Item", "a.json", '{"name": "a"}', ("a", "Weapon", 0, 4.0, False)),
        ("map[int, vec2]", "a.json", '[{"x": 1, "y": 2, "id": 7}]', {7: (1, 2)}),
    ],
)
def test_other_shapes(project, kind, file, content, value):
    assert value_in(project(kind, content, file)) == value


HEADER = "id,name,kind,max_hp,weight,stacks\n"


@pytest.mark.parametrize(
    ("content", "place", "words"),
    [
        (
            f'{HEADER}a,"two\nlines",Weapon,1,1,1\nb,B,Weapon,lots',
            (4, 12),
            '"max_hp", "lots" is not',
        ),
        (f"{HEADER}a,A,Wepon", (2, 5), "did you mean `Weapon`"),
        (f"{HEADER}a,A,Weapon,1.5", (2, 12), "not a whole number"),
        (f"{HEADER}a,A,Weapon,1e30", (2, 12), "too large for an int"),
        (f"{HEADER}a,A,Weapon,1,nan", (2, 14), "not a number"),
        (f"{HEADER}a,A,Weapon,1,1,maybe", (2, 16), "neither true nor false"),
        (f'{HEADER}a,A,Weapon,1,"1,250"', (2, 14), "could be 1250 or 1.25"),
        (f"{HEADER}a,A,Weapon,1,1.250".replace(",", ";"), (2, 14), "could be 1250 or 1.25"),
        (f"{HEADER}a,A,Weapon,1,3,5,true", (2, 18), "more cells than the header's 6"),
        (f'{HEADER}a,"A,Weapon\nb,B', (2, 3), "quotes are not closed"),
        (f"{HEADER}a,A\n\na,B", (4, 1), "already on line 2"),
        (f"{HEADER},A", (2, 1), "no key"),
        (HEADER.replace("max_hp", "max_hit"), (1, 1), "`max_hp`; did you mean `max_hit`"),
        (HEADER.replace("weight", "name"), (1, 21), "columns 2 and 5 are both `name`"),
        ("a,A,Weapon\n", (1, 1), "no row names the columns"),
        ("", (1, 1), "empty"),
        (b"PK\x03\x04\x00", (0, 0), "save it as CSV"),
        ('{"a": {\n  "max_hp": "x"}}', (2, 13), "not a whole number"),
        ('{"a": {"name": []}}', (1, 16), "an array, but a string is needed"),
        ('{"a": {"name": "\\ud800"}}', (1, 16), "half of a character"),
        ('{"a": {}, "a": {}}', (1, 11), "twice"),
        ('{"a": {}\n"b": {}}', (2, 1), "not valid JSON"),
        ('{"a":' + "[" * 100_000, (1, 69), "nested 64 deep"),
    ],
    ids=lambda it: str(it)[-20:],
)
def test_a_mistake_is_an_error_at_its_place(project, content, place, words):
    file = "items.json" if content[:1] == "{" else "items.csv"
    (problem,) = problems_in(project("map[string, Item]", content, file))
    assert (problem.file, problem.place, problem.is_warning) == (file, place, False)
    assert words in problem.message


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("name,id,kind,max_hp,stacks\nA,a", 'if "id" has the keys, move it first'),
        ("kind,name,max_hp,stacks\nWeapon,A", 'if "name" has the keys'),
        (HEADER.replace("weight", "wieght"), "every row has its default; did you mean `wieght`"),
        (f"{HEADER}a,A\nTotal,,,5", "if it is a sum"),
        (f"{HEADER}a,A\nPrices from May", "if it is a note"),
    ],
)
def test_what_could_be_misread_is_warned_of(project, content, words):
    (problem,) = problems_in(project("map[string, Item]", content))
    assert problem.is_warning and words in problem.message


def test_check_follows_the_files_that_cells_name(project):
    table = "icon\nart\\a.png\nb.png\n"
    made = project("list[image]", table, **{"art/a.png": png()})
    assert [(it.place, it.code) for it in problems_in(made)] == [((3, 1), Code.MISSING_FILE)]
    assert value_in(made) == ["art/a.png", "b.png"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('const A = data("items.csv")', "say which type `data` gives"),
        ('const A = [data("items.csv")]', "say which type `data` gives"),
        ('on start { log(length(data("items.csv"))) }', "say which type `data` gives"),
        ('on start { data("items.csv") }', "say which type `data` gives"),
        ('on start { for row in data("items.csv") {} }', "say which type `data` gives"),
        ('const A: int = data("items.csv")', "a map or a grid, not an int"),
        ('const A: list[int] = data("none.csv")', "none.csv"),
        ('const A: list[int] = data("a.graph")', "must end in .csv"),
        ('const A: list[int] = data("{1}.csv")', "written out"),
        ('const A: list[object] = data("items.csv")', "cannot hold an object"),
    ],
)
def test_mistakes_in_the_graph(project, line, words):
    (problem,) = problems_in(project("list[int]", "n\n1\n", declarations=line))
    assert words in problem.message and not problem.is_warning


def test_any_pin_with_a_type_takes_a_table(project):
    graph = """
    func last(all: list[int]) -> int { return all[-1] }
    on start {
        let both: list[list[int]] = [[1], data("items.csv") if true else data("items.csv")]
        log("{both} {last(both[1])}")
        log(last(data("items.csv")))
    }"""
    game = Game(project("list[int]", "n\n7\n8\n", declarations=graph))
    game.step()
    assert game.log == ["[[1], [7, 8]] 8", "8"]


def test_a_games_own_name_hides_the_node(tmp_path):
    graph = "var data = [1]\nfunc f() -> int { return data[0] }"
    write_project(tmp_path, {"a.graph": graph})
    assert Game(tmp_path, "a.graph").graph("a").f() == 1


@pytest.mark.parametrize(
    ("file", "content"), [("a.csv", "n\n" + "1\n" * 500), ("a.json", str([1] * 500))], ids=range(2)
)
def test_too_many_cells_are_refused(project, monkeypatch, file, content):
    for module in (sheets, documents):
        monkeypatch.setattr(module, "MOST_CELLS", 100)
    assert [it.code for it in problems_in(project("list[int]", content, file))] == [Code.LIMIT]


def test_a_table_of_nothing_but_errors_reports_fifty(project):
    assert len(problems_in(project("list[int]", "n\n" + "x\n" * 5000))) == 51


@pytest.mark.parametrize(
    ("kind", "content", "columns", "values"),
    [
        ("int", "1,2\r\n,\r\n3,\r\n\r\n", 2, [1, 2, 0, 0, 3, 0]),
        ("float", "sep=;\n0,5;1\n2;1,25", 2, [0.5, 1, 2, 1.25]),
        ("float", "0,5;1", 2, [0.5, 1]),
        ("string", "# \t#\n.\t,\n", 2, ["#", "#", ".", ","]),
        ("Kind", "fire scroll\nweapon\n", 1, ["FireScroll", "Weapon"]),
    ],
)
def test_cells_with_no_header_make_a_grid(project, kind, content, columns, values):
    grid = value_in(project(f"grid[{kind}]", content))
    assert (grid.columns, grid.rows, grid.values) == (columns, len(values) // columns, values)


@pytest.mark.parametrize(
    ("kind", "content", "place", "words"),
    [
        ("grid[int]", "1,2\n3\n", (2, 1), "and the first 2"),
        ("grid[int]", "1,2\n3,x\n", (2, 3), '"x"'),
        ("list[list[int]]", "1,2\n3,4\n", (1, 1), "a grid[int]"),
    ],
)
def test_mistakes_in_a_grid(project, kind, content, place, words):
    (problem,) = problems_in(project(kind, content))
    assert (problem.place.line, problem.place.column) == place and words in problem.message


def test_a_workbook_is_to_be_saved_as_csv(project):
    (problem,) = problems_in(project("list[int]", b"PK", "items.xlsx"))
    assert problem.message.endswith("save the sheet as CSV")


@pytest.mark.parametrize(
    ("kind", "file", "content", "words"),
    [
        ("list[grid[int]]", "a.csv", "columns,rows,values\n-3,3,1|2", "cannot hold a grid[int]"),
        ("list[Level]", "a.csv", "id,cells.rows\n1,3", "no column is named `cells`"),
        ("map[int, int]", "a.json", '{"": 1, "0": 2}', "cannot be null or empty"),
    ],
)
def test_a_table_makes_no_broken_grid_and_loses_no_entry(project, kind, file, content, words):
    level = "record Level { id: int, cells: grid[int] }"
    (problem,) = problems_in(project(kind, content, file, level))
    assert words in problem.message
