"""The calls of the inspection service, as methods."""

import codecs
import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias, TypeVar

from . import errors, replies, results
from .connection import Connection
from .queries import Ray, Shape
from .values import Message, Value, assignments

File: TypeAlias = str | os.PathLike[str]
Self = TypeVar("Self", bound="Client")

# Well below the 4 MiB at which gRPC refuses a message.
CHUNK_BYTES = 1 << 20


class Watch(Iterator[results.Reading]):
    """The values now, and again whenever one changes, until it is closed or the host ends."""

    def __init__(self, connection: Connection, paths: tuple[str, ...], timeout: float | None):
        self._connection = connection
        self._stream = connection.open_stream("Watch", {"paths": paths}, timeout)
        self._closed = False
        # Once the first update is here the host is watching, so no later change can be missed.
        self._first: results.Reading | None = self._receive()

    def __next__(self) -> results.Reading:
        first, self._first = self._first, None
        try:
            return first or self._receive()
        except errors.Unreachable:
            if self._closed:
                raise StopIteration from None
            raise

    def __enter__(self) -> "Watch":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Any thread may call it."""
        self._closed = True
        self._stream.cancel()

    def _receive(self) -> results.Reading:
        with self._connection.translating_errors():
            update = next(self._stream)
        return replies.reading(update, update.skipped)


class Client:
    """Looks at and steers one host. Threads may share it. Errors are those of errors.py."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<orrery.{type(self).__name__} at {self.address}>"

    def close(self) -> None:
        """Ends the connection, and leaves the host running."""
        self._connection.close()

    @property
    def address(self) -> str:
        return self._connection.address

    @property
    def tick(self) -> int:
        return self.status().tick

    @property
    def hash(self) -> str:
        return self.status().hash

    def status(self) -> results.Status:
        return replies.status(self._call("GetStatus"))

    def pause(self) -> results.Status:
        return replies.status(self._call("Pause"))

    def resume(self) -> results.Status:
        return replies.status(self._call("Resume"))

    def set_speed(self, speed: float) -> results.Status:
        """Sets how many simulated seconds pass for each real one."""
        return replies.status(self._call("SetSpeed", speed=speed))

    def step(self, ticks: int = 1) -> results.Status:
        """Pauses, and returns once the ticks are made or a breakpoint is hit."""
        return self._travel("Step", ticks=ticks)

    def step_systems(self, systems: int = 1) -> results.Status:
        """Runs part of a tick. Until `step` finishes it, edits and saves are refused."""
        if systems < 1:
            raise ValueError(f"the number of systems must be 1 or more, not {systems}")
        return self._travel("Step", systems=systems)

    def seek(self, tick: int, *, drop_future: bool = False) -> results.Status:
        """Pauses, and goes to a tick. Steps from there replay what was done, until an edit."""
        return self._travel("Seek", tick=tick, drop_future=drop_future)

    def back(self, ticks: int = 1, *, drop_future: bool = False) -> results.Status:
        return self._travel("Seek", back=ticks, drop_future=drop_future)

    def wait(self, timeout: float | None = None) -> results.Status:
        """Returns once the host is paused, as it is by a breakpoint."""
        seconds = self._connection.timeout if timeout is None else timeout
        return replies.status(self._connection.call("Wait", {}, seconds))

    def quit(self) -> results.Status:
        """Stops the host."""
        return replies.status(self._call("Quit"))

    def __getitem__(self, path: str) -> Value:
        return self.get(path)[path]

    def __setitem__(self, path: str, value: object) -> None:
        self.set({path: value})

    def __contains__(self, path: str) -> bool:
        try:
            self.get(path)
        except errors.NotFound:
            return False
        return True

    def get(self, *paths: str) -> results.Reading:
        """Reads several values of the same tick."""
        return replies.reading(self._call("Get", paths=paths))

    def set(self, values: Mapping[str, object]) -> results.Reading:
        """Changes all the values or none, and returns them as they were stored."""
        return replies.reading(self._call("Set", assignments=assignments(values)))

    def query(self, *components: str, where: str = "") -> list[results.Row]:
        """All rows that have the components. If the host is running, they may span ticks."""
        rows: list[results.Row] = []
        start: int | None = 0
        while start is not None:
            page = self.query_page(*components, where=where, start=start)
            rows += page.rows
            start = page.next
        return rows

    def query_page(
        self, *components: str, where: str = "", start: int = 0, limit: int = 1000
    ) -> results.Page:
        return replies.page(
            self._call("Query", components=components, where=where, start=start, limit=limit)
        )

    def cast(self, query: Ray | Shape) -> results.ColliderHit | None:
        """The first collider that a ray or a moving shape meets."""
        return (self.cast_rays([query]) if isinstance(query, Ray) else self.cast_shapes([query]))[0]

    def cast_rays(self, rays: Iterable[Ray]) -> list[results.ColliderHit | None]:
        """The first hit of each of up to 10,000 rays, all in one tick."""
        return replies.first_hits(self._call("CastRays", rays=[ray.wire() for ray in rays]))

    def cast_shapes(self, shapes: Iterable[Shape]) -> list[results.ColliderHit | None]:
        return replies.first_hits(self._call("CastShapes", shapes=[one.wire() for one in shapes]))

    def cast_through(self, ray: Ray, *, limit: int = 0) -> list[results.ColliderHit]:
        """Every collider along the ray, nearest first. A limit of zero means all."""
        return replies.hits(self._call("CastRays", rays=[ray.wire()], all=True, limit=limit))[0]

    def overlap(self, shape: Shape, *, limit: int = 0) -> list[results.ColliderHit]:
        """Every collider that the shape overlaps or is within its `distance` of, deepest first."""
        return replies.hits(self._call("Overlap", shapes=[shape.wire()], limit=limit))[0]

    def spawn(self, **components: object) -> str:
        """Makes an entity, as in `spawn(name="ball", body={})`, and returns its id."""
        return str(self._call("Spawn", components=assignments(components)).entity)

    def despawn(self, entity: str) -> results.Status:
        return replies.status(self._call("Despawn", entity=entity))

    def input(self, actions: Mapping[str, float], *, player: int = 0) -> results.Status:
        """Holds actions at these values from the next tick until they are set again."""
        listed = [{"name": name, "value": float(value)} for name, value in actions.items()]
        return replies.status(self._call("Input", actions=listed, player=player))

    def call(self, command: str, /, **arguments: object) -> results.Reading:
        """Calls a module's command, as in `call("cloth.gust", strength=3)`, for its result."""
        return replies.reading(
            self._call("Call", command=command, arguments=assignments(arguments))
        )

    def reload(self, *modules: str) -> list[str]:
        """Takes up new builds of these, and returns all the modules that were started again."""
        return list(self._call("Reload", modules=modules).restarted)

    def watch(self, *paths: str, timeout: float | None = None) -> Watch:
        """`timeout` bounds the life of the whole watch."""
        return Watch(self._connection, paths, timeout)

    def why(self, path: str) -> results.Change | None:
        """The last change to a value, or None if history holds none. The world stays as it is."""
        return replies.change(self._call("Why", path=path))

    def add_breakpoint(self, expression: str) -> results.Breakpoint:
        return replies.breakpoints(self._call("AddBreakpoint", expression=expression))[-1]

    def delete_breakpoint(self, id: int) -> None:
        self._call("DeleteBreakpoint", id=id)

    def breakpoints(self) -> list[results.Breakpoint]:
        return replies.breakpoints(self._call("ListBreakpoints"))

    def schema(self, *tables: str) -> results.Schema:
        """With no names, all tables."""
        return replies.schema(self._call("GetSchema", tables=tables))

    def modules(self) -> dict[str, results.Module]:
        """By name, in start order."""
        return {one.name: replies.module(one) for one in self._call("GetModules").modules}

    def profile(self, *, spans: bool = False) -> results.Profile:
        return replies.profile(self._call("GetProfile", spans=spans))

    def table_hashes(self) -> dict[str, int]:
        """The hash of each table that has rows: the first step in finding where worlds differ."""
        return {one.table: one.hash for one in self._probe(tables={}).tables}

    def block_hashes(self, table: str, first: int, count: int, *, width: int = 1) -> list[int]:
        """The hashes of `count` runs of `width` blocks, from block `first`. A block is 64 rows."""
        blocks = {"table": table, "first": first, "width": width, "count": count}
        return list(self._probe(blocks=blocks).blocks)

    def block_rows(self, table: str, block: int) -> list[results.ProbedRow]:
        finding = self._probe(rows={"table": table, "block": block})
        return [replies.probed_row(row) for row in finding.rows]

    def save(self) -> bytes:
        """The content of a save file."""
        return self._download("Save")

    def load(self, save: bytes) -> results.Status:
        """Pauses, and puts the world of a save in place of this one. History starts again."""
        starts = range(0, len(save) + 1, CHUNK_BYTES)
        parts = ({"data": save[start:start + CHUNK_BYTES]} for start in starts)
        return replies.status(self._connection.upload("Load", parts))

    def screenshot(self, width: int = 1280, height: int = 720) -> bytes:
        """The content of a PNG file."""
        return self._download("Screenshot", width=width, height=height)

    def _call(self, method: str, **fields: object) -> Message:
        return self._connection.call(method, fields, self._connection.timeout)

    def _probe(self, **question: object) -> Message:
        return self._call("Probe", question=question).finding

    def _travel(self, method: str, **fields: object) -> results.Status:
        """A caller that gives up on a long journey does not want the world to go on alone."""
        try:
            return replies.status(self._call(method, **fields))
        except (KeyboardInterrupt, errors.Timeout):
            with contextlib.suppress(errors.OrreryError):
                self.pause()
            raise

    def _download(self, method: str, **fields: object) -> bytes:
        chunks = self._connection.open_stream(method, fields, self._connection.timeout)
        with self._connection.translating_errors():
            return b"".join(chunk.data for chunk in chunks)


