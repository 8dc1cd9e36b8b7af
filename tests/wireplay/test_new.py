import pytest

from support.projects import run_wireplay, write_files
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.templates.creating import create, templates


def test_a_new_project_passes_its_own_tests(tmp_path):
    assert run_wireplay("new", "gem-run", cwd=tmp_path).returncode == 0
    folder = tmp_path / "gem-run"
    assert (folder / ".gitattributes").read_text() == "*.layout merge=union\n"
    assert (folder / "README.md").read_text().startswith("# Gem Run\n")
    assert run_wireplay("fmt", "--check", folder).returncode == 0
    assert "2 passed" in run_wireplay("test", folder).stdout


@pytest.mark.parametrize("template", templates())
def test_every_template_makes_a_sound_project(tmp_path, template):
    create(tmp_path / "Tom's caf\u00e9", template)
    project, _ = Project.find(tmp_path / "Tom's caf\u00e9")
    assert project.title == "Tom's caf\u00e9"
    assert not Inspection(project).check().problems


def test_a_copy_of_an_example_leaves_out_its_exports(tmp_path, monkeypatch):
    files = {"game.toml": "format = 1", "art/dist/a.txt": "", "dist/Game/runtime/big.so": ""}
    example = write_files(tmp_path / "example", files)
    monkeypatch.setattr("wireplay.templates.creating.templates", lambda: {"example": example})
    create(copy := tmp_path / "copy", "example")
    assert (copy / "art/dist/a.txt").exists() and not (copy / "dist").exists()


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["."], "not empty"),
        (["keep.txt"], "cannot use this as a folder"),
        (["game", "--template", "pnog"], "did you mean `pong`"),
    ],
)
def test_refusals_write_nothing(tmp_path, arguments, message):
    result = run_wireplay("new", *arguments, cwd=write_files(tmp_path, {"keep.txt": "mine"}))
    assert result.returncode == 1 and message in result.stderr
    assert [it.read_text() for it in tmp_path.iterdir()] == ["mine"]
