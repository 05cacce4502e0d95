#!/usr/bin/env python3
"""Paints everything in ../art. The same source always gives the same pixels."""

from collections.abc import Callable
from pathlib import Path

from PIL import Image  # type: ignore[import]

from subjects import (atlas, city, fonts, glb, grounds, hud, logo, puffs, scenery, skies,
                      vehicles, weapons)
from subjects.atlas import Clip
from subjects.canvas import Array

ART = Path(__file__).resolve().parent.parent / "art"


def clip(draw: Callable[[int], Array], count: int, ms: int, once: bool = False) -> Clip:
    return Clip([draw(frame) for frame in range(count)], ms, once)


def sprites() -> dict[str, Clip]:
    stills = {
        **{f"jet_{bank + 3}": vehicles.jet(bank) for bank in range(-3, 4)},
        "fighter_front": vehicles.fighter_front(),
        "fighter_rear": vehicles.fighter_rear(),
        "reticle": hud.reticle(),
        "icon_life": hud.icon_life(),
        "icon_missile": hud.icon_missile(),
        "panel": hud.panel(),
        "gauge": hud.gauge(),
        "gauge_fill": hud.gauge_fill(),
        "palm": scenery.palm_on_cay(),
        "islet": scenery.islet(),
        "ship": vehicles.ship(),
        "cloud_0": puffs.cloud(128, 56, seed=1),
        "cloud_1": puffs.cloud(96, 40, seed=6),
        "mesa_0": scenery.mesa_wide(),
        "mesa_1": scenery.mesa_tall(),
        "cactus": scenery.cactus(),
        "rock": scenery.rock(),
        "tower_0": city.tower_slim(),
        "tower_1": city.tower_spire(),
        "tower_2": city.tower_wide(),
    }
    return {
        **{name: Clip([picture]) for name, picture in stills.items()},
        "flame": clip(weapons.flame, 4, 40),
        "heli": clip(vehicles.heli, 4, 40),
        "bomber": clip(vehicles.bomber, 2, 70),
        "missile": clip(weapons.missile, 2, 50),
        "enemy_missile": clip(weapons.enemy_missile, 2, 70),
        "bullet": clip(weapons.bullet, 2, 50),
        "explosion": clip(puffs.explosion, puffs.EXPLOSION_FRAMES, 55, once=True),
        "smoke": clip(puffs.smoke, puffs.SMOKE_FRAMES, 90, once=True),
        "pickup_missile": clip(weapons.pickup_missile, 4, 90),
        "pickup_shield": clip(weapons.pickup_shield, 4, 90),
        "lock": clip(hud.lock, 2, 90),
        "beacon": clip(city.beacon, 2, 400),
    }


def main() -> None:
    pictures = {"logo": logo.logo(), "sky_ocean": skies.ocean(), "sky_canyon": skies.canyon(),
                "sky_city": skies.city()}
    for name, suffix, (page, description) in (
            ("sprites", "json", atlas.pack(sprites(), "sprites.png")),
            ("font", "fnt", fonts.small("font")), ("font_big", "fnt", fonts.big("font_big"))):
        pictures[name] = page
        (ART / f"{name}.{suffix}").write_text(description)
    for name, picture in pictures.items():
        Image.fromarray(picture).save(ART / f"{name}.png", optimize=True)
    for ground in (grounds.ocean, grounds.canyon, grounds.city):
        ground().save(ART / f"ground_{ground.__name__}.png")
    (ART / "lance.glb").write_bytes(glb.pack(vehicles.lance()))


if __name__ == "__main__":
    main()
