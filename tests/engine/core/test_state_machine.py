"""Random changes, also from inside callbacks, never break the lifecycle's invariants."""

from collections import Counter, defaultdict

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from support.probes import SHORT, TICK, Bare, Complete, Probe, Rig

TICKS = {"fixed", "update", "late", "pre_render", "@fixed", "@update", "@late"}
EVENTS = ["awake", "enabled", "start", "disabled", "destroy", "validate", *sorted(TICKS)]
PASSES = ["fixed_update", "update", "late_update"]
VERBS = "add add toggle activate reparent bind unbind clone destroy remove destroy_now".split()  # noqa: SIM905
changes = st.tuples(st.sampled_from(VERBS), st.integers(0, 30), st.integers(0, 30))


class Lifecycle(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.rig = Rig()
        self.scene = self.rig.scene
        self.components = []
        self.counts = defaultdict(Counter)
        self.armed = defaultdict(list)
        self.last_turn = {}
        self.scene.stages.fixed_begin.append(self.last_turn.clear)
        self.scene.stages.update_begin.append(self.last_turn.clear)
        self.kinds = [self.reporting(kind) for kind in (Bare, Probe, Complete)]

    def reporting(machine, base):
        class Reporting(base):
            def __init__(self):
                machine.components.append(self)

            def note(self, event):
                machine.witness(self, event)

            def fixed_update(self):
                self.note("@fixed")

            def update(self):
                self.note("@update")

            def late_update(self):
                self.note("@late")

        return Reporting

    def witness(self, probe, event):
        counts = self.counts[probe]
        assert not counts["destroy"]
        counts[event] += 1
        assert counts["awake"] <= 1 and counts["start"] <= 1
        is_on = counts["enabled"] - counts["disabled"]
        assert is_on in (0, 1) and is_on <= counts["awake"]
        if event == "destroy":
            assert not is_on
        if event == "start" or event in TICKS:
            assert is_on and counts["start"] and self.should_be_active(probe)
        if event in TICKS:
            turn = (self.components.index(probe), event[0] == "@")
            assert turn > self.last_turn.get(event.lstrip("@"), (-1,))
            self.last_turn[event.lstrip("@")] = turn
        if self.armed[event]:
            self.apply(*self.armed[event].pop())

    @staticmethod
    def should_be_active(probe):
        lineage = probe.game_object._lineage()
        return probe.is_valid and probe.enabled and all(each.active for each in lineage)

    def apply(self, verb, first, second):
        objects = self.scene.objects
        if not objects or (verb == "add" and first % 2):
            objects = [self.scene.create_object(parent=(objects or [None])[-1] if second else None)]
        target = objects[first % len(objects)]
        other = [None, *objects][second % (len(objects) + 1)]
        probes = [each for each in self.components if each.is_valid]
        probe, name = probes and probes[first % len(probes)], PASSES[second % 3]
        match verb:
            case "add":
                target.add_component(self.kinds[second % 3], enabled=second % 5 != 4)
            case "activate":
                target.active = not target.active
            case "reparent" if other is None or target not in other._lineage():
                target.parent = other
            case "clone" if len(probes) < 30:
                target.clone(active=second % 4 != 3)
            case "destroy":
                target.destroy()
            case "destroy_now":
                target.destroy_immediate()
            case "toggle" if probe:
                probe.enabled = not probe.enabled
            case "bind" | "unbind" if probe:
                bound = getattr(probe, name) if verb == "bind" else None
                setattr(probe, f"on_component_{name}", bound)
            case "remove" if probe:
                probe.destroy()

    @initialize()
    def populate(self):
        for index in range(6):
            self.apply("add", index, index)

    @rule(change=changes)
    def change(self, change):
        self.apply(*change)

    @rule(batch=st.lists(changes, min_size=2, max_size=4))
    def change_in_a_batch(self, batch):
        with self.scene.batch():
            for change in batch:
                self.apply(*change)

    @rule(event=st.sampled_from(EVENTS), batch=st.lists(changes, min_size=1, max_size=3))
    def change_from_a_callback(self, event, batch):
        self.armed[event] += batch

    @rule(dt=st.sampled_from([SHORT, TICK, 2 * TICK]))
    def tick(self, dt):
        members = {probe: self.counts[probe].copy() for probe in self.scene.update_set}
        waiting = sum(map(len, self.armed.values()))
        self.scene.tick(dt)
        if waiting == sum(map(len, self.armed.values())):
            for probe, before in members.items():
                assert {"update", "@update"} & set(self.counts[probe] - before)

    @invariant()
    def sets_and_callbacks_match_the_flags(self):
        active = [probe for probe in self.components if self.should_be_active(probe)]
        assert active == [probe for probe in self.components if probe.active]
        for probe in self.components:
            counts = self.counts[probe]
            if probe.is_valid:
                assert counts["enabled"] - counts["disabled"] == probe.active
                assert counts["awake"] or not probe.game_object.active_in_hierarchy
        for name in PASSES:
            assert list(getattr(self.scene, f"{name}_set")) == [
                probe
                for probe in active
                if getattr(type(probe), f"on_{name}") is not getattr(Bare, f"on_{name}")
                or getattr(probe, f"on_component_{name}") is not None
            ]

    def teardown(self):
        self.scene.unload()
        assert all(self.counts[probe]["destroy"] == 1 for probe in self.components)
        assert not any(self.scene.tables["objects"].owners)


TestLifecycle = Lifecycle.TestCase
TestLifecycle.settings = settings(
    max_examples=120,
    stateful_step_count=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
