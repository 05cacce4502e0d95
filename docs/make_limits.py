#!/usr/bin/env python3
"""Prints limits.md, with its tables filled in from the constants of the C source."""

import math
import re
from collections.abc import Callable
from pathlib import Path

from c_constants import constant

PAGE = Path(__file__).with_name("limits.md")
MARKED = re.compile(r"(<!-- begin.*?-->\n).*?(<!-- end -->)", re.DOTALL)
# {CONSTANT} or {CONSTANT:unit}
FIELD = re.compile(r"\{([\w@/]+):?(\w*)\}")


def exactly(value: int, unit: int) -> str:
    if value % unit:
        raise ValueError(f"{value} is not a multiple of {unit}")
    return f"{value // unit:,}"


UNITS: dict[str, Callable[[int], str]] = {
    "": lambda value: f"{value:,}",
    "plain": str,
    "million": lambda value: f"{exactly(value, 10 ** 6)} million",
    "KiB": lambda size: f"{exactly(size, 1 << 10)} KiB",
    "MiB": lambda size: f"{exactly(size, 1 << 20)} MiB",
    "RGBA_MiB": lambda texels: f"{exactly(4 * texels, 1 << 20)} MiB",
    "square": lambda area: f"{math.isqrt(area)} x {math.isqrt(area)}",
    "minutes": lambda ms: f"{exactly(ms, 60_000)} minutes",
    "days": lambda ms: f"{exactly(ms, 86_400_000)} days",
    "rate": lambda interval_ns: f"{exactly(10 ** 9, interval_ns)} a second",
    "nines": lambda digits: "9" * digits,
}

