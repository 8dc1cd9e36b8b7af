"""The `wireplay` command, run inside the test's own process."""

import pytest

from wireplay.cli import main


@pytest.fixture
def wireplay(tmp_path, monkeypatch, capsys):
    """Runs it in a temporary folder, and gives its status, its output and its errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main(arguments)
        return ending.value.code, *capsys.readouterr()

    return run
