"""What is wrong with an image, a sound, a font or a map, and which files it names."""

from __future__ import annotations

from dataclasses import dataclass, field

from wireplay.project.files import BYTES, MEDIA
from wireplay.project.project import Project
from wireplay.project.texts import Texts
from wireplay.project.values import wrong_suffix
from wireplay_engine.audio.formats import sound_format
from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.image_sheets import is_sheet
from wireplay_engine.rendering.image_sizes import usable_picture
from wireplay_graphs.problems import Code


@dataclass
class AssetReport:
    findings: list[tuple[Code, str]] = field(default_factory=list)
    assets: list[tuple[str, str]] = field(default_factory=list)  # the kind and key of each part
    spawned: list[str] = field(default_factory=list)  # prefabs and scenes
    layers: list[str] = field(default_factory=list)  # of physics


def asset_report(project: Project, kind: str, key: str) -> AssetReport:
    """For a file that exists. Scenes and prefabs have reports of their own."""
    if message := wrong_suffix(kind, key):
        return AssetReport([(Code.WRONG_FILE, message)])
    if kind in ("prefab", "scene"):
        return AssetReport(spawned=[key])
    return project.dependencies.summary(("asset", kind, key), lambda: _report(project, kind, key))


def _report(project: Project, kind: str, key: str) -> AssetReport:
    report = AssetReport(assets=[(kind, key)])
    stands_alone = kind == "sound" or (kind == "image" and not is_sheet(key))
    project.dependencies.note((BYTES, key) if stands_alone else MEDIA)
    try:
        if kind == "sound":
            sound_format(project.root / key, key)
        elif kind == "image":
            _check_image(project, key, report)
        elif kind == "font":
            report.findings += [(Code.BAD_ASSET, it) for it in Texts(project).font_errors(key)]
        elif kind in ("map", "tileset"):
            _check_map(project, kind, key, report)
    except AssetError as error:
        report.findings.append((Code.BAD_ASSET, str(error)))
    except OSError as error:
        report.findings.append((Code.BAD_ASSET, f'cannot read "{key}": {error.strerror}'))
    return report


def _check_image(project: Project, key: str, report: AssetReport) -> None:
    written = usable_picture(project.root, key)
    report.assets.append(("image", project.files.key_of(written)))
    if is_sheet(key) and (message := project.files.case_warning(written)):
        report.findings.append((Code.LETTER_CASE, f"{key}: {message}"))


def _check_map(project: Project, kind: str, key: str, report: AssetReport) -> None:
    from wireplay_engine.tilemaps.inspection import inspect_map

    files = project.files
    found = inspect_map(project.root, key, kind == "tileset", files.overlay)
    report.layers += sorted(found.physics_layers)
    report.assets += [("part of a map", files.key_of(it)) for it in found.documents]
    report.findings += [(Code.BAD_ASSET, message) for message in found.problems]
    named = [("prefab", it) for it in found.prefabs] + [("image", it) for it in found.images]
    for inner in (asset_report(project, its_kind, files.key_of(it)) for its_kind, it in named):
        report.findings += [(Code.BAD_ASSET, f"{key}: {message}") for _, message in inner.findings]
        report.assets += inner.assets
        report.spawned += inner.spawned
    warnings = map(files.case_warning, (*found.documents, *found.prefabs, *found.images))
    report.findings += [(Code.LETTER_CASE, f"{key}: {message}") for message in warnings if message]
    report.findings += [(Code.UNUSED_PART, message) for message in found.warnings]