# A line that starts with spaces continues the row above.
TABLES = """\
## Connections and requests

| What | Limit |
|---|---|
| Clients | {IPC_MAX_CLIENTS}. Past that, [one is disconnected](#when-something-runs-out) |
| A line | {IPC_MAX_LINE:MiB} |
| Items in a line or a JSON file | {MAX_JSON_ITEMS}. A list or an object counts as
    {CONTAINER_ITEMS}, and a key as {KEY_ITEMS} |
| Changes in a request | {MAX_CHANGES}. Each property that is set or animated is one change. So is
    every {BIRTHS_IN_CHANGE} particles of a `burst`, and every {ITEMS_IN_CHANGE} items in the
    `clips`, animation or `layers` of a node that the request names |
| File descriptors sent with a request | {IPC_MAX_DESCRIPTORS} |
| File descriptors that the daemon reserves for itself | The last {RESERVE} under `RLIMIT_NOFILE`,
    or a quarter if that is less |
| Output that a client has not read | At {FULL_SIZE:MiB}, its requests wait. At {MAX_BACKLOG:MiB} of
    events, it is disconnected |
| Unfinished lines and unread replies, over all clients except the one with the most |
    {IPC_MAX_HELD:MiB} |
| Log lines about clients' errors | {CLIENT_LINE_BURST} at once, then {CLIENT_LINE_INTERVAL:rate} |
| `get_many` | {MAX_PROPERTIES} properties, and {MAX_VALUES} values |
| Pictures in a list of fallbacks or a `preload` | {MAX_FALLBACKS}. A `preload` stops after
    {MAX_PRELOAD_MIB} MiB of pixels |
| Requests in a binding | {MAX_BOUND_REQUESTS} |
| A schedule | {MAX_RULES} rules and {MAX_DATES} dates or ranges. Each `do` is as a binding |
| A `time` field in a text | {MAX_TIME_LENGTH} characters |
| Connections to the socket of a lease | {MAX_CALLERS}. One more closes the oldest that waits |
| Presses queued while a binding waits for files | {MAX_QUEUED} |

## The scene

| What | Limit |
|---|---|
| Stages | {MAX_STAGES} |
| Nodes and effects, over all stages | {MAX_NODES} |
| Levels of nesting in a stage | {MAX_NESTING} |
| The name of an object or an animation | {MAX_NAME_LENGTH} bytes |
| Coordinates and sizes | {MAX_COORDINATE:million} |
| A canvas | {MAX_TEXTURE_SIZE:plain} pixels a side |
| Cameras in a stage | {MAX_CAMERAS} |
| Effects in a chain | {MAX_CHAIN_LENGTH} |
| Running and delayed animations | {MAX_STRANDS}, counting one for each property. A stage's own
    `animations` count twice while they play |
| Variables | {MAX_VARIABLES}, with names of {MAX_VARIABLE_NAME} bytes and values of
    {MAX_TEXT_LENGTH}, and {MAX_VARIABLE_BYTES:MiB} in all |
| A text | {MAX_TEXT_LENGTH} bytes, and it is cut there if its variables make it longer. A field's
    width is at most {MAX_WIDTH_DIGITS:nines} |
| A number that is counted or rounded | {MAX_DECIMAL_DIGITS} digits |
| A QR code's text | What its [`error_correction`](nodes.md#qr-codes) leaves room for |
| Fonts in a list | {MAX_FONTS} |
| A sprite's `clips` | {MAX_CLIPS}, each a list of {MAX_CLIP_FRAMES} frames or a range of
    {MAX_SHEET_FRAMES} |
| An emitter | {MAX_PARTICLES} particles, which live for up to {MAX_LIFE_MS:minutes} |
| A trail | {MAX_TRAIL_POINTS} points and {MAX_TRAIL_SLICES} afterimages, spread over a life of
    up to {MAX_TRAIL_MS} ms |
| Masks that have masks | {MAX_MASK_CHAIN} deep |
| A shader | {MAX_CODE_SIZE:KiB}, and {MAX_UNIFORMS} uniforms of {MAX_UNIFORM_NUMBERS} numbers
    each |
| A shader's `textures` | {MAX_SHADER_TEXTURES} |
| A `preset` | {MAX_PRESET_PASSES} passes, {MAX_PRESET_TEXTURES} textures, {MAX_PRESET_PARAMETERS}
    parameters, {MAX_PRESET_KEYS} keys and {MAX_PRESET_REFERENCES} references,
    in files of {MAX_PRESET_FILE_SIZE:MiB}.
    Passes and textures have {MAX_PRESET_SIDE:plain} pixels a side, or the GPU's most |
| Items in a playlist | {MAX_ITEMS}, each for up to {MAX_MS:days}. One `step` passes at most
    {MAX_ITEMS_IN_STEP} |
| Files in a playlist's folder | {MAX_FOLDER_FILES}. Any more are left out, with a line in the log |
| Pushes at once | {MAX_PUSHES} |
| Pushes in an output's queue | {MAX_QUEUED_PUSHES}, whose requests may take
    {MAX_QUEUED_PUSH_BYTES:MiB} in all |
| Overlays on an output | {MAX_OVERLAYS} |
| Stage files that a restart brings back | The last {MAX_KEPT_STAGES} that were loaded or shown |
| Private files that are copied for a restart | {MAX_COPIED_GIB} GiB for a request, and they leave
    {LEAST_FREE_PERCENT}% of the disk free |

## Files

| What | Limit |
|---|---|
| A JSON file: a stage, a playlist, an atlas or a map | {MAX_DOCUMENT_SIZE@asset:MiB} |
| Any picture | {MAX_PIXELS:million} pixels, and {MAX_SIDE@picture/picture} a side. A JPEG
    may have {MAX_REDUCIBLE_PIXELS:million} |
| A sheet, atlas or tile set | An area of {MAX_EXACT_PIXELS:square}. A larger JPEG is shrunk |
| A GIF, or an animated PNG or WebP | An area of {MAX_ANIMATION_AREA:square},
    {MAX_ANIMATION_FRAMES} frames, and {MAX_ANIMATION_TOTAL:million} pixels over all frames. A PNG's
    file has up to {MAX_APNG_SIZE:MiB} |
| A WebP, HEIC, AVIF, BMP or SVG | {MAX_PICTURE_FILE_SIZE:MiB}, and {ANSWER_SECONDS} s to decode |
| A colour profile | {MAX_PROFILE_SIZE:MiB}. A larger one is ignored |
| A progressive JPEG | {MAX_SCANS} scans, and {MAX_MEMORY:MiB} to decode, at 3 to 8 bytes a colour
    pixel |
| A frame with `palette` or `cycle` | {MAX_INDEXED_WIDTH:plain} x {MAX_INDEXED_HEIGHT:plain} |
| A palette | {MAX_PALETTE_COLORS} colours, and {MAX_TEXT_FILE_SIZE:KiB} as text |
| An atlas | {MAX_SHEET_FRAMES} frames and slices, {MAX_TAGS} animations and {MAX_SHEET_PAGES}
    pages. If it has several files, its animations may have {MAX_JOINED_STEPS} steps in all |
| Names in a folder that are searched for a path's right spelling | {MAX_RESPELL_ENTRIES} |
| An atlas's trimmed or rotated frames | {MAX_PIECE_SIZE:plain} pixels a side, and
    {MAX_UNPACKED_PIXELS} in all |
| A font file | {MAX_FONT_SIZE:MiB}, compressed or not |
| A BDF or PCF font | {MAX_OWN_SIZE} pixels high |
| A colour font | {MAX_OWN_SIZE} pixels to the em, or {MAX_GLYPH_LAYERS} layers a glyph |
| A BMFont | {MAX_BMFONT_PAGES} pages, {MAX_KERNINGS} kerning pairs and {MAX_GLYPHS} characters,
    with {MAX_SIDE@bmfont:plain} pixels a side and {MAX_GLYPH_AREA} in all |
| A settings file | {MAX_SETTINGS_SIZE:KiB}, in lines of {MAX_SETTINGS_LINE} bytes |

## Video, sound and surfaces

| What | Limit |
|---|---|
| A video or a sound | {MAX_MEDIA_DAYS} days, and {MAX_BAD_PACKETS} bad packets in a row |
| A video's frames | An area of {MAX_VIDEO_PIXELS:square}. Past {MAX_PIECE_SIZE:plain} pixels a
    side, they are shrunk by a whole number |
| Video nodes, and open videos and sounds | {MAX_VIDEOS} and {MAX_OPEN_MEDIA} |
| Videos that play at once | {MAX_VIDEO_DECODERS}. Beyond two, their decoders may together take an
    estimated third of the machine's memory |
| Paused or hidden videos that keep their decoder | {MAX_IDLE_DECODERS}. Others take longer
    to go on |
| A silent decoder | It counts as hung after {HANG_SECONDS} s, or {START_SECONDS} s at its start |
| A decoder's memory | {MAX_DECODER_MEMORY:MiB}, or half of the machine's if that is less |
| Decoders at once, with those of sounds and pictures | {MAX_DECODERS} |
| Sounds that play at once | {MAX_SOUNDS}, besides those of videos |
| A video's `speed` | {MAX_SPEED@nodes/video}, and {MAX_SOUND_SPEED} for its sound to be heard |
| Buffers that a connection shares | {MAX_BUFFERS_OF_CLIENT}, each in a file of
    {MAX_SHARED_FILE:MiB} |
| All clients' buffers | {MAX_SHARED_FILES} and {MAX_SHARED_BYTES:MiB}, with
    {MAX_DMA_BUFS} dma-bufs |
| Surfaces' frames | {MAX_FRAME_SIDE:plain} pixels a side, and
    {MAX_PRESENTED_PIXELS:million} in all |

## Models

| What | Limit |
|---|---|
| A model's files | {MAX_MODEL_FILE_SIZE:MiB} each. It may name {MAX_MODEL_FILES} |
| Triangles, counting each instance | {MAX_MODEL_TRIANGLES}, in {MAX_MODEL_MATERIALS} materials
    that differ by more than colour |
| Textures | {MAX_MODEL_TEXELS:million} pixels in all. Each is shrunk to
    {MAX_MODEL_TEXTURE_SIDE:plain} a side |
| An OBJ | {MAX_OBJ_VECTORS} vertices, {MAX_FACE_CORNERS} corners in a face, and
    {MAX_MTL_ENTRIES} materials in its MTL files |
| A glTF | {MAX_GLTF_VISITS} nodes and primitives, nested {MAX_GLTF_DEPTH} deep |
| `light3d` | The first {MAX_STAGE_LIGHTS} visible ones of a stage are used. A mesh takes the
    ambient ones, and the {MAX_MESH_LIGHTS} others that are brightest where it is |
| Triangles in a frame | Each counts as a [visited part](#drawing), and each draw call as
    {STEPS_IN_PART} |

## Maps

| What | Limit |
|---|---|
| An XML file | {MAX_XML_SIZE:MiB}, and {MAX_ELEMENTS} elements besides cells, nested
    {MAX_TILED_DEPTH} deep |
| Cells | {MAX_LAYER_CELLS} in a layer or chunk, and {MAX_MAP_CELLS} in a map |
| A layer's compressed data | It is never decompressed past the layer's size |
| Blocks of 32x32 cells that have a tile | {MAX_MAP_CHUNKS}. Unless the map is orthogonal, each
    holds half as many cells |
| Cells that one `tiles` returns | {MAX_CELLS_IN_BOX}, in {MAX_ROWS_IN_BOX} rows |
| Layers and groups | {MAX_LAYERS}, and {MAX_PROPERTY_NAMES} names in `layers` |
| Tile sets | {MAX_TILESETS}, each with {MAX_TILES} tile entries |
| Frames of an animated tile | {MAX_FRAMES@tileset} |
| Files that a map names | {MAX_MAP_FILES} |
| Objects in a layer | {MAX_OBJECTS} |
| A tile | {MAX_TILE_SIZE:plain} pixels a side |

## Drawing

These depend on what is in view at the time, so the daemon degrades the picture instead of refusing
a request. When [memory](#memory) is short, it does so below these figures.

| What | Limit | Past the limit |
|---|---|---|
| A [photograph](nodes.md#pictures), or a picture that `show` shows | An area of
    {MAX_STORED_PIXELS:square} | It is shrunk |
| An animated picture other than a GIF | {MAX_ANIMATION_PIXELS:million} pixels over all frames | It
    is shrunk |
| Quads in a frame: each sprite, glyph, tile and particle, once for each camera |
    {MAX_FRAME_QUADS} | Later nodes and cameras are not drawn. This is logged once for each stage |
| Effect passes in a frame | {MAX_FRAME_PASSES} | The same |
| Pixels that a frame's quads cover, counting at most one canvas for each |
    {MAX_FRAME_PIXELS:million} | The same |
| Nodes and parts of nodes visited in a frame, counting {FRAMES_IN_STEP} frames of a sprite's
    animation as one | {MAX_FRAME_STEPS} | The same |
| Tiles of one node in one view | {MAX_DRAWN_TILES} | Later tiles are not drawn |
| Off-screen pictures | {PICTURE_BUDGET:RGBA_MiB} at once, and {PASS_BUDGET:million} texels written
    by passes | Their resolution is halved until they fit |
| Particles: the sum of every emitter's `limit` | {MAX_ALL_PARTICLES} | A new emitter gets what is
    left, or one |
| Points of all trails | {MAX_ALL_TRAIL_POINTS} | Trails grow no longer |
| Text that is laid out, over all stages | {MAX_ALL_LENGTH:MiB} | A text stays empty until there is
    room |
| A text's size² × its distinct characters | {MAX_DRAWN_AREA} | Outline fonts are drawn smaller and
    magnified |
| Characters that no font has | {MAX_MISSING_LOGGED} | The log names no more |
| Glyphs in use | {MAX_LIVE_BYTES:MiB} | New glyphs are missing until their text next changes |
"""


def main() -> None:
    rows = re.sub(r"\n +", " ", TABLES)
    tables = FIELD.sub(lambda field: UNITS[field[2]](constant(field[1])), rows)
    print(MARKED.sub(lambda marks: f"{marks[1]}\n{tables}\n{marks[2]}", PAGE.read_text()), end="")


if __name__ == "__main__":
    main()
