"""What the layers above may do with the engine's objects, and games may not.

Games see `Scene`, `GameObject` and `Component`, and give their own classes any names they like.
So those classes keep their workings under underscores, and mypy lets no other package use them.
"""
