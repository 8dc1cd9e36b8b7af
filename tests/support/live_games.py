"""A game that takes saved files, as one under `wireplay run` does."""

from support.projects import write_files, write_project
from wireplay.project.files import ProjectFiles
from wireplay.project.project import Project, assets_of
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
