# Written by `make update-python` from the daemon's own tables. Do not edit.
"""A class for each type of object, and a function for each method."""
from __future__ import annotations

from typing import TYPE_CHECKING, Any, Iterable, Literal, Sequence

from ._link import Link
from ._objects import BaseChain, BaseSurface, BaseTilemap, Effect, Object, Parent, create
from ._tables import Ease
from ._values import UNSET, File, Json, Target, given


class _ChainAttribute:
    def __get__(self, owner: Object, kind: object = None) -> Chain:
        return self if owner is None else Chain(owner._link, owner.path)

    def __set__(self, owner: Object, effects: Iterable[Json] | Chain | None) -> None:
        owner.set(effects=effects)


class HasEffects(Object):
    effects = _ChainAttribute()
    """Its chain of effects. Assign a list of dicts to replace the whole."""


class Node(HasEffects):
    """Anything that is placed in a stage."""

    _is_node = True

    x: float
    """Position of the anchor, rightwards."""
    y: float
    """Position of the anchor, downwards."""
    z: float
    """Depth, away from the viewer."""
    layer: int
    """Higher layers draw on top, whatever their depth."""
    anchor: Any
    """The point to place, scale and turn by: [0,0] is top left, [1,1] bottom right."""
    scale: Any
    """One factor, or one for each axis."""
    rotation: float
    """Degrees, clockwise."""
    tilt_x: float
    """Degrees that its top leans away; 90 lays it flat, as a floor."""
    tilt_y: float
    """Degrees that it turns about the vertical, as a camera's yaw does."""
    billboard: Literal["none", "full", "upright"]
    """Whether it turns to face a 3D camera, unless it is tilted."""
    parallax: Any
    """How fast a 2D camera scrolls it: 0 stands still, 1 is with the world."""
    flip_x: bool
    """Mirror left to right, in place."""
    flip_y: bool
    """Mirror top to bottom, in place."""
    alpha: float
    """Opacity."""
    tint: str
    """Multiplies every colour."""
    blend: Literal["normal", "add", "multiply", "screen"]
    """How it mixes with what is under it."""
    visible: bool
    """Whether it and its children are drawn."""
    floating: bool
    """Use canvas coordinates and draw over the world, as a HUD does."""
    backdrop: bool
    """Travel with a 3D camera's eye, and so never come nearer, as a sky does."""
    fog: bool
    """Whether a 3D camera's fog covers it and its children."""
    tappable: bool
    """Whether taps stop at it and its children, or go through to what is under them."""
    on_tap: Any
    """A request, or a list, to run when it or a node in it is tapped."""
    effect_resolution: float
    """Texels for each of its own pixels, in its chain of effects."""


class Container(Parent):
    """A stage or a group."""

    def set_many(
            self, *, names: Iterable[Any] | None = UNSET, **more: Any) -> Json:
        """Change many nodes, with a list of values for each property."""
        return self._link.call("set_many", {**given(locals()), "parent": self})

    def group(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, clip: float | Sequence[float] | None = UNSET,
            mask: Target | None = UNSET, children: Iterable[Any] | None = UNSET,
            owned: bool = UNSET, **more: Any) -> Group:
        """Nodes that move, turn, scale and fade together."""
        params = given(locals())
        return create(self._link, Group, self.path, params.pop("name"), params)

    def rect(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, width: float = UNSET, height: float = UNSET,
            color: str = UNSET, owned: bool = UNSET, **more: Any) -> Rect:
        """A rectangle of one colour."""
        params = given(locals())
        return create(self._link, Rect, self.path, params.pop("name"), params)

    def sprite(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, image: File | Sequence[File] | None = UNSET,
            atlas: File | None = UNSET, grid: float | Sequence[float] | None = UNSET,
            margin: int = UNSET, spacing: int = UNSET, frame: Any = UNSET,
            clips: Iterable[Any] | None = UNSET, animation: str | None = UNSET,
            speed: float = UNSET, loop: bool = UNSET, playing: bool = UNSET,
            slice: float | Sequence[float] | None = UNSET, width: float | None = UNSET,
            height: float | None = UNSET,
            fit: Literal["integer", "contain", "cover", "stretch"] = UNSET, antialias: bool = UNSET,
            smooth: bool = UNSET, repeat: Literal["none", "x", "y", "both"] = UNSET,
            palette: File | Sequence[str] | None = UNSET, cycle: Iterable[Any] | None = UNSET,
            owned: bool = UNSET, **more: Any) -> Sprite:
        """A picture, or a part of one."""
        params = given(locals())
        return create(self._link, Sprite, self.path, params.pop("name"), params)

    def text(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, text: str | None = UNSET,
            font: File | Sequence[File] | None = UNSET, size: float | None = UNSET,
            color: str = UNSET, width: float | None = UNSET, height: float | None = UNSET,
            align: Literal["left", "center", "right", "start", "end"] = UNSET,
            valign: Literal["top", "middle", "bottom"] = UNSET, shrink: bool = UNSET,
            line_spacing: float = UNSET, smooth: bool = UNSET, scroll: float | None = UNSET,
            reveal: float | None = UNSET, markup: bool = UNSET, literal: bool = UNSET,
            owned: bool = UNSET, **more: Any) -> Text:
        """Words in a font, which can show variables."""
        params = given(locals())
        return create(self._link, Text, self.path, params.pop("name"), params)

    def tilemap(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, map: File | None = UNSET,
            layers: Iterable[Any] | None = UNSET, owned: bool = UNSET, **more: Any) -> Tilemap:
        """A map made in Tiled."""
        params = given(locals())
        return create(self._link, Tilemap, self.path, params.pop("name"), params)

    def particles(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, image: File | None = UNSET, size: float = UNSET,
            smooth: bool = UNSET, emitting: bool = UNSET, rate: float = UNSET, burst: int = UNSET,
            limit: int = UNSET, life: float | Sequence[float] = UNSET,
            area: float | Sequence[float] = UNSET, direction: float = UNSET, spread: float = UNSET,
            speed: float | Sequence[float] = UNSET, gravity: float | Sequence[float] = UNSET,
            spin: float | Sequence[float] = UNSET, start_scale: float = UNSET,
            end_scale: float = UNSET, start_color: str = UNSET, end_color: str = UNSET,
            local: bool = UNSET, seed: int = UNSET, owned: bool = UNSET, **more: Any) -> Particles:
        """An emitter of sparks, smoke or snow."""
        params = given(locals())
        return create(self._link, Particles, self.path, params.pop("name"), params)

    def light(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, radius: float | Sequence[float] = UNSET,
            color: str = UNSET, intensity: float = UNSET, owned: bool = UNSET,
            **more: Any) -> Light:
        """An ellipse of light that cuts into the stage's ambient darkness."""
        params = given(locals())
        return create(self._link, Light, self.path, params.pop("name"), params)

    def video(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, file: File | None = UNSET, loop: bool = UNSET,
            playing: bool = UNSET, position: float | None = UNSET, speed: float = UNSET,
            volume: float = UNSET, muted: bool = UNSET, width: float | None = UNSET,
            height: float | None = UNSET,
            fit: Literal["integer", "contain", "cover", "stretch"] = UNSET, smooth: bool = UNSET,
            owned: bool = UNSET, **more: Any) -> Video:
        """A video file."""
        params = given(locals())
        return create(self._link, Video, self.path, params.pop("name"), params)

    def surface(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, premultiplied: bool = UNSET,
            yuv_matrix: Literal["bt601", "bt709", "bt2020"] = UNSET, full_range: bool = UNSET,
            grid: float | Sequence[float] | None = UNSET, margin: int = UNSET, spacing: int = UNSET,
            frame: Any = UNSET, clips: Iterable[Any] | None = UNSET, animation: str | None = UNSET,
            speed: float = UNSET, loop: bool = UNSET, playing: bool = UNSET,
            slice: float | Sequence[float] | None = UNSET, width: float | None = UNSET,
            height: float | None = UNSET,
            fit: Literal["integer", "contain", "cover", "stretch"] = UNSET, antialias: bool = UNSET,
            smooth: bool = UNSET, repeat: Literal["none", "x", "y", "both"] = UNSET,
            palette: File | Sequence[str] | None = UNSET, cycle: Iterable[Any] | None = UNSET,
            owned: bool = UNSET, **more: Any) -> Surface:
        """Pixels that a program shares, frame by frame."""
        params = given(locals())
        return create(self._link, Surface, self.path, params.pop("name"), params)

    def qr(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, text: str | None = UNSET, size: float = UNSET,
            width: float | None = UNSET, height: float | None = UNSET, color: str = UNSET,
            background: str = UNSET, margin: int = UNSET,
            error_correction: Literal["L", "M", "Q", "H"] = UNSET, literal: bool = UNSET,
            owned: bool = UNSET, **more: Any) -> Qr:
        """A QR code."""
        params = given(locals())
        return create(self._link, Qr, self.path, params.pop("name"), params)

    def trail(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, follow: Target | None = UNSET, life: float = UNSET,
            width: float = UNSET, end_width: float = UNSET, color: str = UNSET,
            end_color: str = UNSET, image: File | None = UNSET, interval: float = UNSET,
            smooth: bool = UNSET, emitting: bool = UNSET, max_jump: float | None = UNSET,
            local: bool = UNSET, owned: bool = UNSET, **more: Any) -> Trail:
        """A ribbon or afterimages that fade behind another node."""
        params = given(locals())
        return create(self._link, Trail, self.path, params.pop("name"), params)

    def mesh(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] | None = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET, model: File | None = UNSET,
            size: float | None = UNSET, width: float | None = UNSET, height: float | None = UNSET,
            shading: Literal["gouraud", "flat"] = UNSET, smooth: bool = UNSET,
            double_sided: bool = UNSET, owned: bool = UNSET, **more: Any) -> Mesh:
        """A 3D model."""
        params = given(locals())
        return create(self._link, Mesh, self.path, params.pop("name"), params)

    def light3d(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            layer: int = UNSET, anchor: float | Sequence[float] = UNSET,
            scale: float | Sequence[float] = UNSET, rotation: float = UNSET, tilt_x: float = UNSET,
            tilt_y: float = UNSET, billboard: Literal["none", "full", "upright"] = UNSET,
            parallax: float | Sequence[float] = UNSET, flip_x: bool = UNSET, flip_y: bool = UNSET,
            alpha: float = UNSET, tint: str = UNSET,
            blend: Literal["normal", "add", "multiply", "screen"] = UNSET, visible: bool = UNSET,
            floating: bool = UNSET, backdrop: bool = UNSET, fog: bool = UNSET,
            tappable: bool = UNSET, on_tap: Any = UNSET, effects: Iterable[Any] | None = UNSET,
            effect_resolution: float = UNSET,
            kind: Literal["ambient", "directional", "point"] = UNSET, color: str = UNSET,
            intensity: float = UNSET, direction: float | Sequence[float] = UNSET,
            range: float | None = UNSET, owned: bool = UNSET, **more: Any) -> Light3d:
        """A light for the stage's meshes."""
        params = given(locals())
        return create(self._link, Light3d, self.path, params.pop("name"), params)


