"""The Files panel and its commands."""
