"""A scene file as text that can be edited in place. The commands are in `wireplay.editing`."""
