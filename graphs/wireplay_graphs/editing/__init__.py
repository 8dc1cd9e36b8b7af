"""The graph editor's commands, with no drawing. Start at `graph`.

A command is a function that takes an `EditableGraph`. It succeeds, or raises `Refusal` and changes
nothing. A value input is (node, pin key), or (node, parameter name) if it has no pin yet. A value
output is a `Source`. A signal output is (node, `THEN`, a branch key or an output's label).
"""
