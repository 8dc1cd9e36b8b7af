"""`wireplay test`."""

from __future__ import annotations

from importlib.util import find_spec

import typer

from wireplay.cli.reporting import Failure

SETTINGS = {"allow_extra_args": True, "ignore_unknown_options": True}
_PYTEST_USAGE_ERROR = 4


def command(context: typer.Context) -> None:
    """Run a game's tests. Give a folder or a file, and any of pytest's options."""
    if find_spec("pytest") is None:
        raise Failure("this needs pytest; install it with `pip install pytest`")
    import pytest

    plugins = ["-p", "wireplay.testing.plugin", "-p", "no:cacheprovider"]
    # pytest would warn that `wireplay` is already imported, as it must be to get here.
    options = ["--import-mode=importlib", "-W", "ignore::pytest.PytestAssertRewriteWarning"]
    status = pytest.main([*plugins, *options, *context.args])
    raise typer.Exit(2 if status == _PYTEST_USAGE_ERROR else min(1, int(status)))
