"""Rays and shapes to ask the physics about, and their form on the wire."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from .values import assignments


@dataclass(frozen=True, kw_only=True)
class Query:
    """`distance` is how far a cast goes, 1,000 m by default, or the gap that an overlap allows.

    Only colliders whose layer shares a bit with `mask` are seen; zero means every layer. `ignore`
    is a collider, or a body with all its colliders.
    """

    distance: float | None = None
    mask: int = 0
    sensors: bool = False
    ignore: str = ""

    def wire(self) -> dict[str, object]:
        seen = {"mask": self.mask, "sensors": self.sensors, "ignore": self.ignore}
        return {"distance": self.distance, "filter": seen}


@dataclass(frozen=True)
class Ray(Query):
    origin: Iterable[float]
    direction: Iterable[float]

    def wire(self) -> dict[str, object]:
        return super().wire() | {"origin": list(self.origin), "direction": list(self.direction)}


@dataclass(frozen=True)
class Shape(Query):
    """A convex collider that is not in the world. `collider` and `transform` are as in `spawn`."""

    position: Iterable[float]
    direction: Iterable[float] = ()
    collider: Mapping[str, object] = field(default_factory=dict)
    transform: Mapping[str, object] = field(default_factory=dict)

    def wire(self) -> dict[str, object]:
        fields = {
            "collider": self.collider,
            "transform": self.transform,
            "transform.position": self.position,
        }
        return super().wire() | {"fields": assignments(fields), "direction": list(self.direction)}
