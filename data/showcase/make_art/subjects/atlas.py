"""Packs animations into one sheet, and describes it as Aseprite does."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from .canvas import Array, blank

WIDTH = 512


@dataclass
class Clip:
    frames: Sequence[Array]
    ms: int = 100
    once: bool = False


def _places(frames: list[Array]) -> dict[int, tuple[int, int]]:
    """Shelves, tallest first, with a pixel between neighbours."""
    places, x, y, shelf = {}, 0, 0, 0
    for index in sorted(range(len(frames)), key=lambda index: -len(frames[index])):
        height, width = frames[index].shape[:2]
        if x + width > WIDTH:
            x, y, shelf = 0, y + shelf, 0
        places[index] = x, y
        x, shelf = x + width + 1, max(shelf, height + 1)
    return places


def pack(clips: dict[str, Clip], image: str) -> tuple[Array, str]:
    frames = [frame for clip in clips.values() for frame in clip.frames]
    places = _places(frames)
    sheet = blank(WIDTH, max(y + len(frames[index]) for index, (_, y) in places.items()))
    entries: list[str] = []
    tags = []
    for name, clip in clips.items():
        tag = {"name": name, "from": len(entries), "to": len(entries) + len(clip.frames) - 1,
               "direction": "forward"}
        tags.append(json.dumps({**tag, "repeat": "1"} if clip.once else tag))
        for number, frame in enumerate(clip.frames):
            (x, y), (height, width) = places[len(entries)], frame.shape[:2]
            sheet[y:y + height, x:x + width] = frame
            entries.append(json.dumps({"filename": f"{name}.{number}" if number else name,
                                       "frame": {"x": x, "y": y, "w": width, "h": height},
                                       "duration": clip.ms}))
    between = ",\n  "
    return sheet, (f'{{"frames": [\n  {between.join(entries)}\n], "meta": {{"image": "{image}", '
                   f'"frameTags": [\n  {between.join(tags)}\n]}}}}\n')
