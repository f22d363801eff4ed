"""Files that are often given but hold no table of genes, each with the step that makes one."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from oncoprior.errors import InputError
from oncoprior.sources.formats.base import Source
from oncoprior.sources.text import magic, reading
from oncoprior.sources.workbook import split_sheet

_PACKED: dict[bytes, Callable[[Path], IO[Any] | gzip.GzipFile]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_COUNT = "count its reads by gene with featureCounts, and give that table"
# The first bytes, after unpacking; what the file is; and what to do.
_SIGNATURES = [
    (
        rb"[XAB]\n\0\0\0[\x02\x03]",
        "an RDS file of R",
        "in R, run write.csv(readRDS(FILE), 'table.csv'), with assay() or exprs() around a Bioconductor object",
    ),
    (rb"RD[XAB][23]\n", "an RData file of R", "in R, run print(load(FILE)) and then write.csv(OBJECT, 'table.csv')"),
    (
        rb"\x89HDF\r\n",
        "an HDF5 file",
        "save its matrix as CSV: anndata.read_h5ad(FILE).to_df().to_csv('table.csv') for h5ad, or kallisto h5dump",
    ),
    (
        rb"\[CEL\]|\x40\0\0\0\x04\0\0\0|\x3b\x01\0\0\0",
        "an Affymetrix CEL file",
        "in R, run write.csv(Biobase::exprs(oligo::rma(oligo::read.celfiles(FILES))), 'table.csv'), and give that "
        "with the platform's table as probes",
    ),
    (
        rb"IDAT[\x01-\x03]\0",
        "an Illumina IDAT file",
        "in R, run write.csv(sesame::openSesame(FOLDER), 'table.csv') for methylation, or use limma::read.idat for "
        "expression, and give the table with the array's manifest as probes",
    ),
    (
        rb"##fileformat=VCF|BCF\x02",
        "a VCF of variants",
        "convert it with vcf2maf, and give the MAF as the kind mutation",
    ),
    (rb"BAM\x01|CRAM[\x01-\x04]|@(HD\tVN|SQ\tSN):", "a file of aligned reads (BAM, SAM or CRAM)", _COUNT),
    (
        rb"@.*\n[ACGTN]+\r?(\n\+|$)",
        "a FASTQ file of reads",
        "quantify each sample with Salmon or kallisto, and give the folder of their results",
    ),
    (
        rb"%%MatrixMarket",
        "a Matrix Market file, which has no names",
        "read it with scipy.io.mmread, add its genes and samples, and save it as CSV",
    ),
    (rb"ARROW1|FEA1", "a Feather file", "run pandas.read_feather(FILE).to_parquet('table.parquet')"),
    (rb"\x80[\x02-\x05][\x95c]", "a Python pickle", "save the data frame in it with to_csv('table.csv')"),
    (rb"\x93NUMPY", "a NumPy array, which has no names", "put it in a data frame with names, and save that as CSV"),
    (rb"\^(DATABASE|SERIES) = ", "a GEO SOFT file", "give the series matrix of the same series, and this as probes"),
    (rb"(?s:.{257})ustar[\0 ]", "a tar archive", "unpack it with tar -xf, and give the folder or a file from it"),
]
_SEGMENT_MEANS = ("seg.mean", "Segment_Mean", "Seg.CN", "Mean_Log2_Copy_Ratio", "Major_Copy_Number")


class NotATable(InputError):
    """A file of a known format that must first be converted."""


def refuse_by_signature(path: Path) -> None:
    start, named = magic(path), split_sheet(path)[0]
    opener = next((opener for mark, opener in _PACKED.items() if start.startswith(mark)), None)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # workbooks, whose name may go on with a sheet's
        return
    with reading(path), opener(named) if opener else named.open("rb") as file:
        top = file.read(512)
    for signature, what, advice in _SIGNATURES:
        if re.match(signature, top):
            raise NotATable(f"{path} is {what}, not a table; {advice}.")


def refuse_by_columns(source: Source) -> None:
    if source.has_any(*_SEGMENT_MEANS) and source.has_any("chrom", "Chromosome", "chr", "contig"):
        raise NotATable(
            f"{source.path} is a SEG file of copy-number segments, not a table of genes; run GISTIC 2 on it, and give "
            "its all_thresholded.by_genes.txt as the kind copy_number."
        )
