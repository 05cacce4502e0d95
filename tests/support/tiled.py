"""Writes small Tiled files in either syntax, and draws what they should look like."""

import base64
import gzip
import json
import xml.etree.ElementTree as ET
import zlib

import numpy as np

from harness import noise, write_png

FLIP_X, FLIP_Y, DIAGONAL, ROTATE_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
SHEET = noise(32, 16)  # eight tiles of 8x8


def zstd_stored(data):
    """A Zstandard frame of one raw block."""
    header = b"\x28\xb5\x2f\xfd\xa0" + len(data).to_bytes(4, "little")
    return header + (len(data) << 3 | 1).to_bytes(3, "little") + data


def packed(cells, compression):
    pack = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd_stored}
    return base64.b64encode(pack[compression](np.asarray(cells, "<u4").tobytes())).decode()


def layer(cells, name="ground", compression=None, **more):
    rows, columns = np.shape(cells)
    data = {"data": np.ravel(cells).tolist()} if compression is None else {
        "data": packed(cells, compression), "encoding": "base64", "compression": compression}
    return {"type": "tilelayer", "name": name, "width": columns, "height": rows, **data, **more}


def tileset(**more):
    return {"name": "sheet", "image": "sheet.png", "tilewidth": 8, "tileheight": 8, **more}


def level(*layers, tilesets=None, **more):
    return {"type": "map", "orientation": "orthogonal", "tilewidth": 8, "tileheight": 8,
            "width": layers[0].get("width", 4), "height": layers[0].get("height", 4),
            "tilesets": tilesets or [tileset(firstgid=1)], "layers": list(layers), **more}


def _attribute(value):
    return str(int(value) if isinstance(value, bool) else value)


def _add_data(element, data, encoding):
    if encoding == "xml":
        for gid in data:
            ET.SubElement(element, "tile", {"gid": str(gid)} if gid else {})
    else:
        element.text = "\n" + (data if isinstance(data, str) else ",".join(map(str, data))) + "\n"


def to_xml(tag, source):
    source, element = dict(source), ET.Element(tag)
    if tag in ("map", "tileset", "template", "layer", "group", "imagelayer", "objectgroup"):
        source.pop("type", None)
    if "image" in source:
        image = ET.SubElement(element, "image", source=source.pop("image"))
        if "transparentcolor" in source:
            image.set("trans", source.pop("transparentcolor")[1:])
    if tag == "layer":
        encoding = source.pop("encoding", "csv")
        data = ET.SubElement(element, "data", {} if encoding == "xml" else {
            "encoding": encoding, "compression": source.pop("compression", "")})
        for chunk in source.pop("chunks", []):
            data.append(to_xml("chunk", {k: v for k, v in chunk.items() if k != "data"}))
            _add_data(data[-1], chunk["data"], encoding)
        if "data" in source:
            _add_data(data, source.pop("data"), encoding)
    for key, value in source.items():
        if key == "layers":
            element.extend(to_xml(item["type"].replace("tilelayer", "layer"), item)
                           for item in value)
        elif key in ("tilesets", "tiles", "objects"):
            element.extend(to_xml(key[:-1], item) for item in value)
        elif key in ("properties", "animation"):
            name = "frame" if key == "animation" else "property"
            ET.SubElement(element, key).extend(to_xml(name, item) for item in value)
        elif key in ("polygon", "polyline"):
            ET.SubElement(element, key, points=" ".join(f"{p['x']},{p['y']}" for p in value))
        elif key in ("ellipse", "point"):
            ET.SubElement(element, key)
        elif key == "text":
            ET.SubElement(element, key).text = value["text"]
        elif isinstance(value, dict):
            element.append(to_xml(key, value))
        else:
            element.set(key, _attribute(value))
    return element


def save(path, source, syntax="json"):
    """Saves the file, with the usual sheet beside it, and returns its path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_png(path.parent / "sheet.png", SHEET)
    if syntax == "json":
        path.write_text(json.dumps(source, indent=1))
    else:
        root = to_xml(source["type"], source)
        ET.indent(root)
        path.write_bytes(ET.tostring(root, "utf-8", xml_declaration=True))
    return str(path)


def flipped(pixels, cell):
    pixels = pixels.swapaxes(0, 1) if cell & DIAGONAL else pixels
    return pixels[::-1 if cell & FLIP_Y else 1, ::-1 if cell & FLIP_X else 1]


def tile(cell):
    if not cell:
        return np.zeros((8, 8, 3), np.uint8)
    row, column = divmod((cell & 0xfffffff) - 1, 4)
    return flipped(SHEET[8 * row:8 * row + 8, 8 * column:8 * column + 8], cell)


def drawn(cells):
    return np.vstack([np.hstack([tile(int(cell)) for cell in row]) for row in cells])


def screen(*pieces):
    """A black 320x240 picture with each (x, y, pixels) put on it in turn."""
    picture = np.zeros((240 + 128, 320 + 128, 3), np.uint8)
    for x, y, pixels in pieces:
        picture[64 + y:64 + y + len(pixels), 64 + x:64 + x + len(pixels[0])] = pixels
    return picture[64:-64, 64:-64]


def tilemap(path, **properties):
    return {"type": "tilemap", "map": path, **properties}


def look(daemon, ms=0):
    daemon.call("step", ms=ms)
    return daemon.screenshot()
