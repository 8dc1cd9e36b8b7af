"""Which of the running game's objects is shown, and whether the game is shown at all."""

from __future__ import annotations

from imgui_bundle import imgui

from wireplay.editor.panels.game import GamePanel
from wireplay.editor.scene.session import SceneSession
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay.editor.state.play import PlaySession
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.inside.objects import id_of
from wireplay_engine.scene.game_object import GameObject


class Live:
    """A service. The panels show the game from when its tab is in front until the scene's is."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._shows_game = False
        self._played: PlaySession | None = None
        self._active: Panel | None = None
        self._chosen: GameObject | None = None
        self._looked_at: object = None  # the moment at which `_chosen` was last sought

    @property
    def session(self) -> PlaySession | None:
        """The play that the panels show, if they show one."""
        editor = self._editor
        if (session := editor.session) is not self._played:
            self._played, self._shows_game, self._chosen = session, True, None
            self._take_selection()
        elif editor.active is not self._active and editor.active is editor.scene_panel:
            self._shows_game = False
        elif editor.active is not self._active and isinstance(editor.active, GamePanel):
            self._shows_game = True
        self._active = editor.active
        return session if session and self._shows_game and not session.is_over else None

    @property
    def has_chosen(self) -> bool:
        return self._chosen is not None

    @property
    def chosen(self) -> GameObject | None:
        """None while it does not exist. Going back in time may bring it back as another."""
        if (former := self._chosen) is None or self._played is None:
            return None
        scene = self._played.scene
        if former.is_valid and former.scene is scene:
            return former
        moment = scene, self._played.timeline.frame
        if self._played.is_paused and moment != self._looked_at:
            self._looked_at = moment
            self._chosen = next((it for it in scene.objects if id_of(it) == id_of(former)), former)
        return None if self._chosen is former else self._chosen

    def choose(self, game_object: GameObject | None) -> None:
        self._chosen = game_object

    def _take_selection(self) -> None:
        edited = self._editor.service(SceneSession)
        if self._played and edited.selection and edited.key == self._played.key:
            found = self._played.scene.objects
            for depth, name in enumerate(edited.selection[-1]):
                named = (it for it in found if it.name == name and (depth or it.parent is None))
                self._chosen = next(named, None)
                found = self._chosen.children if self._chosen else []

    def draw_switch(self) -> PlaySession | None:
        """Between the game and the scene file, while there is a game. Gives `session`."""
        is_live = self.session is not None
        if self._editor.session is not None:
            width = (imgui.get_content_region_avail().x - 4) / 2
            label = f"{icons.ICON_FA_PLAY}  Playing###Show the game"
            if widgets.switch_button(label, is_live, width, theme.PLAYING):
                self._shows_game = True
            imgui.same_line(0, 4)
            label = f"{icons.ICON_FA_PEN}  Editing###Show the scene file"
            if widgets.switch_button(label, not is_live, width):
                self._shows_game = False
        return self.session
