"""Prints the IR as LLVM IR, and turns that into machine code."""
