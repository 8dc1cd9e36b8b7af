"""Runs graph text in a scene with no window."""

import os
from functools import cache

from wireplay_engine.scene.scene import Scene
from wireplay_graphs.checking.workspace import MENTIONS_SHARED, MissingFile
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.parser import read_model
from wireplay_nodes import catalog
from wireplay_nodes.binding.graph import Library
from wireplay_nodes.running.profiling import Profile
from wireplay_nodes.running.runtime import Runtime

TIER = os.environ.get("WIREPLAY_TIER", "python")  # of each stage that names none
shared_registry = cache(catalog.standard_registry)  # for tests that add nothing to it


class TextFiles:
    def __init__(self, texts):
        self.texts = texts

    def key_of(self, path, user):
        if path not in self.texts:
            raise MissingFile(f'there is no file "{path}"')
        return path

    def model(self, key):
        return read_model(self.texts[key], key)

    def sharing(self):
        return [key for key, text in self.texts.items() if MENTIONS_SHARED.search(text)]


def library_of(files=None, things=()):
    registry = catalog.standard_registry()
    catalog.add(registry, *things)
    return Library(registry, TextFiles(files or {}))


def problems_of(text, files=None, things=()):
    """Every error of a graph, or else its warnings."""
    try:
        return list(library_of(files, things).parse(text, "test.graph").unit.problems)
    except GraphError as error:
        return list(error.problems)


class Stage:
    """A scene at 8 steps a second, whose `log` lines are kept in `lines`."""

    def __init__(self, files=None, things=(), **options):
        self.scene = Scene(**{"fixed_rate": 8, "tier": TIER, **options})
        self.library = library_of(files, things)
        self.runtime = self.scene.services[Runtime]
        self.lines = []
        self.runtime.on_log = self.lines.append

    def graph(self, source):
        is_file = source.endswith(".graph")
        return self.library.load(source) if is_file else self.library.parse(source, "test.graph")

    def add(self, source, name="Thing", **props):
        return self.graph(source).attach(self.scene.create_object(name), **props)

    def tick(self, frames=1, dt=0.125):
        """Returns the lines that were logged since the last call."""
        for _ in range(frames):
            self.scene.tick(dt)
        lines, self.lines[:] = self.lines[:], []
        return lines

    def host_calls(self, frames=1):
        """What machine code asks of Python in some more frames, and how often."""
        profile = Profile(self.scene)
        self.tick(frames)
        profile.close()
        return {call.name: call.calls * frames for call in profile.host_calls}

    @property
    def errors(self):
        return [error.message for error in self.scene.errors]


def run(text, frames=1, **options):
    """What a graph logs. It must not fail."""
    stage = Stage(**options)
    stage.add(text)
    lines = stage.tick(frames)
    assert stage.errors == []
    return lines


def _cause_of(error):
    return error.partition("error: ")[2].partition(" (in the node")[0]


def run_on_both_tiers(text, **options):
    """What a graph logs, and the errors that end its runs. The tiers must agree on both."""
    outcomes = []
    for tier in ("python", "native"):
        stage = Stage(tier=tier, **options)
        stage.add(text)
        outcomes.append(stage.tick(3) + [_cause_of(it) for it in stage.errors])
    assert outcomes[0] == outcomes[1]
    return outcomes[0]


def value_of(expression, **options):
    """An expression's value, as `log` prints it."""
    return run(f"on start {{ log({expression}) }}", **options)[0]
