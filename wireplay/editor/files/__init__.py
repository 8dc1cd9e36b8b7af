"""The file browser and its commands."""
