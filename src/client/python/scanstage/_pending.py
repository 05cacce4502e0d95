"""The scene as it will be once a batch has been sent."""
from __future__ import annotations

from typing import Any, Callable

from ._errors import Error, NoSuchProperty
from ._tables import DEFAULTS
from ._values import UNSET, Json

Reader = Callable[[str, str], Any]  # a path and a property to the daemon's value, or UNSET


class _NotLoaded(Error):
    pass


class _Shadow:
    """Changes to one object. `origin` is its path in the daemon, or None if it is new."""

    def __init__(self, origin: str | None) -> None:
        self.origin = origin
        self.values: Json = {}
        self.children: dict[str, _Shadow | None] = {}
        self.is_from_file = False
        self.chain: list[_Shadow] | None = None

    @staticmethod
    def new(params: Json) -> _Shadow:
        shadow = _Shadow(None)
        shadow.update(params)
        if params.get("type") == "stage" and not params.get("cameras"):
            kind = f"camera{params.get('camera_class', '2d')}"
            shadow.children.setdefault("camera", _Shadow.new({"type": kind}))
        return shadow

    def update(self, params: Json) -> None:
        self.values.update(params)
        self.values.pop("path", None)
        if "effects" in params:
            self.chain = [_Shadow.new(effect) for effect in params["effects"] or ()]
        for child in (*(params.get("children") or ()), *(params.get("cameras") or ())):
            self.children[child.get("name")] = _Shadow.new(child)


class Pending:
    def __init__(self, read: Reader) -> None:
        self._read = read
        self._root = _Shadow("")
        self.variables: Json = {}

    def apply(self, method: str, params: Json) -> None:
        """A request that is wrong is left for the daemon to refuse."""
        try:
            if method == "set":
                self._find(params["path"]).update(params)
            elif method == "set_many":
                self._set_many(params)
            elif method in ("add", "remove"):
                self._put(params["path"], _Shadow.new(params) if method == "add" else None)
            elif method == "load":
                loaded = self._root.children[params["name"]] = _Shadow(None)
                loaded.is_from_file = True
            elif method == "vars":
                self.variables.update(params)
        except (LookupError, TypeError, AttributeError, ValueError, _NotLoaded):
            pass

    def value(self, path: str, name: str) -> Any:
        """UNSET if the object has no such property."""
        try:
            shadow = self._find(path)
        except (LookupError, ValueError):
            raise Error(f"{path}: no such object once this batch is sent") from None
        if name == "effects":
            return [self._describe_effect(effect) for effect in self._chain(shadow)]
        if name in shadow.values:
            return shadow.values[name]
        if name in (shadow.values.get("uniforms") or ()):
            return shadow.values["uniforms"][name]
        if shadow.origin is not None:
            return self._read(shadow.origin, name)
        default = DEFAULTS.get(shadow.values.get("type", ""), {}).get(name, UNSET)
        if default is UNSET:
            raise NoSuchProperty(
                f'{path}: "{name}" is not known until the batch that adds it is sent')
        return default

    def _describe_effect(self, effect: _Shadow) -> Json:
        if effect.origin is None:
            return effect.values
        owner, _, index = effect.origin.rsplit("/", 2)
        return {**self._read(owner, "effects")[int(index)], **effect.values}

    def _chain(self, owner: _Shadow) -> list[_Shadow]:
        if owner.chain is None:
            effects = self._read(owner.origin, "effects") if owner.origin else None
            count = len(effects) if isinstance(effects, list) else 0
            owner.chain = [_Shadow(f"{owner.origin}/effects/{i}") for i in range(count)]
        return owner.chain

    def _find(self, path: str) -> _Shadow:
        shadow, names = self._root, path.split("/") if path else []
        while names:
            name = names.pop(0)
            if name == "effects" and len(names) == 1 and names[0].isdecimal():
                return self._chain(shadow)[int(names[0])]
            if name not in shadow.children and shadow.origin is not None:
                shadow.children[name] = _Shadow(f"{shadow.origin}/{name}".lstrip("/"))
            child = shadow.children[name]
            if child is None:
                raise KeyError(name)
            if child.is_from_file:
                raise _NotLoaded(f"{path}: its file is not loaded until the batch is sent; "
                                 "in a loop of frames, call flush() first")
            shadow = child
        return shadow

    def _put(self, path: str, shadow: _Shadow | None) -> None:
        parent, _, name = path.rpartition("/")
        if parent.endswith("/effects") and name.isdecimal():
            chain = self._chain(self._find(parent.rpartition("/")[0]))
            chain[int(name):int(name) + 1] = [shadow] if shadow else []
        else:
            self._find(parent).children[name] = shadow

    def children(self, path: str) -> list[tuple[str, str]]:
        """The name and type of each."""
        shadow = self._find(path)
        known = self._read(shadow.origin, "children") if shadow.origin else ()
        types = {child["name"]: child["type"] for child in (() if known is UNSET else known)}
        for name, child in shadow.children.items():
            if child is None:
                types.pop(name, None)
            elif child.origin is None:
                types[name] = child.values.get("type")
        return list(types.items())

    def _set_many(self, params: Json) -> None:
        lists = dict(params)
        parent, names = lists.pop("parent"), lists.pop("names", None)
        if names is None:
            names = [name for name, kind in self.children(parent) if not kind.startswith("camera")]
        for index, name in enumerate(names):
            self._find(f"{parent}/{name}").update({key: lists[key][index] for key in lists})