class Stage(Container, HasEffects):
    """A canvas with its nodes and cameras."""

    _type = "stage"

    width: int
    """Width of the canvas; by default the output's."""
    height: int
    """Height of the canvas; by default the output's."""
    background: str
    """The colour behind it all; an overlay has none unless it is given."""
    fit: Literal["integer", "contain", "cover", "stretch"]
    """How the canvas is scaled to the output."""
    palette: File | Sequence[str] | None
    """The colours of an indexed8 output: a list of up to 256, or a palette file."""
    dither: bool
    """Mix the colours that the output lacks from those it has, in a fixed pattern; by default only
    in photographs and video."""
    ambient: str
    """The light where no light reaches; white is no darkness."""
    camera_class: Literal["2d", "3d"] | None
    """The kind of camera it gets if it lists none; by default the daemon's."""
    cameras: Any
    """Its own cameras, in drawing order, each with a name, a type and properties."""
    on: Any
    """A request, or a list, for each of a button, a key, tap, idle and wake."""
    idle_ms: float | None
    """Time without input until idle while it shows; 0 is never, null the daemon's."""

    @property
    def camera(self) -> AnyCamera:
        """The camera that a stage gets by itself."""
        return AnyCamera(self._link, f"{self.path}/camera")

    def camera2d(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET,
            zoom: float = UNSET, rotation: float = UNSET,
            bounds: float | Sequence[float] | None = UNSET,
            deadzone: float | Sequence[float] = UNSET, snap: bool = UNSET,
            viewport: float | Sequence[float] | None = UNSET, follow: Target | None = UNSET,
            follow_axes: Literal["both", "x", "y"] = UNSET, damping: float = UNSET,
            effects: Iterable[Any] | None = UNSET,
            color_matrix: float | Sequence[float] | None = UNSET, owned: bool = UNSET,
            **more: Any) -> Camera2d:
        """A flat view that scrolls, zooms and turns."""
        params = given(locals())
        return create(self._link, Camera2d, self.path, params.pop("name"), params)

    def camera3d(
            self, name: str | None = None, *, x: float = UNSET, y: float = UNSET, z: float = UNSET,
            yaw: float = UNSET, pitch: float = UNSET, roll: float = UNSET, fov: float = UNSET,
            near: float = UNSET, far: float = UNSET, look_at: Any = UNSET,
            follow_offset: float | Sequence[float] | None = UNSET,
            look_ahead: float | Sequence[float] | None = UNSET, follow_turns: bool = UNSET,
            fog_color: str = UNSET, fog_near: float = UNSET, fog_far: float | None = UNSET,
            viewport: float | Sequence[float] | None = UNSET, follow: Target | None = UNSET,
            follow_axes: Literal["both", "x", "y"] = UNSET, damping: float = UNSET,
            effects: Iterable[Any] | None = UNSET,
            color_matrix: float | Sequence[float] | None = UNSET, owned: bool = UNSET,
            **more: Any) -> Camera3d:
        """A view in perspective."""
        params = given(locals())
        return create(self._link, Camera3d, self.path, params.pop("name"), params)

    def show(
            self, *, transition: Any = UNSET, wait: bool = UNSET, output: str = UNSET,
            **more: Any) -> Json:
        """Put a stage, a picture or a video on screen."""
        return self._link.call("show", {**given(locals()), "stage": self})

    def push(
            self, *, ms: float | None = UNSET, transition: Any = UNSET, queue: bool = UNSET,
            priority: int = UNSET, expire: float | None = UNSET, vars: Any = UNSET,
            output: str = UNSET, **more: Any) -> Json:
        """Put a stage, a picture or a video over the screen, for a while or until pop."""
        return self._link.call("push", {**given(locals()), "stage": self})


