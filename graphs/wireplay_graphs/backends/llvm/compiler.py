"""Turns LLVM IR into an object file. llvmlite is loaded on first use."""

from __future__ import annotations

import importlib.util
import platform
import sys
from functools import cache
from typing import Any

# Where `elf.py` can load the result, so that playing needs no LLVM once the code is cached. The
# code is for any processor of its kind, and uses no instruction that would round differently.
_TRIPLES = {"linux": "x86_64-unknown-linux-gnu", "win32": "x86_64-pc-windows-elf"}
IS_X86 = platform.machine().lower() in ("x86_64", "amd64") and sys.maxsize > 1 << 32
_OPTIONS = "O2, x86-64, PIC, no unrolling or SLP"  # change this with those below, for the cache
ELF_TRIPLE = _TRIPLES.get(sys.platform) if IS_X86 else None


@cache
def is_available() -> bool:
    try:
        return importlib.util.find_spec("llvmlite") is not None
    except (ImportError, ValueError):
        return False


@cache
def identity() -> str:
    """All that an object file depends on, apart from its source."""
    import llvmlite

    return f"{ELF_TRIPLE or (sys.platform, platform.machine())} {llvmlite.__version__} {_OPTIONS}"


@cache
def llvm() -> Any:
    import llvmlite.binding

    llvmlite.binding.initialize_native_target()
    llvmlite.binding.initialize_native_asmprinter()
    return llvmlite.binding


def target_machine() -> Any:
    if ELF_TRIPLE is None:
        return llvm().Target.from_default_triple().create_target_machine(opt=2, jit=True)
    target = llvm().Target.from_triple(ELF_TRIPLE)
    return target.create_target_machine(cpu="x86-64", opt=2, reloc="pic", codemodel="small")


def compile_object(source: str) -> bytes:
    options = llvm().create_pipeline_tuning_options(2)
    options.loop_unrolling = options.slp_vectorization = False
    with (
        target_machine() as machine,
        llvm().create_context() as context,
        llvm().parse_assembly(source, context) as module,
    ):
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        with (
            llvm().create_pass_builder(machine, options) as builder,
            builder.getModulePassManager() as passes,
        ):
            passes.run(module, builder)
        result: bytes = machine.emit_object(module)
    return result
