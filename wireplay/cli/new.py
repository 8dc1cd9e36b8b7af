"""`wireplay new`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

from wireplay.cli.reporting import say


def command(
    name: Annotated[Path, typer.Argument(help="The folder to make. It names the game too.")],
    template: Annotated[
        str, typer.Option(metavar="EXAMPLE", help="Start from an example, such as pong.")
    ] = "starter",
) -> None:
    """Make a small playable project."""
    from wireplay.templates.creating import create

    create(name, template)
    folder = shlex.quote(str(name))
    say(f"Made {name}. Next:")
    for verb in ("run", "edit", "test"):
        say(f"  wireplay {verb} {folder}")
