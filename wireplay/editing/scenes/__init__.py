"""The commands on scenes and prefabs, their fields, and what the pointer finds in a live one.

A command takes a `Change` and the key of a scene or a prefab. It leaves the new texts in the
change, or raises `Refusal`, after which the change is thrown away. Texts are edited in place, never
printed afresh, so whatever a command does not concern stays as it was typed.
"""
