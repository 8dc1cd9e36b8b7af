"""The scene editor. `commands` changes texts, `stage` shows them live, and `panels` draws."""
