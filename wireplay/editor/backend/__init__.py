"""Dear ImGui inside a raylib window."""

import wireplay_engine.platform  # noqa: F401 - it quietens the binding before that is imported
