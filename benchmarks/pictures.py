"""Times building and laying out a graph's picture, against the size of the graph."""

from __future__ import annotations

import tempfile
import timeit
from pathlib import Path

from wireplay.drawing.shapes import measure
from wireplay.project.project import Project
from wireplay_graphs.checking.workspace import Workspace
from wireplay_graphs.picture.build import picture_of

FUNC = """
func step_{0}(reach: float) {{
    let gap = abs(self.position.x - reach)
    if gap > {0} and hits < 3 {{
        hits += 1
        log("hit {{hits}}")
    }} else {{
        self.position.y = clamp(self.position.y + gap * time.delta, 40, 560)
    }}
    wait(0.5)
}}
"""


def cost(funcs: int) -> tuple[int, float]:
    """The number of nodes, and the seconds that their picture takes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "big.graph")
        path.write_text("var hits = 0\n" + "".join(map(FUNC.format, range(funcs))))
        project, key = Project.find(path)
        unit = Workspace(project.registry, project.files).check(key)
    seconds = min(timeit.repeat(lambda: picture_of(unit, measure), number=1, repeat=7))
    return len(unit.model.dag), seconds


def main() -> None:
    results = [cost(funcs) for funcs in (7, 65, 650)]
    first = results[0][1] / results[0][0]
    for nodes, seconds in results:
        print(f"{nodes:6} nodes {seconds * 1000:7.1f} ms {seconds / nodes / first:5.2f}x per node")


if __name__ == "__main__":
    main()
