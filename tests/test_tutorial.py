"""The tutorial's texts make a working game, and its clicks write those texts."""

import subprocess
import sys

import pytest

from support.projects import write_files
from test_docs import ROOT, blocks_of

BLOCKS = [block for block in blocks_of(ROOT / "docs" / "tutorial.md") if block.file]


def wireplay(*arguments):
    command = [sys.executable, "-m", "wireplay", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def project(tmp_path):
    wireplay("new", tmp_path / "gem-run")
    return tmp_path / "gem-run"


def test_the_texts_make_a_game_that_passes_its_tests(project):
    for block in BLOCKS:
        file = project / block.file
        before = file.read_text() if file.exists() else ""
        write_files(project, {block.file: before + block.text.removeprefix(before)})
    assert "warning:" not in wireplay("check", project)
    assert "3 passed" in wireplay("test", project)


@pytest.mark.slow
def test_the_clicks_write_the_texts(project):
    from support.editor import headless_editor

    with headless_editor(project, (2600, 1600)) as ui:
        reader = Reader(ui)
        for stage in (make_an_enemy, make_it_chase, build_the_screen, write_the_rules, add_a_dash):
            stage(ui, reader)
        ui.press("ctrl+s")
    for block in BLOCKS:
        if block.language != "python":
            assert block.text in (project / block.file).read_text()


class Reader:
    """The phrases that the tutorial repeats."""

    def __init__(self, ui):
        self.ui = ui

    def nothing(self):
        _, _, right, bottom = self.ui.rect("canvas")
        return right - 5, bottom - 5  # just outside the minimap

    def tidy(self):
        self.ui.click(self.nothing())
        self.ui.press("l", "f")
        self.ui.frames(30)

    def add(self, pin, words):
        self.ui.drag(pin, self.nothing())
        self.ui.type(f"{words}\n")
        self.tidy()

    def add_at(self, point, words):
        self.ui.right_click(point)
        self.ui.type(f"{words}\n")
        self.tidy()

    def set(self, field, text):
        self.ui.click(field)
        self.ui.press("ctrl+a")
        self.ui.type(f"{text}\n")

    def create(self, name, *menu):
        self.ui.menu(*menu)
        self.ui.press("f2")
        self.ui.type(f"{name}\n")

    def declare(self, name, *menu):
        self.ui.menu(*menu)
        self.ui.type(f"{name}\n")

    def title(self, box):
        left, top, right, _ = self.ui.rect(f"box {box}")
        return (left + right) / 2, top + 8

    def add_root(self, state, root):
        self.ui.right_click(max(self.ui.marks[f"state {state}"]))  # the panel's, not the diagram's
        self.ui.click(f"Add On {root}")
        self.tidy()


def make_an_enemy(ui, reader):
    reader.create("Enemy", "Create an object", "Create Circle")
    for field, text in {"radius": "14", "color": "#ff4f6d", "glow": "14"}.items():
        reader.set(f"Shape.{field}", text)
    ui.menu("Add component", "New graph")
    ui.right_click("object Enemy")
    ui.menu("Make a prefab...", "Create")


def make_it_chase(ui, reader):
    ui.open("graphs/enemy.graph")
    reader.declare("speed", "Add to Variables", "New prop")
    reader.set("Value", "120")
    reader.add("out On update.signal", "move toward")
    reader.add_at(reader.nothing(), "find")
    reader.set("field find.name", "Player")
    reader.add("out find.value", "position")
    ui.drag("out .position.value", "in move_toward.point")
    reader.tidy()
    reader.add("in move_toward.step", "multiply")
    ui.drag("prop speed", "in *.a")
    reader.add("in *.b", "delta")

    reader.declare("hit", "Add to Events")
    reader.add("out move_toward.signal", "if")
    reader.add("in If.condition", "less")
    reader.set("field <.b", "30")
    reader.add("in <.a", "distance to")
    reader.add("in distance_to.other", "find")
    reader.set(max(ui.marks["field find.name"]), "Player")
    reader.add("out If.then", "emit hit")
    reader.add("out Emit hit.signal", "destroy")


def build_the_screen(ui, reader):
    ui.menu("tab Scene", "object Enemy")
    ui.press("delete")
    reader.create("GameOver", "Create an object", "Create Panel")
    ui.menu("object.run_when_paused", "Panel.modal")
    ui.right_click("object GameOver")
    reader.create("Title", "Create child", "Create Label")
    reader.set("Label.text", "Game over")
    reader.set("Label.text_size", "44")
    ui.right_click("object GameOver")
    reader.create("Again", "Create child", "Create Button")
    reader.set("Button.text", "Play again")
    ui.scroll("label Button.text", -20)
    ui.click("New graph for Button.on_clicked")
    reader.add("out On clicked.signal", "reload scene")
    ui.menu("tab Scene", "object GameOver", "object.active")


def write_the_rules(ui, reader):
    reader.create("Lives", "Create an object", "Create Label")
    reader.set("Label.text", "Lives: 3")
    ui.menu("Label.anchor", "top_left")
    reader.set("Label.margin", "44")
    ui.menu("Add component", "New graph", "box On update")
    ui.press("delete")
    reader.declare("lives", "Add to Variables", "New var")
    reader.set("Value", "3")
    reader.declare("Playing", "Add to States")
    reader.declare("Over", "Add to States")

    reader.add_root("Playing", "update")
    reader.add("out On update.signal", "timer")
    reader.set("field timer.seconds", "2")
    reader.add("out timer.tick", "spawn")
    ui.menu("field spawn.prefab", "prefabs/enemy.prefab")
    ui.right_click(reader.title("spawn"))
    ui.click("Show optional pins")
    reader.add("in spawn.position", "random point")
    ui.click("field random_point.high")
    reader.set("x", "960")
    ui.press("escape")

    x, y = ui.point("box On update")
    reader.add_at((x, y + 60), "on hit")
    reader.add("out On hit.signal", "add to lives")
    reader.set("field Add to lives.amount", "-1")
    reader.add("out Add to lives.signal", "set label text")
    reader.set("field Set Label.text.to", "Lives: {lives}")
    reader.add("out Set Label.text.signal", "shake")
    reader.add("out shake.signal", "if")
    reader.add("in If.condition", "equal")
    ui.drag("var lives", "in ==.a")
    reader.add("out If.then", "go to over")
    ui.click(reader.title("Add to lives"))
    with ui.holding("shift"):
        ui.menu(reader.title("Set Label.text"), reader.title("shake"))
    ui.press("ctrl+g")
    ui.type("lose_life\n")

    reader.add_root("Over", "enter")
    reader.add("out On enter.signal", "set paused")
    ui.click("field Set time.paused.to")
    x, y = ui.point("out Set time.paused.signal")
    reader.add_at((x + 80, y), "find")
    reader.set("field find.name", "GameOver")
    reader.add("out find.value", "set active")
    ui.click("field Set active.to")
    ui.drag("out Set time.paused.signal", "in Set active.signal")


def add_a_dash(ui, reader):
    ui.menu("Project settings", "Input page", "Add an action")
    ui.type("dash\n")
    ui.click("Or pick from a list...")  # with no window there are no keys to press
    ui.type("left shift\n")
    ui.open("graphs/player.graph")
    left, _, _, bottom = ui.rect("canvas")
    reader.add_at((left + 50, bottom - 50), "on update")
    reader.add(max(ui.marks["out On update.signal"], key=lambda it: it[1]), "if")
    reader.add("in If.condition", "key pressed")
    reader.set("field input.pressed.action", "dash")
    reader.add("out If.then", "tween")
    for pin, text in {"target": "speed", "to": "1100", "seconds": "0.4"}.items():
        reader.set(f"field tween.{pin}", text)
    ui.menu("field tween.curve", "Draw a curve...", "There and back")
