"""Steps, inspects and rewinds worlds of the Orrery engine.

    with orrery.start("drop.toml") as host:
        host.step(240)
        assert host["ball/transform.position.y"] < 1
        host.seek(0)

`start` runs a host of one's own, and `connect` reaches one that is running.
"""

from .client import Client, Watch, connect
from .errors import (
    Fault,
    InvalidRequest,
    NotFound,
    OrreryError,
    ReadOnly,
    StartFailed,
    Timeout,
    Unauthenticated,
    Unreachable,
)
from .host import Host, start
from .queries import Ray, Shape
from .results import (
    Breakpoint,
    BreakpointHit,
    Change,
    ColliderHit,
    Command,
    Field,
    Module,
    Page,
    ProbedRow,
    Profile,
    Reading,
    Row,
    Schema,
    Span,
    Status,
    System,
    Table,
    Zone,
)
from .values import Value

__all__ = [
    "Breakpoint",
    "BreakpointHit",
    "Change",
    "Client",
    "ColliderHit",
    "Command",
    "Fault",
    "Field",
    "Host",
    "InvalidRequest",
    "Module",
    "NotFound",
    "OrreryError",
    "Page",
    "ProbedRow",
    "Profile",
    "Ray",
    "ReadOnly",
    "Reading",
    "Row",
    "Schema",
    "Shape",
    "Span",
    "StartFailed",
    "Status",
    "System",
    "Table",
    "Timeout",
    "Unauthenticated",
    "Unreachable",
    "Value",
    "Watch",
    "Zone",
    "connect",
    "start",
]
