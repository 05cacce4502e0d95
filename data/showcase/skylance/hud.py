"""The head-up display. It floats over the world, and is told only of what has changed."""

from scanstage import Client, Stage

from .actors import BOMBER
from .art import ATLAS, CYAN, GOLD, RED, WHITE, label
from .mission import FULL_SHIELD, Mission

GAUGE_WIDTH = 64


class Gauge:
    def __init__(self, stage: Stage, name: str, title: str, x: int, y: int, color: str) -> None:
        self.group = stage.group(name, x=x, y=y, floating=True)
        label(self.group, "title", title, 35, -10, color=color)
        self.group.sprite("case", atlas=ATLAS, frame="gauge")
        self.group.sprite("fill", atlas=ATLAS, frame="gauge_fill", x=3, y=3)
        self._cover = self.group.rect("cover", x=3 + GAUGE_WIDTH, y=3, height=6, anchor=(1, 0),
                                      color="#0c1030")
        self._share = 1.0

    def show(self, share: float) -> None:
        if share != self._share:
            self._share = share
            self._cover.animate(width=GAUGE_WIDTH * (1 - share), ms=200)


class Hud:
    def __init__(self, display: Client, stage: Stage, level: int, best: int) -> None:
        self._display = display
        self._best = best
        self._shown: tuple[int, int, int] | None = None
        hud = stage.group("hud", floating=True)
        label(hud, "1up", "SCORE", 8, 6, align=0, color=RED)
        label(hud, "score", "{skylance_score:07}", 8, 16, align=0)
        label(hud, "top", "TOP", 160, 6, color=RED)
        label(hud, "best", "{skylance_best:07}", 160, 16)
        label(hud, "stage", "STAGE", 312, 6, align=1, color=RED)
        label(hud, "level", str(level + 1), 312, 16, align=1)
        hud.sprite("rack", atlas=ATLAS, frame="icon_missile", x=286, y=220)
        label(hud, "missiles", "{skylance_missiles:02}", 312, 223, align=1, color=GOLD)
        self._lives = [hud.sprite(f"life{number}", atlas=ATLAS, frame="icon_life",
                                  x=82 + 17 * number, y=222) for number in range(2)]
        self._shield = Gauge(stage, "shield", "SHIELD", 8, 222, CYAN)
        self._boss = Gauge(stage, "boss", "BOMBER", 125, 41, GOLD)
        self._boss.group.visible = self._has_boss = False

        self._banner = hud.group("banner", x=160, y=78, alpha=0)
        self._headline = label(self._banner, "headline", "", 0, -20, big=True)
        self._byline = label(self._banner, "byline", "", 0, 3)
        self._toast = label(hud, "toast", "", 160, 200, alpha=0)

    def update(self, mission: Mission) -> None:
        pilot, boss = mission.pilot, mission.boss
        if self._shown != (pilot.score, pilot.missiles, pilot.lives):
            self._shown = pilot.score, pilot.missiles, pilot.lives
            self._display.vars(skylance_score=pilot.score, skylance_missiles=pilot.missiles,
                               skylance_best=max(self._best, pilot.score))
            for number, icon in enumerate(self._lives, 1):
                icon.visible = pilot.lives > number
        self._shield.show(pilot.shield / FULL_SHIELD)
        if self._has_boss != bool(boss):
            self._boss.group.visible = self._has_boss = bool(boss)
        if boss:
            self._boss.show(1 - boss.damage / BOMBER.health)

    def announce(self, headline: str, byline: str = "", ms: float = 1800) -> None:
        self._headline.text, self._byline.text = headline, byline
        self._banner.animate(alpha=1, scale=1, from_={"scale": (3, 0)}, ms=250, ease="cubic_out")
        self._banner.animate(alpha=0, ms=250, delay=ms)

    def toast(self, text: str, color: str = WHITE) -> None:
        self._toast.set(text=text, color=color)
        self._toast.animate(alpha=0, y=188, from_={"alpha": 1, "y": 204}, ms=1300, ease="quad_in")
