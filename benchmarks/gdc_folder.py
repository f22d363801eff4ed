"""A GDC download of 1,000 samples, each a simulated file of STAR counts with 60,660 genes."""

import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv as arrow_csv

from benchmarks.cohorts import HGNC, LIBRARY, NETWORK
from benchmarks.commands import command
from benchmarks.timing import Result

SAMPLES, GENES = 1000, 60_660
_COUNTS = ("unstranded", "stranded_first", "stranded_second")
_RATES = ("tpm_unstranded", "fpkm_unstranded", "fpkm_uq_unstranded")


def run(data: Path) -> Iterator[Result]:
    data = data.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        download, sheet = write_download(data, Path(scratch))
        study, size = Path(scratch, "study"), sum(file.stat().st_size for file in download.glob("*/*"))
        cohort = ["--table", f"rna={download}", "--samples", sheet, "--label", "Project ID"]
        local = ["--network", data / NETWORK, "--gene-names", data / HGNC, "--gene-sets", data / LIBRARY]
        case = f"GDC folder, {SAMPLES:,} files of {GENES:,} genes (simulated, {size / 1e9:.1f} GB)"
        yield command(f"oncoprior init; {case}", "init", study, *cohort, *local)
        yield command(f"oncoprior check; {case}", "check", study)


def write_download(data: Path, folder: Path) -> tuple[Path, Path]:
    random = np.random.default_rng(0)
    known = pd.read_csv(data / HGNC, sep="\t", dtype=str).dropna(subset="ensembl_gene_id")
    known = known.drop_duplicates("ensembl_gene_id")
    unnamed = [f"ENSG9{number:010}" for number in range(GENES - len(known))]
    genes = {
        "gene_id": pa.array([f"{gene}.7" for gene in (*known["ensembl_gene_id"], *unnamed)]),
        "gene_name": pa.array([*known["symbol"], *(f"AC{number:06}.1" for number in range(len(unnamed)))]),
        "gene_type": pa.array(["protein_coding"] * GENES),
    }
    top = "# gene-model: GENCODE v36\n" + "\t".join([*genes, *_COUNTS, *_RATES]) + "\n"
    top += "".join(f"N_{name}\t\t\t9\t9\t9\t\t\t\n" for name in ("unmapped", "multimapping", "noFeature", "ambiguous"))
    means, rows = random.lognormal(2, 3, GENES), []
    for number in range(SAMPLES):
        counts = random.poisson(means * random.lognormal(0, 0.5, GENES))
        rates = (counts / 31).round(4)
        table = pa.table(genes | dict.fromkeys(_COUNTS, counts) | dict.fromkeys(_RATES, rates))
        file_id, stem = (str(uuid.UUID(bytes=random.bytes(16))) for _ in range(2))
        path = folder / "download" / file_id / f"{stem}.rna_seq.augmented_star_gene_counts.tsv"
        path.parent.mkdir(parents=True)
        with path.open("wb") as file:
            file.write(top.encode())
            arrow_csv.write_csv(
                table, file, arrow_csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
            )
        case = f"TCGA-ZZ-{number:04}"
        rows.append([file_id, path.name, f"TCGA-{'AB'[number % 2]}", case, f"{case}-01A", "Primary Tumor"])
    sheet = folder / "gdc_sample_sheet.tsv"
    titles = ["File ID", "File Name", "Project ID", "Case ID", "Sample ID", "Sample Type"]
    pd.DataFrame(rows, columns=titles).to_csv(sheet, sep="\t", index=False)
    return folder / "download", sheet
