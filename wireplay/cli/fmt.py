"""`wireplay fmt`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from wireplay.cli.reporting import say
from wireplay_graphs.problems import GraphError


def command(
    paths: Annotated[list[Path] | None, typer.Argument(help="Folders or files.")] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; fail if anything would change.")
    ] = False,
) -> None:
    """Rewrite graphs, scenes and prefabs in their canonical form."""
    from wireplay.authoring.text.formatting import formatted
    from wireplay.project.files import SOURCE_SUFFIXES, walk
    from wireplay_graphs.text.files import read_text, write_atomically

    has_failed = False
    for path in paths or [Path()]:
        for file in walk(path, SOURCE_SUFFIXES, into_projects=True) if path.is_dir() else [path]:
            try:
                canonical = formatted(read_text(file), str(file))
                # Line ends are left to Git, which may check a file out with either kind.
                if file.read_bytes().replace(b"\r\n", b"\n") == canonical.encode():
                    continue
                if not check:
                    write_atomically(file, canonical)
                has_failed |= check
                say(f"{file}: {'is not formatted' if check else 'formatted'}")
            except GraphError as error:
                has_failed = True
                say(error)
    raise typer.Exit(1 if has_failed else 0)
