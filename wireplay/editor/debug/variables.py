"""The Debugger panel's view of the picked instance, an object's components and the globals."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from imgui_bundle import ImVec2, imgui

from wireplay.debugging import inspection
from wireplay.debugging.debugger import Debugger
from wireplay.debugging.editing import Edit
from wireplay.debugging.inspection import InstanceId, Named
from wireplay.debugging.watching import Subject
from wireplay.editor.debug import rows
from wireplay.editor.debug.state import Debugging
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.inside.components import info_of
from wireplay_engine.inside.objects import id_of
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.scene import Scene
from wireplay_nodes.running.instance import Instance, loaded_of
from wireplay_nodes.running.references import VEC2

T = TypeVar("T")

_FIELD_FLAGS = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all


class Variables:
    def __init__(self, debugging: Debugging) -> None:
        self._debugging, self._editor = debugging, debugging.editor
        self._searches: dict[str, str] = {}
        self._chosen_object: GameObject | None = None

    def draw(self, debugger: Debugger) -> None:
        instance = self._debugging.instance
        widgets.heading("Instance")
        self._picker(debugger)
        if instance is not None and instance.is_valid:
            self._instance(debugger, instance)
            self._waits(instance)
            self._components(debugger.timeline.scene, instance)
            self._globals(debugger, InstanceId.of(instance))
        else:
            is_gone = self._debugging.picked is not None
            words = "It does not exist in this frame." if is_gone else "Pick one to watch it."
            widgets.text(words, theme.FAINT, wrap=True)
            self._components(debugger.timeline.scene, None)
            self._globals(debugger, None)

    def _picker(self, debugger: Debugger) -> None:
        def everyone() -> list[Instance]:
            graphs = debugger.runtime.by_table.values()
            ordered = sorted(graphs, key=lambda it: it.graph.unit.key != debugger.watched)
            return [each for it in ordered for each in it.everyone]

        instance = self._debugging.instance
        shown = "   ".join(_title(instance)) if instance else ""
        if chosen := self._choose("instance", shown, everyone, _title, instance):
            self._chosen_object = None
            self._editor.later(partial(self._debugging.pick, InstanceId.of(chosen)))

    def _choose(
        self,
        noun: str,
        shown: str,
        choices: Callable[[], Iterable[T]],
        title: Callable[[T], tuple[str, str]],
        current: T | None,
    ) -> T | None:
        """A list that drops down and can be searched. Gives what was clicked in it."""
        imgui.set_next_item_width(-1)
        if not imgui.begin_combo(f"##{noun}", shown, imgui.ComboFlags_.height_largest):
            return None
        search = widgets.search_field(f"search {noun}s", self._searches.get(noun, ""))
        self._searches[noun], found, chosen = search, list(choices()), None
        if words := search.lower():
            found = [it for it in found if words in " ".join(title(it)).lower()]
        height = imgui.get_text_line_height_with_spacing() * min(14, len(found) + 0.3)
        imgui.begin_child(f"{noun}s", ImVec2(0, height))
        for number in widgets.visible_rows(len(found)):
            if rows.link(f"{noun} {number}", *title(found[number]), found[number] is current):
                chosen = found[number]
                imgui.close_current_popup()
        imgui.end_child()
        imgui.end_combo()
        return chosen

    def _instance(self, debugger: Debugger, instance: Instance) -> None:
        identity, owner = InstanceId.of(instance), instance.game_object
        with rows.table("variables") as is_shown:
            if not is_shown:
                return
            if state := inspection.state_of(instance):
                states = loaded_of(instance).graph.unit.states
                rows.value(Named("state", states, state), "state", theme.GOOD)
            position = Named("position", VEC2, inspection.in_words(owner.position, VEC2))
            rows.value(position, "position")
            self._who_button(Subject("position", game_object=id_of(owner)), "the position")
            for each in inspection.variables_of(instance):
                self._field(debugger, each, Edit(identity, each.name, each.text))
                self._who_button(Subject(each.name, identity), each.name)

    def _waits(self, instance: Instance) -> None:
        if waits := inspection.waits_of(instance):
            widgets.heading("Waiting")
        for number, wait in enumerate(waits[: rows.MOST]):
            words = f"{wait.site.label}: {wait.left}"
            if rows.link(f"wait {number}", words, rows.place(wait.site)):
                self._editor.later(partial(self._debugging.show_site, wait.site))
        rows.more(len(waits))

    def _components(self, scene: Scene, instance: Instance | None) -> None:
        """Of the instance's object, or of another that was chosen, which may have no graph."""
        owner = instance.game_object if instance else None
        if (former := self._chosen_object) is not None:
            owner = former
            if not (former.is_valid and former.scene is scene):  # after a replay or a load
                owner = next((it for it in scene.objects if id_of(it) == id_of(former)), None)
                self._chosen_object = owner or former
        widgets.heading("Components")
        shown = "   ".join(_object_title(owner)) if owner else "Pick an object"
        if chosen := self._choose("object", shown, lambda: scene.objects, _object_title, owner):
            self._chosen_object = chosen
        for number, component in enumerate(owner.components if owner else ()):
            if info_of(component).defaults:
                self._component(number, component)

    def _component(self, number: int, component: Component) -> None:
        title = component.component_name or type(component).__name__
        is_open = imgui.tree_node(f"{title}##component {number}")
        widgets.mark(f"component {title}")
        if not is_open:
            return
        imgui.unindent()  # the names need the room
        with rows.table("fields") as is_shown:
            for name in info_of(component).defaults if is_shown else ():
                rows.value(inspection.field_of(component, name), f"{title}.{name}")
                self._who_button(Subject(name, component=id_of(component)), f"{title}.{name}")
        imgui.indent()
        imgui.tree_pop()

    def _globals(self, debugger: Debugger, picked: InstanceId | None) -> None:
        """A new value is worked out in the picked instance, so with none they are only read."""
        if not (found := inspection.globals_of(debugger.runtime)):
            return
        widgets.heading("Globals")
        with rows.table("globals") as is_shown:
            for each in found if is_shown else ():
                if picked is None:
                    rows.value(each, f"global {each.name}")
                else:
                    self._field(debugger, each, Edit(picked, each.name, each.text, is_global=True))
                self._who_button(Subject(each.name), each.name)

    def _field(self, debugger: Debugger, named: Named, as_it_is: Edit) -> None:
        edits = reversed(debugger.pending_edits)
        pending = next((it for it in edits if it._replace(text=named.text) == as_it_is), None)
        shown = (pending or as_it_is).text
        label = f"{'global' if as_it_is.is_global else 'variable'} {named.name}"
        rows.name_cell(named)
        imgui.set_next_item_width(-1)
        color = theme.WARNING if pending else theme.TEXT
        imgui.push_style_color(imgui.Col_.text, theme.rgba(color))
        is_entered, text = imgui.input_text(f"##{label}", shown, _FIELD_FLAGS)
        imgui.pop_style_color()
        widgets.mark(f"{label} = {shown}")
        widgets.tooltip("It is set when this frame ends." if pending else shown)
        if is_entered and text != shown:
            self._editor.later(partial(debugger.edit, as_it_is._replace(text=text)))

    def _who_button(self, subject: Subject, what: str) -> None:
        imgui.table_next_column()
        icon = icons.ICON_FA_CLOCK_ROTATE_LEFT
        if widgets.icon_button(icon, f"Who changed {what}?", color=theme.FAINT):
            self._debugging.go_back(partial(Debugger.who_changed, subject=subject))


def _title(instance: Instance) -> tuple[str, str]:
    owner = instance.game_object
    return f"{owner} #{id_of(owner)}", InstanceId.of(instance).file.rpartition("/")[2]


def _object_title(owner: GameObject) -> tuple[str, str]:
    return f"{owner} #{id_of(owner)}", f"in {owner.parent}" if owner.parent else ""
