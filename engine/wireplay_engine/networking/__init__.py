"""What a game sees of multiplayer. The sockets are in `wireplay.network`."""
