"""Which side a graph runs on, and who owns what."""

from typing import Any

from wireplay_engine.networking.service import NOBODY, Network
from wireplay_engine.scene.scene import Scene
from wireplay_graphs import types
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import call_host, method, provided
from wireplay_graphs.ir.values import Value, load
from wireplay_graphs.registry import CallSite
from wireplay_nodes.binding.declaring import built_in
from wireplay_nodes.binding.inlining import Bool, Int, Object, inline
from wireplay_nodes.running.references import OBJECT, OBJECTS, service


def _provide(host: Any) -> None:
    host.scene.services[Network]


IS_SERVER = Column("network", "is_server", "bool", provide=_provide)
IS_REMOTE = Column(OBJECTS, "remote", "bool", provide=_provide)
_LOCAL_PLAYER = Column("network", "local_player", "int", provide=_provide)
_OWNER = Column(OBJECTS, "owner", "int", provide=_provide)


@inline("network/is_server", is_property=True)
def is_server(site: CallSite) -> Bool:
    """Whether this side has authority: on a server, and in a game played alone."""
    return load(site.builder, IS_SERVER)


@inline("network/local_player", is_property=True)
def local_player(site: CallSite) -> Int:
    """The player at this screen: 1 in a game played alone, and 0 on a server."""
    return load(site.builder, _LOCAL_PLAYER)


@built_in("network/all_players", is_property=True)
def all_players(scene: Scene) -> list[int]:
    """Everyone who is in the game, in the order they joined."""
    return scene.services[Network].players


def _give(target: Value, player: Value) -> None:
    OBJECT.require(target)
    call_host(
        method("give"), types.NOTHING, provided(target.builder, service(Network)), target, player
    )


@inline("network/player", is_property=True, is_member=True, assign=_give)
def player(self: Object) -> Int:
    """The player who owns it and whose input it reads, or 0. Setting it sets its children's."""
    return load(self.builder, _OWNER, OBJECT.row(self))


@inline("network/is_mine", is_property=True, is_member=True)
def is_mine(self: Object) -> Bool:
    """Whether a player at this screen owns it."""
    owner, local = player(self), load(self.builder, _LOCAL_PLAYER)
    is_alone = load(self.builder, IS_SERVER) & (local != NOBODY)
    return (owner != NOBODY) & ((owner == local) | is_alone)
