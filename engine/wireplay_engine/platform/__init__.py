"""The window, the GPU, devices and speakers: the only code that imports raylib."""

import logging

# The binding announces itself with a warning when it is imported.
logging.getLogger("raylib").setLevel(logging.ERROR)
