"""Components that write down their lifecycle, and a scene to watch them in."""

from wireplay_engine.scene.component import Component
from wireplay_engine.scene.scene import Scene

TICK = 0.125
SHORT = 0.001


class Bare(Component):
    """`does` maps an event to a function, which gets the probe after the event is recorded."""

    label: str = "?"
    does: dict = {}

    def note(self, event):
        self.scene.services[Trace].append(f"{self.label}.{event}")
        if event in self.does:
            self.does[event](self)

    def on_awake(self):
        self.note("awake")

    def on_enabled(self):
        self.note("enabled")

    def on_start(self):
        self.note("start")

    def on_disabled(self):
        self.note("disabled")

    def on_destroy(self):
        self.note("destroy")


class Probe(Bare):
    def on_update(self, dt):
        self.note("update")


class Full(Probe):
    def on_fixed_update(self, dt):
        self.note("fixed")

    def on_pre_render(self):
        self.note("pre_render")


class Complete(Full):
    def on_late_update(self, dt):
        self.note("late")

    def on_render(self, batch):
        self.note("render")

    def on_validate(self):
        self.note("validate")

    def on_refresh(self):
        self.note("refresh")


class Trace(list):
    def __init__(self, scene):
        super().__init__()


class Rig:
    """An 8 Hz scene. `take()` gives the trace since the last call; `|` ends a tick."""

    def __init__(self, strict=True, **options):
        self.scene = Scene(fixed_rate=8, strict=strict, **options)
        self.trace = self.scene.services[Trace]

    def add(
        self, label, kind=Probe, *, on=None, parent=None, active=True, switched_on=True, **does
    ):
        on = on or self.scene.create_object(label, parent, active)
        return on.add_component(kind, enabled=switched_on, label=label, does=does)

    def bind(self, probe, *names):
        for name in names:
            event = "@" + name.removesuffix("_update")
            setattr(probe, f"on_component_{name}", lambda event=event: probe.note(event))

    def tick(self, dt=TICK, times=1):
        for _ in range(times):
            self.scene.tick(dt)
            self.trace.append("|")
        return self

    def warm(self):
        self.tick().take()

    def take(self):
        text = " ".join(self.trace)
        self.trace.clear()
        return text


def setter(target, name, value):
    return lambda *_: setattr(target, name, value)


def raiser(kind=ValueError):
    def fail(*_):
        raise kind("boom")

    return fail
