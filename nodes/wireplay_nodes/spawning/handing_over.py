"""What a spawn's machine code calls, if Python has to end its batch of callbacks."""

from __future__ import annotations

from wireplay_engine.inside.waking import take_up_spawn
from wireplay_engine.world.columns import ROW_MASK
from wireplay_nodes.spawning.waking import Waker


def end_spawn(waker: Waker, handle: int, size_of_first_wave: int) -> None:
    take_up_spawn(waker.scene, waker.take_owed(handle), size_of_first_wave, delivers=True)


def abandon_spawn(waker: Waker, handle: int, write_step: int, error: BaseException) -> None:
    """The callbacks that have not begun are still owed."""
    waker.scene.time.write_step[0] = write_step
    waker.wake(handle & ROW_MASK)
    take_up_spawn(waker.scene, waker.take_owed(handle), 0, delivers=False)
    raise error
