"""A game made of one scene of widgets, which notes every hook that they fire."""

from support.projects import png, write_project
from wireplay.testing import Game
from wireplay_engine.input.service import Input
from wireplay_engine.rendering.batch import SpriteBatch
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.component import Component
from wireplay_engine.ui.service import UI
from wireplay_engine.ui.widget import Widget


def drawn(scene):
    batch = SpriteBatch()
    for painter in scene.services[View].painters:
        painter(batch)
    return batch.commands


class Screen(Game):
    """`screen.Name` is the first widget of that object. `seen` lists the presses that got past."""

    def __init__(self, folder, scene, files=()):
        super().__init__(
            write_project(folder, {"main.scene": scene, "a.png": png(9, 9), **dict(files)})
        )
        self.ui, self.input = self.scene.services[UI], self.scene.services[Input]
        self.seen, self._fired = [], []
        for each in self.scene.objects:
            for widget in each.get_components(Widget):
                for hook in widget._info.hooks.keys() - Component._info.hooks.keys():
                    setattr(widget, hook, lambda *it, of=(each.name, hook[3:]): self._note(of, it))
        watcher = self.scene.create_object("Watcher")
        watcher.run_when_paused = True
        watcher.add_component(Component, on_component_update=self._watch)
        self.step()

    def __getattr__(self, name):
        return self.find(name).get_component(Widget)

    @property
    def focus(self):
        return self.ui._state.focused and self.ui._state.focused.game_object.name

    def taps(self, *controls):
        """`a+b` taps b while a is held."""
        for control in controls:
            *held, last = control.split("+")
            self.press(*held)
            self.tap(last)
            self.release(*held)

    def fired(self, *kinds):
        """Since the last call. Unless they are asked for, without those of hover and focus."""
        fired, self._fired = self._fired, []
        if kinds:
            return [it for it in fired if it[1].startswith(kinds)]
        return [it for it in fired if not it[1].startswith(("pointer", "focus"))]

    def _note(self, source, arguments):
        self._fired.append((*source, *(getattr(it, "name", it) for it in arguments)))

    def _watch(self):
        self.seen += [it for it in self.input.actions if self.input.pressed(it)]
        self.seen += ["wheel"] * bool(self.input.wheel())
