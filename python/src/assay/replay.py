"""Runs `assay replay`, and reads the files that it writes."""

import itertools
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

FORMAT_VERSION = b"1"
NO_BLOCKS = "none of the block files lies within --blocks"

Place = str | os.PathLike[str]


class AssayError(Exception):
    """The program could not be run, or did not finish."""


class InputError(AssayError):
    """It refused its input."""


class NoBlocksError(InputError):
    """The range and the source have no block in common."""


class VerificationError(AssayError):
    """Some blocks did not match their headers. `blocks` has the program's report of each."""

    def __init__(self, blocks: list[dict[str, Any]]) -> None:
        super().__init__(blocks)
        self.blocks = blocks

    def __str__(self) -> str:
        return f"{len(self.blocks)} of the blocks did not verify; the first: {self.blocks[0]}"


@dataclass(frozen=True)
class Replay:
    """What to replay, and how. The fields are the options of `assay replay`."""

    # A node's URL may hold a key, and Dask logs the arguments of a task that fails.
    source: Place | Sequence[Place] = field(repr=False)
    _: KW_ONLY
    #: The first and the last, both included.
    blocks: tuple[int, int] | None = None
    where: str | None = None
    calls: str | Sequence[str] = ()
    overrides: Mapping[str, Place] = field(default_factory=dict)
    #: Keeps the Parquet files, so that no block is replayed twice.
    out: Place | None = None
    chunk: int = 1000
    jobs: int | None = None
    #: Any others, such as ["--fork", "cancun"].
    options: Sequence[str] = field(default=(), repr=False)
    program: Place = "assay"

    def table(self, dataset: str) -> pa.Table:
        """One dataset, in the order of the chain."""
        return self.tables([dataset])[dataset]

    def tables(self, datasets: Sequence[str]) -> dict[str, pa.Table]:
        """Several datasets from one replay."""
        with tempfile.TemporaryDirectory(prefix="assay-") as scratch:
            folder = Path(self.out or scratch)
            self._run(datasets, folder)
            return {dataset: self._read(dataset, folder) for dataset in datasets}

    def _command(self, datasets: Sequence[str], folder: Path) -> list[Place]:
        calls = [self.calls] if isinstance(self.calls, str) else self.calls
        sources = [self.source] if isinstance(self.source, str | os.PathLike) else self.source
        flags = [
            *(("dataset", dataset) for dataset in datasets),
            *(("call", call) for call in calls),
            *(("override", f"{address}={code}") for address, code in self.overrides.items()),
            ("blocks", self.blocks and f"{self.blocks[0]}:{self.blocks[1]}"),
            ("where", self.where),
            ("jobs", self.jobs),
            ("chunk", self.chunk),
            ("out", folder),
            ("format", "parquet"),
        ]
        given = [f"--{name}={value}" for name, value in flags if value not in (None, "")]
        return [self.program, "replay", "--json", *given, *self.options, "--", *sources]

    def _run(self, datasets: Sequence[str], folder: Path) -> None:
        try:
            done = subprocess.run(
                self._command(datasets, folder), stdin=subprocess.DEVNULL, capture_output=True
            )
        except OSError as error:
            advice = "put it on the PATH, or name it with `program`"
            raise AssayError(f"cannot run {self.program}: {error.strerror}; {advice}") from None
        message = done.stderr.decode(errors="replace").strip().removeprefix("error: ")
        if done.returncode == 1:
            blocks = json.loads(done.stdout)["blocks"]
            raise VerificationError([block for block in blocks if not block["ok"]])
        if done.returncode == 2:
            raise (NoBlocksError if NO_BLOCKS in message else InputError)(message)
        if done.returncode != 0:
            raise AssayError(f"assay ended with status {done.returncode}: {message}")

    def _read(self, dataset: str, folder: Path) -> pa.Table:
        name = f"shadow_{dataset}" if self.overrides else dataset
        first, last = self.blocks or (0, 2**32 - 1)
        pattern = re.compile(rf"\w+__{re.escape(name)}__(\d+)_to_(\d+)\.parquet")
        matches = (pattern.fullmatch(file.name) for file in folder.iterdir())
        named = sorted((int(match[1]), int(match[2]), match[0]) for match in matches if match)
        files = [(low, high, file) for low, high, file in named if low <= last and first <= high]
        if not files:
            raise NoBlocksError("the source has none of the blocks that were asked for")
        parts = []
        # Filtering and sorting each copy the rows, so neither is done without need.
        for low, high, file in files:
            part = _read_file(folder / file)
            if low < first or last < high:
                number = pc.field("block_number")
                part = part.filter((number >= first) & (number <= last))
            parts.append(part)
        table = pa.concat_tables(parts)
        # A later run may fill a file's gaps. The sort is stable, so a block's rows stay in order.
        interleave = any(earlier[1] >= later[0] for earlier, later in itertools.pairwise(files))
        return table.sort_by("block_number") if interleave else table


def _read_file(file: Path) -> pa.Table:
    with pq.ParquetFile(file) as parquet:
        if (parquet.metadata.metadata or {}).get(b"assay.version") != FORMAT_VERSION:
            raise AssayError(f"{file} is in a version of the format that this package cannot read")
        return parquet.read()


def integers(table: pa.Table, column: str) -> list[int | None]:
    """The exact values of a 256-bit column, such as "value" or "profit"."""
    name = column if column in table.column_names else f"{column}_string"

    def convert(cell: Any) -> int | None:
        if isinstance(cell, bytes):
            return int.from_bytes(cell, "big")
        return None if cell is None else int(cell)

    return [convert(cell) for cell in table[name].to_pylist()]
