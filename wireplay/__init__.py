"""Wireplay: a 2D game engine whose gameplay is node graphs.

Each name is imported when it is first used, so a program pays only for what it touches.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wireplay.project.loading import load_game as load_game
    from wireplay.project.loading import load_graph as load_graph
    from wireplay.project.loading import parse_graph as parse_graph
    from wireplay_engine.audio.service import Audio as Audio
    from wireplay_engine.audio.voices import Voice as Voice
    from wireplay_engine.crowds.crowd import Crowd as Crowd
    from wireplay_engine.files.assets import Assets as Assets
    from wireplay_engine.input.local_players import LocalPlayers as LocalPlayers
    from wireplay_engine.input.service import Input as Input
    from wireplay_engine.networking.networked import Networked as Networked
    from wireplay_engine.networking.service import Network as Network
    from wireplay_engine.pathfinding.nav_grid import NavGrid as NavGrid
    from wireplay_engine.physics.body import Body as Body
    from wireplay_engine.physics.character import CharacterController as CharacterController
    from wireplay_engine.physics.collider import Collider as Collider
    from wireplay_engine.physics.joint import Joint as Joint
    from wireplay_engine.physics.service import Physics as Physics
    from wireplay_engine.rendering.animator import Animator as Animator
    from wireplay_engine.rendering.batch import SpriteBatch as SpriteBatch
    from wireplay_engine.rendering.camera import Camera as Camera
    from wireplay_engine.rendering.effect import Effect as Effect
    from wireplay_engine.rendering.light import Light as Light
    from wireplay_engine.rendering.light import Unlit as Unlit
    from wireplay_engine.rendering.particles import Particles as Particles
    from wireplay_engine.rendering.shape import Shape as Shape
    from wireplay_engine.rendering.sprite import Sprite as Sprite
    from wireplay_engine.rendering.text import Text as Text
    from wireplay_engine.rendering.view import Rect as Rect
    from wireplay_engine.rendering.view import View as View
    from wireplay_engine.saves.service import Saves as Saves
    from wireplay_engine.scene.component import Component as Component
    from wireplay_engine.scene.component import DontExecuteOnServer as DontExecuteOnServer
    from wireplay_engine.scene.component import ExecuteInEditor as ExecuteInEditor
    from wireplay_engine.scene.component import Script as Script
    from wireplay_engine.scene.errors import DestroyedError as DestroyedError
    from wireplay_engine.scene.errors import GameError as GameError
    from wireplay_engine.scene.fields import pure as pure
    from wireplay_engine.scene.game_object import GameObject as GameObject
    from wireplay_engine.scene.hooks import Hook as Hook
    from wireplay_engine.scene.randomness import Random as Random
    from wireplay_engine.scene.scene import Scene as Scene
    from wireplay_engine.tilemaps.tile_map import TileMap as TileMap
    from wireplay_engine.translation.service import Locale as Locale
    from wireplay_engine.ui.bar import Bar as Bar
    from wireplay_engine.ui.button import Button as Button
    from wireplay_engine.ui.dropdown import Dropdown as Dropdown
    from wireplay_engine.ui.grid import Grid as Grid
    from wireplay_engine.ui.label import Label as Label
    from wireplay_engine.ui.layout import Column as Column
    from wireplay_engine.ui.layout import Row as Row
    from wireplay_engine.ui.panel import Panel as Panel
    from wireplay_engine.ui.picture import Picture as Picture
    from wireplay_engine.ui.scroll import Scroll as Scroll
    from wireplay_engine.ui.service import UI as UI
    from wireplay_engine.ui.slider import Slider as Slider
    from wireplay_engine.ui.text_field import TextField as TextField
    from wireplay_engine.ui.toggle import Toggle as Toggle
    from wireplay_engine.world.curves import Curve as Curve
    from wireplay_engine.world.values import Color as Color
    from wireplay_engine.world.values import Font as Font
    from wireplay_engine.world.values import Image as Image
    from wireplay_engine.world.values import Prefab as Prefab
    from wireplay_engine.world.values import Sound as Sound
    from wireplay_engine.world.values import Vec2 as Vec2
    from wireplay_graphs.grids import CellGrid as CellGrid
    from wireplay_graphs.problems import GraphError as GraphError
    from wireplay_nodes.binding.declaring import node as node
    from wireplay_nodes.binding.graph import Graph as Graph
    from wireplay_nodes.running.context import Context as Context
    from wireplay_nodes.saved_games.service import SavedGames as SavedGames

__version__ = "0.1.0"

_NAMES_BY_MODULE = {
    "wireplay.project.loading": "load_game load_graph parse_graph",
    "wireplay_engine.files.assets": "Assets",
    "wireplay_engine.audio.service": "Audio",
    "wireplay_engine.audio.voices": "Voice",
    "wireplay_engine.scene.component": "Component DontExecuteOnServer ExecuteInEditor Script",
    "wireplay_engine.scene.errors": "DestroyedError GameError",
    "wireplay_engine.scene.fields": "pure",
    "wireplay_engine.scene.game_object": "GameObject",
    "wireplay_engine.scene.hooks": "Hook",
    "wireplay_engine.input.local_players": "LocalPlayers",
    "wireplay_engine.input.service": "Input",
    "wireplay_engine.crowds.crowd": "Crowd",
    "wireplay_engine.networking.networked": "Networked",
    "wireplay_engine.networking.service": "Network",
    "wireplay_engine.pathfinding.nav_grid": "NavGrid",
    "wireplay_engine.physics.body": "Body",
    "wireplay_engine.physics.character": "CharacterController",
    "wireplay_engine.physics.collider": "Collider",
    "wireplay_engine.physics.joint": "Joint",
    "wireplay_engine.physics.service": "Physics",
    "wireplay_engine.scene.randomness": "Random",
    "wireplay_engine.rendering.animator": "Animator",
    "wireplay_engine.rendering.batch": "SpriteBatch",
    "wireplay_engine.rendering.camera": "Camera",
    "wireplay_engine.rendering.effect": "Effect",
    "wireplay_engine.rendering.light": "Light Unlit",
    "wireplay_engine.rendering.particles": "Particles",
    "wireplay_engine.rendering.shape": "Shape",
    "wireplay_engine.rendering.sprite": "Sprite",
    "wireplay_engine.rendering.text": "Text",
    "wireplay_engine.rendering.view": "Rect View",
    "wireplay_engine.saves.service": "Saves",
    "wireplay_engine.scene.scene": "Scene",
    "wireplay_engine.tilemaps.tile_map": "TileMap",
    "wireplay_engine.translation.service": "Locale",
    "wireplay_engine.ui.bar": "Bar",
    "wireplay_engine.ui.button": "Button",
    "wireplay_engine.ui.dropdown": "Dropdown",
    "wireplay_engine.ui.grid": "Grid",
    "wireplay_engine.ui.label": "Label",
    "wireplay_engine.ui.layout": "Column Row",
    "wireplay_engine.ui.panel": "Panel",
    "wireplay_engine.ui.picture": "Picture",
    "wireplay_engine.ui.scroll": "Scroll",
    "wireplay_engine.ui.service": "UI",
    "wireplay_engine.ui.slider": "Slider",
    "wireplay_engine.ui.text_field": "TextField",
    "wireplay_engine.ui.toggle": "Toggle",
    "wireplay_engine.world.curves": "Curve",
    "wireplay_engine.world.values": "Color Font Image Prefab Sound Vec2",
    "wireplay_graphs.grids": "CellGrid",
    "wireplay_graphs.problems": "GraphError",
    "wireplay_nodes.binding.declaring": "node",
    "wireplay_nodes.running.context": "Context",
    "wireplay_nodes.saved_games.service": "SavedGames",
    "wireplay_nodes.binding.graph": "Graph",
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}

if not TYPE_CHECKING:  # so that a type checker still refuses a misspelt name
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'wireplay' has no attribute {name!r}")
        value = globals()[name] = getattr(_import_module(_MODULE_OF[name]), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
