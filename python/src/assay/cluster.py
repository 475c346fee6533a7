"""Spreads a replay over the workers of a Dask cluster."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
from distributed import Client

from assay.replay import InputError, NoBlocksError, Replay


def table(client: Client, replay: Replay, dataset: str) -> pa.Table:
    """The same as `replay.table(dataset)`."""
    return tables(client, replay, [dataset])[dataset]


def tables(client: Client, replay: Replay, datasets: Sequence[str]) -> dict[str, pa.Table]:
    """The same as `replay.tables(datasets)`, with one task for each chunk of blocks.

    Each worker needs the program and this package, and must reach the source. A task has no effect
    but its own files, so Dask can run it again when a worker dies.
    """
    futures = client.map(_run, split(replay), datasets=list(datasets), pure=False)
    try:
        parts = [part for part in client.gather(futures) if part is not None]
    finally:
        client.cancel(futures)
    if not parts:
        raise NoBlocksError("the source has none of the blocks that were asked for")
    return {dataset: pa.concat_tables(part[dataset] for part in parts) for dataset in datasets}


def split(replay: Replay) -> list[Replay]:
    """Cuts where the program ends its files, so that no two tasks write the same one."""
    if replay.blocks is None or replay.blocks[0] > replay.blocks[1] or replay.chunk < 1:
        raise InputError("a cluster needs `blocks=(first, last)`, and a `chunk` of at least 1")
    first, last = replay.blocks
    size = replay.chunk
    # Dask already gives each of a worker's cores a task.
    jobs = replay.jobs or 1
    return [
        replace(replay, blocks=(max(first, start), min(last, start + size - 1)), jobs=jobs)
        for start in range(first - first % size, last + 1, size)
    ]


def _run(replay: Replay, datasets: Sequence[str]) -> dict[str, pa.Table] | None:
    try:
        return replay.tables(datasets)
    except NoBlocksError:  # A folder of block files may have gaps.
        return None