class Group(Node, Container):
    """Nodes that move, turn, scale and fade together."""

    _type = "group"

    clip: Any
    """The box that its children are cut to, as [x,y,w,h] in its own space."""
    mask: Target | None
    """The name or path of a node whose alpha cuts it, and which is not drawn itself."""


class Rect(Node):
    """A rectangle of one colour."""

    _type = "rect"

    width: float
    """Width."""
    height: float
    """Height."""
    color: str
    """Fill colour."""


class Sprite(Node):
    """A picture, or a part of one."""

    _type = "sprite"

    image: File | Sequence[File] | None
    """A picture file, or a list: the first that can be read."""
    atlas: File | None
    """Or a JSON file from Aseprite or TexturePacker."""
    grid: Any
    """Cuts the image into frames of [w,h], numbered along the rows from 0."""
    margin: int
    """Pixels above and to the left of the grid."""
    spacing: int
    """Pixels between its frames."""
    frame: Any
    """The part of the picture to show: [x,y,w,h], an index, or a name in the atlas."""
    clips: Any
    """Animations of your own, over the grid or the atlas."""
    animation: str | None
    """The one to play: a name in the atlas or the clips, or "all"."""
    speed: float
    """How fast it plays; 2 is twice as fast."""
    loop: bool
    """Repeat as often as the animation says; if false, play it once."""
    playing: bool
    """False holds the animation where it is."""
    current_frame: float
    """The index of the frame that is showing."""
    slice: Any
    """Borders that do not stretch, as [left,top,right,bottom]."""
    width: float | None
    """Width to draw at; by default it follows the frame."""
    height: float | None
    """Height to draw at; by default it follows the frame."""
    fit: Literal["integer", "contain", "cover", "stretch"]
    """How the picture is scaled to its width and height."""
    antialias: bool
    """Average a repeating picture as it recedes, so that a floor does not shimmer."""
    smooth: bool
    """Blend between pixels when scaled or turned, as suits photographs."""
    repeat: Literal["none", "x", "y", "both"]
    """The axes along which the picture repeats without end."""
    palette: File | Sequence[str] | None
    """Other colours for an indexed picture: a list of up to 256, or a palette file."""
    cycle: Any
    """Up to 8 ranges of an indexed picture's palette whose colours go round."""


class Text(Node):
    """Words in a font, which can show variables."""

    _type = "text"

    text: str | None
    """What it says, with variables such as {score}, {score:06} or {score:,}."""
    font: File | Sequence[File] | None
    """A font file, a family such as "Noto Sans Bold", "pixel", or a list of fallbacks."""
    size: float | None
    """Pixels to the em; by default 16, or a bitmap font's own size."""
    color: str
    """Its colour."""
    width: float | None
    """Width of its box, at which lines wrap; by default the text's."""
    height: float | None
    """Height of its box; by default the text's."""
    align: Literal["left", "center", "right", "start", "end"]
    """Where each line goes across the box; start and end follow its paragraph."""
    valign: Literal["top", "middle", "bottom"]
    """Where the lines go down the box."""
    shrink: bool
    """Lower the size until the text fits its box."""
    line_spacing: float
    """The step from line to line, in the font's line heights."""
    smooth: bool
    """Soften the edges at any size, and let a bitmap font take any size."""
    scroll: float | None
    """Makes it a ticker, which runs through its width at so many pixels a second."""
    reveal: float | None
    """How many characters show, each where it is in the whole text; all by default."""
    length: float
    """How many characters it has, as `reveal` counts them."""
    markup: bool
    """Read tags such as [color=#f00]red[/color] in the text."""
    literal: bool
    """Show the text as it is, with no variables."""


class Tilemap(Node, BaseTilemap):
    """A map made in Tiled."""

    _type = "tilemap"

    map: File | None
    """A Tiled map, TMX or TMJ."""
    layers: Any
    """The names of the layers and groups to draw; by default all that are visible."""
    width: float
    """The map's width in pixels."""
    height: float
    """The map's height in pixels."""
    background: str
    """The map's background colour, which is not drawn."""
    contents: Any
    """The map's grid, layers and custom properties."""

    def objects(
            self, layer: str | None = UNSET, *, name: str | None = UNSET,
            class_: str | None = UNSET, **more: Any) -> Json:
        """Read the objects of a tilemap."""
        return self._link.call("objects", {**given(locals()), "path": self})

    def tile(
            self, layer: str, *, x: int, y: int, **more: Any) -> Json:
        """Read one cell of a tilemap."""
        return self._link.call("tile", {**given(locals()), "path": self})

    def tiles(
            self, layer: str, *, x: int = UNSET, y: int = UNSET, width: int = UNSET,
            height: int = UNSET, flips: bool = UNSET, details: bool = UNSET, **more: Any) -> Json:
        """Read a box of a tilemap's cells, or a whole layer."""
        return self._link.call("tiles", {**given(locals()), "path": self})

    def set_tile(
            self, layer: str, *, x: int, y: int, gid: int, flip_x: bool = UNSET,
            flip_y: bool = UNSET, flip_diagonal: bool = UNSET, rotate_120: bool = UNSET,
            **more: Any) -> Json:
        """Change one cell of a tilemap."""
        return self._link.call("set_tile", {**given(locals()), "path": self})


class Particles(Node):
    """An emitter of sparks, smoke or snow."""

    _type = "particles"

    image: File | None
    """A picture for each particle; plain squares by default."""
    size: float
    """The side of a plain square."""
    smooth: bool
    """Blend between the picture's pixels."""
    emitting: bool
    """Whether particles are born at the rate."""
    rate: float
    """Particles born in a second."""
    burst: int
    """Each time it is set, this many are born at once."""
    limit: int
    """How many of the latest particles are kept."""
    life: Any
    """Milliseconds that one lives: a number, or [least,most]."""
    area: Any
    """The [w,h] around the emitter in which they are born."""
    direction: float
    """Where they fly, in degrees clockwise from the right."""
    spread: float
    """The width of their fan in degrees; 360 is all round."""
    speed: Any
    """Pixels a second at birth: a number, or [least,most]."""
    gravity: Any
    """The [x,y] that is added to their speed each second."""
    spin: Any
    """Degrees a second, clockwise: a number, or [least,most]."""
    start_scale: float
    """Scale at birth."""
    end_scale: float
    """Scale at death."""
    start_color: str
    """Colour at birth."""
    end_color: str
    """Colour at death."""
    local: bool
    """Particles move with the emitter, and do not stay where they were born."""
    seed: int
    """Another seed gives other particles."""


