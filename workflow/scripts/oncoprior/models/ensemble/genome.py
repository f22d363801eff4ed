"""Copy number summarised along the genome, where neighbouring genes carry nearly the same value."""

import numpy as np
import pandas as pd

_GENOME = "genome"


def locate(genes: list[str], positions: pd.DataFrame) -> list[str | None]:
    """Each gene's cytoband, such as 17q12, or None."""
    known = positions.dropna(subset=["chromosome", "arm", "band"])
    band_of = known["chromosome"].astype(str) + known["arm"].astype(str) + known["band"].abs().map("{:g}".format)
    return list(map(band_of.to_dict().get, genes))


def summarise(values: np.ndarray, bands: list[str | None]) -> pd.DataFrame:
    """Samples x `region statistic`, from each sample's own values alone."""
    located = np.array([position for position, band in enumerate(bands) if band])
    band_of = pd.Series([bands[position] for position in located])
    arm_of = band_of.str.extract(r"^(.*[pq])", expand=False)
    genes = pd.DataFrame(values.T[located], copy=False)
    by_band, by_arm = genes.groupby(band_of), genes.groupby(arm_of)
    highest, lowest, measured = by_band.max(), by_band.min(), genes.notna()
    broken = highest.gt(lowest).astype(np.float32)
    # Thresholded calls run from -2 to 2; rounding extends the shares to continuous values.
    level = genes.round().clip(-2, 2)
    shares = {f"{_GENOME} at {call}": level.eq(call).sum() / measured.sum() for call in range(-2, 3)}
    statistics = {
        "mean": by_band.mean(),
        "highest": highest,
        "lowest": lowest,
        "amplified": level.eq(2).groupby(band_of).sum() / measured.groupby(band_of).sum(),
        "arm mean": by_arm.mean(),
        "arm spread": by_arm.std(ddof=0),
        "breaks": broken.groupby(broken.index.str.extract(r"^(.*)[pq]", expand=False).map("chr{}".format)).sum() ** 0.5,
        "share": pd.DataFrame(shares | {f"{_GENOME} broken": broken.mean()}).T ** 0.5,
    }
    return pd.concat([table.add_suffix(f" {name}", axis=0) for name, table in statistics.items()]).T.astype(np.float32)


def region_of(feature: str) -> str:
    return feature.split(" ", 1)[0]


def regions(genes: list[str], bands: list[str | None]) -> dict[str, list[str]]:
    """The genes of every band, arm and chromosome, and of the genome."""
    members: dict[str, list[str]] = {}
    for gene, band in zip(genes, bands, strict=True):
        if band:
            arm = band.rstrip("0123456789.")
            for region in (band, arm, f"chr{arm[:-1]}", _GENOME):
                members.setdefault(region, []).append(gene)
    return members
