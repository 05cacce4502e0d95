"""The buffers that the module shares with the daemon. Any surface may use any of them."""
from __future__ import annotations

import fcntl
import itertools
import mmap
import os
from typing import Callable, Container, Iterator, Sequence

from ._errors import Error
from ._pixels import Layout, Pixels
from ._values import Json

FIRST_NUMBER = 1_000_000  # lower ones are the program's
# What is kept of buffers that are free, in case their size is wanted again.
MAX_SPARES = 32
MAX_SPARE_BYTES = 32 << 20
MAX_BUSY = 96  # the daemon goes on showing one that is no longer shared

Call = Callable[[str, Json, Sequence[int]], object]


def presents_in(method: str, params: Json) -> Iterator[Json]:
    """The parameters of each `present` in a request."""
    if method == "present":
        yield params
    elif method == "batch" and isinstance(params.get("requests"), list):
        for step in params["requests"]:
            if isinstance(step, dict) and step.get("method") == "present":
                yield step.get("params", {})


class Buffer:
    def __init__(self, number: int, layout: Layout, size: int) -> None:
        self.number, self.layout = number, layout
        self.is_busy = self.is_unsent = False
        try:
            flags = os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING
            self._file = open(os.memfd_create("scanstage-frame", flags), "r+b", buffering=0)
            self._file.truncate(size)
            fcntl.fcntl(self._file, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
            self.memory = mmap.mmap(self._file.fileno(), size)
        except OSError as error:
            raise Error(f"cannot make a buffer: {error.strerror}") from None

    def share(self, call: Call) -> None:
        call("share", {"buffer": self.number, **self.layout._asdict()}, [self._file.fileno()])

    def close(self) -> None:
        self.memory.close()
        self._file.close()


class Pool:
    def __init__(self) -> None:
        self._buffers: dict[int, Buffer] = {}  # the one that was used last comes last
        self._numbers = itertools.count(FIRST_NUMBER)

    def fill(self, pixels: Pixels, claimed: Container[object], call: Call) -> int:
        """Copies a frame to a free buffer that is not `claimed`, and gives its number."""
        free = [buffer for buffer in reversed(self._buffers.values())
                if not buffer.is_busy and buffer.number not in claimed]
        buffer = next((buffer for buffer in free if buffer.layout == pixels.layout), None)
        if not buffer:
            self._trim(free, call)
            buffer = Buffer(next(self._numbers), pixels.layout, pixels.size)
            try:
                buffer.share(call)
            except BaseException:
                buffer.close()
                raise
        self._buffers.pop(buffer.number, None)
        self._buffers[buffer.number] = buffer
        pixels.copy_to(buffer.memory)
        buffer.is_unsent = True
        return buffer.number

    def layout_of(self, number: object) -> Layout | None:
        buffer = self._buffers.get(number) if isinstance(number, int) else None
        return buffer.layout if buffer else None

    def set_busy(self, number: object, is_busy: bool) -> bool:
        """Returns whether the number is one of the module's."""
        if not isinstance(number, int) or number < FIRST_NUMBER:
            return False
        if number in self._buffers:
            self._buffers[number].is_busy, self._buffers[number].is_unsent = is_busy, False
        return True

    def share_again(self, call: Call) -> None:
        """On a new connection. A busy buffer may still be showing, and no word of it will come."""
        for buffer in list(self._buffers.values()):
            if buffer.is_busy:
                self._buffers.pop(buffer.number).close()
            else:
                buffer.share(call)
                buffer.is_busy = buffer.is_unsent  # so that on_restart leaves it alone

    def close(self) -> None:
        while self._buffers:
            self._buffers.popitem()[1].close()

    def _trim(self, free: list[Buffer], call: Call) -> None:
        totals = itertools.accumulate(len(buffer.memory) for buffer in free)
        kept = sum(total <= MAX_SPARE_BYTES for total in totals)
        busy = [buffer for buffer in self._buffers.values() if buffer.is_busy]
        for buffer in free[min(kept, MAX_SPARES):] + busy[:-MAX_BUSY]:
            if buffer.number in self._buffers:  # a restart may have come in between
                call("unshare", {"buffer": buffer.number}, ())
                self._buffers.pop(buffer.number, buffer).close()
