"""Puts the server together, and gives it the standard streams for itself alone."""

from __future__ import annotations

import logging
import os
import sys
from typing import BinaryIO

from lsprotocol.types import LSPErrorCodes

from wireplay.lsp.changing import add_changing
from wireplay.lsp.finding import add_finding
from wireplay.lsp.server import Server, add_lifecycle
from wireplay.lsp.typing_help import add_typing_help


def new_server() -> Server:
    server = Server()
    for add in (add_lifecycle, add_typing_help, add_finding, add_changing):
        add(server)
    return server


def serve() -> None:
    """Until the client says to exit, or goes away."""
    requests, replies = _own_streams()
    logging.basicConfig(level=logging.ERROR, format="%(message)s")
    logging.getLogger().handlers[0].addFilter(_is_a_fault)
    server = new_server()
    try:
        server.start_io(requests, replies)
    finally:
        server.projects.close_all()


def _own_streams() -> tuple[BinaryIO, BinaryIO]:
    """From now on, what a game's module or a library prints goes to standard error."""
    sys.stdout.flush()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def _is_a_fault(record: logging.LogRecord) -> bool:
    """pygls would log a refused rename with its traceback."""
    error = record.exc_info[1] if record.exc_info else None
    return getattr(error, "code", None) != LSPErrorCodes.RequestFailed
