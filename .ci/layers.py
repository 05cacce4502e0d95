#!/usr/bin/env python3
"""Checks who includes what, so that data keeps flowing one way, and that folders stay small."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

MAX_CIRCLE = 2  # modules, where one is a .c file with its header
MAX_C_FILES = 25  # in a folder

# What each folder of src/ may include besides itself and the C library: other folders, and the
# outside worlds named in HEADERS.
MAY_USE = {
    "base": "system loop json",
    "pixel": "base system",
    "transition": "base pixel",
    "draw": "base",
    "camera": "base draw",
    "text": "base draw system fonts",
    "scene": "base draw camera text qr",
    "render": "base draw pixel output gl egl",
    "hotplug": "loop devices",
    "output": "base draw pixel hotplug system loop drm devices",
    "input": "base hotplug system loop devices",
    "media": "base draw system loop drm ffmpeg codecs pictures",
    "sound": "base media system loop alsa",
    "asset": "base draw text pixel media sound system loop json codecs",
    "ipc": "base system loop",
    "frame": "base pixel transition draw camera scene render output loop",
    "server": "base draw scene asset ipc frame system loop json",
    "builder": "base draw text scene input asset frame server json",
    "shell": "base draw scene asset media sound loop output ipc frame server builder json",
    "controls": "base scene input frame server builder shell json",
    "state": "base draw scene asset server shell controls client system loop json",
    "methods": "base pixel draw scene asset sound server builder shell controls state system "
    "loop json codecs",
    "daemon": "base input pixel draw text scene asset frame server builder shell controls "
    "state methods media sound system loop json drm output render",
    "client": "base system json codecs",
    "preload": "base system drm",
    "tools": "base pixel client preload system json codecs sdl",
}

# The first pattern that matches a header says whose it is.
HEADERS = {
    r"scanstage/buffer\.h": "pixel",
    r"scanstage/transition\.h": "transition",
    r"scanstage/.*": "client",
    r"GLES2/.*": "gl",
    r"EGL/.*": "egl",
    r"(xf86drm.*|drm.*|gbm)\.h|libdrm/.*": "drm",
    r"(libinput|libudev)\.h|libevdev/.*": "devices",
    r"(alloca|fnmatch|grp|link|spawn|termios)\.h": "system",
    r"jansson\.h": "json",
    r"lib(av|sw)[a-z]+/.*|seccomp\.h": "ffmpeg",
    r"(webp|libheif|librsvg)/.*": "pictures",
    r"alsa/.*": "alsa",
    r"SDL\.h": "sdl",
    r"hb(-ft)?\.h|freetype/.*": "fonts",
    r"(fribidi|linebreak)\.h|(fontconfig|thai)/.*": "fonts",
    r"qrencode\.h": "qr",
    r"systemd/.*": "loop",
    r"(expat|zstd|zstd_errors)\.h": "codecs",
    r"(png|zlib|pixman)\.h": "codecs",
    r"(jpeglib|jerror|gif_lib|lcms2|lcms2_plugin)\.h|libexif/.*": "codecs",
    r"(sys|linux|asm)/.*|(unistd|fcntl|poll|pthread|signal|dirent)\.h": "system",
    r"(dlfcn|err|getopt|glob|iconv|libgen|malloc|pwd|regex|syslog|wctype)\.h": "system",
}

C_LIBRARY = re.compile(
    r"(assert|ctype|endian|errno|float|inttypes|limits|locale|math|setjmp|std[a-z]+|strings?|time"
    r"|wchar"
    r"|[a-z]+intrin|arm_neon|cpuid)\.h"
)
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def owner(header: str, user: str) -> str | None:
    """The folder or outside world that a header belongs to."""
    for pattern, name in HEADERS.items():
        if re.fullmatch(pattern, header):
            return name
    folder = header.split("/")[0]
    if folder in MAY_USE:
        return folder
    if C_LIBRARY.fullmatch(header) or header.startswith("data/"):
        return user
    return None


def faults(path: Path) -> Iterator[str]:
    name = path.relative_to(ROOT)
    user = name.parts[1]
    if user not in MAY_USE:
        yield f"{name}: src/{user} has no row in MAY_USE"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if not (include := INCLUDE.match(line)):
            continue
        used = owner(include[1], user)
        if used is None:
            yield f"{name}:{number}: {include[1]} belongs to no layer; add it to HEADERS"
        elif used != user and used not in MAY_USE[user].split():
            yield f"{name}:{number}: {user} may not use {used} ({include[1]})"


def circles(paths: list[Path]) -> Iterator[str]:
    uses = defaultdict(set)
    for path in paths:
        module = str(path.relative_to(ROOT / "src").with_suffix(""))
        for header in INCLUDE.findall(path.read_text(encoding="utf-8")):
            uses[module].add(header.removesuffix(".h"))

    reaches = {}
    for module in list(uses):
        queue = [module]
        for user in queue:
            queue += uses[user].difference(queue)
        reaches[module] = set(queue)
    groups = {tuple(sorted(other for other in reached if module in reaches.get(other, ())))
              for module, reached in reaches.items()}
    for group in sorted(groups):
        if len(group) > MAX_CIRCLE:
            yield f"these include each other in a circle: {', '.join(group)}"


def crowded(paths: list[Path]) -> Iterator[str]:
    for folder, count in Counter(path.parent for path in paths if path.suffix == ".c").items():
        if count > MAX_C_FILES:
            yield f"{folder.relative_to(ROOT)} has {count} C files; split it"


def main() -> int:
    paths = sorted(ROOT.glob("src/*/**/*.[ch]"))
    found = [fault for path in paths for fault in faults(path)]
    found += [*circles(paths), *crowded(paths)]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
