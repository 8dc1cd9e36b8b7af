"""The wheel holds all that an installed Wireplay needs. Nothing here uses the network."""

import os
import re
import subprocess
import sys
import sysconfig
import zipfile
from functools import partial
from pathlib import Path

import pytest

from support.projects import environment, write_project
from wireplay.cli import main
from wireplay.templates.creating import templates

ROOT = Path(__file__).parent.parent.parent
PACKAGES = ("wireplay", "graphs/wireplay_graphs", "engine/wireplay_engine", "nodes/wireplay_nodes")
ASK_ADVICE = "from wireplay.cli.reporting import how_to_install; print(how_to_install('editor'))"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    pytest.importorskip("hatchling")
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files_under(folder):
    paths = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {it for it in paths if not any(part.startswith((".", "__py")) for part in it.parts)}


@pytest.mark.slow
def test_it_holds_every_file_of_the_packages_and_the_examples(unpacked):
    for package in map(Path, PACKAGES):
        assert files_under(ROOT / package) <= files_under(unpacked / package.name)
        assert (unpacked / package.name / "py.typed").exists()
    assert files_under(unpacked / "wireplay/templates/examples") == files_under(ROOT / "examples")
    assert files_under(unpacked / "wireplay/manual/docs") == files_under(ROOT / "docs")


@pytest.mark.slow
def test_it_carries_the_licence(unpacked):
    (about,) = unpacked.glob("*.dist-info")
    assert "License-Expression: MIT" in (about / "METADATA").read_text(encoding="utf-8")
    for copy in (about / "licenses" / "LICENSE", unpacked / "wireplay" / "LICENSE"):
        assert copy.read_bytes() == (ROOT / "LICENSE").read_bytes()


@pytest.mark.slow
def test_it_works_far_from_the_checkout(unpacked, tmp_path):
    # With -S, no .pth file can lead back to the checkout.
    libraries = dict.fromkeys(sysconfig.get_path(name) for name in ("purelib", "platlib"))
    path = os.pathsep.join([str(unpacked), *libraries])
    variables = environment(PYTHONPATH=path, XDG_CACHE_HOME=str(tmp_path / "cache"))

    def python(*arguments):
        command = [sys.executable, "-S", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    wireplay = partial(python, "-m", "wireplay")
    assert all(name in wireplay("new", "a", "--template", "?").stderr for name in templates())
    assert 'clone of Wireplay, run: pip install ".[editor]"' in python("-c", ASK_ADVICE).stdout
    ask_manual = "from wireplay.editor.help import pages; print(pages.FOLDER, pages.contents())"
    assert re.search(r"site.wireplay.manual .*docs/nodes.md", python("-c", ask_manual).stdout)
    for arguments in (
        ["new", "first"],
        ["test", "first"],
        ["new", "second", "--template", "dungeon"],
        ["check", "."],
        ["run", "second", "--headless", "--frames", "9"],
        ["draw", "first/graphs/gem.graph", "-o", "gem.png"],
    ):
        done = wireplay(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("test", "pip install pytest"),
        ("edit", f'in {ROOT}, run: pip install -e ".[editor]"'),
        ("export", f'in {ROOT}, run: pip install -e ".[export]"'),
    ],
    ids=["test", "edit", "export"],
)
def test_a_command_says_what_to_install(monkeypatch, capsys, tmp_path, command, advice):
    monkeypatch.setattr(f"wireplay.cli.{command}.find_spec", lambda name: None)
    with pytest.raises(SystemExit, match="1"):
        main([command, str(write_project(tmp_path, {}))])
    assert advice in capsys.readouterr().err


def test_nothing_says_to_install_wireplay_by_name():
    """It is in no package index, so that would fetch nothing, or a stranger's package."""
    folders = [ROOT / each for each in (*PACKAGES, "docs", "examples")]
    files = [it for folder in folders for end in ("py", "md") for it in folder.rglob(f"*.{end}")]
    by_name = re.compile(rb"install\W+(-\S+\s+\W*)*wireplay")
    assert not [it for it in (ROOT / "README.md", *files) if by_name.search(it.read_bytes())]
