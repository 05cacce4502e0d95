"""Where the pictures are, and the game's lettering."""

from pathlib import Path
from typing import Any

from scanstage import Container, Text

FOLDER = Path(__file__).resolve().parents[1]
ART = FOLDER / "art"
ATLAS = ART / "sprites.json"
WIDTH, HEIGHT = 320, 240
GOLD, CYAN, RED, WHITE = "#ffd848", "#68e8ff", "#ff5048", "#ffffff"
CENTRE = (0.5, 0.5)


def label(parent: Container, name: str, text: str, x: float, y: float, *, align: float = 0.5,
          big: bool = False, **more: Any) -> Text:
    """`align` is 0 for a text that starts at `x`, and 1 for one that ends there."""
    font = ART / ("font_big.fnt" if big else "font.fnt")
    return parent.text(name, text=text, font=font, x=x, y=y, anchor=(align, 0), **more)
