"""The defaults of a record's fields, for saved data from before a field was added."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from wireplay_engine.scene import Scene
from wireplay_graphs import types
from wireplay_graphs.checking.unit import DeclaredRecord, Root
from wireplay_graphs.compiler.lowering import Lowering
from wireplay_graphs.compiler.python_source import print_python
from wireplay_graphs.conversion import checked
from wireplay_graphs.model import Kind
from wireplay_nodes.running.linking import LinkedModule
from wireplay_nodes.runtime import Runtime


class FieldDefaults:
    """A scene service. A default may be any constant expression, so it is compiled and run."""

    def __init__(self, scene: Scene) -> None:
        self._runtime = scene.services[Runtime]
        # By class, since two versions of a record that differ only in defaults are equal types.
        self._by_class: dict[type, Mapping[str, Any]] = {}

    def of(self, record: types.Record) -> Mapping[str, Any]:
        if record.python not in self._by_class:
            self._by_class[record.python] = self._evaluate(record)
        return self._by_class[record.python]

    def _evaluate(self, record: types.Record) -> Mapping[str, Any]:
        if not isinstance(record, DeclaredRecord):
            written = getattr(record.python, "_field_defaults", {})
            return {
                name: checked(record.fields[name], value, self._runtime)
                for name, value in written.items()
            }
        if not record.optional_fields:
            return {}
        # The caller of a func with these parameters adds each default to the arguments.
        unit, node, _ = record.optional_fields[0].default
        func = Root(unit, node, "defaults", Kind.FUNC, record.optional_fields)
        program = Lowering(unit, record.registry).one_func(func)
        assert program.caller is not None
        arguments: dict[str, Any] = {}
        LinkedModule(self._runtime, print_python(program))[program.caller](0, 0, 0, arguments)
        return arguments