class Light(Node):
    """An ellipse of light that cuts into the stage's ambient darkness."""

    _type = "light"

    radius: Any
    """How far it reaches: one distance, or one for each axis."""
    color: str
    """Its colour."""
    intensity: float
    """Brightness at the centre. Above 1 the full light reaches farther out."""


class Video(Node):
    """A video file."""

    _type = "video"

    file: File | None
    """A video file, which starts from its beginning."""
    loop: bool
    """Start again at the end; if false, the last frame stays."""
    playing: bool
    """False pauses it."""
    position: float | None
    """How far into the file it is, in milliseconds."""
    duration: float
    """The length of the file, in milliseconds."""
    speed: float
    """How fast it plays; 2 is twice as fast."""
    volume: float
    """How loud its sound is."""
    muted: bool
    """Play it without sound."""
    width: float | None
    """Width to draw at; by default it follows the file."""
    height: float | None
    """Height to draw at; by default it follows the file."""
    fit: Literal["integer", "contain", "cover", "stretch"]
    """How the picture is scaled to its width and height."""
    smooth: bool
    """Blend between pixels when scaled or turned."""


class Surface(Node, BaseSurface):
    """Pixels that a program shares, frame by frame."""

    _type = "surface"

    premultiplied: bool
    """Its frames' colours are already multiplied by their alpha."""
    yuv_matrix: Literal["bt601", "bt709", "bt2020"]
    """How YUV becomes RGB; HD video is usually bt709."""
    full_range: bool
    """Y goes from 0 to 255, as in JPEG, and not from 16 to 235."""
    grid: Any
    """Cuts the image into frames of [w,h], numbered along the rows from 0."""
    margin: int
    """Pixels above and to the left of the grid."""
    spacing: int
    """Pixels between its frames."""
    frame: Any
    """The part of the picture to show: [x,y,w,h], an index, or a name in the atlas."""
    clips: Any
    """Animations of your own, over the grid or the atlas."""
    animation: str | None
    """The one to play: a name in the atlas or the clips, or "all"."""
    speed: float
    """How fast it plays; 2 is twice as fast."""
    loop: bool
    """Repeat as often as the animation says; if false, play it once."""
    playing: bool
    """False holds the animation where it is."""
    current_frame: float
    """The index of the frame that is showing."""
    slice: Any
    """Borders that do not stretch, as [left,top,right,bottom]."""
    width: float | None
    """Width to draw at; by default it follows the frame."""
    height: float | None
    """Height to draw at; by default it follows the frame."""
    fit: Literal["integer", "contain", "cover", "stretch"]
    """How the picture is scaled to its width and height."""
    antialias: bool
    """Average a repeating picture as it recedes, so that a floor does not shimmer."""
    smooth: bool
    """Blend between pixels when scaled or turned, as suits photographs."""
    repeat: Literal["none", "x", "y", "both"]
    """The axes along which the picture repeats without end."""
    palette: File | Sequence[str] | None
    """Other colours for an indexed picture: a list of up to 256, or a palette file."""
    cycle: Any
    """Up to 8 ranges of an indexed picture's palette whose colours go round."""


class Qr(Node):
    """A QR code."""

    _type = "qr"

    text: str | None
    """What it encodes, such as a URL, with variables as in a text."""
    size: float
    """The side of its box in pixels, unless it has a width or a height."""
    width: float | None
    """Width of its box; by default the box is square."""
    height: float | None
    """Height of its box; by default the box is square."""
    color: str
    """Of the dark modules."""
    background: str
    """Of the light modules and the quiet zone."""
    margin: int
    """The least width of the quiet zone, in modules."""
    error_correction: Literal["L", "M", "Q", "H"]
    """How much of it may be hidden: 7, 15, 25 or 30 percent."""
    literal: bool
    """Show the text as it is, with no variables."""


class Trail(Node):
    """A ribbon or afterimages that fade behind another node."""

    _type = "trail"

    follow: Target | None
    """The name or path of the node that leaves it. Setting it starts a new stroke."""
    life: float
    """Milliseconds that each part takes to fade."""
    width: float
    """The ribbon's width at the node."""
    end_width: float
    """Its width at the tail."""
    color: str
    """Its colour at the node."""
    end_color: str
    """The hue that it turns to as it fades; by default it keeps its own."""
    image: File | None
    """A picture to leave afterimages of, in place of a ribbon."""
    interval: float
    """Milliseconds between afterimages."""
    smooth: bool
    """Blend between the picture's pixels."""
    emitting: bool
    """Whether it grows as the node moves."""
    max_jump: float | None
    """A longer move than this in one frame leaves no streak."""
    local: bool
    """It moves with its own group, and does not stay where it was left."""


class Mesh(Node):
    """A 3D model."""

    _type = "mesh"

    model: File | None
    """An OBJ, glTF or GLB file."""
    size: float | None
    """Scale the model so that its longest side has this length."""
    width: float | None
    """Scale it to this width, keeping its shape."""
    height: float | None
    """Scale it to this height, keeping its shape."""
    shading: Literal["gouraud", "flat"]
    """Whether light is blended between vertices, or each triangle has one normal."""
    smooth: bool
    """Filter its textures, even if the model does not ask for that."""
    double_sided: bool
    """Draw the backs of its triangles, even if the model does not ask for that."""
    bounds: Any
    """The model's box before any scaling, with Y down: [x,y,z,width,height,depth]."""
    triangles: float
    """How many the model has."""


class Light3d(Node):
    """A light for the stage's meshes."""

    _type = "light3d"

    kind: Literal["ambient", "directional", "point"]
    """Whether it comes from everywhere, from one direction, or from its position."""
    color: str
    """Its colour."""
    intensity: float
    """At 1, a white light shows what faces it in its own colours."""
    direction: Any
    """The way that a directional light shines: [0,1,0] is down."""
    range: float | None
    """The distance over which a point light fades out. If unset, it does not fade."""


class Camera(HasEffects):
    """A view of a stage."""

    x: float
    """The world's x at the view's left."""
    y: float
    """The world's y at the view's top."""
    viewport: Any
    """Its part of the canvas, as [x,y,w,h]; all of it by default."""
    follow: Target | None
    """The path of a node to follow."""
    follow_axes: Literal["both", "x", "y"]
    """The axes to follow on."""
    damping: float
    """The share of the gap that following closes in 1/60 s; 1 snaps."""
    color_matrix: Any
    """Comes after its effects, and is laid out as the color_matrix effect's."""

    def shake(
            self, *, intensity: float = UNSET, ms: float = UNSET,
            axis: Literal["both", "x", "y"] = UNSET, **more: Any) -> Json:
        """Shake a camera's view."""
        return self._link.call("shake", {**given(locals()), "camera": self})

    def punch(
            self, *, x: float = UNSET, y: float = UNSET, direction: Any = UNSET,
            intensity: float | None = UNSET, ms: float = UNSET, **more: Any) -> Json:
        """Kick a camera one way, from where it springs back."""
        return self._link.call("punch", {**given(locals()), "camera": self})

    def fade(
            self, direction: Literal["out", "in"], *, color: str = UNSET, ms: float = UNSET,
            **more: Any) -> Json:
        """Fade a camera's view to or from a colour, while the stage moves on."""
        return self._link.call("fade", {**given(locals()), "camera": self})

    def project(
            self, *, x: float, y: float, z: float = UNSET,
            space: Literal["canvas", "screen"] = UNSET, output: str = UNSET, **more: Any) -> Json:
        """Find where a point of the world is on the canvas, and whether it is in view."""
        return self._link.call("project", {**given(locals()), "camera": self})

    def unproject(
            self, *, x: float, y: float, z: float = UNSET,
            space: Literal["canvas", "screen"] = UNSET, output: str = UNSET, **more: Any) -> Json:
        """Find the point of the world, at a given z, that is seen at a point of the canvas."""
        return self._link.call("unproject", {**given(locals()), "camera": self})


