"""`wireplay serve`."""

from __future__ import annotations

import errno
import gc
import signal
from pathlib import Path
from typing import Annotated

import typer

from wireplay.cli.playing import fresh_seed
from wireplay.cli.reporting import Failure, counted_errors, problems_in, say
from wireplay.cli.spooling import spooled_output


@spooled_output()
def command(
    path: Annotated[Path, typer.Argument(help="A project folder or a scene.")] = Path(),
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 7654,
    password: Annotated[
        str, typer.Option(envvar="WIREPLAY_PASSWORD", help="What players must give to join.")
    ] = "",
    max_players: Annotated[int, typer.Option(min=1, max=256, help="How many may join.")] = 32,
    seed: Annotated[
        int | None, typer.Option(help="For random numbers. The default is a new one each time.")
    ] = None,
) -> None:
    """Run a game with no window, for players who join it."""
    from wireplay.network.messages import Limits
    from wireplay.network.server import Server
    from wireplay.project.project import Project

    if len(password.encode(errors="replace")) > 1024:
        raise typer.BadParameter("a password may have up to 1,024 bytes")
    project, key = Project.find(path)
    seed = fresh_seed() if seed is None else seed
    limits = Limits(players=max_players)
    try:
        with problems_in(project.root):
            server = Server(
                project,
                key,
                host=host,
                port=port,
                password=password,
                seed=seed,
                limits=limits,
                say=say,
            )
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            cause = "the port is in use, perhaps by another server; choose another --port"
        raise Failure(f"cannot listen on {host}:{port}: {cause}") from None
    gc.freeze()
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    address = f"{f'[{host}]' if ':' in host else host}:{server.port}"
    say(f'Serving "{project.title}" on {address}. Ctrl+C stops it.')
    try:
        server.run(lambda: bool(signals))
    finally:
        server.close()
    if server.scene.errors:
        say(f"{counted_errors(server.scene)} occurred (seed {seed}).")
        raise typer.Exit(1)
