"""The dedicated server and its client. Only `serve` and `join` import this package."""
