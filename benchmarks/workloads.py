"""The list of workloads, and how each one's frames become a figure. It imports no engine."""

import hashlib
import statistics
from collections.abc import Callable
from typing import NamedTuple


class Workload(NamedTuple):
    frames: int = 64
    warm_up: int = 1  # the first frames, which do not count
    average: Callable[[list[float]], float] = statistics.median

    def figure(self, seconds: list[float]) -> float:
        return self.average(seconds[self.warm_up :])


# Where memory is allocated, a frame now and then is costly, which a median would hide.
# A long warm-up lets collections reach their usual size, and LuaJIT compile its rarer paths.
WORKLOADS = {
    "movers": Workload(),
    "loop": Workload(frames=5),
    "mixed": Workload(),
    "churn": Workload(average=statistics.mean),
    "idle": Workload(),
    "search": Workload(96, 32, statistics.mean),
    "signals": Workload(96, 32),
    "routines": Workload(96, 32, statistics.mean),
    "inventories": Workload(96, 32, statistics.mean),
    "captions": Workload(96, 32, statistics.mean),
    "tweens": Workload(96, 32),
    "pile": Workload(256, 1, statistics.mean),
    "walkers": Workload(160, 32, statistics.mean),
}


def peer_environment(workload: str) -> dict[str, str]:
    """What a peer's script is told. The random state is that of a scene with seed 0, in thirds."""
    state = int.from_bytes(hashlib.sha256(b"0").digest()[:8])
    thirds = ",".join(str(state >> shift & (1 << 21) - 1) for shift in (42, 21, 0))
    return {"WORKLOAD": workload, "FRAMES": str(WORKLOADS[workload].frames), "RANDOM_STATE": thirds}
