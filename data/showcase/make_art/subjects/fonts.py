"""One set of capitals as two BMFonts."""

import numpy as np

from .canvas import Array, blank, grid, paint, ramp, rgba, shift

# Seven rows of seven pixels, each row a byte whose lowest bit is on the right.
GLYPHS = {
    " ": "00000000000000", "!": "1c1c1c18180018", '"': "36362400000000", "#": "367f3636367f36",
    "$": "083f683e0b7e08", "%": "61660c18306343", "&": "386c386d66663b", "'": "18181000000000",
    "(": "0c18303030180c", ")": "180c0606060c18", "*": "082a1c7f1c2a08", "+": "0018187e181800",
    ",": "00000000181830", "-": "0000003e000000", ".": "00000000001818", "/": "03060c18306040",
    "0": "3e63676b73633e", "1": "0c3c0c0c0c0c3f", "2": "7e03033e60607f", "3": "7e03031e03037e",
    "4": "6666667f060606", "5": "7f60607e03037e", "6": "3e60607e63633e", "7": "7f03060c181818",
    "8": "3e63633e63633e", "9": "3e63633f03033e", ":": "00181800181800", ";": "00181800181830",
    "<": "060e1e3e1e0e06", "=": "00003e003e0000", ">": "30383c3e3c3830", "?": "7e03031e180018",
    "@": "3e636f6b6f603e", "A": "1f33637f636363", "B": "7e63637e63637e", "C": "3f60606060603f",
    "D": "7c66636363637e", "E": "3f60607e60607f", "F": "3f60607e606060", "G": "3f60606763633f",
    "H": "6363637f636363", "I": "3f0c0c0c0c0c3f", "J": "0f03030363633e", "K": "63666c7c666363",
    "L": "6060606060607f", "M": "63777f6b636363", "N": "63737b6f676363", "O": "3e63636363633e",
    "P": "7e63637e606060", "Q": "3e6363636f663b", "R": "7e63637e6c6663", "S": "3f60603e03037e",
    "T": "3f0c0c0c0c0c0c", "U": "6363636363633e", "V": "63636363361c08", "W": "6363636b7f7763",
    "X": "6363361c366363", "Y": "3333331e0c0c0c", "Z": "7f060c1830607f", "[": "3c30303030303c",
    "]": "1e06060606061e", "_": "0000000000007f", "×": "00361c081c3600",
}
COLUMNS = 16


def _bits(character: str) -> Array:
    return np.unpackbits(np.frombuffer(bytes.fromhex(GLYPHS[character]), np.uint8)) \
        .reshape(7, 8)[:, 1:].astype(bool)


def _doubled(mask: Array) -> Array:
    """Twice the size, with the steps of diagonals filled in."""
    large = mask.repeat(2, 0).repeat(2, 1)
    for row, column in np.ndindex(2, 2):
        dx, dy = 1 - 2 * column, 1 - 2 * row
        large[row::2, column::2] |= shift(mask, dx, 0) & shift(mask, 0, dy) & ~shift(mask, dx, dy)
    return large


def _inked(face: Array, colors: Array, depth: int) -> Array:
    rows = len(face)
    face = np.pad(face, ((1, 1 + depth), (1, 1)))
    body = np.stack([shift(face, 0, down) for down in range(depth + 1)]).any(0)
    picture = blank(face.shape[1], face.shape[0])
    for dx, dy in np.ndindex(3, 3):
        picture[shift(body, dx - 1, dy - 1)] = rgba("101028")
    picture[body] = rgba("881838")
    paint(picture, face, colors, (grid(face.shape[1], face.shape[0])[1] - 1) / rows)
    return picture


def _font(name: str, cells: list[Array], advance: int, line: int) -> tuple[Array, str]:
    height, width = cells[0].shape[:2]
    page = blank(COLUMNS * width, -(-len(cells) // COLUMNS) * height)
    entries = []
    for index, (character, cell) in enumerate(zip(GLYPHS, cells)):
        x, y = index % COLUMNS * width, index // COLUMNS * height
        page[y:y + height, x:x + width] = cell
        entries += [f"char id={code} x={x} y={y} width={width} height={height} xoffset=0 yoffset=0 "
                    f"xadvance={advance} page=0 chnl=15"
                    for code in sorted({ord(character), ord(character.lower())})]
    header = [f'info face="{name}" size={advance} unicode=1',
              f"common lineHeight={line} base={advance} scaleW={page.shape[1]} "
              f"scaleH={page.shape[0]} pages=1 packed=0",
              f'page id=0 file="{name}.png"', f"chars count={len(entries)}"]
    return page, "\n".join(header + entries) + "\n"


def small(name: str) -> tuple[Array, str]:
    """The page and the text of its description."""
    steel = ramp("ffffff ffffff ffffff e8f0f8 c8d8f0 b0c8e8 a0b8e0")
    return _font(name, [_inked(_bits(character), steel, 0) for character in GLYPHS], 8, 10)


def big(name: str) -> tuple[Array, str]:
    gold = ramp("ffffff fff8c8 fff098 ffe868 ffd848 ffc838 ffc030 f08018 f89020 ffa028 ffb030 "
                "ffc040 ffd860 fff098")
    cells = [_inked(_doubled(_bits(character)), gold, 2) for character in GLYPHS]
    return _font(name, cells, 16, 20)
