"""`wireplay join`."""

from __future__ import annotations

import gc
import itertools
import os
import re
import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wireplay.cli.playing import FRAME_SECONDS, fresh_seed, open_window
from wireplay.cli.reporting import Failure, counted_errors, problems_in, say

if TYPE_CHECKING:
    from wireplay.network.client import Client
    from wireplay_engine.platform.window import Window

_LIKE_AN_ADDRESS = re.compile(r"localhost|\d+(\.\d+){3}|.+:\d+|wss?:.+")


def command(
    path: Annotated[Path, typer.Argument(help="Your copy of the server's project.")],
    address: Annotated[
        str, typer.Argument(help="HOST, HOST:PORT, or a ws:// or wss:// address.")
    ] = "127.0.0.1",
    password: Annotated[
        str, typer.Option(envvar="WIREPLAY_PASSWORD", help="The server's password.")
    ] = "",
    headless: Annotated[bool, typer.Option("--headless", help="Use no window.")] = False,
    frames: Annotated[int | None, typer.Option(min=0, help="Leave after this many.")] = None,
) -> None:
    """Play a game on a server."""
    from wireplay.network.client import Client, JoinError, parse_address
    from wireplay.project.project import Project

    try:
        uri = parse_address(address)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="ADDRESS") from None
    if _LIKE_AN_ADDRESS.fullmatch(str(path)) and not os.path.exists(path):
        example = f"wireplay join . {str(path).replace(':/', '://')}"
        raise Failure(f"your copy of the project comes before the address, as in: {example}")
    project, _ = Project.find(path)
    with ExitStack() as owned, problems_in(project.root):
        # The window comes first, so that nobody joins who cannot play.
        window = None if headless else open_window(project, owned)
        if window is None and not headless:
            raise Failure("there is no display; pass --headless to join with no window")
        client = Client(project, headless=headless, saves=not headless, seed=fresh_seed())
        owned.callback(client.close)
        try:
            client.connect(uri, password)
            client.wait()
        except JoinError as error:
            say(f"error: cannot join {address}: {error}")
            if window is not None:  # a player may have no terminal to read
                _show_refusal(client, window, f"Cannot join {address}: {error}", frames)
            raise typer.Exit(1) from None
        say(f"Joined as player {client.player}.")
        gc.freeze()
        if window is None:
            _play_headless(client, frames)
        else:
            _play_in_window(client, window, frames)
        has_ended = bool(client.ended)
    if client.scene.errors:
        say(f"{counted_errors(client.scene)} occurred.")
    raise typer.Exit(1 if has_ended or client.scene.errors else 0)


def _play_headless(client: Client, frames: int | None) -> None:
    from wireplay_engine.rendering.view import View

    view, last = client.scene.services[View], time.perf_counter()
    for _ in itertools.count() if frames is None else range(frames):
        if view.quit_requested or client.ended:
            break
        time.sleep(max(0.0, last + FRAME_SECONDS - time.perf_counter()))
        now = time.perf_counter()
        client.tick(now - last)
        last = now
    if client.ended:
        say(f"error: disconnected: {client.ended}")


def _show_refusal(client: Client, window: Window, message: str, frames: int | None) -> None:
    from wireplay_engine.platform.loop import play

    window.message = message
    play(client.scene, window, frames)


def _play_in_window(client: Client, window: Window, frames: int | None) -> None:
    from wireplay_engine.platform.loop import play

    def tick(_: object, seconds: float) -> None:
        client.tick(seconds)
        if client.ended and not window.message:
            say(f"error: disconnected: {client.ended}")
            window.message = f"Disconnected: {client.ended}"

    play(client.scene, window, frames, tick=tick)
