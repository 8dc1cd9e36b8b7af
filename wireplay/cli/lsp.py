"""`wireplay lsp`."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Annotated

import typer

from wireplay.cli.reporting import Failure, how_to_install


def command(
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,  # which clients may add
) -> None:
    """Run the language server, on standard input and output."""
    if find_spec("pygls") is None:
        raise Failure(f"the language server is not installed; {how_to_install('lsp')}")
    from wireplay.lsp.main import serve

    serve()
