"""What all objects have in common. The generated classes add each type's properties."""
from __future__ import annotations

import itertools
import os
from typing import (TYPE_CHECKING, Any, ClassVar, Iterable, Iterator, Mapping, Sequence, TypeVar,
                    overload)

from ._errors import Error
from ._link import Link
from ._pixels import Pixels
from ._tables import Ease
from ._tiles import TileGrid
from ._values import UNSET, Addressed, Json, given

T = TypeVar("T", bound="Object")

_CLASSES: dict[str, type[Object]] = {}
# Objects outlive a program, so its next run must not come up with the same names.
_NAME_PREFIX = os.urandom(3).hex()
_name_numbers = itertools.count(1)


def find(link: Link, path: str, kind: type[T] | None = None) -> Any:
    type_name = link.read(path, "type")
    found = _CLASSES.get(type_name, Object)
    if kind and not issubclass(found, kind):
        raise Error(f"{path} is a {type_name}, not a {kind.__name__}")
    return found(link, path)


def create(link: Link, kind: type[T], parent: str, name: str | None, properties: Json) -> T:
    if name is None:
        name = f"{kind._type}-{_NAME_PREFIX}-{next(_name_numbers)}"
    path = f"{parent}/{name}" if parent else name
    link.call("add", {"path": path, "type": kind._type, **properties})
    return kind(link, path)


class Object(Addressed):
    """A handle on what is at `path` in the daemon. Its attributes are the properties there."""

    _link: Link
    _type: ClassVar[str] = ""
    _is_node: ClassVar[bool] = False

    type: str
    """Its type's name in the protocol. This cannot change."""

    def __init_subclass__(cls) -> None:
        if "_type" in vars(cls):
            _CLASSES[cls._type] = cls

    def __init__(self, link: Link, path: str) -> None:
        object.__setattr__(self, "_link", link)
        object.__setattr__(self, "path", path)

    # Hidden from type checkers, so that they still see a misspelt name.
    if not TYPE_CHECKING:
        def __getattr__(self, name):
            if name.startswith("_") or name == "path":
                raise AttributeError(name)
            return self._link.read(self.path, name, self._type)

        def __setattr__(self, name, value):
            if name == "path":
                raise AttributeError("an object's path cannot change; add it again elsewhere")
            self._link.write(self.path, name, value, self._is_node)

    def __dir__(self) -> list[str]:
        properties = (vars(base).get("__annotations__", ()) for base in type(self).__mro__)
        return sorted({*super().__dir__(), *itertools.chain(*properties)})

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.path}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and (self._link, self.path) == (other._link, other.path)

    def __hash__(self) -> int:
        return hash(self.path)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._link, self.path)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def set(self, **properties: Any) -> None:
        """Changes several properties at once."""
        if self._link.is_gathering:
            for name, value in properties.items():
                self._link.write(self.path, name, value, self._is_node)
        else:
            self._link.call("set", {"path": self.path, **properties})

    def get(self) -> Json:
        """The type and every property as the daemon has them, without a batch's changes."""
        return self._link.call("get", {"path": self.path})

    def remove(self) -> None:
        """Removes it and all that is in it."""
        self._link.call("remove", {"path": self.path})

    def animate(self, to: Mapping[str, Any] | None = None, *, ms: float, ease: Ease = UNSET,
                from_: Mapping[str, Any] = UNSET, delay: float = UNSET, repeat: int = UNSET,
                yoyo: bool = UNSET, name: str = UNSET, **more: Any) -> None:
        """Moves properties to new values over time: `hero.animate(x=100, alpha=0, ms=500)`."""
        to, more = {**(to or {}), **more}, {}
        params = given(locals())
        self._link.call("animate", {"path": self.path, **params})


class Parent(Object):
    """A stage or a group."""

    def __getitem__(self, path: str) -> Any:
        """The object at a path from here."""
        return find(self._link, f"{self.path}/{path}")

    def __iter__(self) -> Iterator[Any]:
        return iter(self.children)

    def __contains__(self, name: str) -> bool:
        return any(name == child for child, _ in self._link.children(self.path))

    @overload
    def find(self, path: str) -> Any: ...

    @overload
    def find(self, path: str, kind: type[T]) -> T: ...

    def find(self, path: str, kind: type[T] | None = None) -> Any:
        """The same as `self[path]`, but checked to be a `kind` and typed as one."""
        return find(self._link, f"{self.path}/{path}", kind)

    @property
    def children(self) -> list[Any]:
        return [_CLASSES.get(kind, Object)(self._link, f"{self.path}/{name}")
                for name, kind in self._link.children(self.path)]

    def add(self, name: str, type: str, **properties: Any) -> Any:
        """Makes a child of any type, replacing one of that name."""
        path = f"{self.path}/{name}"
        self._link.call("add", {"path": path, "type": type, **properties})
        return _CLASSES.get(type, Object)(self._link, path)


class BaseSurface(Object):
    def present(self, pixels: Any, size: Sequence[int] | None = None, format: str | None = None, *,
                stride: int = 0, palette: Iterable[str | Sequence[int]] | None = None,
                queue: bool = False) -> None:
        """Shows a copy of a NumPy array, a pygame surface or any other buffer.

        A flat buffer needs a `size` and a `format`. With `queue`, this first waits until the last
        frame that was queued has been on screen.
        """
        self._link.present(self.path, Pixels(pixels, size, format, stride, palette), queue)


class BaseTilemap(Object):
    def grid(self, layer: str, **box: int) -> TileGrid:
        """A copy of a tile layer, or of a box as `tiles` takes it, to find tiles in at once."""
        return TileGrid(self._link, {"path": self.path, "layer": layer, **box})


class Effect(Object):
    """One of a chain. It is known by its place, so removing one renumbers those after it."""


class BaseChain:
    def __init__(self, link: Link, owner: str) -> None:
        self._link = link
        self._owner = owner

    def __len__(self) -> int:
        return len(self._link.read(self._owner, "effects") or ())

    def __iter__(self) -> Iterator[Any]:
        return iter([find(self._link, self._path_of(index)) for index in range(len(self))])

    def __delitem__(self, index: int) -> None:
        self._link.call("remove", {"path": self._path_of(index)})

    def __repr__(self) -> str:
        return repr(list(self))

    def tolist(self) -> list[Json]:
        """Each effect's type and parameters, as `effects` takes them."""
        effects: list[Json] = self._link.read(self._owner, "effects") or []
        return effects

    def clear(self) -> None:
        self._link.call("set", {"path": self._owner, "effects": []})

    def _path_of(self, index: int) -> str:
        place = index + len(self) if index < 0 else index
        if place < 0:
            raise IndexError(f"{self._owner} has no effect {index}")
        return f"{self._owner}/effects/{place}"

    def _append(self, kind: type[T], parameters: Json) -> T:
        return create(self._link, kind, f"{self._owner}/effects", str(len(self)), parameters)
