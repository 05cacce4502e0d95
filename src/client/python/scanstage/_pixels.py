"""Works out what a frame's pixels are, and copies them in a format that the daemon takes."""
from __future__ import annotations

import mmap
import sys
from typing import Any, Iterable, NamedTuple, Sequence

from ._errors import Error

MAX_SIDE = 2046
PALETTE_COLORS = 256


class Format(NamedTuple):
    shared: str  # the one in which the daemon gets it
    depth: int  # the bytes of a pixel of the first plane
    order: str = ""  # of those bytes, if they must be moved
    chroma: tuple[int, int] | None = None  # the pixels that share a U and a V


class Layout(NamedTuple):
    """What `share` needs to know."""

    width: int
    height: int
    format: str
    palette_offset: int


# frame_format.c has the same table. The daemon's own names come first, and the others are FFmpeg's.
FORMATS = {name: format for names, format in {
    "rgb565 rgb565le": Format("rgb565", 2),
    "xrgb8888 bgr0": Format("xrgb8888", 4),
    "argb8888 bgra": Format("argb8888", 4),
    "indexed8 gray pal8": Format("indexed8", 1),
    "yuv420 yuv420p": Format("yuv420", 1, chroma=(2, 2)),
    "yuv422 yuv422p": Format("yuv422", 1, chroma=(2, 1)),
    "yuv444 yuv444p": Format("yuv444", 1, chroma=(1, 1)),
    "nv12": Format("nv12", 1, chroma=(2, 2)),
    "yuva420 yuva420p": Format("yuva420", 1, chroma=(2, 2)),
    "rgb24": Format("xrgb8888", 3, "rgb"),
    "bgr24": Format("xrgb8888", 3, "bgr"),
    "rgb0": Format("xrgb8888", 4, "rgb0"),
    "rgba": Format("argb8888", 4, "rgba"),
    "argb": Format("argb8888", 4, "argb"),
    "abgr": Format("argb8888", 4, "abgr"),
}.items() for name in names.split()}

# By the bytes of an item, and the items of a pixel.
_BY_SHAPE = {(1, 1): "indexed8", (2, 1): "rgb565", (4, 1): "xrgb8888",
             (1, 3): "rgb24", (1, 4): "rgba"}
# By the bytes of a pixel, and the masks of red, green, blue and alpha.
_BY_MASKS: dict[tuple[int, ...], str] = {
    (1, 0, 0, 0, 0): "indexed8", (2, 0xf800, 0x7e0, 0x1f, 0): "rgb565",
    (4, 0xff0000, 0xff00, 0xff, 0): "xrgb8888", (4, 0xff0000, 0xff00, 0xff, 0xff000000): "argb8888"}


def _view_of(pixels: Any) -> memoryview:
    try:
        view = memoryview(pixels)
    except (TypeError, ValueError):
        raise Error(f"pixels cannot be a {type(pixels).__name__}; give a NumPy array, a pygame "
                    "surface, bytes, or another buffer") from None
    if view.format.lstrip("@=<") not in tuple("BbcHhIiLl") or view.itemsize > 4:
        kind = getattr(pixels, "dtype", view.format)
        raise Error(f"pixels must be little-endian integers of 8, 16 or 32 bits, not {kind}; "
                    'with NumPy, try astype("uint8")')
    # NumPy does it many times faster than a memoryview.
    return view if view.c_contiguous else memoryview(getattr(pixels, "copy", view.tobytes)())


def _color_bytes(color: str | Sequence[int]) -> bytes:
    if isinstance(color, str):
        digits = color.removeprefix("#")
        color = bytes.fromhex("".join(2 * each for each in digits) if len(digits) == 3 else digits)
    red, green, blue, alpha = color if len(color) == 4 else (*color, 255)
    return bytes((blue, green, red, alpha))


def _palette_bytes(palette: Iterable[str | Sequence[int]]) -> bytes:
    try:
        colors = [_color_bytes(color) for color in palette]
    except (TypeError, ValueError):
        colors = []
    if not 1 <= len(colors) <= PALETTE_COLORS:
        raise Error(f"a palette is a list of 1 to {PALETTE_COLORS} colours, each like "
                    '"#ff8000" or (255, 128, 0)')
    return b"".join(colors) + b"\0\0\0\xff" * (PALETTE_COLORS - len(colors))


