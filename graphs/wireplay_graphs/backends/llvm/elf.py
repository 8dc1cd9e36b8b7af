"""Places an x86-64 ELF object file in memory, which is all the linking that our modules need."""

from __future__ import annotations

import ctypes
import mmap
import struct
import sys
import weakref
from collections.abc import Callable
from typing import NamedTuple

_SYMBOLS, _RELOCATIONS, _NO_BITS = 2, 4, 8  # kinds of section
_IS_ALLOCATED = 2
_ABSOLUTE, _RELATIVE = (1,), (2, 4)  # kinds of relocation
# Jumps to the address that follows it, as a function may be further off than a call can reach.
_JUMP = b"\xff\x25\x02\x00\x00\x00\xcc\xcc"


class _Section(NamedTuple):
    name: int
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


class Image:
    """`addresses` has its symbols'. The code stays in memory for as long as this object does."""

    def __init__(self, data: bytes, address_of: Callable[[str], int]) -> None:
        (first,), (count,) = struct.unpack_from("<Q", data, 40), struct.unpack_from("<H", data, 60)
        headers = struct.iter_unpack("<IIQQQQIIQQ", data[first : first + 64 * count])
        sections = list(map(_Section._make, headers))

        def content(section: _Section) -> bytes:
            is_stored = section.kind != _NO_BITS
            return data[section.offset : section.offset + section.size] * is_stored

        image, starts = bytearray(), {}
        for number, section in enumerate(sections):
            if section.flags & _IS_ALLOCATED:
                image += bytes(-len(image) % max(section.alignment, 16))
                starts[number] = len(image)
                image += content(section).ljust(section.size, b"\0")
        table = next(section for section in sections if section.kind == _SYMBOLS)
        names, places, own = content(sections[table.link]), [], {}
        for at, _, _, number, value, _ in struct.iter_unpack("<IBBHQQ", content(table)):
            name = names[at : names.index(0, at)].decode()
            if number or not name:
                places.append(starts.get(number, 0) + value)
                own[name] = places[-1]
            else:
                image += bytes(-len(image) % 16)
                places.append(len(image))
                image += _JUMP + address_of(name).to_bytes(8, "little")
        image = image.ljust(1, b"\0")  # a graph of funcs alone has no code
        base = self._allocate(len(image))
        for section in sections:
            if section.kind == _RELOCATIONS and section.info in starts:
                for offset, kind, symbol, addend in struct.iter_unpack("<QIIq", content(section)):
                    _relocate(
                        image, base, starts[section.info] + offset, kind, places[symbol] + addend
                    )
        ctypes.memmove(base, bytes(image), len(image))
        _make_executable(base, len(image))
        self.addresses = {name: base + place for name, place in own.items()}

    def _allocate(self, size: int) -> int:
        if sys.platform == "win32":
            kernel = ctypes.WinDLL("kernel32")
            kernel.VirtualAlloc.restype = ctypes.c_void_p
            committed, writable, whole = 0x3000, 0x04, 0x8000
            address: int | None = kernel.VirtualAlloc(
                None, ctypes.c_size_t(size), committed, writable
            )
            if not address:
                raise OSError("there is no memory for machine code")
            freeing = kernel.VirtualFree, ctypes.c_void_p(address), ctypes.c_size_t(0), whole
            weakref.finalize(self, *freeing).atexit = False
            return address
        self._memory = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
        return ctypes.addressof(ctypes.c_char.from_buffer(self._memory))


def _relocate(image: bytearray, base: int, at: int, kind: int, target: int) -> None:
    if kind in _ABSOLUTE:
        struct.pack_into("<Q", image, at, base + target)
    elif kind in _RELATIVE:
        struct.pack_into("<i", image, at, target - at)
    else:
        raise OSError(f"machine code has a relocation of the unknown kind {kind}")


def _make_executable(address: int, size: int) -> None:
    where = ctypes.c_void_p(address), ctypes.c_size_t(size)
    if sys.platform == "win32":
        executable, before = 0x20, ctypes.c_ulong()
        is_done = ctypes.WinDLL("kernel32").VirtualProtect(*where, executable, ctypes.byref(before))
    else:
        is_done = not ctypes.CDLL(None).mprotect(*where, mmap.PROT_READ | mmap.PROT_EXEC)
    if not is_done:
        raise OSError("this system does not let a program run code that it has made")
