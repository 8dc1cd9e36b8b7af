"""The `wireplay` command. Only the module of the command that was asked for is imported."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

# Each module has a typer function named `command`, and perhaps `SETTINGS` for its context.
COMMANDS = {
    "new": "wireplay.cli.new",
    "effect": "wireplay.cli.effect",
    "edit": "wireplay.cli.edit",
    "run": "wireplay.cli.run",
    "replay": "wireplay.cli.replay",
    "check": "wireplay.cli.check",
    "fmt": "wireplay.cli.fmt",
    "lsp": "wireplay.cli.lsp",
    "compile": "wireplay.cli.compile",
    "draw": "wireplay.cli.draw",
    "diff": "wireplay.cli.diff",
    "serve": "wireplay.cli.serve",
    "join": "wireplay.cli.join",
    "test": "wireplay.cli.test",
    "export": "wireplay.cli.export",
}


def _show_version(asked: bool) -> None:
    if asked:
        print("wireplay", import_module("wireplay").__version__)
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A 2D game engine whose gameplay is node graphs."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs a command and exits: 0 if all is well, 1 after an error, 2 for wrong usage."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in [it for it in arguments[:1] if it in COMMANDS] or COMMANDS:
        module = import_module(COMMANDS[name])
        app.command(name, context_settings=getattr(module, "SETTINGS", None))(module.command)
    invoke(app, arguments, "wireplay")


def invoke(app: typer.Typer, arguments: list[str], name: str) -> None:
    """Runs a program whose output is UTF-8, and which shows a file's mistakes with no traceback."""
    from wireplay.cli.reporting import Failure
    from wireplay_graphs.problems import GraphError

    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name=name)
    except (GraphError, Failure) as error:
        print(error, file=sys.stderr)
        sys.exit(1)
    finally:
        _flush_output()


def _flush_output() -> None:
    try:
        print(end="", flush=True)  # a windowed program on Windows has no stream to flush
    except OSError as error:
        # Or Python would complain as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(f"error: cannot write the output: {error.strerror}", file=sys.stderr)
            sys.exit(1)
