"""The syntax of scene and prefab files: `document` is the data, `parser` and `printer` its text."""
