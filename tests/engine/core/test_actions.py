"""The protocol between update sets and compiled actions."""

import random

import pytest

from support.probes import Probe, Rig
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.hooks import Action, Attachment, Hook
from wireplay_engine.scene.schedule import VACANT, Runner, run_in_python


class State(Attachment):
    def __init__(self, component):
        self.events, self.target, self.count = [], None, 0
        component._attachments += (self,)
        component.scene._callbacks.prepare.append(self)

    @staticmethod
    def of(component):
        return component._attachments[0] if component._attachments else State(component)

    def _prepare(self):
        self.events.append(("prepare", self.target))

    def _activity_changed(self, active):
        self.events.append(active)

    def _hear(self, source, hook, arguments):
        self.events.append((hook, *arguments))

    def _release(self):
        self.events.append("release")

    def _maker(self):
        return State.of

    def _save(self, with_state):
        return {"target": self.target} | ({"count": self.count} if with_state else {})

    def _restore(self, values):
        vars(self).update(values)


class Counting(Action):
    def __init__(self, ran=None, code=2):
        self.ran = [] if ran is None else ran
        self.loops = 0
        self.runner = Runner(code, self.run_many)

    def bind(self, component, hook):
        if hook.name == "on_component_render":
            raise ValueError("not for drawing")
        State.of(component)

    def unbind(self, component, hook):
        State.of(component).events.append("unbind")

    def run(self, component, hook, arguments):
        State.of(component).count += 1
        self.ran.append(component)

    def runner_for(self, slot, hook):
        slot.row = slot.component._id
        return self.runner

    def run_many(self, slot, stop):
        self.loops += 1
        while slot.runner is self.runner and slot is not stop:
            self.run(slot.component, "", ())
            slot = slot.next
        return slot


def spawn(rig, action, kind=Component, **options):
    return rig.scene.create_object().add_component(kind, on_component_update=action, **options)


def checking_driver(schedule):
    slots = schedule.slots
    orders = [schedule.order_at(index) for index in range(len(slots))]
    assert orders == [slot.order for slot in slots] == sorted(set(orders))
    assert [slot.next for slot in slots] == [*slots, schedule.end][1:]
    assert schedule.vacancies[0] == sum(slot.runner is VACANT for slot in slots)
    assert schedule.vacancies[0] <= max(64, len(slots) // 2)
    assert schedule.address == schedule.table.ctypes.data
    for slot, row in zip(slots, schedule.table.tolist(), strict=False):
        assert row[0] == slot.runner.code
        if slot.runner is not VACANT:
            assert row[1:] == [slot.row, slot.component.game_object._row]
    run_in_python(schedule)


def test_neighbours_share_one_loop_and_a_method_splits_it(rig):
    action = Counting()
    members = [spawn(rig, action, kind) for kind in (Component, Component, Probe, Component)]
    rig.tick()
    assert action.ran == members and action.loops == 2


def test_the_action_takes_over_from_a_late_starter(rig):
    action = Counting()
    rig.add("a", start=lambda _: spawn(rig, action))
    rig.tick(0, times=3)
    assert len(action.ran) == 3 and action.loops >= 1


def test_a_sleeper_stays_a_member_but_does_not_run(rig):
    action, update_set = Counting(), rig.scene.update_set
    a, b, with_method = spawn(rig, action), spawn(rig, action), spawn(rig, action, Probe)
    rig.tick()
    update_set.put_to_sleep(a), update_set.put_to_sleep(with_method), action.ran.clear()
    rig.tick()
    assert a in update_set and action.ran == [b, with_method]
    update_set.add(a), action.ran.clear()
    rig.tick()
    assert action.ran == [a, b, with_method]


@pytest.mark.parametrize("seed", range(3))
def test_the_table_follows_the_slots_through_churn(seed):
    rig, chance, ran = Rig(), random.Random(seed), []
    rig.scene.driver = checking_driver
    actions = [Counting(ran, 2), Counting(ran, 3)]
    members, asleep = [], set()
    for _ in range(40):
        members += [spawn(rig, chance.choice(actions), enabled=on) for on in (True, False) * 8]
        share, turn_on = chance.choice([0.01, 0.1, 0.95]), chance.random() < 0.5
        for member in chance.sample(members, int(share * len(members))):
            if chance.random() < 0.1 and member.active:
                rig.scene.update_set.put_to_sleep(member)
                asleep.add(member)
            elif chance.random() < 0.1:
                member.game_object.destroy()
                members.remove(member)
            else:
                member.enabled = turn_on
                member.on_component_update = chance.choice(actions)
                asleep.discard(member)
        ran.clear()
        rig.tick()
        assert ran == [each for each in members if each.active and each not in asleep]


def test_an_attachment_follows_its_component(rig):
    class Button(Component):
        on_pressed = Hook("It was pressed.", times=int)

    a = spawn(rig, Counting())
    state = State.of(a)
    a.game_object.add_component(Button).fire("on_pressed", 2)
    with pytest.raises(ValueError, match="not for drawing"):
        a.on_component_render = Counting()
    assert a.on_component_render is None
    a.on_component_update = None
    a.destroy()
    assert state.events == [True, ("prepare", None), ("on_pressed", 2), "unbind", False, "release"]


def test_a_clone_takes_settings_and_a_snapshot_state_too(rig):
    a = spawn(rig, Counting())
    State.of(a).target = a.game_object
    snapshot = rig.tick(times=2).scene.snapshot()
    clone = a.game_object.clone()
    twin = State.of(clone.components[0])
    assert twin.count == 0 and ("prepare", clone) in twin.events
    other = Rig()
    other.scene.apply_snapshot(snapshot)
    (restored,) = other.tick().scene.objects
    state = State.of(restored.components[0])
    assert (state.count, state.target) == (3, restored)
