"""The clips that an object of a scene file can play."""

from __future__ import annotations

from contextlib import suppress

from wireplay.project.files import MEDIA
from wireplay.project.project import Project
from wireplay.project.templates import ObjectTemplate
from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.image_sheets import is_sheet, read_sheet


def clips_of(project: Project, owner: ObjectTemplate) -> list[str]:
    """Those of its Animator, and the tags of its Sprite's sheet."""
    names: list[str] = []
    for component in owner.components:
        if isinstance(clips := component.fields.get("clips"), dict):
            names += clips
        if isinstance(image := component.fields.get("image"), str) and is_sheet(image):
            project.dependencies.note(MEDIA)
            with suppress(AssetError):  # it is reported where the sheet is named
                names += read_sheet(project.root, image).clips
    return names
