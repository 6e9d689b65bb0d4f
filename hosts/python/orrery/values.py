"""Plain Python values to and from orrery.v1.Value."""

import numbers
import os
import struct
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

# None, bool, int, float or str, or a list or dict of them. Which one depends on the path, which a
# type checker cannot follow, so as with json.loads it is Any.
Value: TypeAlias = Any

# An instance of a class that is built at run time; see protocol.py.
Message: TypeAlias = Any


def shortest(single: float) -> float:
    """The shortest decimal that is the same 32-bit float, so that a field set to 0.3 reads 0.3."""
    bits = struct.pack("f", single)
    for digits in range(1, 10):
        candidate = float(f"{single:.{digits}g}")
        if abs(candidate) <= 3.4028235e38 and struct.pack("f", candidate) == bits:
            return candidate
    return single


def decode(wire: Message) -> Value:
    match kind := wire.WhichOneof("kind"):
        case None:
            return None
        case "single":
            return shortest(wire.single)
        case "list":
            return [decode(item) for item in wire.list.items]
        case "table":
            return decode_members(wire.table.members)
        case _:
            return getattr(wire, kind)


def decode_members(members: Iterable[Message]) -> dict[str, Value]:
    return {member.name: decode(member.value) for member in members}


def encode(value: object) -> dict[str, object]:
    """The fields of an orrery.v1.Value. Any iterable is a list, so tuples and arrays will do."""
    match value:
        case None:
            return {}
        case bool():
            return {"boolean": value}
        case numbers.Integral():
            return {"integer" if int(value) < 2**63 else "natural": int(value)}
        case numbers.Real():
            return {"number": float(value)}
        case str() | os.PathLike():
            return {"text": os.fspath(value)}
        case Mapping():
            members = [{"name": name, "value": encode(item)} for name, item in value.items()]
            return {"table": {"members": members}}
    if isinstance(value, Iterable):
        return {"list": {"items": [encode(item) for item in value]}}
    raise TypeError(f"a world cannot hold a {type(value).__name__}")


def assignments(values: Mapping[str, object]) -> list[dict[str, object]]:
    return [{"path": path, "value": encode(value)} for path, value in values.items()]
