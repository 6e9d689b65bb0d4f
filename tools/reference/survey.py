"""Asks the built product what its modules declare."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import orrery

ROLES = ("state", "input", "physics", "animation", "audio", "renderer")


@dataclass(frozen=True)
class Offer:
    tables: dict[str, orrery.Table]
    commands: dict[str, orrery.Command]
    options: dict[str, orrery.Value]
    """The default of each, by path."""


class Product:
    def __init__(self, program: Path) -> None:
        self._program = program
        self._prefix = program.resolve().parent.parent

    def modules(self) -> list[str]:
        return sorted(file.stem for file in (self._prefix / "lib/orrery").glob("*.so"))

    def standard_tables(self) -> dict[str, orrery.Table]:
        """Those of an engine that has only the state subsystem."""
        with self._start(None, [f"--use={role}=none" for role in ROLES[1:]]) as host:
            return {
                name: table for name, table in host.schema().tables.items() if table.kind != "owned"
            }

    def offer_of(self, module: str, option_paths: Sequence[str]) -> Offer:
        library = self._prefix / f"lib/orrery/{module}.so"
        command = [str(self._program), "info", str(library), "--json"]
        descriptor = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

        load = f"--plugin={module}"
        for role in ROLES:
            if role != module and f"orrery.{role}/1" in descriptor["provides"]:
                load = f"--use={role}={module}"
        # An example may need the entities and the other plugins of its own scene.
        has_scene = (self._prefix / f"share/orrery/scenes/{module}.toml").exists()
        with self._start(module if has_scene else None, [load]) as host:
            tables = host.schema().tables
            return Offer(
                {table["name"]: tables[table["name"]] for table in descriptor["tables"]},
                host.modules()[module].commands,
                {path: host[path] for path in option_paths},
            )

    def _start(self, scene: str | None, options: list[str]) -> orrery.Host:
        with tempfile.TemporaryDirectory() as folder:
            empty = Path(folder, "empty.toml")
            empty.touch()
            return orrery.start(scene or empty, options=options, program=self._program)
