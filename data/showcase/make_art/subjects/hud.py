"""Sights, icons and frames."""

import numpy as np

from .canvas import Array, blank, drawn, grid, grow, outline, paint, ramp, rgba

INKS = ramp("101028 7890b8 c8dcf0 ffffff f03830 38c0e8 ffc838")
WELL = "0c1030"


def _from_centre(width: int, height: int) -> tuple[Array, Array]:
    x, y = grid(width, height)
    return np.abs(x - width / 2), np.abs(y - height / 2)


def reticle() -> Array:
    picture = blank(32, 32)
    x, y = _from_centre(32, 32)
    out, aside = np.hypot(x, y), np.minimum(x, y)
    picture[(np.abs(out - 10.5) < 0.6) & (aside > 3)] = rgba("58f888")
    picture[(aside < 1) & (((out > 8) & (out < 14)) | (out < 1))] = rgba("d8ffd8")
    picture[grow(picture[..., 3] > 0) & (picture[..., 3] == 0)] = (0, 32, 32, 120)
    return picture


def lock(frame: int) -> Array:
    picture = blank(32, 32)
    x, y = _from_centre(32, 32)
    reach = 15 - frame * 2
    out, aside = np.maximum(x, y), np.minimum(x, y)
    marks = (aside > reach - 6) & (out > reach - 2)
    picture[marks & (out < reach)] = rgba(("ff3030", "fff070")[frame])
    return outline(picture, "400818")


def icon_life() -> Array:
    return outline(drawn("""
        ................ .......32....... .......55....... ......3552...... ......3322......
        ....33332221.... ..433333222214.. .44333332222144. .44...3321...44. .....336621.....
        ....33....11.... ................""", INKS), "101028")


def icon_missile() -> Array:
    return outline(drawn("""
        ....... ...4... ..444.. ..444.. ..321.. ..321.. ..321.. ..321.. ..321.. .43214. .43214.
        .4.6.4. ...6... .......""", INKS), "101028")


def _frame(width: int, height: int, corner: int, well: Array) -> Array:
    picture = blank(width, height)
    x, y = _from_centre(width, height)
    x, y = width / 2 - x, height / 2 - y
    inside = np.floor(np.minimum(np.minimum(x, y), x + y - corner))
    picture[inside >= 0] = rgba("101028")
    picture[inside >= 3] = well
    paint(picture, inside == 1, ramp("f0f8f8 88c0f0 4870c0"), grid(width, height)[1] / height)
    return picture


def panel() -> Array:
    picture = _frame(24, 24, 5, np.array([12, 16, 48, 208]))
    x, y = _from_centre(24, 24)
    picture[(x + y == 14) & (np.maximum(x, y) < 9)] = rgba("ffc838")
    return picture


def gauge() -> Array:
    return _frame(70, 12, 2, rgba(WELL))


def gauge_fill() -> Array:
    x, y = grid(64, 6)
    picture = blank(64, 6)
    paint(picture, x > 0, ramp("f03830 ff8020 ffc838 b8e838 58e858 38e0a8 38d0f0"), x // 4 / 16)
    picture[0, :, :3] = picture[0, :, :3] // 2 + 128
    picture[4:, :, :3] = picture[4:, :, :3] * 0.7
    picture[x % 4 > 3] = rgba(WELL)
    return picture
