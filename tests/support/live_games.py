"""A game that takes saved files, as one under `wireplay run` does."""

from types import SimpleNamespace
from unittest.mock import patch

from support.projects import write_files, write_project
from wireplay.project.files import ProjectFiles
from wireplay.project.project import Project, assets_of
from wireplay.reloading.live import LiveEditing
from wireplay.reloading.reloader import Reloader
from wireplay.reloading.swapping import swap_in
from wireplay.reloading.versions import freeze
from wireplay.testing import Game


def live_game(folder, files, tier="python"):
    """Its `save(files)` gives the file of each error that holds an edit back."""
    project = freeze(Project(write_project(folder, files)))
    game, reloader = Game(project, tier=tier), Reloader(project)

    def save(files):
        disk = ProjectFiles(write_files(folder, files), True)
        if reloader.update(disk, files, assets_of(game.scene).scene_key):
            swap_in(game.scene, reloader.version)
        return [problem.file for problem in reloader.problems]

    game.save, game.project = save, project
    return game


def live_editing(folder, files):
    """With a real `LiveEditing`, which hears at the next `frame()` of what `save(files)` wrote."""
    game, changed = Game(write_project(folder, files), tier="python"), []
    game.banner, game.said = SimpleNamespace(message=""), []
    live = LiveEditing(game.scene, game.banner, [], game.said.append)

    def save(files, announced=None):
        write_files(folder, files)
        changed.extend(announced or files)

    def frame():
        live.update()
        game.step()

    watcher = SimpleNamespace(take=lambda: [changed.pop(0) for _ in list(changed)])
    with patch("wireplay.reloading.live.Watcher", return_value=watcher):
        frame()
        frame()
    game.save, game.frame = save, frame
    return game


def with_texts(project, texts):
    """The next version of a frozen project."""
    return {**project.version, **texts}
