"""A graph with some of everything, and commands to try on it at random."""

from wireplay_graphs.editing import (
    clipboard,
    collapsing,
    declarations,
    joining,
    loops,
    nodes,
    palette,
    pins,
    promoting,
    renaming,
    signals,
    signatures,
    splicing,
    structure,
    wiring,
)
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.signatures import FieldText
from wireplay_graphs.model import THEN, Kind, Source

START = """# A header.

enum Mode { Easy, Hard }
event scored(side: int, far: bool = false)
prop speed: float=420   # untidy
var hits = 0; var mode = Mode.Easy

on update {
    node step = speed * time.delta
    self.position.y += step
    # Why.
    if hits > 2 and step < 4 { log("hit {hits} at {step:.1f}") } else {
        let sum = total(1, hits)
        for i in range(0, sum) { log(i + sum); break }
        log([n * at + step for at, n in [sum, 2] if n & 1 == 0])
    }
    loose { hits + 1 }
    loose { self.get(Label).text = "" }
}

on scored(side) { switch(mode) { Mode.Easy { hits += side } else { goto Idle } } }

func total(a: int, b: int = 2) -> int {
    cooldown(0.5) { ready { emit scored(a) } }
    return max(a, [b, 3][0])
}

state Idle {
    on enter { fork { branch { wait(1) } branch { } } }
}
# The end.
"""
TEXTS = ("1", "hits * 2", "step", "sum + i", '"a {side}"', "[a, 2]", "_", "1 +", "{k: 1}", "-(2)")
TEXTS += ("n + at", "[a for a in [1] if a > sum]", 'curve("0 0, 0.5 2 sharp, 1 1")')
NAMES = ("hits", "step", "sum", "a", "fresh", "other", "time", "log", "Idle", "if")


def commands(graph, rng):
    model, pick = graph.model, rng.choice
    ids = list(structure.subtree(model, *model.declarations))
    node, some = pick(ids), rng.sample(ids, min(len(ids), rng.randint(1, 3)))
    at = pick([(it, pin.key) for it in ids for pin in model[it].pins] or [(node, "0")])
    values = [Source(it) for it in ids if model[it].kind in structure.EXPRESSIONS]
    source = pick([*values, *graph.unit.locals, *graph.unit.locals, Source(node)])
    chained = [it for it in ids if model.signal_into(it)] or [node]
    outputs = [(it, branch.key) for it in ids for branch in model[it].branches]
    signal = pick([*outputs, *((it, THEN) for it in chained)])
    target = pick(chained)
    loose = [it for it in ids if structure.loose_around(model, it)] or [node]
    loose_pins = [(it, pin.key) for it in loose for pin in model[it].pins] or [at]
    root, declared = structure.root_of(model, node), pick(model.declarations)
    where = pick([{"root": root}, {"after": signal}, {"from_output": source}, {"to_input": at}])
    fields = [FieldText(it, "int", pick(["", "1"])) for it in rng.sample(["a", "b", "side"], 2)]

    def connect():
        refusal = wiring.why_not_connect(graph, source, at)
        try:
            wiring.connect(graph, source, at)
        except Refusal:
            assert refusal is not None
            raise
        assert refusal is None

    def connect_signal():
        refusal = joining.why_not_connect_signal(graph, signal, target)
        try:
            joining.connect_signal(graph, signal, target)
        except Refusal:
            assert refusal is not None
            raise
        assert refusal is None

    def add():
        if offered := palette.entries(graph, **where):
            return [nodes.add(graph, pick(offered[: pick([20, 80, 1000])]), **where)]
        return []

    return [
        *[connect] * 5,
        *[add] * 3,
        lambda: wiring.disconnect(graph, at),
        lambda: promoting.carry_through_variable(graph, source, at),
        *[connect_signal] * 4,
        lambda: splicing.splice_signal(graph, pick(loose), signal),
        lambda: splicing.splice_value(graph, pick(loose_pins), at),
        lambda: promoting.promote_pin(graph, at, pick(NAMES), pick([Kind.VAR, Kind.PROP])),
        lambda: promoting.promote_output(graph, source, pick(NAMES)),
        lambda: signals.disconnect_signal(graph, signal),
        lambda: nodes.delete(graph, some),
        lambda: nodes.duplicate(graph, some),
        lambda: pins.set_literal(graph, at, pick([1, -2.5, True, 'a"{', None])),
        lambda: pins.set_text(graph, at, pick(TEXTS)),
        lambda: pins.set_formula(graph, source.node, pick(TEXTS)),
        lambda: pins.set_operator(graph, at[0], pick(["*", "<", "and", "-=", "not", "in"])),
        lambda: loops.toggle_second_output(graph, at[0]),
        lambda: pins.add_pin(graph, at[0]),
        lambda: pins.remove_pin(graph, at),
        lambda: pins.add_branch(graph, signal[0], pick(["", "else", "busy", "3"])),
        lambda: pins.remove_branch(graph, signal),
        lambda: pins.set_comment(graph, pick([node, node, None]), pick(["", "a\n\nb", "x }"])),
        lambda: declarations.move_declaration(graph, declared, rng.randint(0, 6)),
        lambda: declarations.set_kind(graph, node, pick(list(Kind))),
        lambda: signatures.set_fields(graph, declared, fields),
        lambda: signatures.set_results(graph, declared, fields[: rng.randint(0, 2)]),
        lambda: renaming.rename(graph, declared, pick(NAMES)),
        lambda: renaming.rename(graph, source.node, pick(NAMES), part=source.output),
        *[lambda: collapsing.collapse(graph, some[:1])] * 2,
        lambda: clipboard.paste(graph, clipboard.copy(graph, some), root=pick([root, None])),
        lambda: clipboard.paste(graph, clipboard.copy(graph, some), after=signal),
    ]
