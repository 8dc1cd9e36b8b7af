"""The `Saves` service: values by key, written to disk at the end of the frame."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, overload

from wireplay_engine.files.held_files import PATIENCE_SECONDS
from wireplay_engine.saves import file
from wireplay_engine.saves.file import Contents
from wireplay_engine.saves.values import SaveError, checked_copy

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

T = TypeVar("T")

_ENGINE_PREFIX = "wireplay."
SLOT_PREFIX = f"{_ENGINE_PREFIX}game."
# When this run began, as a Unix time and the zone's offset. Only `export` and `inject` carry it.
CLOCK = f"{_ENGINE_PREFIX}clock"
_RETRY_SECONDS = 1.0
_MOST_UNREAD_FOR_A_KEY = 4
_KINDS = (bool, int, float, str, list, dict)


class SavesState(NamedTuple):
    data: dict[str, Any] | None = None  # none for the data as it was first read


class Saves:
    """In memory only, until `open` gives it a folder."""

    _is_saved = False

    def __init__(self, scene: Scene) -> None:
        self.path: Path | None = None
        self.on_loaded: list[Callable[[], None]] = []
        self.write_failure = ""  # why the latest changes are not on the disk
        self._scene = scene
        self._data: dict[str, Any] = {}
        self._first_read: dict[str, Any] = {}
        self._unread: dict[str, list[Any]] = {}
        self._unreadable_keys: set[str] = set()  # whose value from the file could not be read
        self._unwritten = False
        self._retry_at = 0.0
        self._clock = [0.0, 0.0]

    def open(self, folder: Path) -> None:
        """Reads the save file in a folder, and writes every later change to it."""
        self.flush()
        path, contents, problem = Path(folder) / file.FILE_NAME, Contents({}, {}), ""
        self.path, self._clock, self.write_failure = path, clock_now(), ""
        file.clear_temporary_files(path)
        try:
            try:
                contents = file.read(path)
            except SaveError as error:
                kept = file.keep_aside(path)
                problem = f'{error}. It is kept as "{kept.name}", and the game starts afresh'
        except FileNotFoundError:
            pass
        except OSError as error:
            self.path, self.write_failure = None, f'cannot open "{path}": {error.strerror}'
            problem = f"{error.strerror}. It is left alone, and this run saves nothing"
        if self._end_frame not in self._scene.stages.frame_end:
            self._scene.stages.frame_end.append(self._end_frame)
        self._load(contents)
        if problem:
            message = f'cannot use the save file "{path}": {problem}'
            self._scene.report(SaveError(message), None, "reading the saved data")

    def export(self) -> dict[str, Any]:
        """The data as it was first read."""
        return {key: checked_copy(value) for key, value in self._first_read.items()}

    def export_with_clock(self) -> dict[str, Any]:
        """What `inject` needs for a replay, whose saved games must get the same dates."""
        return self.export() | ({CLOCK: list(self._clock)} if self._clock[0] else {})

    def inject(self, data: Mapping[str, object]) -> None:
        """Starts from this data instead, and never touches the disk again."""
        checked = {key: _checked(key, value) for key, value in data.items()}
        self.flush()
        self.path, self._clock = None, _checked_clock(checked.pop(CLOCK, None))
        self.write_failure = ""
        self._load(Contents(checked, {}))

    @overload
    def get(self, key: str) -> Any: ...
    @overload
    def get(self, key: str, default: T) -> T: ...
    def get(self, key: str, default: Any = None) -> Any:
        """A copy of what was saved under a key, or `default`. It must have the default's type."""
        if key not in self._data:
            return default
        value = self._data[key]
        wanted = next((kind for kind in _KINDS if isinstance(default, kind)), type(value))
        if wanted is float and type(value) is int:
            return float(value)
        if wanted is int and type(value) is float and value.is_integer():
            return int(value)
        if type(value) is not wanted:
            self.keep_unread(key)
            raise SaveError(
                f'"{key}" was saved as {type(value).__name__}, but is read as {wanted.__name__}'
            )
        return checked_copy(value) if wanted in (list, dict) else value

    def set(self, key: str, value: object) -> None:
        """Saves a bool, int, float or str, or a list or map of these."""
        value = _checked(key, value)
        # Compared as text, because 1, 1.0 and True are equal.
        if repr(value) != repr(self._data.get(key)):
            if key in self._unreadable_keys:
                self._move_to_unread(key)
            self._data[key] = value
            self._unwritten = True

    def keep_unread(self, key: str) -> bool:
        """The game could not read this value. Says whether it is from the file, and so is kept."""
        if is_from_file := self._data[key] is self._first_read.get(key):
            self._unreadable_keys.add(key)
        return is_from_file

    def has(self, key: str) -> bool:
        return key in self._data

    def delete(self, key: str) -> None:
        self._unwritten |= self._data.pop(key, None) is not None
        self._unread.pop(key, None)
        self._unreadable_keys.discard(key)

    def keys(self) -> list[str]:
        """The game's keys, oldest first. The engine's own start with `wireplay.`."""
        return [key for key in self._data if not key.startswith(_ENGINE_PREFIX)]

    def clear(self) -> None:
        """Deletes the game's keys and its saved games. The player's bindings stay."""
        for key in self.keys() + self.slot_keys():
            self.delete(key)

    def slot_keys(self) -> list[str]:
        return [key for key in self._data if key.startswith(SLOT_PREFIX)]

    def has_room_for(self, key: str, value: object) -> bool:
        return file.fits(Contents(self._data | {key: value}, {}))

    def clock(self) -> tuple[float, float]:
        """The Unix time and the zone's offset, as a replay would also have them."""
        began, offset = self._clock
        return began + self._scene.time.seconds_ticked, offset

    def flush(self) -> None:
        """Writes the changes now. What cannot be written is reported, and tried again later."""
        self._flush(PATIENCE_SECONDS)

    close = flush

    def _flush(self, patience: float) -> None:
        if not self._unwritten or self.path is None:
            return
        try:
            self._write(self.path, patience)
        except (OSError, SaveError) as error:
            self._retry_at = self._scene.time.seconds_ticked + _RETRY_SECONDS
            cause = getattr(error, "strerror", None) or error
            self.write_failure = f'cannot write "{self.path}": {cause}'
            self._scene.report(SaveError(self.write_failure), None, "saving")
        else:
            self._unwritten, self._retry_at, self.write_failure = False, 0.0, ""

    def _write(self, path: Path, patience: float) -> None:
        if self._unread and not file.fits(Contents(self._data, self._unread)):
            file.write(file.unused_name(path), Contents({}, self._unread))
            self._unread = {}
        file.write(path, Contents(self._data, self._unread), patience)

    def _move_to_unread(self, key: str) -> None:
        self._unreadable_keys.remove(key)
        values = self._unread.setdefault(key, [])
        values.append(self._data[key])
        if len(values) > _MOST_UNREAD_FOR_A_KEY:
            del values[1]  # the oldest is from before the game went wrong

    def _load(self, contents: Contents) -> None:
        self._data, self._unread = contents
        self._first_read, self._unreadable_keys, self._unwritten = dict(self._data), set(), False
        for listener in self.on_loaded:
            listener()

    def _capture(self) -> SavesState:
        return SavesState(dict(self._data))  # its values are replaced, and never changed

    def _restore(self, state: SavesState) -> None:
        data = self._first_read if state.data is None else state.data
        if list(data) != list(self._data) or any(data[it] is not self._data[it] for it in data):
            self._data, self._unwritten = dict(data), True
            self._unreadable_keys &= data.keys()
            for listener in self.on_loaded:
                listener()

    def _end_frame(self) -> None:
        if self._unwritten and self._scene.time.seconds_ticked >= self._retry_at:
            # A file that stays held must not stall the game every second.
            self._flush(0 if self._retry_at else PATIENCE_SECONDS)


def clock_now() -> list[float]:
    return [time.time(), float(time.localtime().tm_gmtoff)]


def _checked_clock(stored: Any) -> list[float]:
    match stored:
        case [float(began), float(offset)] if 0 <= began < 1e11 and abs(offset) < 86_400:
            return [began, offset]
    return [0.0, 0.0]


def _checked(key: object, value: object) -> Any:
    if not isinstance(key, str):
        raise SaveError(f"a saved value's key is a string, not {key!r}")
    try:
        return checked_copy(value)
    except SaveError as error:
        raise SaveError(f'cannot save "{key}": {error}') from None
