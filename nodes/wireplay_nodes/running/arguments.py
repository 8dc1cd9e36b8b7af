"""The arguments with which Python calls a graph's func."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from wireplay_graphs import conversion, types
from wireplay_graphs.checking.unit import Root
from wireplay_graphs.ir import code
from wireplay_graphs.problems import did_you_mean
from wireplay_graphs.registry import REQUIRED
from wireplay_nodes.running.instance import checked_argument


def lanes_of_call(
    func: Root, arguments: tuple[Any, ...], named: Mapping[str, Any], host: Any
) -> list[Any]:
    """For each parameter, whether it is given, and then its lanes. Raises TypeError."""
    parameters, lanes = func.parameters, list[Any]()
    if len(arguments) > len(parameters):
        raise TypeError(f"`{func.name}` takes {len(parameters)} arguments, not {len(arguments)}")
    names = [each.name for each in parameters]
    for key in named:
        if key not in names:
            raise TypeError(f"`{func.name}` has no parameter `{key}`" + did_you_mean(key, names))
    values = dict(zip(names, arguments, strict=False), **named) if arguments else named
    for parameter in parameters:
        key, kind = parameter.name, parameter.type
        if key not in values:
            if parameter.default is REQUIRED:
                raise TypeError(f"`{func.name}` also needs `{key}`")
            lanes += False, *[code.zero(lane.kind).value for lane in kind.lanes]
        elif kind is types.STRING and type(values[key]) is str:
            lanes += True, values[key]
        else:
            value = checked_argument(key, kind, values[key], host)
            lanes += True, *conversion.to_lanes(kind, value, host)
    return lanes
