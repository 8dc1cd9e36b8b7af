"""The visual editor, on Dear ImGui. Start at `state.editor`, which every panel is given.

`app.shell` assembles the panels and draws a frame. A panel changes no file itself: it runs a
command of `wireplay.editing` or `wireplay_graphs.editing`, and hands the new texts to
`documents.store` as one undo step. A command that cannot be done raises `Refusal`.
"""
