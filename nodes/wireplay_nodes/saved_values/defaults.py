"""The defaults of a record's fields, for saved data from before a field was added."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from wireplay_engine.scene.scene import Scene
from wireplay_graphs import types
from wireplay_graphs.checking.unit import DeclaredRecord
from wireplay_graphs.conversion import checked, from_lanes
from wireplay_graphs.lowering.program import Lowering
from wireplay_nodes.running.compiled import Compiled
from wireplay_nodes.running.runtime import Runtime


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
        runtime, fields = self._runtime, record.optional_fields
        unit, node, _ = fields[0].default
        program = Lowering(unit, record.registry).defaults(node, fields)
        assert program.main is not None
        linked = runtime.tiers.link(Compiled(program, stays_in_python=True))
        runtime.globals.declare_those_of(linked)
        outcome = linked[program.main](0, 0, 0)
        lanes = iter(outcome if len(program.main.results) > 1 else (outcome,))
        return {field.name: from_lanes(field.type, lanes, runtime) for field in fields}
