"""Builds the functions that go through a scene's bare objects, whatever their recipes."""

from __future__ import annotations

from wireplay_engine.world.columns import ROW_MASK
from wireplay_graphs.ir.values import Mutable, Value, break_if, counting, when
from wireplay_nodes.spawning import families
from wireplay_nodes.spawning.layout import DESTROYING, DISABLING, FREEING
from wireplay_nodes.spawning.writing import Writer


class Driving(Writer):
    def start_newcomers(self) -> None:
        """Up to a count. Gives the entry of one that is awake, for Python to start, or else 0."""
        upto, queues, objects = self.parameter(), self.queues, self.objects
        with self.builder.loop():
            break_if(queues.get("started") >= upto)
            entry = queues.add("started", 1)
            handle = queues.get("newcomers", entry)
            root = handle.apply("bit_and", ROW_MASK)

            def is_bare() -> Value:
                return (objects.get("handle", root) == handle) & (objects.get("recipe", root) != 0)

            with when(is_bare()):
                parts = queues.get("first_part", entry), queues.get("end_of_parts", entry)
                self.call_for(root, "start", *parts)
            # A woken root may be gone, and yet have a part that lives on.
            with when(queues.get("has_woken", kind="bool") & ~is_bare()):
                self.give(entry)
        self.give(upto.like(0))

    def count_doomed(self) -> None:
        """First it drops those under a marked parent, which go with that parent."""
        queues, objects = self.queues, self.objects
        count = queues.get("doomed")
        kept = Mutable(count.like(0))
        with counting(count.like(1), count.plus(1)) as index:
            root = queues.get("doomed", index)
            parent = objects.get("parent", root)
            with when((parent == 0) | objects.get("valid", parent, "bool")):
                kept.set(kept.get().plus(1))
                queues.set("doomed", kept.get(), root)
        queues.set("doomed", 0, kept.get())
        self.give(kept.get())

    def delete_doomed(self) -> None:
        queues, count = self.queues, self.queues.get("doomed")
        with counting(count.like(0), count.plus(1)) as index:
            queues.set("leaving", index, queues.get("doomed", index))
        queues.set("doomed", 0, 0)
        with self.without_blending():
            self._go_through(count, DISABLING)
        self._go_through(count, DESTROYING)
        self._go_through(count, FREEING)

    def _go_through(self, count: Value, phase: int) -> None:
        self.wave.set("phase", 0, phase)
        with counting(count.like(1), count.plus(1)) as index:
            root = self.queues.get("leaving", index)
            if phase == FREEING:
                families.unlink(root)
            self.call_for(root, "leave", count.like(phase))
            self.stop_if_woken()
