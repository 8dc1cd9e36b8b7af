"""How a path is spelled on the disk. Windows and macOS find a file in any case; Linux does not."""

from __future__ import annotations

import os
import posixpath
import unicodedata
from pathlib import Path


def folded(name: str) -> str:
    """The same for any two spellings that some system takes as one."""
    return unicodedata.normalize("NFC", name).casefold()


def is_same(path: str, other: str) -> bool:
    """Whether two of a game's paths name one file, on a system that ignores letter case."""
    first, second = (posixpath.normpath(folded(it).replace("\\", "/")) for it in (path, other))
    return first == second


class Spellings:
    """It remembers the folders that it has listed, so make a new one after files are renamed."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folders: dict[Path, dict[str, list[str]]] = {}  # the names in each, by folded name

    def of(self, path: str) -> str:
        """For a path from the root, with forward slashes. What is not there stays as it is."""
        folder, parts = self._root, []
        for part in path.split("/"):
            names = self._names_like(part, folder)
            parts.append(part if part in names or not names else names[0])
            folder /= parts[-1]
        return "/".join(parts)

    def _names_like(self, name: str, folder: Path) -> list[str]:
        if name not in self._folders.get(folder, {}).get(folded(name), ()):  # it may be new
            listing = self._folders[folder] = {}
            try:
                for each in sorted(os.listdir(folder)):
                    listing.setdefault(folded(each), []).append(each)
            except (OSError, ValueError):
                pass
        return self._folders[folder].get(folded(name), [])
