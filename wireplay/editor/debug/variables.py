"""The part of the Debugger panel that shows the picked instance and the globals."""

from __future__ import annotations

from functools import partial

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
from wireplay_nodes.running.instance import Instance
from wireplay_nodes.running.references import VEC2

_FIELD_FLAGS = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all


class Variables:
    def __init__(self, debugging: Debugging) -> None:
        self._debugging, self._editor = debugging, debugging.editor
        self._search = ""

    def draw(self, debugger: Debugger) -> None:
        instance = self._debugging.instance
        rows.heading("Instance")
        self._picker(debugger)
        if instance is not None and instance.is_valid:
            self._instance(debugger, instance)
            self._waits(instance)
            self._components(instance)
            self._globals(debugger, InstanceId.of(instance))
        else:
            is_gone = self._debugging.picked is not None
            words = "It does not exist in this frame." if is_gone else "Pick one to watch it."
            widgets.text(words, theme.FAINT, wrap=True)
            self._globals(debugger, None)

    def _picker(self, debugger: Debugger) -> None:
        debugging, instance = self._debugging, self._debugging.instance
        imgui.set_next_item_width(-1)
        shown = "   ".join(_title(instance)) if instance else ""
        if not imgui.begin_combo("##instance", shown, imgui.ComboFlags_.height_largest):
            return
        self._search = widgets.search_field("search instances", self._search)
        graphs = sorted(
            debugger.runtime.by_table.values(), key=lambda it: it.graph.unit.key != debugger.watched
        )
        found = [each for it in graphs for each in it.everyone]
        if words := self._search.lower():
            found = [it for it in found if words in " ".join(_title(it)).lower()]
        height = imgui.get_text_line_height_with_spacing() * min(14, len(found) + 0.3)
        imgui.begin_child("instances", ImVec2(0, height))
        for number in widgets.visible_rows(len(found)):
            each = found[number]
            if rows.link(f"instance {number}", *_title(each), each is instance):
                self._editor.later(partial(debugging.pick, InstanceId.of(each)))
                imgui.close_current_popup()
        imgui.end_child()
        imgui.end_combo()

    def _instance(self, debugger: Debugger, instance: Instance) -> None:
        identity, owner = InstanceId.of(instance), instance.game_object
        with rows.table("variables") as is_shown:
            if not is_shown:
                return
            if state := inspection.state_of(instance):
                states = instance._loaded.graph.unit.states
                rows.value(Named("state", states, state), "state", theme.GOOD)
            position = Named("position", VEC2, inspection.in_words(owner.position, VEC2))
            rows.value(position, "position")
            self._who_button(Subject("position", game_object=owner._id), "the position")
            for each in inspection.variables_of(instance):
                self._field(debugger, each, Edit(identity, each.name, each.text))
                self._who_button(Subject(each.name, identity), each.name)

    def _waits(self, instance: Instance) -> None:
        if waits := inspection.waits_of(instance):
            rows.heading("Waiting")
        for number, wait in enumerate(waits[: rows.MOST]):
            words = f"{wait.site.label}: {wait.left}"
            if rows.link(f"wait {number}", words, rows.place(wait.site)):
                self._editor.later(partial(self._debugging.show_site, wait.site))
        rows.more(len(waits))

    def _components(self, instance: Instance) -> None:
        if components := [it for it in instance.game_object.components if it._info.defaults]:
            rows.heading("Components")
        for number, component in enumerate(components):
            title = component.component_name or type(component).__name__
            is_open = imgui.tree_node(f"{title}##component {number}")
            widgets.mark(f"component {title}")
            if not is_open:
                continue
            with rows.table("fields") as is_shown:
                for name in component._info.defaults if is_shown else ():
                    rows.value(inspection.field_of(component, name), f"{title}.{name}")
                    self._who_button(Subject(name, component=component._id), f"{title}.{name}")
            imgui.tree_pop()

    def _globals(self, debugger: Debugger, picked: InstanceId | None) -> None:
        """A new value is worked out in the picked instance, so with none they are only read."""
        if not (found := inspection.globals_of(debugger.runtime)):
            return
        rows.heading("Globals")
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
    return f"{owner._name} #{owner._id}", InstanceId.of(instance).file.rpartition("/")[2]
