"""`wireplay effect`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from wireplay.cli.reporting import Failure, say


def command(
    name: Annotated[str, typer.Argument(help="Such as outline. With none, lists them all.")] = "",
    path: Annotated[Path, typer.Argument(help="The project's folder.")] = Path(),
) -> None:
    """Copy an effect from the library into a project."""
    from wireplay.project.files import project_above
    from wireplay.templates.effects import library_effects
    from wireplay_graphs.problems import did_you_mean
    from wireplay_graphs.text.files import write_atomically

    known = library_effects()
    if not name:
        print("\n".join(f"{each:<14}{effect.summary}" for each, effect in known.items()))
        return
    if name not in known:
        hint = did_you_mean(name, known) or f"; there are {', '.join(known)}"
        raise Failure(f"the library has no effect `{name}`{hint}")
    if not path.is_dir():
        raise Failure(f"there is no folder {path}")
    effect = known[name]
    file = (project_above(path.resolve()) or path) / effect.key
    if file.exists():
        raise Failure(f"there is a {file} already; rename it to take a new copy")
    try:
        file.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise Failure(f"cannot make the folder {file.parent}: {error.strerror}") from None
    write_atomically(file, effect.text)
    say(f"Made {file}. Give an object or a camera:")
    say(f'  Effect {{ graph = "{effect.key}" }}')
