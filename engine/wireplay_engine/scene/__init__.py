"""Objects, components and their lifecycle."""
