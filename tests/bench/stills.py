"""The time to show a 12 MP WebP or HEIC photograph, beside its library's own decode."""

import ctypes
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image

from bench import at_most
from harness import Daemon
from photographs import write_photo
from photos import milliseconds, uncached

SHOWS = 7
HEIF_RGB, HEIF_INTERLEAVED_RGBA = 1, 11


class HeifError(ctypes.Structure):
    _fields_ = [("code", ctypes.c_int), ("subcode", ctypes.c_int), ("message", ctypes.c_char_p)]


def by_libwebp(path: Path) -> None:
    webp, data = ctypes.CDLL("libwebp.so.7"), path.read_bytes()
    webp.WebPDecodeRGBA.restype = ctypes.c_void_p
    pixels = webp.WebPDecodeRGBA(data, ctypes.c_size_t(len(data)), None, None)
    assert pixels
    webp.WebPFree(ctypes.c_void_p(pixels))


def by_libheif(path: Path) -> None:
    heif = ctypes.CDLL("libheif.so.1")
    heif.heif_context_alloc.restype = ctypes.c_void_p
    context = ctypes.c_void_p(heif.heif_context_alloc())
    handle, image = ctypes.c_void_p(), ctypes.c_void_p()
    for function, *arguments in (
        (heif.heif_context_read_from_file, context, bytes(path), None),
        (heif.heif_context_get_primary_image_handle, context, ctypes.byref(handle)),
        (heif.heif_decode_image, handle, ctypes.byref(image), HEIF_RGB, HEIF_INTERLEAVED_RGBA,
         None),
    ):
        function.restype = HeifError
        assert function(*arguments).code == 0
    heif.heif_image_release(image)
    heif.heif_image_handle_release(handle)
    heif.heif_context_free(context)


def show(path: Path, decode: Callable[[Path], None]) -> Iterator[bool]:
    for mode in "1920x1080", "320x240":
        daemon = Daemon("--format", "rgb565", "--clock", "real", "--mode", mode)
        ours, theirs = [], []
        try:
            for _ in range(SHOWS):
                ours.append(milliseconds(lambda: daemon.call("show", image=uncached(str(path)))))
                daemon.call("screenshot", encoding="raw")
                theirs.append(milliseconds(lambda: decode(path)))
        finally:
            daemon.finish()
        yield at_most(f"show of a {path.suffix} over its library, {mode}", min(ours), min(theirs),
                      1.3)


def measure(folder: Path) -> Iterator[bool]:
    photo = write_photo(folder / "photo.jpg")
    Image.open(photo).save(folder / "photo.webp", method=2)
    subprocess.run(["heif-enc", "-p", "preset=ultrafast", "-o", folder / "photo.heic", photo],
                   check=True, capture_output=True)
    yield from show(folder / "photo.webp", by_libwebp)
    yield from show(folder / "photo.heic", by_libheif)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if all(list(measure(Path(scratch)))) else 1)
