"""Finds the C maths functions that Python itself calls, so that machine code can call the same."""

from __future__ import annotations

import ctypes
import sys


def address_of(function: str) -> int:
    """Left alone on Windows, LLVM would take `sin` from msvcrt.dll, which rounds differently."""
    library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    try:
        address = ctypes.cast(library[function], ctypes.c_void_p).value
    except AttributeError:
        raise OSError(f"the C library has no `{function}`") from None
    assert address is not None
    return address
