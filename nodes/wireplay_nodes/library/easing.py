"""The curves of `ease` and `tween`. Each takes an IR value from 0 to 1."""

import math
from collections.abc import Callable
from typing import Any

_OVERSHOOT = 1.70158


def _out(curve: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda t: 1.0 - curve(1.0 - t)


def _in_out(curve: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda t: (t < 0.5).select(curve(t * 2.0) * 0.5, 1.0 - curve(2.0 - t * 2.0) * 0.5)


def _cubic(t: Any) -> Any:
    return t * t * t


def _back(t: Any) -> Any:
    return t * t * ((_OVERSHOOT + 1.0) * t - _OVERSHOOT)


def _bounce(t: Any) -> Any:
    """Four parabolas, each a quarter as high as the one before."""
    height = 7.5625 * t * t
    for begins, middle, lowest in ((1, 1.5, 0.75), (2, 2.25, 0.9375), (2.5, 2.625, 0.984375)):
        offset = t - middle / 2.75
        height = (t >= begins / 2.75).select(7.5625 * offset * offset + lowest, height)
    return height


def _elastic(t: Any) -> Any:
    swing = (t * (math.pi * 6.5)).apply("cos")
    return 1.0 - swing * (1.0 - t) * (t * -5.0).apply("exp")


CURVES: dict[str, Callable[[Any], Any]] = {
    "linear": lambda t: t,
    "smooth": lambda t: t * t * (3.0 - 2.0 * t),
    "in": _cubic,
    "out": _out(_cubic),
    "in_out": _in_out(_cubic),
    "in_back": _back,
    "out_back": _out(_back),
    "out_bounce": _bounce,
    "out_elastic": _elastic,
}
