"""A client of scanstaged, the retro-console display daemon.

    import scanstage

    display = scanstage.connect()
    stage = display.stage("game", width=320, height=240)
    hero = stage.sprite("hero", image="hero.png", y=100)
    stage.show()
    for frame in display.frames():
        hero.x += 60 * frame.dt
"""

from ._client import Client, connect
from ._errors import (ConnectionLost, Error, NoSuchProperty, Refused, Restarted, Timeout,
                      Unreachable)
from ._frames import Frame
from ._generated import (AnyCamera, AnyEffect, Camera, Camera2d, Camera3d, Chain, Container, Group,
                         Light, Light3d, Mesh, Node, Particles, Qr, Rect, Sprite, Stage, Surface,
                         Text, Tilemap, Trail, Video)
from ._input import Buttons, Event, Player
from ._objects import Effect, Object
from ._tables import Ease
from ._tiles import Tile, TileGrid
from ._wire import default_socket

__version__ = "0.2.0"

__all__ = [
    "AnyCamera", "AnyEffect", "Buttons", "Camera", "Camera2d", "Camera3d", "Chain", "Client",
    "ConnectionLost", "Container", "Ease", "Effect", "Error", "Event", "Frame", "Group", "Light",
    "Light3d", "Mesh",
    "NoSuchProperty", "Node", "Object", "Particles", "Player", "Qr", "Rect", "Refused",
    "Restarted", "Sprite", "Stage", "Surface", "Text", "Tile", "TileGrid", "Tilemap", "Timeout",
    "Trail", "Unreachable", "Video", "connect", "default_socket",
]