class Camera2d(Camera):
    """A flat view that scrolls, zooms and turns."""

    _type = "camera2d"

    zoom: float
    """Canvas pixels for each of the world's."""
    rotation: float
    """Degrees that the camera turns clockwise, about the view's centre."""
    bounds: Any
    """The part of the world to stay inside, as [x,y,w,h]."""
    deadzone: Any
    """The size of the zone, in the view's middle, where the target moves freely."""
    snap: bool
    """Scroll by whole pixels when the zoom is a whole number."""


class Camera3d(Camera):
    """A view in perspective."""

    _type = "camera3d"

    z: float
    """The eye's z."""
    yaw: float
    """Degrees to the right."""
    pitch: float
    """Degrees upwards."""
    roll: float
    """Degrees of bank, clockwise."""
    fov: float
    """The vertical angle of view."""
    near: float
    """Nothing nearer is drawn."""
    far: float
    """Nothing farther is drawn."""
    look_at: Any
    """A point, or a node's path, to keep facing until yaw or pitch is set."""
    follow_offset: Any
    """From the target to the eye; by default straight back, to a scale of 1."""
    look_ahead: Any
    """While following, face the target plus this."""
    follow_turns: bool
    """Turn follow_offset and look_ahead with the target."""
    fog_color: str
    """What distant things fade to; clear is no fog."""
    fog_near: float
    """The depth where fog begins."""
    fog_far: float | None
    """The depth where fog is full; by default `far`."""
    view: Any
    """The view matrix, column by column, as OpenGL has it."""
    projection: Any
    """The projection matrix, likewise."""


class AnyCamera(Camera2d, Camera3d):
    """A camera of any class."""


