"""Scene editing: its commands, the `stage` that shows a file live, and picking objects there.

A command takes a `Change` and the key of a scene or a prefab. It leaves the new texts in the
change, or raises `Refusal`, after which the change is thrown away. Texts are edited in place, never
printed afresh, so whatever a command does not concern stays as it was typed.
"""
