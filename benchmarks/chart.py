"""Draws the peers' times as an SVG bar chart with a logarithmic scale."""

import math
from xml.sax.saxutils import escape

_COLORS = {"Graph, native": "#14b88a", "Graph, Python tier": "#7fd8bd", "LuaJIT": "#6b7fd7"}
_PEER = "#9aa4b5"
_LABELS, _BARS, _ROW, _WIDTH = 230, 400, 17, 720


def chart(times: dict[str, dict[str, float]]) -> str:
    """`times` has the seconds of a tick, by workload and then by contestant."""
    every = [seconds for row in times.values() for seconds in row.values()]
    # The scale starts a little below the shortest time, so that its bar can be seen.
    low, high = math.floor(math.log10(min(every) / 1.2)), math.ceil(math.log10(max(every)))
    parts, top = [], 56

    def x_of(power: float) -> float:
        return _LABELS + _BARS * (power - low) / (high - low)

    def text(x: float, y: float, words: str, style: str = "") -> None:
        parts.append(f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>')

    text(16, 26, "Time for one tick (shorter is better; each line is ten times)", 'font-size="15"')
    for workload, row in times.items():
        text(16, top + 13, workload, 'font-weight="bold"')
        for name, seconds in sorted(row.items(), key=lambda entry: entry[1]):
            end = x_of(math.log10(seconds))
            text(_LABELS - 8, top + 13, name, 'text-anchor="end"')
            parts.append(
                f'<rect x="{_LABELS}" y="{top + 2}" width="{end - _LABELS:.1f}" height="13" rx="2" '
                f'fill="{_COLORS.get(name, _PEER)}"/>'
            )
            text(end + 6, top + 13, duration(seconds))
            top += _ROW
        top += 12
    lines = [
        f'<path d="M{x_of(power):.0f} 48V{top - 8}" stroke="#e3e6ec"/>'
        for power in range(low, high + 1)
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{top}" '
        'font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#222833">\n'
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>\n'
        + "\n".join(lines + parts)
        + "\n</svg>\n"
    )


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{float(f'{seconds / size:.3g}'):g} {unit}"
    return f"{seconds * 1e9:.3g} ns"
