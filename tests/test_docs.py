"""The docs' examples work, and their links lead somewhere."""

import inspect
import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from support.doc_examples import FENCE, blocks_of, project_for
from support.projects import write_files
from support.surface import commands
from wireplay.cli import COMMANDS
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.testing import Game

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(*languages):
    blocks = [it for page in PAGES for it in blocks_of(page) if it.language in languages]
    return pytest.mark.parametrize("block", blocks, ids=lambda it: f"{it.page.name}:{it.line}")


@examples("graph", "scene")
def test_graphs_and_scenes_pass_the_check(block, tmp_path):
    key = block.file or f"example.{block.language}"
    write_files(project_for(block, tmp_path), {key: block.text})
    problems = Inspection(Project(tmp_path)).check([key]).problems
    assert not [str(problem) for problem in problems if not problem.is_warning]


@examples("python")
def test_python_runs(block, tmp_path, monkeypatch):
    monkeypatch.chdir(project_for(block, tmp_path))
    if "parse_graph" in block.text or "load_graph" in block.text:
        (tmp_path / "game.toml").unlink()  # so that its graphs see its classes
    module = ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    exec(compile("\n" * block.line + block.text, block.page, "exec"), vars(module))
    if block.page.name == "tutorial.md":
        return  # test_tutorial.py runs its test, which needs the starter project
    for name, test in vars(module).items():
        if name.startswith("test_") and list(inspect.signature(test).parameters) == ["game"]:
            test(Game(tmp_path, one_object_for_each_graph(tmp_path)))


def one_object_for_each_graph(folder):
    objects = [
        f'object {file.stem.title()} {{ Script {{ graph = "{file.name}" }} }}\n'
        for file in sorted(folder.glob("*.graph"))
    ]
    write_files(folder, {"generated.scene": "".join(objects)})
    return "generated.scene"


def anchors_of(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    links = re.findall(r"\]\(([^)\s]+)", prose) + re.findall(r'(?:src|href)="([^"]+)"', prose)
    for link in (each for each in links if not re.match(r"\w+:", each)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or target.suffix != ".md" or anchor in anchors_of(target), link


@pytest.mark.parametrize("name", COMMANDS)
def test_the_page_of_commands_has_every_command_and_flag(name):
    sections = (ROOT / "docs/commands.md").read_text(encoding="utf-8").split("\n## wireplay ")
    (section,) = [each for each in sections[1:] if each.split()[0] == name]
    forms = {form for owner, forms in commands() if owner == f"command {name}" for form in forms}
    flags = {form for form in forms if form.startswith("-")}
    assert not flags - set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", section))
