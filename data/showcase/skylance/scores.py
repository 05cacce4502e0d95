"""The high-score table, and its file. Trouble with the file is reported, and the game goes on."""

import json
import logging
import os
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-"
INITIALS = re.compile(f"[{LETTERS}]{{1,3}}", re.IGNORECASE | re.ASCII)
ROWS = 10
MAX_SCORE = 9_999_999
MAX_FILE_BYTES = 65536

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    initials: str
    score: int


FACTORY_TABLE = [Entry(*row) for row in zip(
    ("SKY", "ACE", "JET", "FOX", "ZAP", "MAX", "RAY", "SOL", "ION", "CPU"),
    (80000, 60000, 45000, 30000, 20000, 15000, 10000, 6000, 3000, 1000))]


def default_path() -> Path:
    state = os.environ.get("XDG_STATE_HOME", "")
    folder = state if os.path.isabs(state) else os.path.expanduser("~/.local/state")
    return Path(folder, "skylance", "scores.json")


def parse(data: bytes) -> list[Entry]:
    """Raises ValueError if it is not a table."""
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"it is over {MAX_FILE_BYTES} bytes long")
    try:
        entries = [Entry(**row) for row in json.loads(data)]
    except (TypeError, RecursionError):
        raise ValueError('it is not a list of {"initials", "score"}') from None
    for row, (initials, score) in enumerate(entries, 1):
        if not isinstance(initials, str) or not INITIALS.fullmatch(initials):
            raise ValueError(f"row {row} does not have one to three initials")
        if not isinstance(score, int) or not 0 <= score <= MAX_SCORE:
            raise ValueError(f"row {row} does not have a score from 0 to {MAX_SCORE}")
    return sorted(entries, key=lambda entry: -entry.score)[:ROWS]


class Table:
    def __init__(self, path: Path) -> None:
        self.entries = list(FACTORY_TABLE)
        self._path = path
        self._is_damaged = False
        self._may_save = True
        try:
            with path.open("rb") as file:
                self.entries = parse(file.read(MAX_FILE_BYTES + 1))
        except FileNotFoundError:
            pass
        except OSError as error:
            self._may_save = False
            log.warning("cannot read %s: %s. Scores will not be saved; --scores names another file",
                        path, error.strerror)
        except ValueError as error:
            self._is_damaged = True
            log.warning("%s is damaged: %s. The next high score will move it aside", path, error)

    @property
    def best(self) -> int:
        return self.entries[0].score if self.entries else 0

    def place_of(self, score: int) -> int | None:
        """The row that the score would take, counted from 0."""
        place = sum(entry.score >= score for entry in self.entries)
        return place if place < ROWS and score > 0 else None

    def add(self, initials: str, score: int) -> None:
        self.entries.append(Entry(initials, min(score, MAX_SCORE)))
        self.entries = sorted(self.entries, key=lambda entry: -entry.score)[:ROWS]
        try:
            if self._may_save:
                self._save()
        except OSError as error:
            log.warning("cannot save %s: %s. --scores names another file", self._path,
                        error.strerror)

    def _save(self) -> None:
        """A cabinet is switched off at the wall, so the file is always the old table or the new."""
        path = self._path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        if self._is_damaged and path.exists():
            handle, aside = tempfile.mkstemp(prefix=f"{path.name}.damaged-", dir=path.parent)
            os.close(handle)
            path.replace(aside)
            log.warning("the damaged table is now %s", aside)
        self._is_damaged = False
        draft = path.with_name(f"{path.name}.{os.getpid()}.new")
        try:
            with draft.open("w") as file:
                json.dump([entry._asdict() for entry in self.entries], file, indent=1)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
