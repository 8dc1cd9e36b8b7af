"""Where an exported game's program begins. It is also its own two helping processes."""

from __future__ import annotations

import sys
from pathlib import Path

from wireplay.cli import crashes
from wireplay_graphs.backends.llvm import worker


def main() -> None:
    match sys.argv[1:]:
        case [worker.FLAG]:
            worker.serve()
        case [crashes.WATCHER_FLAG, folder, box]:
            crashes.watch(Path(folder), shows_box=bool(box))
        case _:
            from wireplay.cli import player

            player.main()


if __name__ == "__main__":
    main()
