"""What an editor asks about a project, answered with no window."""
