"""Data files: CSV, TSV and JSON, read into the types that graphs declare."""
