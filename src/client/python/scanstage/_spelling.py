"""Says when a path fails only by letter case or backslashes, as those from Windows often do."""
from __future__ import annotations

import itertools
import os

MAX_ENTRIES = 5000  # a playlist may miss thousands of files in one huge folder
MISSING = ": No such file or directory"


def _respell_name(folder: str, name: str) -> str:
    if os.path.exists(folder + name):
        return name
    wanted = os.fsencode(name).lower()
    with os.scandir(os.fsencode(folder + ".")) as listing:
        for entry in itertools.islice(listing, MAX_ENTRIES):
            if entry.name.lower() == wanted:
                return os.fsdecode(entry.name)
    return name


def respell(path: str) -> str:
    """With slashes, and in the letter case by which it is found, if there is one."""
    respelt = ""
    try:
        for name in path.replace("\\", "/").split("/"):
            respelt += (name and _respell_name(respelt, name)) + "/"
    except (OSError, ValueError):
        return path
    return respelt[:-1]


def explain(cause: str, path: str) -> str:
    """`cause`, and what is wrong with the spelling of `path` if we can read it by another."""
    slashed, respelt = path.replace("\\", "/"), respell(path)
    if os.path.exists(path) or not os.access(respelt, os.R_OK):
        return cause
    start = os.path.commonprefix([path, respelt]).rfind("/") + 1
    faults = ["letter case"] * (slashed != respelt) + ["backslashes"] * (slashed != path)
    return f'{cause}; it differs from "{respelt[start:]}" only by {" and ".join(faults)}'


def explain_refusal(message: str) -> str:
    """The daemon cannot look for a relative path in our working folder."""
    if not message.endswith(MISSING):
        return message
    return explain(message, message[:-len(MISSING)].rpartition(": ")[2])
