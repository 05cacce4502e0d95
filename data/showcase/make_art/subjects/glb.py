"""Saves a model as GLB, for the daemon to light as it is drawn."""

import json
import struct
from typing import Any

import numpy as np

from .canvas import Array
from .mesh import Mesh

FLOAT = 5126


def _linear(color: Array) -> Array:
    return np.asarray(((color[:3] / 255 + 0.055) / 1.055) ** 2.4)


def pack(mesh: Mesh) -> bytes:
    """Each face has a bright ink of its ramp. One whose ramp has no other ink glows."""
    corners, normals = (np.array(each) * (1, 1, -1) for each in (mesh.corners, mesh.normals))
    facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    backwards = (facing * normals.sum(1)).sum(1) < 0
    for each in corners, normals:
        each[backwards] = each[backwards, ::-1]
    colors = np.array([[_linear(ramp[len(ramp) * 3 // 4])] * 3 for ramp in mesh.ramps])
    glows = np.array([len(ramp) == 1 for ramp in mesh.ramps])

    data = b""
    accessors: list[dict[str, Any]] = []
    primitives = []
    for material, chosen in enumerate((~glows, glows)):
        attributes = {}
        for name, values in ("POSITION", corners), ("NORMAL", normals), ("COLOR_0", colors):
            rows = (values[chosen].reshape(-1, 3).round(4) + 0).astype("<f4")
            attributes[name] = len(accessors)
            accessors.append({"bufferView": 0, "byteOffset": len(data), "componentType": FLOAT,
                              "type": "VEC3", "count": len(rows), "min": rows.min(0).tolist(),
                              "max": rows.max(0).tolist()})
            data += rows.tobytes()
        primitives.append({"attributes": attributes, "material": material})
    text = json.dumps({
        "asset": {"version": "2.0"}, "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "meshes": [{"primitives": primitives}],
        "materials": [{"doubleSided": True},
                      {"doubleSided": True, "extensions": {"KHR_materials_unlit": {}}}],
        "accessors": accessors, "buffers": [{"byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data), "byteStride": 12}],
    }).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
