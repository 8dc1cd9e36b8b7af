"""The `icon` of game.toml."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from wireplay.project.files import BYTES
from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.png import png_size, require_intact
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import Code, GraphError

if TYPE_CHECKING:
    from wireplay.project.project import Project

LARGEST = 1024


def icon_file(project: Project) -> Path | None:
    """Raises GraphError if the game names one that cannot be used."""
    if not (name := project.config.icon):
        return None
    try:
        file = project.root / (key := project.files.key_of(name))
        project.dependencies.note((BYTES, key))
        require_intact(content := file.read_bytes(), name)
        if (size := png_size(content)) is None or max(size) > LARGEST:
            raise AssetError(f'"{name}" must be a PNG of at most {LARGEST} by {LARGEST} pixels')
    except (OSError, AssetError, MissingFile) as error:
        cause = f'cannot read "{name}": {error.strerror}' if isinstance(error, OSError) else error
        raise GraphError([project.config.problem("icon", Code.BAD_ASSET, str(cause))]) from None
    return file
