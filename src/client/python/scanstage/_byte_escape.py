"""A byte of a file's name that is not UTF-8 travels as U+FDD0 and two hex digits."""
from __future__ import annotations

import os
import re

_MARK = "\ufdd0"
_ESCAPE = re.compile(f"{_MARK}([89a-f][0-9a-f])")
_ESCAPE_IN_LINE = re.compile(_ESCAPE.pattern.encode())
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_NEEDS_ESCAPE = re.compile(f"{_STRAY_BYTE.pattern}|{_MARK}(?=[89a-f][0-9a-f])")


def escape(path: str) -> str:
    if path.isascii():
        return path
    return _NEEDS_ESCAPE.sub(
        lambda match: "".join(f"{_MARK}{byte:x}"
                              for byte in match[0].encode(errors="surrogateescape")),
        os.fsencode(path).decode(errors="surrogateescape"))


def unescape_json(json: bytes) -> bytes:
    """Spells each escape as the surrogate that Python has for that byte."""
    return json if json.isascii() else _ESCAPE_IN_LINE.sub(rb"\\udc\1", json)


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(0xdc00 + int(match[1], 16)), text)


def readable(text: str) -> str:
    return _STRAY_BYTE.sub("\ufffd", text)