class Pixels:
    """A checked frame. It refers to the program's memory, and so is for use at once."""

    def __init__(self, pixels: Any, size: Sequence[int] | None, format: str | None, stride: int,
                 palette: Iterable[str | Sequence[int]] | None) -> None:
        if hasattr(pixels, "get_masks"):
            pixels, size, format, stride, own = _from_pygame(pixels)
            palette = own if palette is None else palette
        view = _view_of(pixels)
        shape = getattr(pixels, "shape", None) or memoryview(pixels).shape or ()
        if len(shape) in (2, 3):
            size = size or (shape[1], shape[0])
            format = format or _BY_SHAPE.get((view.itemsize, shape[2] if len(shape) == 3 else 1))
        if not size or not format:
            raise Error(f"cannot tell the picture in {view.itemsize}-byte items of shape {shape}; "
                        "give height x width x 3 or 4 bytes, or size=(W, H) and format=")
        name = format.lower()
        if name not in FORMATS:
            raise Error(f'no format "{format}"; there are {" ".join(FORMATS)}')
        width, height = map(int, size)
        if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
            raise Error(f"a frame's sides must be from 1 to {MAX_SIDE}, not {width}x{height}")

        self._format = FORMATS[name]
        self._data = view.cast("B") if view.nbytes else memoryview(b"")
        self._palette = b"" if palette is None else _palette_bytes(palette)
        if self._palette and self._format.shared != "indexed8":
            raise Error(f"a palette is for 8-bit indices, not for {name}")
        self._check_length(width, height, name, stride)
        has_palette = self._palette or name == "pal8"
        self.layout = Layout(width, height, self._format.shared,
                             width * height if has_palette else -1)
        self.size = 4 * width * height if self._format.order else len(self._data)
        if self._palette:
            self.size = width * height + len(self._palette)

    def _check_length(self, width: int, height: int, name: str, stride: int) -> None:
        """Takes any padding out."""
        row, data, chroma = width * self._format.depth, self._data, self._format.chroma
        if stride and stride != row:
            if chroma or name == "pal8" or stride < row:
                raise Error(f"{width} pixels of {name} cannot have a stride of {stride}")
            data = memoryview(b"".join(data[y * stride:y * stride + row] for y in range(height)))
        length = row * height * (2 if self._format.shared == "yuva420" else 1)
        if chroma:
            length += 2 * -(-width // chroma[0]) * -(-height // chroma[1])
        if name == "pal8":
            length += 4 * PALETTE_COLORS
        if len(data) != length:
            raise Error(f"{width}x{height} pixels of {name} take {length} bytes, "
                        f"not {len(self._data)}")
        self._data = data

    def copy_to(self, memory: mmap.mmap) -> None:
        order = self._format.order
        if not order:
            memory[:len(self._data)] = self._data
        elif numpy := sys.modules.get("numpy"):  # quicker, if the program has it anyway
            source, target = numpy.frombuffer(self._data, "B"), numpy.frombuffer(memory, "B")
            _reorder(order, source, target)
        else:
            _reorder(order, bytes(self._data), memory)
        if self._palette:
            memory[-len(self._palette):] = self._palette


def _reorder(order: str, source: Any, target: Any) -> None:
    for place, channel in enumerate("bgra"):
        if channel in order:
            target[place::4] = source[order.index(channel)::len(order)]


def _from_pygame(surface: Any) -> tuple[Any, Sequence[int], str, int, Any]:
    """Its pixels, size, format, stride and palette."""
    masks = (mask & 0xffffffff for mask in surface.get_masks())
    format = _BY_MASKS.get((surface.get_bytesize(), *masks))
    if not format or surface.get_colorkey():
        pixels = sys.modules["pygame"].image.tostring(surface, "RGBA")
        return pixels, surface.get_size(), "rgba", 0, None
    palette = surface.get_palette() if format == "indexed8" else None
    return surface.get_buffer(), surface.get_size(), format, surface.get_pitch(), palette