class Shader(Effect):
    """An effect that you write yourself."""

    _type = "shader"

    code: str | None
    """GLSL ES 1.00 that defines vec4 effect(vec2 uv)."""
    file: File | None
    """A file that holds the code."""
    uniforms: Any
    """Numbers, booleans, lists and colours by name; each becomes a property."""
    textures: Any
    """A picture's file for each sampler2D, by name."""
    output: bool
    """On a stage or a camera: run last, at the output's resolution."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Preset(Effect):
    """Runs one of RetroArch's GLSL shaders on the whole output."""

    _type = "preset"

    file: File | None
    """A .glslp or a .glsl; each #pragma parameter becomes a property."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class ColorMatrix(Effect):
    """Mixes the colour channels."""

    _type = "color_matrix"

    matrix: Any
    """Rows for red, green, blue and alpha, each with factors for those four and an offset."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Blur(Effect):
    """Softens the picture."""

    _type = "blur"

    radius: float
    """How far each pixel spreads."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class ChromaticAberration(Effect):
    """Pulls red and blue apart."""

    _type = "chromatic_aberration"

    offset: Any
    """How far red moves. Blue moves the other way."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Crt(Effect):
    """Makes the whole output look like a picture tube."""

    _type = "crt"

    scanlines: float
    """How dark the gaps between rows are."""
    mask: float
    """How strong the red, green and blue stripes are."""
    curvature: float
    """How far the glass bulges."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Desaturate(Effect):
    """Drains the colour."""

    _type = "desaturate"

    amount: float
    """How far to go."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Dissolve(Effect):
    """Burns the picture away."""

    _type = "dissolve"

    progress: float
    """Whole at 0, and gone at 1."""
    size: float
    """About how wide the holes start."""
    edge: float
    """How much of the picture smoulders at once."""
    color: str
    """Of the smouldering edge."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class DotMatrix(Effect):
    """Shows each pixel of the canvas as a round lamp."""

    _type = "dot_matrix"

    style: Literal["led", "plasma"]
    """LEDs keep the picture's colours; plasma dots are softer, and all of the tint."""
    tint: str
    """Multiplies the dots' colours; for plasma, white stands for neon orange."""
    unlit: float
    """How bright a dot is where the picture is black."""
    size: float
    """A dot's diameter, as a share of the distance between two."""
    glow: float
    """How much light spills around the dots."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class DropShadow(Effect):
    """Casts a hard shadow."""

    _type = "drop_shadow"

    offset: Any
    """Where the shadow falls."""
    color: str
    """Of the shadow."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Flash(Effect):
    """Floods the shape with one colour."""

    _type = "flash"

    amount: float
    """Untouched at 0, and one flat colour at 1."""
    color: str
    """Of the flash."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Glow(Effect):
    """Puts a halo behind the shape."""

    _type = "glow"

    radius: float
    """How far the light reaches."""
    color: str
    """Of the halo."""
    intensity: float
    """How dense the halo is."""
    bloom: float
    """How much the picture's own bright colours spill over it."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Hologram(Effect):
    """Turns the picture into flickering lines of light."""

    _type = "hologram"

    color: str
    """Of the light."""
    amount: float
    """How far to go."""
    amplitude: float
    """How far the rolling bar drags rows."""
    speed: float
    """Rolls of the bar a second."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Invert(Effect):
    """Turns the picture into its negative."""

    _type = "invert"

    amount: float
    """How far to go."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Outline(Effect):
    """Draws a line around the shape."""

    _type = "outline"

    width: float
    """Of the line, which lies outside the shape."""
    color: str
    """Of the line."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Pixelate(Effect):
    """Turns the picture into blocks."""

    _type = "pixelate"

    size: float
    """The side of a block."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Scanlines(Effect):
    """Darkens evenly spaced rows."""

    _type = "scanlines"

    amount: float
    """How dark the lines are."""
    spacing: float
    """From one line to the next."""
    width: float
    """Of a line."""
    speed: float
    """Lines a second that roll down past a point."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Sepia(Effect):
    """Tones the picture like an old photograph."""

    _type = "sepia"

    amount: float
    """How far to go."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Shine(Effect):
    """Sweeps a glint across the shape."""

    _type = "shine"

    color: str
    """Of the glint."""
    amount: float
    """How bright it is."""
    width: float
    """Of its broad stripe."""
    slant: float
    """How far it leans right for each pixel up."""
    progress: float
    """Where it is at time 0: off the left at 0, and off the right at 1."""
    pause: float
    """The share of each sweep that it spends out of sight."""
    speed: float
    """Sweeps a second."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class TintPulse(Effect):
    """Fades a tint in and out."""

    _type = "tint_pulse"

    color: str
    """Of the tint."""
    amount: float
    """How far it goes at the peak, where it starts."""
    speed: float
    """Pulses a second."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Vignette(Effect):
    """Darkens the picture towards its corners."""

    _type = "vignette"

    amount: float
    """How far the corners go over to the colour."""
    radius: float
    """The share of the way to the corners that stays clear."""
    color: str
    """Of the corners."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class Wave(Effect):
    """Ripples the picture."""

    _type = "wave"

    amplitude: float
    """How far rows sway each way."""
    wavelength: float
    """From one crest to the next."""
    vertical: bool
    """Columns sway instead, like a flag."""
    speed: float
    """Crests a second that pass a point."""
    padding: float | None
    """How far it may draw past its input; by default what its parameters need."""


class AnyEffect(Effect):
    """An effect of whatever type."""

    amount: float
    amplitude: float
    bloom: float
    code: str | None
    color: str
    curvature: float
    edge: float
    file: File | None
    glow: float
    intensity: float
    mask: float
    matrix: Any
    offset: Any
    output: bool
    padding: float | None
    pause: float
    progress: float
    radius: float
    scanlines: float
    size: float
    slant: float
    spacing: float
    speed: float
    style: Literal["led", "plasma"]
    textures: Any
    tint: str
    uniforms: Any
    unlit: float
    vertical: bool
    wavelength: float
    width: float

    if TYPE_CHECKING:  # a shader's uniforms are properties too
        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


class Chain(BaseChain):
    """An object's effects. Each method adds one to the end."""

    def __getitem__(self, index: int) -> AnyEffect:
        return AnyEffect(self._link, self._path_of(index))

    def shader(
            self, *, code: str | None = UNSET, file: File | None = UNSET, uniforms: Any = UNSET,
            textures: Any = UNSET, output: bool = UNSET, padding: float | None = UNSET,
            **more: Any) -> Shader:
        """An effect that you write yourself."""
        return self._append(Shader, given(locals()))

    def preset(
            self, *, file: File | None = UNSET, padding: float | None = UNSET,
            **more: Any) -> Preset:
        """Runs one of RetroArch's GLSL shaders on the whole output."""
        return self._append(Preset, given(locals()))

    def color_matrix(
            self, *, matrix: float | Sequence[float] = UNSET, padding: float | None = UNSET,
            **more: Any) -> ColorMatrix:
        """Mixes the colour channels."""
        return self._append(ColorMatrix, given(locals()))

    def blur(
            self, *, radius: float = UNSET, padding: float | None = UNSET, **more: Any) -> Blur:
        """Softens the picture."""
        return self._append(Blur, given(locals()))

    def chromatic_aberration(
            self, *, offset: float | Sequence[float] = UNSET, padding: float | None = UNSET,
            **more: Any) -> ChromaticAberration:
        """Pulls red and blue apart."""
        return self._append(ChromaticAberration, given(locals()))

    def crt(
            self, *, scanlines: float = UNSET, mask: float = UNSET, curvature: float = UNSET,
            padding: float | None = UNSET, **more: Any) -> Crt:
        """Makes the whole output look like a picture tube."""
        return self._append(Crt, given(locals()))

    def desaturate(
            self, *, amount: float = UNSET, padding: float | None = UNSET,
            **more: Any) -> Desaturate:
        """Drains the colour."""
        return self._append(Desaturate, given(locals()))

    def dissolve(
            self, *, progress: float = UNSET, size: float = UNSET, edge: float = UNSET,
            color: str = UNSET, padding: float | None = UNSET, **more: Any) -> Dissolve:
        """Burns the picture away."""
        return self._append(Dissolve, given(locals()))

    def dot_matrix(
            self, *, style: Literal["led", "plasma"] = UNSET, tint: str = UNSET,
            unlit: float = UNSET, size: float = UNSET, glow: float = UNSET,
            padding: float | None = UNSET, **more: Any) -> DotMatrix:
        """Shows each pixel of the canvas as a round lamp."""
        return self._append(DotMatrix, given(locals()))

    def drop_shadow(
            self, *, offset: float | Sequence[float] = UNSET, color: str = UNSET,
            padding: float | None = UNSET, **more: Any) -> DropShadow:
        """Casts a hard shadow."""
        return self._append(DropShadow, given(locals()))

    def flash(
            self, *, amount: float = UNSET, color: str = UNSET, padding: float | None = UNSET,
            **more: Any) -> Flash:
        """Floods the shape with one colour."""
        return self._append(Flash, given(locals()))

    def glow(
            self, *, radius: float = UNSET, color: str = UNSET, intensity: float = UNSET,
            bloom: float = UNSET, padding: float | None = UNSET, **more: Any) -> Glow:
        """Puts a halo behind the shape."""
        return self._append(Glow, given(locals()))

    def hologram(
            self, *, color: str = UNSET, amount: float = UNSET, amplitude: float = UNSET,
            speed: float = UNSET, padding: float | None = UNSET, **more: Any) -> Hologram:
        """Turns the picture into flickering lines of light."""
        return self._append(Hologram, given(locals()))

    def invert(
            self, *, amount: float = UNSET, padding: float | None = UNSET, **more: Any) -> Invert:
        """Turns the picture into its negative."""
        return self._append(Invert, given(locals()))

    def outline(
            self, *, width: float = UNSET, color: str = UNSET, padding: float | None = UNSET,
            **more: Any) -> Outline:
        """Draws a line around the shape."""
        return self._append(Outline, given(locals()))

    def pixelate(
            self, *, size: float = UNSET, padding: float | None = UNSET, **more: Any) -> Pixelate:
        """Turns the picture into blocks."""
        return self._append(Pixelate, given(locals()))

    def scanlines(
            self, *, amount: float = UNSET, spacing: float = UNSET, width: float = UNSET,
            speed: float = UNSET, padding: float | None = UNSET, **more: Any) -> Scanlines:
        """Darkens evenly spaced rows."""
        return self._append(Scanlines, given(locals()))

    def sepia(
            self, *, amount: float = UNSET, padding: float | None = UNSET, **more: Any) -> Sepia:
        """Tones the picture like an old photograph."""
        return self._append(Sepia, given(locals()))

    def shine(
            self, *, color: str = UNSET, amount: float = UNSET, width: float = UNSET,
            slant: float = UNSET, progress: float = UNSET, pause: float = UNSET,
            speed: float = UNSET, padding: float | None = UNSET, **more: Any) -> Shine:
        """Sweeps a glint across the shape."""
        return self._append(Shine, given(locals()))

    def tint_pulse(
            self, *, color: str = UNSET, amount: float = UNSET, speed: float = UNSET,
            padding: float | None = UNSET, **more: Any) -> TintPulse:
        """Fades a tint in and out."""
        return self._append(TintPulse, given(locals()))

    def vignette(
            self, *, amount: float = UNSET, radius: float = UNSET, color: str = UNSET,
            padding: float | None = UNSET, **more: Any) -> Vignette:
        """Darkens the picture towards its corners."""
        return self._append(Vignette, given(locals()))

    def wave(
            self, *, amplitude: float = UNSET, wavelength: float = UNSET, vertical: bool = UNSET,
            speed: float = UNSET, padding: float | None = UNSET, **more: Any) -> Wave:
        """Ripples the picture."""
        return self._append(Wave, given(locals()))


