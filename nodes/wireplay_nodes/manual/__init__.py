"""Makes the node reference. No game imports it."""
