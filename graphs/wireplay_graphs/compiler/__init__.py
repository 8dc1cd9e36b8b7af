"""Lowers checked graphs to the IR, and prints that as Python or as LLVM IR."""
