"""Turns the service's replies into the types of results.py."""

from collections.abc import Iterable

from . import results
from .values import Message, decode, decode_members, shortest


def status(wire: Message) -> results.Status:
    return results.Status(
        tick=wire.tick,
        hash=wire.hash,
        entities=wire.entities,
        paused=wire.paused,
        speed=wire.speed,
        first_tick=wire.first_tick,
        last_tick=wire.last_tick,
        mid_tick=wire.mid_tick,
        last_system=wire.last_system or None,
        next_system=wire.next_system or None,
        hit=hit(wire.hit) if wire.HasField("hit") else None,
        fault=wire.fault or None,
    )


def hit(wire: Message) -> results.BreakpointHit:
    return results.BreakpointHit(
        wire.id, wire.expression, wire.module, wire.system, wire.explanation
    )


def reading(wire: Message, skipped: int = 0) -> results.Reading:
    return results.Reading(status(wire.status), decode_members(wire.values), skipped)


def page(wire: Message) -> results.Page:
    rows = [
        results.Row(row.row, row.entity or None, row.name or None, decode_members(row.components))
        for row in wire.rows
    ]
    return results.Page(status(wire.status), rows, wire.next if wire.HasField("next") else None)


def collider_hit(wire: Message) -> results.ColliderHit:
    return results.ColliderHit(
        collider=wire.collider,
        collider_name=wire.collider_name or None,
        body=wire.body,
        body_name=wire.body_name or None,
        point=list(wire.point),
        normal=[shortest(part) for part in wire.normal],
        distance=shortest(wire.distance),
    )


def hits(wire: Message) -> list[list[results.ColliderHit]]:
    return [[collider_hit(one) for one in result.hits] for result in wire.results]


def first_hits(wire: Message) -> list[results.ColliderHit | None]:
    return [found[0] if found else None for found in hits(wire)]


def change(wire: Message) -> results.Change | None:
    if not wire.changed:
        return None
    before, after = decode(wire.before), decode(wire.after)
    return results.Change(wire.tick, wire.module, wire.system, before, after)


def breakpoints(wire: Message) -> list[results.Breakpoint]:
    return [results.Breakpoint(one.id, one.expression, one.hits) for one in wire.breakpoints]


def fields(wires: Iterable[Message]) -> dict[str, results.Field]:
    return {
        one.name: results.Field(
            one.type, decode(one.default_value), one.range or None, fields(one.fields)
        )
        for one in wires
    }


def schema(wire: Message) -> results.Schema:
    tables = {
        one.name: results.Table(one.kind, one.local, one.rows, one.row_bytes, fields(one.fields))
        for one in wire.tables
    }
    return results.Schema(tables, list(wire.actions))


def module(wire: Message) -> results.Module:
    systems = [results.System(system.name, system.phase) for system in wire.systems]
    commands = {
        one.name: results.Command(
            one.help, one.journalled, fields(one.arguments), fields(one.result)
        )
        for one in wire.commands
    }
    return results.Module(
        wire.version, wire.behaviour, wire.kind, list(wire.provides), systems, commands
    )


def profile(wire: Message) -> results.Profile:
    zones = {
        zone.name: results.Zone(zone.calls, zone.nanoseconds, zone.longest_nanoseconds)
        for zone in wire.zones
    }
    spans = [
        results.Span(wire.zones[span.zone].name, span.start_nanoseconds, span.nanoseconds)
        for span in wire.spans
    ]
    return results.Profile(zones, spans)


def probed_row(wire: Message) -> results.ProbedRow:
    return results.ProbedRow(wire.row, wire.entity or None, wire.label, decode(wire.value))
