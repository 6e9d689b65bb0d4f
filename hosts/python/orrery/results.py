"""What the calls return. Where the service says "none" with an empty string, these hold None."""

from dataclasses import dataclass

from .values import Value


@dataclass(frozen=True)
class BreakpointHit:
    """A breakpoint that became true, and the system after which it did."""

    id: int
    expression: str
    module: str
    system: str
    explanation: str


@dataclass(frozen=True)
class Status:
    tick: int
    hash: str
    entities: int
    paused: bool
    speed: float
    first_tick: int
    last_tick: int
    mid_tick: bool
    last_system: str | None
    next_system: str | None
    hit: BreakpointHit | None
    fault: str | None


@dataclass(frozen=True)
class Reading:
    """Values of one tick, by path. In a watch, `skipped` counts the updates lost just before."""

    status: Status
    values: dict[str, Value]
    skipped: int = 0

    def __getitem__(self, path: str) -> Value:
        return self.values[path]


@dataclass(frozen=True)
class Row:
    row: int
    entity: str | None
    name: str | None
    components: dict[str, Value]

    def __getitem__(self, component: str) -> Value:
        return self.components[component]


@dataclass(frozen=True)
class Page:
    """Rows of one tick. `next` is where the following page starts, or None after the last."""

    status: Status
    rows: list[Row]
    next: int | None


@dataclass(frozen=True)
class ColliderHit:
    """`distance` is how far a cast went; for an overlap it is the gap, negative if they overlap."""

    collider: str
    collider_name: str | None
    body: str
    body_name: str | None
    point: list[float]
    normal: list[float]
    distance: float


@dataclass(frozen=True)
class Change:
    """For an edit the module is "journal", and the system "set", "spawn", "despawn" or "input"."""

    tick: int
    module: str
    system: str
    before: Value
    after: Value


@dataclass(frozen=True)
class Breakpoint:
    id: int
    expression: str
    hits: int


@dataclass(frozen=True)
class Field:
    type: str
    default: Value
    range: str | None
    fields: dict[str, "Field"]


@dataclass(frozen=True)
class Table:
    kind: str
    local: bool
    rows: int
    row_bytes: int
    fields: dict[str, Field]


@dataclass(frozen=True)
class Schema:
    tables: dict[str, Table]
    actions: list[str]


@dataclass(frozen=True)
class System:
    name: str
    phase: str


@dataclass(frozen=True)
class Command:
    help: str
    journalled: bool
    arguments: dict[str, Field]
    result: dict[str, Field]


@dataclass(frozen=True)
class Module:
    version: str
    behaviour: int
    kind: str
    provides: list[str]
    systems: list[System]
    commands: dict[str, Command]


@dataclass(frozen=True)
class Zone:
    calls: int
    nanoseconds: int
    longest_nanoseconds: int


@dataclass(frozen=True)
class Span:
    zone: str
    start_nanoseconds: int
    nanoseconds: int


@dataclass(frozen=True)
class Profile:
    """Zones are named "MODULE.SYSTEM", or inside a system "MODULE.SYSTEM/ZONE"."""

    zones: dict[str, Zone]
    spans: list[Span]


@dataclass(frozen=True)
class ProbedRow:
    row: int
    entity: str | None
    label: str
    value: Value
