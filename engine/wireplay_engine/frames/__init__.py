"""Builds each frame and draws it through the interfaces of `gpu.py`. It needs no raylib."""
