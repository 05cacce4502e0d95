"""The built-in effects, and small shaders to make chains of."""

EFFECTS = [
    "blur", "chromatic_aberration", "color_matrix", "desaturate", "dissolve", "drop_shadow",
    "flash", "glow", "hologram", "invert", "outline", "pixelate", "scanlines", "sepia", "shine",
    "tint_pulse", "vignette", "wave",
]
SWAP_RED_AND_GREEN = [0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0]


def shader(body, **properties):
    return {"type": "shader", "code": f"vec4 effect(vec2 uv) {{ {body} }}", **properties}


def shift(x, y, **properties):
    return shader(f"return source(uv - vec2({x}, {y}) / size);", **properties)


IDENTITY = shader("return source(uv);")
INVERT = {"type": "invert"}
# Red and green show uv from -0.5 to 1.5, and blue shows that the source lines up with it.
PROBE = shader("return vec4(uv * 0.5 + 0.25, source(uv).b, 1.0);")


def switches(daemon):
    return daemon.call("stats")["target_switches"]
