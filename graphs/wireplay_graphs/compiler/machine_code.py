"""Turns LLVM IR into code that this process can call. llvmlite is loaded on first use."""

from __future__ import annotations

import ctypes
import importlib.util
import sys
from functools import cache
from pathlib import Path
from typing import Any

from wireplay_graphs.compiler import c_library
from wireplay_graphs.ir.operations import LIBM_ARITY


@cache
def is_available() -> bool:
    try:
        return importlib.util.find_spec("llvmlite") is not None
    except (ImportError, ValueError):
        return False


def _load_library_without_the_lock() -> None:
    """Importing maps a very large library while holding the GIL. A call through ctypes does not."""
    spec = importlib.util.find_spec("llvmlite")
    if sys.platform == "linux" and spec is not None and spec.origin is not None:
        lazily = 1
        path = Path(spec.origin).parent / "binding" / "libllvmlite.so"
        ctypes.CDLL(None).dlopen(bytes(path), lazily)


@cache
def _llvm() -> Any:
    _load_library_without_the_lock()
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    for name in LIBM_ARITY:
        llvm.add_symbol(name, c_library.address_of(name))
    return llvm


class MachineCode:
    """The code stays in memory for as long as this object does."""

    def __init__(self, source: str, function: str) -> None:
        llvm = _llvm()
        try:
            features = llvm.get_host_cpu_features().flatten()
        except RuntimeError:
            features = ""
        machine = llvm.Target.from_default_triple().create_target_machine(
            cpu=llvm.get_host_cpu_name(), features=features, opt=2, jit=True
        )
        module = llvm.parse_assembly(source)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(2))
        passes.getModulePassManager().run(module, passes)
        self._engine = llvm.create_mcjit_compiler(module, machine)
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address(function)
