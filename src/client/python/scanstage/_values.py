"""Python's values as the protocol has them."""
from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, Dict, Union

from ._errors import Error

Json = Dict[str, Any]
File = Union[str, bytes, "os.PathLike[str]", "os.PathLike[bytes]"]

# Whether such a file may refer to its neighbours, so that its folder is handed over too.
FILE_KEYS = {"image": False, "palette": False, "mask": False, "textures": False,
             "file": True, "atlas": True, "font": True, "map": True, "folder": True,
             "model": True}

# The methods and lists whose own keys may be Python's keywords. Other keys may be users' names.
_TAKE_KEYWORDS = frozenset({"animate", "animations", "clips", "cycle", "objects", "rules"})
_KEYWORDS = {"from_": "from", "class_": "class"}
_ALWAYS_PLAIN = frozenset({str, int, bool})


class _Unset:
    def __repr__(self) -> str:
        return "..."


UNSET: Any = _Unset()  # leaves a parameter to the daemon, whereas None is sent as null


class Addressed:
    """Something that a request names by its path."""

    path: str


Target = Union[str, Addressed]


def plain(key: str, value: Any) -> Any:
    """A copy that is JSON through and through. `key` names the value in errors."""
    if isinstance(value, float):
        if not math.isfinite(value):
            raise Error(f'"{key}" must be a finite number, not {value}')
        return value
    if value is None or isinstance(value, (int, str)):
        return value
    if isinstance(value, (list, tuple)):
        return [item if type(item) in _ALWAYS_PLAIN else plain(key, item) for item in value]
    if type(value) is dict:  # sooner than the checks below, which are slow
        return _plain_mapping(key, value)
    if isinstance(value, Addressed):
        return value.path
    if isinstance(value, os.PathLike) or isinstance(value, bytes) and key in FILE_KEYS:
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return _plain_mapping(key, value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers, and array.array
        return plain(key, value.tolist())
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return [plain(key, item) for item in value]
    raise Error(f'"{key}" cannot be a {type(value).__name__}; give numbers, text, lists or dicts')


def _plain_mapping(key: str, mapping: Mapping[str, Any]) -> Json:
    copy = {}
    for name, member in mapping.items():
        if key in _TAKE_KEYWORDS and name in _KEYWORDS and _KEYWORDS[name] not in mapping:
            name = _KEYWORDS[name]
        copy[name] = member if type(member) in _ALWAYS_PLAIN else plain(
            str(mapping.get("method")) if name == "params" else name, member)
    return copy


def given(arguments: Json) -> Json:
    """The parameters of a request, from the `locals()` of a generated method."""
    named = {name.rstrip("_"): value for name, value in arguments.items()
             if value is not UNSET and name not in ("self", "more")}
    return {**named, **arguments["more"]}