def read_text(file: File) -> str:
    """As an editor may have saved it."""
    content = Path(file).read_bytes()
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")


def open_connection(
    address: str, token: str | None, tls_ca: File | None, timeout: float | None
) -> Connection:
    trusted = None if tls_ca is None else read_text(tls_ca).encode()
    if trusted is not None and b"CERTIFICATE-----" not in trusted:
        raise ValueError(f"{tls_ca} holds no PEM certificate")
    return Connection(address, token, trusted, timeout)


def connect(
    address: str | None = None,
    *,
    token: str | None = None,
    token_file: File | None = None,
    tls_ca: File | None = None,
    timeout: float | None = None,
) -> Client:
    """Connects to a running host.

    What is left out comes from ORRERY_ADDR, ORRERY_TOKEN_FILE and ORRERY_TLS_CA, as for orrery-ctl.
    `tls_ca` is a PEM file of certificates to trust, and turns TLS on; for another machine it is
    always on. `timeout` is the most seconds that any one call may take.
    """
    if token is None and (token_file := token_file or os.environ.get("ORRERY_TOKEN_FILE")):
        token = read_text(token_file)
    address = address or os.environ.get("ORRERY_ADDR") or "127.0.0.1:7450"
    tls_ca = tls_ca or os.environ.get("ORRERY_TLS_CA") or None
    return Client(open_connection(address, token, tls_ca, timeout))
