"""Opens the files that a request names, for a daemon that has no rights to them."""
from __future__ import annotations

import os
import re
from typing import Any

from . import _allowed_paths, _file_server
from ._byte_escape import escape, readable
from ._errors import Error
from ._values import FILE_KEYS, Json

MAX_DESCRIPTORS = 253
FILE_SERVER_NAME = "*"
BINARY_WITHIN = 4096

# Most requests name no file, and a search of their text is quicker than a walk.
MAY_NAME_FILES = re.compile(f'"(?:{"|".join(FILE_KEYS)})":')


class Handover:
    """The descriptors of one request. Our copies are closed at the end of a `with`."""

    def __init__(self, by_path: bool = False) -> None:
        self._by_path = by_path  # since descriptors do not cross a socket that SSH forwards
        self.descriptors: list[int] = []
        self._paths: dict[str, bool] = {}  # to hand over, and whether each is a folder
        self._seen: dict[tuple[str, str], str] = {}
        self._roots: dict[str, str] = {}
        self._may_serve = self._needs_server = False

    def __enter__(self) -> Handover:
        return self

    def __exit__(self, *exception: object) -> None:
        while self.descriptors:
            os.close(self.descriptors.pop())

    def prepare(self, params: dict[str, Any], may_serve: bool) -> None:
        """Makes the paths in `params` absolute, opens them, and adds `files`."""
        self._may_serve = may_serve
        self._collect(params, None)
        if self._by_path:
            return
        files = []
        if may_serve and (self._needs_server or len(self._paths) > MAX_DESCRIPTORS):
            self.descriptors.append(_file_server.start(self._roots))
            files.append(FILE_SERVER_NAME)
        while len(files) + len(self._paths) > MAX_DESCRIPTORS:
            self._widen()
        for path, is_folder in self._paths.items():
            try:
                flags = os.O_PATH | os.O_DIRECTORY if is_folder else _allowed_paths.FILE_FLAGS
                self.descriptors.append(os.open(path, flags))
            except PermissionError:
                continue  # the daemon may have rights that we lack
            except OSError as error:
                raise Error(f"{path}: {error.strerror}") from None
            files.append(escape(path))
        if files:
            params["files"] = files

    def _collect(self, value: Any, key: str | None) -> Any:
        """`key` is set if the value names a file, or is a list that may."""
        if isinstance(value, str):
            if not key or key == "font" and _is_font_name(value):
                return value
            if (key, value) not in self._seen:  # a thousand sprites may have one picture
                self._seen[key, value] = escape(self._collect_file(value, key))
            return self._seen[key, value]
        if isinstance(value, list):
            value[:] = [self._collect(item, key) for item in value]
        # Variables may be called anything, "map" and "image" included.
        elif isinstance(value, dict) and value.get("method") != "vars":
            for name, member in value.items():
                # A transition's mask is a file, and a group's is a node.
                is_file = name in FILE_KEYS and not (name == "mask" and (
                    value.get("type") == "group" or "path" in value or "parent" in value))
                own = key if key == "textures" else name if is_file else None
                if name != "vars" and (own or isinstance(member, (list, dict))):
                    value[name] = self._collect(member, own)
            # A playlist looks its pictures up again in each round, and a schedule at each switch.
            self._needs_server |= ("items" in value or "rules" in value) and bool(self._paths)
        return value

    def _collect_file(self, given: str, key: str) -> str:
        if "\0" in given or not (given.startswith("/") or os.path.exists(given)):
            return given
        path = given
        if not path.startswith("/"):
            path = os.path.join(os.getcwd(), re.sub(r"^(\./+)+", "", given))
        is_regular = os.path.isfile(path)
        names_others = FILE_KEYS[key] and not (key == "file" and _is_binary(path))
        if is_regular:
            self._paths[path] = False
            if names_others:
                self._paths[_folder_of(path)] = True
        elif _allowed_paths.may_name_folder(key, given):
            if os.path.isdir(path):
                self._paths[path] = True
            self._roots.setdefault(_allowed_paths.key_of(path + "/"), path + "/")
        if self._may_serve:
            # From outside a home, the daemon cannot tell a missing file from a forbidden one.
            self._needs_server |= names_others or not is_regular or not os.access(path, os.R_OK)
            self._roots.setdefault(_allowed_paths.clean(path), path)
        return path

    def _widen(self) -> None:
        """Replaces the deepest paths with their folders, to hand over no more than need be."""
        deepest = max(path.count("/") for path in self._paths)
        self._paths = dict((_folder_of(path), True) if path.count("/") == deepest else (path, kind)
                           for path, kind in self._paths.items())


def with_readable_captions(slide: Json) -> Json:
    """A slide's `text` stands in for a picture, and is often its file's name."""
    slide = dict(slide)
    if isinstance(slide.get("text"), str):
        slide["text"] = readable(slide["text"])
    if isinstance(slide.get("items"), list):
        slide["items"] = [with_readable_captions(item) if isinstance(item, dict) else item
                          for item in slide["items"]]
    return slide


def _is_font_name(name: str) -> bool:
    """The built-in font, or a family that a folder here happens to be named after."""
    return name == "pixel" or ("/" not in name and os.path.isdir(name))


def _is_binary(path: str) -> bool:
    """Stage files, playlists and shaders are text. Every video and sound has zeros early on."""
    try:
        with open(_allowed_paths.open_regular(path), "rb") as file:
            return b"\0" in file.read(BINARY_WITHIN)
    except OSError:
        return False


def _folder_of(path: str) -> str:
    return path.rpartition("/")[0] or "/"
