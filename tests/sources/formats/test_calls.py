"""MAFs, and the long and wide matrices of cBioPortal and MaxQuant."""

import numpy as np
import pytest

from oncoprior.cohort.samples import read_samples
from oncoprior.errors import InputError

MAF = "Hugo_Symbol | Tumor_Sample_Barcode | Variant_Classification | Mutation_Status | Note"
LONG = "Hugo_Symbol | Sample_Id | Value"


def mutated(table):
    values = table.values[["TP53", "ESR1"]]
    assert values.isin([0, 1]).all(axis=None)
    return {sample: list(values.columns[row > 0]) for sample, row in values.iterrows()}


def test_only_somatic_changes_to_a_protein_count(read, write):
    write("case_lists/cases_sequenced.txt", "stable_id: x_sequenced", "case_list_ids: A | F")
    rows = [
        'TP53 | A | Missense_Mutation | Somatic | "unclosed',
        "TP53 | A | Frame_Shift_Del | Somatic | ",
        "ESR1 | A | Silent | Somatic | ",
        MAF,
        "ESR1 | B | splice_donor_variant,intron_variant |  | ",
        "TP53 | C | 3'UTR | Somatic | ",
        "TP53 | C | Splice_Region | Somatic | ",
        "TP53 | D | Nonsense_Mutation | Germline | ",
    ]
    path = write("data_mutations.txt", "#Sequenced_Samples: A E", MAF, *rows)
    assert mutated(read(path)) == {"A": ["TP53"], "B": ["ESR1"], "C": [], "D": [], "E": [], "F": []}


def test_a_folder_of_mafs_keeps_the_tumour_without_calls(read, write, tmp_path):
    write("download/1/a.maf.gz", MAF, "TP53 | a-uuid | In_Frame_Ins |  | ", "ESR1 | a-uuid | Splice_Site |  | ")
    write("download/2/b.maf.gz", "#version gdc-1.0.0", MAF)
    write(
        "gdc_sample_sheet.2025-01-01.tsv",
        "File ID | File Name | Case ID | Sample ID | Sample Type",
        "1 | a.maf.gz | A, A | A-n, A-t | Blood Derived Normal, Primary Tumor",
        "2 | b.maf.gz | B, B | B-t, B-n | Primary Tumor, Blood Derived Normal",
    )
    assert mutated(read(tmp_path / "download")) == {"A-t": ["TP53", "ESR1"], "B-t": []}


def test_a_maf_is_nothing_but_mutations(read, write):
    path = write("calls.maf", MAF, "TP53 | A | Missense_Mutation |  | ", "ESR1 | B | Nonstop_Mutation |  | ")
    with pytest.raises(InputError, match=r"is a MAF.*set kind to mutation"):
        read(path, kind="expression")
    with pytest.raises(InputError, match="give it as a table of the kind mutation"):
        read_samples([path])
    assert mutated(read(path, kind="mutation")) == {"A": ["TP53"], "B": ["ESR1"]}


def test_unknown_classes_are_not_taken_for_silent(read, write):
    with pytest.raises(InputError, match="'SNP'"):
        read(write("calls.maf", MAF, "TP53 | A | SNP |  | "))


@pytest.mark.parametrize(("last", "absent"), [(2, 0), (0, np.nan)])
def test_an_absent_pair_is_normal_only_in_a_list_of_changes(read, write, last, absent):
    values = read(write("long.txt", LONG, "TP53 | A | -2", f"ESR1 | B | {last}")).values
    np.testing.assert_array_equal(values, [[-2, absent], [absent, last]])


def test_a_pair_with_two_values_is_refused(read, write):
    with pytest.raises(InputError, match="two values for TP53 in sample 'A'"):
        read(write("long.txt", LONG, "TP53 | A | -2", "TP53 | A | 1"))


def test_a_meta_file_says_what_a_matrix_holds(read, write):
    path = write("data_x.txt", "Hugo_Symbol | Entrez_Gene_Id | A | B", " | 7157 | 2 | NA", "ESR1 | 2099 | 0 | -1")
    write("meta_x.txt", "genetic_alteration_type: COPY_NUMBER_ALTERATION", "datatype: DISCRETE")
    with pytest.raises(InputError, match="set kind to copy_number"):
        read(path, kind="expression")
    table = read(path)
    assert (list(table.values), table.inferred["scale"]) == (["TP53", "ESR1"], "none")
    np.testing.assert_array_equal(table.values, [[2, 0], [np.nan, -1]])


def test_a_phosphorylated_site_is_not_averaged_with_its_protein(read, write):
    path = write("data_rppa.txt", "Composite.Element.REF | A", "AKT1|Akt | 1.5", "AKT1|Akt_pS473 | -1", "TP53|p53 | 0")
    assert read(path, kind="protein").values.loc["A"].to_dict() == {"AKT1": 1.5, "AKT1_AKT_PS473": -1, "TP53": 0}


def test_maxquant_without_lfq_gives_each_experiments_reporters(read, write):
    path = write(
        "proteinGroups.txt",
        "Protein.IDs | Fasta.headers | Reporter.intensity.corrected.1 | Reporter.intensity.corrected.1.A | "
        "Intensity.A | Only.identified.by.site",
        "sp|P04637|P53_HUMAN | p53 GN=TP53 PE=1 | 9 | 1023 | 9 | ",
        "P03372 | GN=ESR1 | 9 | 1023 | 9 | +",
        "REV__P03372 |  | 9 | 1023 | 9 | ",
    )
    assert read(path).values.to_dict() == {"TP53": {"1.A": 10}}
