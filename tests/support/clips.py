"""Video clips with a number in each frame, made with the ffmpeg command, and sounds.

A frame is a grid of 4 x 4 black and white blocks, which survives lossy coding and scaling. Twelve
hold the number, and four a check that a plain, turned or blended picture fails.
"""

import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np

GRID = 4
NUMBER_BITS = 12

ENCODERS = {
    "h264": "libx264 -preset veryfast -crf 20",
    "hevc": "libx265 -preset ultrafast -x265-params log-level=none:pools=none:frame-threads=1",
    "vp9": "libvpx-vp9 -deadline realtime -cpu-used 8 -crf 20 -b:v 0",
    "av1": "libaom-av1 -usage realtime -cpu-used 8 -crf 20",
    "mjpeg": "mjpeg -q:v 3",
}
CONTAINERS = {"mkv": "matroska"}


def ffmpeg(*words: object, feed: bytes = b"") -> bytes:
    """Runs the command, and returns its standard output."""
    done = subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, words)], input=feed,
                          capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def code_of(number: int) -> int:
    check = (number + (number >> 4) + (number >> 8) + 5) & 15
    return number | check << NUMBER_BITS


def numbered(number: int, size: tuple[int, int]) -> np.ndarray:
    """The RGB picture of a frame."""
    width, height = size
    bits = (code_of(number) >> np.arange(GRID * GRID) & 1).reshape(GRID, GRID)
    grey = bits[np.arange(height) * GRID // height][:, np.arange(width) * GRID // width] * 255
    return np.repeat(grey.astype(np.uint8)[:, :, None], 3, axis=2)


def number_in(picture: np.ndarray) -> int | None:
    """The number of the frame that fills an RGB or grey picture, or None if none does."""
    height, width = picture.shape[:2]
    middles = 2 * np.arange(GRID) + 1
    blocks = picture[middles * height // (2 * GRID)][:, middles * width // (2 * GRID)]
    levels = (blocks[:, :, :3].mean(axis=2) if blocks.ndim == 3 else blocks).flatten()
    if ((levels > 80) & (levels < 175)).any():
        return None
    code = sum(1 << bit for bit, level in enumerate(levels) if level > 128)
    number = code & (1 << NUMBER_BITS) - 1
    return number if code == code_of(number) else None


def encode(path: Path, pictures: Sequence[np.ndarray], *, codec: str = "h264",
           container: str | None = None, rate: float | str = 30, pixel_format: str | None = None,
           audio: str | Path | None = None, options: Sequence[object] = ()) -> Path:
    """Makes a clip of RGB or RGBA pictures.

    The container follows the path's ending, unless it is given. `audio` is a sound file, or one of
    FFmpeg's sources with its length, such as "sine=440:d=1". `options` are for the output.
    """
    height, width, channels = pictures[0].shape
    if not pixel_format:
        is_odd = codec in ("h264", "hevc") and (width % 2 or height % 2)
        pixel_format = ("yuvj420p" if codec == "mjpeg" else "yuva420p" if channels == 4
                        else "yuv444p" if is_odd else "yuv420p")
    sound = [] if not audio else ["-i", audio] if isinstance(audio, Path) else [
        "-f", "lavfi", "-i", audio]
    container = container or path.suffix[1:]
    ffmpeg("-f", "rawvideo", "-pix_fmt", "rgba" if channels == 4 else "rgb24",
           "-s", f"{width}x{height}", "-r", rate, "-i", "-", *sound,
           "-c:v", *ENCODERS.get(codec, codec).split(), "-pix_fmt", pixel_format, "-threads", 1,
           *options, "-f", CONTAINERS.get(container, container), path,
           feed=b"".join(picture.tobytes() for picture in pictures))
    return path


def make_clip(path: Path, *, frames: int = 10, first: int = 0, size: tuple[int, int] = (320, 240),
              **encoding) -> Path:
    """Makes a clip whose frames are numbered from `first`. The other keywords are encode's."""
    return encode(path, [numbered(first + i, size) for i in range(frames)], **encoding)


def make_sound(path: Path, source: str = "sine=440:d=1", options: Sequence[object] = ()) -> Path:
    """Makes a sound file, in the format of the path's ending, from one of FFmpeg's sources."""
    ffmpeg("-f", "lavfi", "-i", source, *options, path)
    return path
