"""Short ways to write nodes and their colours."""

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def html(color):
    return "#" + bytes(color).hex()


def rect(x, y, width, height, color=RED, **properties):
    size = {"width": width, "height": height}
    return {"type": "rect", "x": x, "y": y, **size, "color": html(color), **properties}


def sprite(image, x=0, y=0, **properties):
    return {"type": "sprite", "image": image, "x": x, "y": y, **properties}


def group(*children, **properties):
    named = [{"name": f"n{i}", **child} for i, child in enumerate(children)]
    return {"type": "group", "children": named, **properties}
