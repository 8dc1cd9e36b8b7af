"""Plays of a random scene that note its state's hash, with and without saving and loading."""

from support.random_programs.player import Play
from wireplay import GameError, SavedGames
from wireplay_nodes.saved_games import documents


class Watched(Play):
    def _frame(self, frame):
        self.history.append(f"hash {documents.state_hash(self.scene, with_unsaved=False)}")
        super()._frame(frame)


class Reloaded(Watched):
    """Before each frame it is saved and loaded, unless a generator waits."""

    loads = 0

    def _frame(self, frame):
        try:
            self.stage.runtime.scheduler.require_no_generator()
        except GameError:
            pass
        else:
            self._reload()
        super()._frame(frame)

    def _reload(self):
        games = self.scene.services[SavedGames]
        games.save("now")
        games.load("now")
        self.loads += 1
        objects = {it._id: it for it in self.scene.objects}
        components = {it._id: it for each in objects.values() for it in each.components}
        self.objects = [objects.get(it._id, it) for it in self.objects]
        self.instances = [
            it._loaded.graph.instance_on(components.get(it.component._id, it.component)) or it
            for it in self.instances
        ]
