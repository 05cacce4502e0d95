"""The files that a request leads to: its paths, the paths written in those, and so on."""
from __future__ import annotations

import html
import json
import os
import re
import stat
from typing import Callable, Iterable, Iterator

from ._byte_escape import unescape
from ._spelling import respell

FILE_FLAGS = os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY
PATH_MAX = 4096
MAX_DOCUMENT_SIZE = 128 << 20
MAX_PATHS = 1_000_000  # links can make a folder endlessly deep
NAMESAKE_EXTENSIONS = (".png", ".webp", ".jpg", ".gif")

_JSON_STRING = re.compile(rb'"[^"\\\n]*(?:\\.[^"\\\n]*)*["\n]?', re.DOTALL)
_ATTRIBUTE = re.compile(rb"""=[ \t]*(?:"([^"\n]*)|'([^'\n]*)|([^ \t\r\n]*))""")
_URI_ESCAPE = re.compile(rb"%([0-9a-fA-F]{2})")
_WAVEFRONT_NAMES = re.compile(rb"(?:mtllib|map_Kd)[ \t]([^\r\n]{1,4096})", re.IGNORECASE)
_PRESET = re.compile(rb"^[^\w#\n]*(shaders[ \t]*=|#reference)", re.MULTILINE)
_PRESET_VALUE = re.compile(rb'(?:=|#reference)[ \t]*"?((?:(?! //)[^"#\r\n])*)')


class _Folder(str):
    """A name that may be that of a folder to play."""


class _OfModel(str):
    """A name that is also looked for beside its model, and in any letter case."""


def clean(path: str) -> str:
    return os.path.normpath("/" + path.lstrip("/"))


def key_of(path: str) -> str:
    """A folder to play is known by a slash at its end, and covers its files."""
    return clean(path).rstrip("/") + "/" if path.endswith("/") else clean(path)


def may_name_folder(key: str, value: str) -> bool:
    return bool(value) and (key in ("folder", "file") or key == "image" and value.endswith("/"))


def find_in_folder(paths: dict[str, str], path: str) -> str | None:
    """Our spelling of a folder to play, with a slash, or of a file in it that is not hidden."""
    parent, _, name = path.rpartition("/")
    folder = paths.get(key_of(parent + "/"))
    return folder + name if folder and path.startswith("/") and name[:1] != "." else None


def open_regular(path: str) -> int:
    """Merely opening a pipe or a device has effects, so this looks first."""
    mode = os.stat(path).st_mode
    if stat.S_ISREG(mode):
        descriptor = os.open(path, FILE_FLAGS)
        mode = os.fstat(descriptor).st_mode
        if stat.S_ISREG(mode):
            return descriptor
        os.close(descriptor)
    raise OSError(0, "a folder, not a regular file" if stat.S_ISDIR(mode) else "not a regular file")


def _scan_json(text: bytes) -> Iterator[str]:
    """String by string, so that a file with a mistake in it still yields its names."""
    strings = _JSON_STRING.findall(text)
    keys = b'"folder"', b'"file"', b'"image"', b'"uri"'
    pairs = [(key, value) for key, value in zip(strings, strings[1:]) if key in keys]
    for key, string in dict.fromkeys([*((b"", string) for string in strings), *pairs]):
        try:
            name = unescape(json.loads(string.decode()))
            os.fsencode(name)
        except ValueError:
            continue
        if not key:
            yield name
        elif key == b'"uri"':
            yield _OfModel(os.fsdecode(_URI_ESCAPE.sub(lambda escape: bytes([int(escape[1], 16)]),
                                                       os.fsencode(name))))
        elif may_name_folder(key.decode().strip('"'), name):
            yield _Folder(name)


def _scan_attributes(text: bytes) -> Iterator[str]:
    """XML, and BMFont's text, whose values may go without quotes."""
    for values in dict.fromkeys(_ATTRIBUTE.findall(text)):
        name = os.fsdecode(b"".join(values))
        yield name
        if "&" in name:
            yield html.unescape(name)


def _scan_strings(text: bytes) -> Iterator[str]:
    """BMFont's binary form. The first page's name follows the high byte of a small length."""
    return (os.fsdecode(name) for name in text.split(b"\0"))


def _scan_glb(text: bytes) -> Iterator[str]:
    """Its JSON follows a header, which ends with that chunk's length and type."""
    return _scan_json(text[20:20 + int.from_bytes(text[12:16], "little")])


def _scan_wavefront(text: bytes) -> Iterator[str]:
    """OBJ and MTL. A name may have spaces, and may follow options or other names."""
    for line in dict.fromkeys(_WAVEFRONT_NAMES.findall(text)):
        for word in re.finditer(rb'[^ \t"]+', line):
            yield _OfModel(os.fsdecode(word[0]))
            yield _OfModel(os.fsdecode(line[word.start():].rstrip(b' \t"')))


def _scan_preset(text: bytes) -> Iterator[str]:
    """RetroArch's presets, whose comments can come first."""
    if _PRESET.search(text):
        yield from (os.fsdecode(value.rstrip()) for value in _PRESET_VALUE.findall(text))


def _scan_text(text: bytes) -> Iterator[str]:
    yield from _scan_preset(text)
    yield from _scan_wavefront(text)


def _choose_scanner(head: bytes) -> Callable[[bytes], Iterator[str]] | None:
    start = head.lstrip(b"\xef\xbb\xbf \t\r\n")
    if start.startswith(b"{"):
        return _scan_json
    if start.startswith((b"<", b"info", b"common")):
        return _scan_attributes
    if head.startswith(b"glTF"):
        return _scan_glb
    if head.startswith(b"BMF"):
        return _scan_strings
    return None if b"\0" in head else _scan_text


def _names_in(path: str) -> Iterable[str]:
    try:
        with open(open_regular(path), "rb") as file:
            head = file.read(511)
            scanner = _choose_scanner(head)
            if not scanner or os.fstat(file.fileno()).st_size > MAX_DOCUMENT_SIZE:
                return ()
            return scanner(head + file.read(MAX_DOCUMENT_SIZE))
    except OSError:
        return ()


def _paths_in(owner: str) -> Iterator[str]:
    """A map may have Windows' separators, and an atlas a whole path from the artist's machine."""
    folder = os.path.dirname(owner)
    for name in _names_in(owner):
        if not 0 < len(name) < PATH_MAX or "\0" in name:
            continue
        if isinstance(name, _Folder):
            yield _Folder(os.path.join(folder, name, ""))
            continue
        if isinstance(name, _OfModel):
            slashed = name.replace("\\", "/")
            for each in slashed, os.path.basename(slashed):
                yield from (os.path.join(folder, each), respell(os.path.join(folder, each)))
            continue
        if name == "frames":  # an atlas need not name its picture
            yield from (os.path.splitext(owner)[0] + end for end in NAMESAKE_EXTENSIONS)
        yield os.path.join(folder, name)
        name = name.replace("\\", "/")
        yield os.path.join(folder, name)
        if name.startswith("/") or ":/" in name:
            yield os.path.join(folder, os.path.basename(name))


def explore(roots: dict[str, str]) -> dict[str, str]:
    """All that `roots` lead to. Both map each clean path to the way that it was first spelt."""
    paths = dict(roots)
    queue = list(roots.values())
    for owner in queue:
        for path in _paths_in(owner):
            key = key_of(path) if isinstance(path, _Folder) else clean(path)
            if key not in paths and len(paths) < MAX_PATHS:
                paths[key] = path
                queue.append(path)
    return paths
