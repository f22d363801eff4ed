"""Progress through a network's genes."""

from collections.abc import Iterator

from tqdm import tqdm

_BATCH = 128


def gene_bar(total: int, step: str, show: bool) -> tqdm:
    return tqdm(total=total, desc=step, unit=" genes", disable=not show)


def gene_batches(total: int, step: str, show: bool) -> Iterator[tuple[int, int]]:
    """Ranges of genes for a kernel, short enough for the bar to move and for Ctrl-C to be heard."""
    with gene_bar(total, step, show) as bar:
        for first in range(0, total, _BATCH):
            last = min(first + _BATCH, total)
            yield first, last
            bar.update(last - first)