class Methods(object):
    """The protocol's methods."""

    _link: Link

    def stage(
            self, name: str | None = None, *, width: int = UNSET, height: int = UNSET,
            background: str = UNSET, fit: Literal["integer", "contain", "cover", "stretch"] = UNSET,
            palette: File | Sequence[str] | None = UNSET, dither: bool = UNSET,
            ambient: str = UNSET, camera_class: Literal["2d", "3d"] | None = UNSET,
            cameras: Iterable[Any] | None = UNSET, effects: Iterable[Any] | None = UNSET,
            on: Any = UNSET, idle_ms: float | None = UNSET, children: Iterable[Any] | None = UNSET,
            animations: Iterable[Any] | None = UNSET, owned: bool = UNSET, **more: Any) -> Stage:
        """A canvas with its nodes and cameras."""
        params = given(locals())
        return create(self._link, Stage, "", params.pop("name"), params)

    def add(
            self, path: Target, type: str, *, children: Iterable[Any] | None = UNSET,
            animations: Iterable[Any] | None = UNSET, owned: bool = UNSET, **more: Any) -> Json:
        """Make an object, replacing any that is at its path."""
        return self._link.call("add", given(locals()))

    def set(
            self, path: Target, **more: Any) -> Json:
        """Change an object's properties."""
        return self._link.call("set", given(locals()))

    def set_many(
            self, parent: Target, *, names: Iterable[Any] | None = UNSET, **more: Any) -> Json:
        """Change many nodes, with a list of values for each property."""
        return self._link.call("set_many", given(locals()))

    def get(
            self, path: Target, **more: Any) -> Json:
        """Read an object's type, its properties and the names of its children."""
        return self._link.call("get", given(locals()))

    def remove(
            self, path: Target, **more: Any) -> Json:
        """Remove an object and all that is in it."""
        return self._link.call("remove", given(locals()))

    def animate(
            self, path: Target, *, to: Any, ms: float, ease: Ease = UNSET, from_: Any = UNSET,
            delay: float = UNSET, repeat: int = UNSET, yoyo: bool = UNSET, name: str | None = UNSET,
            **more: Any) -> Json:
        """Move an object's numbers and colours to new values over time."""
        return self._link.call("animate", given(locals()))

    def show(
            self, stage: Target | None = UNSET, *, file: File | None = UNSET,
            transition: Any = UNSET, wait: bool = UNSET,
            image: File | Sequence[File] | None = UNSET, text: str | None = UNSET,
            color: str = UNSET, fit: Literal["integer", "contain", "cover", "stretch"] = UNSET,
            background: str = UNSET, motion: Literal["none", "pan_zoom"] = UNSET,
            smooth: bool = UNSET, dither: bool = UNSET, loop: bool = UNSET, volume: float = UNSET,
            muted: bool = UNSET, output: str = UNSET, **more: Any) -> Json:
        """Put a stage, a picture or a video on screen."""
        return self._link.call("show", given(locals()))

    def preload(
            self, image: File | Sequence[File], *,
            fit: Literal["integer", "contain", "cover", "stretch"] = UNSET, output: str = UNSET,
            **more: Any) -> Json:
        """Decode pictures now, so that a later show of them is instant."""
        return self._link.call("preload", given(locals()))

    def transition(
            self, type: str, direction: Literal["out", "in"], *, ms: float = UNSET,
            center: float | Sequence[float] | None = UNSET,
            out_center: float | Sequence[float] | None = UNSET,
            in_center: float | Sequence[float] | None = UNSET,
            wipe: Literal["nw_se", "ne_sw", "se_nw", "sw_ne"] = UNSET, hold_frames: int = UNSET,
            sub_step_ms: float = UNSET, color: str = UNSET, ease: Ease = UNSET,
            toward: Literal["left", "up", "right", "down"] | None = UNSET, size: int = UNSET,
            seed: int = UNSET, mask: File | None = UNSET, softness: float = UNSET,
            live: bool = UNSET, output: str = UNSET, **more: Any) -> Json:
        """Cover or reveal what is showing."""
        return self._link.call("transition", given(locals()))

    def playlist(
            self, file: File | None = UNSET, *, folder: File | None = UNSET,
            items: Iterable[Any] | None = UNSET, ms: float = UNSET, transition: Any = UNSET,
            loop: bool = UNSET, shuffle: bool = UNSET, start: Any = UNSET, on: Any = UNSET,
            idle_ms: float | None = UNSET, color: str = UNSET,
            fit: Literal["integer", "contain", "cover", "stretch"] = UNSET, background: str = UNSET,
            motion: Literal["none", "pan_zoom"] = UNSET, smooth: bool = UNSET, dither: bool = UNSET,
            volume: float = UNSET, muted: bool = UNSET, output: str = UNSET, **more: Any) -> Json:
        """Show stages, pictures and videos in turn, each for its time."""
        return self._link.call("playlist", given(locals()))

    def push(
            self, stage: Target | None = UNSET, *, file: File | None = UNSET, name: str = UNSET,
            ms: float | None = UNSET, transition: Any = UNSET, queue: bool = UNSET,
            priority: int = UNSET, expire: float | None = UNSET, expire_ms: float | None = UNSET,
            vars: Any = UNSET, image: File | Sequence[File] | None = UNSET,
            text: str | None = UNSET, color: str = UNSET,
            fit: Literal["integer", "contain", "cover", "stretch"] = UNSET, background: str = UNSET,
            motion: Literal["none", "pan_zoom"] = UNSET, smooth: bool = UNSET, dither: bool = UNSET,
            loop: bool = UNSET, volume: float = UNSET, muted: bool = UNSET, output: str = UNSET,
            **more: Any) -> Json:
        """Put a stage, a picture or a video over the screen, for a while or until pop."""
        return self._link.call("push", given(locals()))

    def pop(
            self, *, transition: Any = UNSET, all: bool = UNSET, output: str = UNSET,
            **more: Any) -> Json:
        """End the latest push."""
        return self._link.call("pop", given(locals()))

    def schedule(
            self, file: File | None = UNSET, *, rules: Iterable[Any] | None = UNSET,
            otherwise: Any = UNSET, **more: Any) -> Json:
        """Run requests by the time of day and the date, or tell which rule holds."""
        return self._link.call("schedule", given(locals()))

    def overlay(
            self, stage: Target | None = UNSET, *, file: File | None = UNSET, name: str = UNSET,
            remove: bool = UNSET, image: File | Sequence[File] | None = UNSET,
            text: str | None = UNSET, color: str = UNSET,
            fit: Literal["integer", "contain", "cover", "stretch"] = UNSET, background: str = UNSET,
            motion: Literal["none", "pan_zoom"] = UNSET, smooth: bool = UNSET, dither: bool = UNSET,
            loop: bool = UNSET, volume: float = UNSET, muted: bool = UNSET, output: str = UNSET,
            **more: Any) -> Json:
        """Lay a stage or a picture over whatever a screen shows, until it is removed."""
        return self._link.call("overlay", given(locals()))

    def step(
            self, ms: float, **more: Any) -> Json:
        """Move the manual clock, show one frame on each output, then answer."""
        return self._link.call("step", given(locals()))

    def screenshot(
            self, *, encoding: Literal["png", "raw"] = UNSET, output: str = UNSET,
            **more: Any) -> Json:
        """Read back what the viewer sees, as base64."""
        return self._link.call("screenshot", given(locals()))

    def stats(
            self, *, output: str = UNSET, **more: Any) -> Json:
        """Count frames, and what the last one took; name the output and the renderer."""
        return self._link.call("stats", given(locals()))

    def describe(
            self, *, method: str | None = UNSET, properties: Iterable[Any] | None = UNSET,
            **more: Any) -> Json:
        """List every method, type, property and event."""
        return self._link.call("describe", given(locals()))

    def debug(
            self, *, overlay: bool = UNSET, output: str = UNSET, **more: Any) -> Json:
        """Switch the debug overlay, or ask whether it is on."""
        return self._link.call("debug", given(locals()))

    def tree(
            self, path: Target | None = UNSET, **more: Any) -> Json:
        """List the stages, or one object, with all that is in them."""
        return self._link.call("tree", given(locals()))

    def vars(
            self, **more: Any) -> Json:
        """Set the variables that texts show, and list them all."""
        return self._link.call("vars", given(locals()))

    def count(
            self, name: str, *, to: float | None = UNSET, by: float | None = UNSET,
            ms: float = UNSET, ease: Ease = UNSET, **more: Any) -> Json:
        """Add to a variable or take it to a number, at once or over time."""
        return self._link.call("count", given(locals()))

    def shake(
            self, camera: Target, *, intensity: float = UNSET, ms: float = UNSET,
            axis: Literal["both", "x", "y"] = UNSET, **more: Any) -> Json:
        """Shake a camera's view."""
        return self._link.call("shake", given(locals()))

    def punch(
            self, camera: Target, *, x: float = UNSET, y: float = UNSET, direction: Any = UNSET,
            intensity: float | None = UNSET, ms: float = UNSET, **more: Any) -> Json:
        """Kick a camera one way, from where it springs back."""
        return self._link.call("punch", given(locals()))

    def fade(
            self, camera: Target, direction: Literal["out", "in"], *, color: str = UNSET,
            ms: float = UNSET, **more: Any) -> Json:
        """Fade a camera's view to or from a colour, while the stage moves on."""
        return self._link.call("fade", given(locals()))

    def project(
            self, camera: Target, *, x: float, y: float, z: float = UNSET,
            space: Literal["canvas", "screen"] = UNSET, output: str = UNSET, **more: Any) -> Json:
        """Find where a point of the world is on the canvas, and whether it is in view."""
        return self._link.call("project", given(locals()))

    def unproject(
            self, camera: Target, *, x: float, y: float, z: float = UNSET,
            space: Literal["canvas", "screen"] = UNSET, output: str = UNSET, **more: Any) -> Json:
        """Find the point of the world, at a given z, that is seen at a point of the canvas."""
        return self._link.call("unproject", given(locals()))

    def objects(
            self, path: Target, layer: str | None = UNSET, *, name: str | None = UNSET,
            class_: str | None = UNSET, **more: Any) -> Json:
        """Read the objects of a tilemap."""
        return self._link.call("objects", given(locals()))

    def tile(
            self, path: Target, layer: str, *, x: int, y: int, **more: Any) -> Json:
        """Read one cell of a tilemap."""
        return self._link.call("tile", given(locals()))

    def tiles(
            self, path: Target, layer: str, *, x: int = UNSET, y: int = UNSET, width: int = UNSET,
            height: int = UNSET, flips: bool = UNSET, details: bool = UNSET, **more: Any) -> Json:
        """Read a box of a tilemap's cells, or a whole layer."""
        return self._link.call("tiles", given(locals()))

    def set_tile(
            self, path: Target, layer: str, *, x: int, y: int, gid: int, flip_x: bool = UNSET,
            flip_y: bool = UNSET, flip_diagonal: bool = UNSET, rotate_120: bool = UNSET,
            **more: Any) -> Json:
        """Change one cell of a tilemap."""
        return self._link.call("set_tile", given(locals()))

    def outputs(
            self, **more: Any) -> Json:
        """List the outputs, each with its state, size and stage."""
        return self._link.call("outputs", given(locals()))

    def power(
            self, state: Literal["off", "on"] | None = UNSET, *, output: str = UNSET,
            **more: Any) -> Json:
        """Switch a screen off or on."""
        return self._link.call("power", given(locals()))

    def reset(
            self, **more: Any) -> Json:
        """Return to what the settings say, and forget the saved state."""
        return self._link.call("reset", given(locals()))

    def release(
            self, *, detach: bool = UNSET, script: int = UNSET, lease: str | None = UNSET,
            output: str = UNSET, **more: Any) -> Json:
        """Lend the display and the input to another program, while this connection lasts."""
        return self._link.call("release", given(locals()))

    def acquire(
            self, **more: Any) -> Json:
        """Take back what release has lent."""
        return self._link.call("acquire", given(locals()))

    def inject(
            self, button: str | None = UNSET, *, key: str | None = UNSET, axis: str | None = UNSET,
            touch: float | Sequence[float] | None = UNSET,
            pointer: float | Sequence[float] | None = UNSET,
            motion: float | Sequence[float] | None = UNSET,
            scroll: float | Sequence[float] | None = UNSET,
            click: Literal["left", "right", "middle", "side", "extra"] | None = UNSET,
            pressed: bool = UNSET, player: int = UNSET, value: float = UNSET, id: int = UNSET,
            space: Literal["canvas", "screen"] = UNSET, output: str = UNSET, **more: Any) -> Json:
        """Press a button or a key, move a stick or the mouse, or touch the screen."""
        return self._link.call("inject", given(locals()))

    def devices(
            self, **more: Any) -> Json:
        """List the input devices in use, each with its kind and player."""
        return self._link.call("devices", given(locals()))

    def get_many(
            self, *, paths: Iterable[Any], properties: Iterable[Any], **more: Any) -> Json:
        """Read small values from many objects at once."""
        return self._link.call("get_many", given(locals()))

    def identify(
            self, **more: Any) -> Json:
        """Say which run of the daemon this is, so that a client notices a restart."""
        return self._link.call("identify", given(locals()))

    def held(
            self, **more: Any) -> Json:
        """List the keys and buttons that are down, and the axes that are off centre."""
        return self._link.call("held", given(locals()))

    def play(
            self, file: File, *, volume: float = UNSET, loop: bool = UNSET,
            name: str | None = UNSET, fade: float = UNSET, **more: Any) -> Json:
        """Play a sound, mixed with any others."""
        return self._link.call("play", given(locals()))

    def stop(
            self, name: str | None = UNSET, *, fade: float = UNSET, **more: Any) -> Json:
        """Stop a sound that was played, or all of them."""
        return self._link.call("stop", given(locals()))

    def volume(
            self, volume: float | None = UNSET, **more: Any) -> Json:
        """Set the master volume, or say what it is."""
        return self._link.call("volume", given(locals()))

    def unshare(
            self, buffer: int, **more: Any) -> Json:
        """Forget a buffer. A surface that shows it goes on doing so."""
        return self._link.call("unshare", given(locals()))

    def present(
            self, path: Target, buffer: int, *, queue: bool = UNSET, **more: Any) -> Json:
        """Show a shared buffer in a surface."""
        return self._link.call("present", given(locals()))
