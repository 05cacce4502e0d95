"""A tiny NES game: a landscape that scrolls, with a tone. Button A turns its sky green."""

import math

PROGRAM = bytes.fromhex(
    "78"                                # sei
    "2c0220" "10fb" "2c0220" "10fb"     # wait two frames for the PPU
    "a920" "8d0620" "a900" "8d0620"     # point at the name table
    "8500" "a9c4" "8501" "a204" "a000"  # and copy four pages from $c400
    "b100" "8d0720" "c8" "d0f8" "e601" "ca" "d0f3"
    "a93f" "8d0620" "8e0620"            # copy 16 colours from $c300
    "bd00c3" "8d0720" "e8" "e010" "d0f5"
    "a901" "8d1540" "a9bf" "8d0040"     # a square wave of 440 Hz
    "a908" "8d0140" "a9fd" "8d0240" "a900" "8d0340"
    "a90a" "8d0120")                    # show the background
LOOP = bytes.fromhex(
    "2c0220" "10fb"                     # wait for a frame
    "a201" "8e1640" "ca" "8e1640"       # latch the pads
    "a021" "ad1640" "4a" "9002" "a02a"  # blue; or green for player 1's A
    "ad1740" "4a" "9002" "a016"         # or red for player 2's
    "a93f" "8d0620" "8e0620" "8c0720"   # is the sky's colour
    "8e0020" "e602" "a502" "8d0520" "8e0520")  # scroll on by a pixel
# Of the sky, of the hills and of the ground.
COLORS = bytes.fromhex("21 30 31 28" "21 0b 1a 29" "21 07 17 27" "21 21 21 21")


def color_at(x, y):
    if y >= 192:
        is_joint = y % 8 == 7 or (x + y // 8 % 2 * 8) % 16 == 15
        return 1 if is_joint else 3 if y % 8 == 0 else 2
    if y >= 128:
        near = 172 - 9 * math.sin(x * math.pi / 32)
        far = 146 - 14 * math.sin(x * math.pi / 64 + 1)
        return 3 if 0 <= y - near < 3 else 2 if y > near else 1 if y > far else 0
    puffs = [(40, 56, 12), (56, 48, 16), (74, 56, 12), (150, 92, 9), (164, 86, 12), (178, 92, 9)]
    for across, down, radius in puffs:
        if math.hypot(x - across, y - down) < radius and y < (62 if x < 100 else 96):
            return 1 if y < (59 if x < 100 else 93) else 2
    return 3 if math.hypot(x - 208, y - 40) < 15 else 0


def tile_at(left, top):
    return bytes(sum((color_at(left + x, y) >> plane & 1) << 7 - x for x in range(8))
                 for plane in (0, 1) for y in range(top, top + 8))


def make_cartridge():
    tiles = {}
    names = bytes(tiles.setdefault(tile_at(x, y), len(tiles))
                  for y in range(0, 240, 8) for x in range(0, 256, 8))
    attributes = bytes(32) + b"\x55" * 16 + b"\xaa" * 16
    code = PROGRAM + LOOP + b"\x4c" + (0xc000 + len(PROGRAM)).to_bytes(2, "little")
    program = code.ljust(0x300, b"\xff") + COLORS.ljust(0x100, b"\xff") + names + attributes
    return (b"NES\x1a\x01\x01".ljust(16, b"\0") + program.ljust(0x3ffa, b"\xff")
            + b"\x00\xc0" * 3 + b"".join(tiles).ljust(0x2000, b"\0"))
