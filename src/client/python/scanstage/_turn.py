"""One turn of a loop of frames, which has to reach its end even if the scene is lost midway."""
from __future__ import annotations

from typing import Any

from ._errors import Restarted
from ._tables import DEFAULTS
from ._values import UNSET


class Turn:
    def __init__(self, restarts: int = 0, before: Turn | None = None) -> None:
        self.restarts = restarts  # the session's, as it began
        self.seen: dict[tuple[str, str], Any] = {}  # read or written, by path and property
        self._seen_before = before.seen if before else {}

    def recall(self, path: str, name: str, type_name: str) -> Any:
        """The best that is known of an object that has gone with the scene."""
        default = DEFAULTS.get(type_name, {}).get(name, UNSET)
        value = self.seen.get((path, name), self._seen_before.get((path, name), default))
        if value is UNSET:
            raise Restarted(f"{path} went with the old scene, and on_restart did not make it")
        return value
