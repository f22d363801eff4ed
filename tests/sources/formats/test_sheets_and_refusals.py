import gzip
import io
import pickle
import tarfile

import numpy as np
import pandas as pd
import pytest

from oncoprior.cohort.samples import read_samples
from oncoprior.errors import InputError


def test_a_biotab_has_three_header_rows(read, write):
    path = write(
        "clinical_patient.txt",
        "bcr_patient_uuid | bcr_patient_barcode | age_at_diagnosis",
        "bcr_patient_uuid | bcr_patient_barcode | age_at_initial_pathologic_diagnosis",
        "CDE_ID: | CDE_ID:2003301 | CDE_ID:2006657",
        "u1 | TCGA-ZZ-0001 | 55",
        "u2 | TCGA-ZZ-0002 | [Not Available]",
    )
    ages = read(path, kind="features", columns=["age_at_diagnosis"]).values
    assert list(ages.index) == list(read_samples([path])[0].index) == ["TCGA-ZZ-0001", "TCGA-ZZ-0002"]
    np.testing.assert_array_equal(ages, [[55], [np.nan]])
    with pytest.raises(InputError, match="set kind to features"):
        read(path, kind="expression")


def test_the_gdcs_clinical_table_has_a_row_for_each_treatment(write):
    rows = ["u1 | C1 | 400 | Radiation", "u1 | C1 | 400 | Drug", "u2 | C2 | '-- | Drug"]
    sheet, _ = read_samples([write("clinical.tsv", "case_id | case_submitter_id | days | treatment", *rows)])
    assert sheet[["days", "treatment"]].fillna("").T.to_dict("list") == {
        "C1": ["400", "Drug, Radiation"],
        "C2": ["", "Drug"],
    }


def tar():
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("MANIFEST.txt"))
    return packed.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("start", "message"),
    [
        (b"X\n\0\0\0\3\0\4", "RDS.*readRDS"),
        (b"RDX3\nX\n", r"RData.*load\("),
        (b"\x89HDF\r\n\x1a\n", "HDF5.*read_h5ad"),
        (b"\x40\0\0\0\4\0\0\0", "CEL.*rma"),
        (b"IDAT\3\0\0\0", "IDAT.*openSesame"),
        (b"##fileformat=VCFv4.2\n#CHROM\tPOS\n1\t5\n", "VCF.*vcf2maf"),
        (b"BAM\1\0", "BAM.*featureCounts"),
        (b"@read1\nACGTN\n+\nIIIII\n", "FASTQ.*Salmon"),
        (pickle.dumps({"a": 1}), "pickle.*to_csv"),
        (tar(), "tar archive.*tar -xf"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_holds_no_table_is_named_with_its_converter(read, tmp_path, pack, start, message):
    (path := tmp_path / "data").write_bytes(pack(start))
    for reader in (read, lambda path: read_samples([path])):
        with pytest.raises(InputError, match=message):
            reader(path)


def test_a_providers_sheet_with_genes_joined_to_it_is_a_plain_table(read, cases, tmp_path):
    genes = read(cases / "nanostring-export/export.csv").values[:3]
    sheet = pd.read_csv(cases / "gdc-folder/gdc_sample_sheet.tsv", sep="\t")
    sheet.join(genes.add_prefix("rna_").reset_index(drop=True)).to_csv(tmp_path / "joined.csv", index=False)
    np.testing.assert_allclose(read(tmp_path / "joined.csv", columns="rna_*").values, genes, rtol=1e-6)
