"""Scenes of many graphs of a few statements each, which compile ten times as fast as the others."""

import re
from functools import partial

from support.random_programs.files import _OWN, _OWN_PLACES, _USES, Program, _indented
from support.random_programs.player import Play
from support.random_programs.python_nodes import plain

_COUNT = 60
_ROOTS = ["update"] * 4 + ["start", "fixed_update", "e0", "e1", "e2", "spilled"]


class SmallGraphs(Program):
    """They share their lists and maps, as globals. `g0` has only what they use of it."""

    names = tuple(f"s{number}" for number in range(_COUNT))

    def __init__(self, seed):
        super().__init__(seed)
        self.files |= {f"{name}.graph": _indented(self._small(name)) for name in self.names}

    def _common(self):
        self.globals += [(f"all_{name}", kind) for name, kind in self.variables]
        return super()._common()

    def _graph(self, name):
        passed, pause = self.passed, self.pick(["wait(0.1)", "wait_frames(1)"])
        slow = f"func slow(depth: int, held: {passed}) -> {passed}"
        self._own_funcs = {
            "act": f"func act(held: {passed}) {{\nlog(length(held))\n}}",
            "slow": f"{slow} {{\n{pause}\nreturn held\n}}",
        }
        lines = [f"var {name}: {kind}{self._first(kind)}" for name, kind in self.variables]
        return "\n".join([_USES, _OWN, *lines, *self._own_funcs.values()])

    def _small(self, name):
        self.file, self.statements_left = name, self.dice.randint(1, 2)
        self.states = ("Idle", "Busy") * self.chance(0.1)
        self.places = _OWN_PLACES + self.globals
        self.readable = [(f"common.{const}", kind) for const, kind in self.consts]
        root = self.pick(_ROOTS)
        given = self.events.get(root, ["list[int]"] if root == "spilled" else [])
        local = list(zip("ab", given, strict=False))
        pins = f"({', '.join(name for name, _ in local)})" if local else ""
        with self.scope(*local, may_wait=True, ending="return"):
            body = f"on {root}{pins} {{\n{self.lines(self.pick([1, 1, 2]))}\n}}"
        if self.states:
            body = f"state Idle {{\n{body}\n}}\nstate Busy {{\non update {{ goto Idle }}\n}}"
        funcs = [it for name, it in self._own_funcs.items() if re.search(rf"[^.]{name}\(", body)]
        return "\n".join([_USES, _OWN, *funcs, body])


class SmallPlay(Play):
    """Python looks at the variables, where a large graph logs its own."""

    def _populate(self):
        super()._populate()
        self.small = [
            self.stage.graph(f"{name}.graph").attach(
                self.dice.choice(self.objects),
                other=self.dice.choice(self.objects),
                peer=self.instances[0],
            )
            for name in self.program.names
        ]

    def _frame(self, frame):
        super()._frame(frame)
        read = partial(self.stage.runtime.globals.get, self.stage.library, only_looks=True)
        self.history.append(f"globals {plain([read(name) for name, _ in self.program.globals])}")
        living = [it for it in self.small if it.component.is_valid]
        self.history += [f"vars {plain([it.n, it.word, it.glide, it.other])}" for it in living]
