"""Finding a project's problems without running it, by following what each file names."""

from __future__ import annotations

from collections.abc import Container, Iterable
from contextlib import suppress
from functools import partial

from wireplay.project import untrusted
from wireplay.project.config import CONFIG_FILE
from wireplay.project.host_checks import host_warnings
from wireplay.project.physics_layers import layer_warnings
from wireplay.project.project import Project
from wireplay.project.reports import REPORT, Report, report_on
from wireplay_graphs.problems import GraphError, Problem


class Inspection:
    """The project keeps a report on each file, so asking again redoes only what has changed."""

    def __init__(self, project: Project) -> None:
        # What `check` gathers.
        self.problems: dict[Problem, None] = {}  # errors and warnings, each once
        self.assets: dict[tuple[str, str], None] = {}  # the kind and the key of each other file
        self.sources: dict[str, None] = {}
        self._project = project

    def check(self, keys: Iterable[str] | None = None) -> Inspection:
        """Checks these files and all that they name, or with no keys the whole project."""
        keys = None if keys is None else list(keys)
        self.problems |= self._problems(keys)
        reports = []
        with suppress(GraphError):  # of game.toml or a module, and among the problems
            self._project.library  # noqa: B018
            reports = self._reports(self._everything() if keys is None else keys, set())
        self.sources |= {it.key: None for it in reports if it.key != CONFIG_FILE}
        self.assets |= {asset: None for it in reports for asset in it.assets}
        return self

    def by_file(self, keys: Iterable[str] | None = None) -> dict[str, list[Problem]]:
        """The problems as they are now, for each file that has any."""
        project, problems = self._project, list(self._problems(keys))
        with suppress(GraphError):
            if not project.is_trusted and project.config.modules:
                known = untrusted.names_in_python(project), project.registry
                problems = [it for it in problems if not untrusted.may_be_defined(it, *known)]
                problems.append(untrusted.notice(project))
        found: dict[str, list[Problem]] = {}
        for problem in sorted(problems, key=lambda it: (it.file, it.place)):
            found.setdefault(problem.file, []).append(problem)
        return found

    def _problems(self, keys: Iterable[str] | None) -> dict[Problem, None]:
        project = self._project
        try:
            project.library  # noqa: B018 - it reads game.toml and imports the modules
        except GraphError as error:
            return dict.fromkeys(error.problems)
        reports = self._notable_reports() if keys is None else self._reports(list(keys), set())
        problems = {each: None for it in reports for each in it.problems}
        # A file that was not checked, or has errors, may be what gives a layer or a component.
        if keys is None and all(problem.is_warning for problem in problems):
            problems |= dict.fromkeys(layer_warnings(project, [it.layers for it in reports]))
            problems |= dict.fromkeys(host_warnings(project, reports))
        return problems

    def _everything(self) -> list[str]:
        return [CONFIG_FILE, *self._project.files.keys()]

    def _notable_reports(self) -> list[Report]:
        """Of the whole project. The many others need not be looked at after each edit."""
        gathering = self._project.dependencies.gathering(REPORT, partial(report_on, self._project))
        found = gathering.those(
            self._everything(), lambda it: it.is_notable or not gathering.members >= it.named.keys()
        )
        unlisted = {key for it in found.values() for key in it.named} - gathering.members
        return [*found.values(), *self._reports(sorted(unlisted), gathering.members)]

    def _reports(self, keys: list[str], left_out: Container[str]) -> list[Report]:
        """On these files, and then on the others that they lead to."""
        reports = {key: report_on(self._project, key) for key in keys}
        waiting = list(reports.values())
        for report in waiting:  # which grows as it goes
            for key in report.named:
                if key not in reports and key not in left_out:
                    waiting.append(reports.setdefault(key, report_on(self._project, key)))
        return waiting
