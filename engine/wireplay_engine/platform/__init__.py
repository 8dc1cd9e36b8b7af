"""The window, the GPU, devices and speakers: the only code that imports raylib."""
