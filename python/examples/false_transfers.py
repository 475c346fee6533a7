"""Plots how many ERC-20 transfers had logs that disagree with the balances, block by block.

python false_transfers.py PICTURE SOURCE [--blocks FROM:TO and other options of `assay replay`]
"""

import sys
from collections import Counter

import pyarrow as pa
from matplotlib.figure import Figure

import assay


def transactions_by_block(table: pa.Table) -> Counter[int]:
    rows = table.select(["block_number", "transaction_index"]).to_pylist()
    return Counter(block for block, _ in {tuple(row.values()) for row in rows})


def main(picture: str, source: str, *options: str) -> None:
    tables = assay.Replay(source, options=options).tables(["erc20_transfers", "false_transfers"])
    with_transfers = transactions_by_block(tables["erc20_transfers"])
    with_lies = transactions_by_block(tables["false_transfers"])
    blocks = sorted(with_transfers)
    places = range(len(blocks))

    figure = Figure(figsize=(10, 4), layout="constrained")
    axes = figure.subplots()
    axes.bar(places, [with_transfers[b] for b in blocks], color="#c3ccd6", label="logs agree")
    axes.bar(places, [with_lies[b] for b in blocks], color="#c0392b", label="logs disagree")
    labelled = places[:: max(1, len(blocks) // 8)]
    axes.set_xticks(labelled, [f"{blocks[place]:,}" for place in labelled])
    axes.set(xlabel="Blocks with token transfers, in order", ylabel="Transactions")
    share = f"{with_lies.total():,} of {with_transfers.total():,}"
    axes.set_title(f"In {share} token transactions, the logs disagree with the balances")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(picture, dpi=120)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
