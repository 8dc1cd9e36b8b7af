"""The slots of saved games, each of which is one value of the saved data."""

from __future__ import annotations

import base64
import json
import zlib
from datetime import UTC, datetime
from typing import Any, NamedTuple

from wireplay_engine.saves import file
from wireplay_engine.saves.service import SLOT_PREFIX, Saves
from wireplay_engine.saves.values import SaveError

VERSION = 1
LARGEST_GAME = 64 * 1024 * 1024  # bytes of JSON


class SavedGame(NamedTuple):
    """A slot. `saved_at` is a Unix time, `date` is local, and `played` is `time.real_now`."""

    slot: str
    saved_at: float
    date: str
    played: float


def write(saves: Saves, slot: str, document: dict[str, Any], played: float) -> None:
    """Raises SaveError, and then leaves the slot as it was."""
    content = json.dumps(document, separators=(",", ":")).encode()
    if len(content) > LARGEST_GAME:
        raise SaveError(f"it is over {LARGEST_GAME >> 20} MiB before compression")
    saved_at, offset = saves.clock()
    # Slots are listed by their times, so a later save must not seem older.
    saved_at = max([saved_at, *(each.saved_at + 1e-3 for each in listed(saves))])
    value = {
        "version": VERSION,
        "saved_at": saved_at,
        "date": f"{datetime.fromtimestamp(max(0.0, saved_at + offset), UTC):%Y-%m-%d %H:%M}",
        "played": played,
        "data": base64.b64encode(zlib.compress(content)).decode(),
    }
    if not saves.has_room_for(SLOT_PREFIX + slot, value):
        raise SaveError(f"the saved data would be over {file.LARGEST_FILE >> 20} MiB")
    saves.set(SLOT_PREFIX + slot, value)


def read(saves: Saves, slot: str) -> Any:
    """Raises SaveError, or another exception for what is damaged."""
    if (value := saves.get(SLOT_PREFIX + slot)) is None:
        raise SaveError("there is no such saved game; ask `has_saved_game` first")
    if value["version"] > VERSION:
        raise SaveError(f"it has format {value['version']}, from a newer version of Wireplay")
    stream = zlib.decompressobj()
    content = stream.decompress(base64.b64decode(value["data"], validate=True), LARGEST_GAME)
    if not stream.eof:
        raise SaveError(f"it is cut short, or is over {LARGEST_GAME >> 20} MiB")
    return json.loads(content)


def listed(saves: Saves) -> list[SavedGame]:
    """The latest first. One that is damaged is listed too, so that it can be deleted."""
    games = [_described(key.removeprefix(SLOT_PREFIX), saves.get(key)) for key in saves.slot_keys()]
    return sorted(games, key=lambda each: -each.saved_at)


def _described(slot: str, value: Any) -> SavedGame:
    match value:
        case {"saved_at": float(saved_at), "date": str(date), "played": float(played)}:
            if 0 <= saved_at < 1e11:
                return SavedGame(slot, saved_at, date, played)
    return SavedGame(slot, 0.0, "", 0.0)
