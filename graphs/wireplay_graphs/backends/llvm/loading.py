"""Makes an object file callable in this process."""

from __future__ import annotations

import ctypes
import re
import sys
from collections.abc import Callable
from typing import Any

from wireplay_graphs.backends.llvm import c_library, compiler, elf

_DECLARED = re.compile(r"^declare .*? @(?!llvm\.)([\w.]+)\(", re.MULTILINE)


class MachineCode:
    """The code stays in memory for as long as this object does. Raises OSError."""

    def __init__(self, source: str, compiled: bytes, core: MachineCode | None) -> None:
        self._core = core
        self.address_of: Callable[[str], int]
        if compiler.ELF_TRIPLE is not None:
            self._holder: Any = elf.Image(compiled, self._outside)
            self.address_of = self._holder.addresses.__getitem__
            return
        llvm = compiler.llvm()
        for name in _DECLARED.findall(source):
            llvm.add_symbol(name, self._outside(name))
        self._holder = llvm.create_mcjit_compiler(
            llvm.parse_assembly(""), compiler.target_machine()
        )
        self._holder.add_object_file(llvm.ObjectFileRef.from_data(compiled))
        self._holder.finalize_object()
        self.address_of = self._holder.get_function_address

    def _outside(self, name: str) -> int:
        if self._core is not None and name.startswith("core."):
            return self._core.address_of(name)
        if name.startswith("Py"):
            return _address(ctypes.pythonapi[name])
        if sys.platform == "win32" and name == "__chkstk":
            return _address(ctypes.WinDLL("ntdll")[name])
        return c_library.address_of(name)


def _address(function: Any) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0
