"""A project whose files are edited by commands, with undo and no editor."""

from support.projects import write_project
from wireplay.editing.scenes.change import Change
from wireplay.editor.documents.store import Documents
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project


class Workbench:
    def __init__(self, folder, files):
        self.project = Project(write_project(folder, files))
        self.documents = Documents(folder)
        self.documents.listeners.append(self._follow)

    def _follow(self, keys):
        for key in keys:
            is_unsaved = self.documents.is_unsaved(key)
            self.project.edit(key, self.documents.text(key) if is_unsaved else None)

    def run(self, command, key, *arguments, **options):
        self.change = Change(self.project)
        result = command(self.change, key, *arguments, **options)
        self.documents.change("step", self.change.texts)
        return result

    @property
    def errors(self):
        return [it for it in Inspection(self.project).check().problems if not it.is_warning]
