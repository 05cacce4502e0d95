"""The three worlds, as data."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Prop:
    """One kind of scenery. Tall ones keep `beside` the flight path, so that none is in the way."""

    animation: str
    count: int
    scale: tuple[float, float]
    beside: tuple[float, float]
    height: tuple[float, float] = (0, 0)
    tint: str = "#fff"


@dataclass(frozen=True)
class World:
    name: str
    title: str
    fog: str
    zenith: str
    cycle: list[dict[str, int]]
    props: list[Prop]
    arrival: dict[str, Any]  # the transition that leads to it


WORLDS = [
    World(
        "ocean", "CORAL STRAIT", "#b8e8f8", "#1040b8",
        [{"from": 16, "to": 23, "ms": 110}, {"from": 24, "to": 31, "ms": 90}],
        [
            Prop("islet", 70, (2, 4), (520, 3200)),
            Prop("islet", 60, (1, 1.8), (500, 2600)),
            Prop("islet", 16, (1.2, 1.7), (0, 420)),
            Prop("palm", 64, (1.4, 2.2), (640, 1100)),
            Prop("ship", 22, (2.2, 3), (420, 1800)),
            Prop("cloud_0", 32, (3, 6), (0, 2800), (560, 1100)),
            Prop("cloud_1", 72, (2, 4.5), (0, 2600), (620, 1000)),
        ],
        {"type": "iris", "ms": 900},
    ),
    World(
        "canyon", "EMBER CANYON", "#f8a868", "#281858",
        [{"from": 16, "to": 23, "ms": 90}],
        [
            Prop("mesa_0", 70, (4, 7), (950, 2800)),
            Prop("mesa_1", 80, (3, 5.5), (600, 1500)),
            Prop("cactus", 120, (1, 1.5), (0, 1000)),
            Prop("rock", 110, (1.2, 2.4), (0, 1200)),
            Prop("cloud_1", 30, (4, 7), (0, 2600), (800, 1300), "#ffb8a0"),
        ],
        {"type": "melt", "ms": 1000},
    ),
    World(
        "city", "NEON HARBOUR", "#582878", "#080820",
        [{"from": 16, "to": 23, "ms": 60}, {"from": 24, "to": 31, "ms": 60}],
        [
            Prop("tower_0", 110, (2.5, 4.5), (520, 2600)),
            Prop("tower_1", 90, (2.5, 4.5), (620, 2800)),
            Prop("tower_2", 110, (2, 3.5), (520, 2200)),
            Prop("beacon", 70, (1, 1.3), (120, 460)),
            Prop("cloud_0", 24, (4, 7), (0, 2600), (900, 1300), "#584890"),
        ],
        {"type": "mosaic", "ms": 1000},
    ),
]
