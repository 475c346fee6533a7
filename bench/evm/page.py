"""Tables and the chart, and their places in docs/performance.md."""

import re
import statistics
import sys
from collections.abc import Iterable, Sequence

from sides import ROOT, Timing

PAGE = ROOT / "docs" / "performance.md"
CHART = PAGE.with_suffix(".svg")


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> str:
    """In Markdown. The first `words` columns are text, and the others numbers."""
    rule = ["---"] * words + ["--:"] * (len(heads) - words)
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, rule, *rows])


def mean_ratio(timings: Iterable[Timing]) -> float:
    return statistics.geometric_mean(timing.ratio for timing in timings)


def ratio_cells(timings: list[Timing]) -> list[str]:
    """For all the blocks, the even ones, the odd ones, and the worst one."""
    halves = [[each for each in timings if int(each.case.name) % 2 == odd] for odd in (0, 1)]
    means = [f"{mean_ratio(part):.2f}" if part else "" for part in [timings, *halves]]
    return [*means, f"{min(timing.ratio for timing in timings):.2f}"]


def speed_cells(timings: list[Timing]) -> list[str]:
    """Mgas/s of assay and of revm: the median block, then all the gas over all the time."""
    gas = [timing.case.gas for timing in timings]
    times = [[timing.assay for timing in timings], [timing.peer for timing in timings]]
    medians = [statistics.median(g / t for g, t in zip(gas, side, strict=True)) for side in times]
    totals = [sum(gas) / sum(side) for side in times]
    return [f"{1e3 * speed:,.0f}" for speed in medians + totals]


def blocks_table(subject: str, rows: dict[str, list[Timing]]) -> str:
    heads = [subject, "Ratio", "Even blocks", "Odd blocks", "Least"]
    heads += [f"{side}, {kind}" for kind in ("median", "aggregate") for side in ("assay", "revm")]
    cells = ([name, *ratio_cells(each), *speed_cells(each)] for name, each in rows.items())
    return table(heads, cells)


def chart(timings: list[Timing]) -> str:
    """Mgas/s of each block, oldest first."""
    left, top, width, height, step = 60, 50, 680, 240, 2000
    speeds = [[1e3 * each.case.gas / time for time in (each.assay, each.peer)] for each in timings]
    ceiling = (int(max(map(max, speeds))) // step + 1) * step
    colours = {"assay": "#0969da", "revm": "#bc4c00"}

    def y_of(speed: float) -> int:
        return round(top + height * (1 - speed / ceiling))

    def text(x: int, y: int, words: str, anchor: str = "start", colour: str = "#1f2328") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 330"',
        ' font-family="sans-serif" font-size="13">',
        '<rect width="760" height="330" fill="white"/>',
        text(left, 25, "Mgas/s of each post-Merge block (execution, one thread)"),
    ]
    for index, (side, colour) in enumerate(colours.items()):
        parts.append(text(left + width - 130 + 70 * index, 25, f"● {side}", colour=colour))
    for level in range(0, ceiling + 1, step):
        parts.append(f'<path d="M{left} {y_of(level)}h{width}" stroke="#d0d7de"/>')
        parts.append(text(left - 8, y_of(level) + 4, f"{level:,}", "end"))
    for index, pair in enumerate(speeds):
        x = round(left + width * (index + 0.5) / len(speeds))
        parts.append(f'<path d="M{x} {y_of(pair[0])}V{y_of(pair[1])}" stroke="#8c959f"/>')
        for colour, speed in zip(colours.values(), pair, strict=True):
            parts.append(f'<circle cx="{x}" cy="{y_of(speed)}" r="4" fill="{colour}"/>')
    parts.append(text(left, top + height + 22, f"block {timings[0].case.name}"))
    parts.append(text(left + width, top + height + 22, f"block {timings[-1].case.name}", "end"))
    return "\n".join([*parts, "</svg>\n"])


def write(sections: dict[str, str]) -> None:
    """Puts each between `<!-- NAME -->` and the next `<!-- end -->`."""
    page = PAGE.read_text()
    for name, content in sections.items():
        found = re.search(f"<!-- {name} -->\n(.*?)<!-- end -->", page, re.DOTALL)
        if found is None:
            sys.exit(f"bench: {PAGE} has no place for `{name}`")
        page = f"{page[: found.start(1)]}\n{content}\n\n{page[found.end(1) :]}"
    PAGE.write_text(page)
