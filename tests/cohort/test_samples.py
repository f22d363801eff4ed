import pytest

from oncoprior.cohort.samples import match_samples, read_samples
from oncoprior.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(*texts, **settings):
        paths = [tmp_path / f"sheet{number}" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        sheet, _ = read_samples(paths, **settings)
        assert sheet.index.name == "sample"
        return {name: column.dropna().to_dict() for name, column in sheet.items()}

    return read


def test_cells_are_canonical_text(read):
    sheet = read(
        "id;class;size;code\n007;None;1,50;01\n8;NC ;2,0;4ER+\n9;-;NA;3,0\n10;[Not Available];;\nTotal;;3,5;\n"
    )
    assert sheet == {
        "class": {"007": "None", "8": "NC", "9": "-"},
        "size": {"007": "1.5", "8": "2"},
        "code": {"007": "01", "8": "4ER+", "9": "3"},
    }


def test_cbioportal_and_xena_sheets_join_on_the_patient(read):
    cbioportal = "#Other\tId\tGrade\n#STRING\tSTRING\tSTRING\n#1\t1\t1\nOTHER\tPATIENT_ID\tGRADE\nu\tTCGA-AA-0001\tG2\n"
    xena = "sample\tOS\nTCGA-AA-0001-11\t0\nTCGA-AA-0001-01\t1.0\nTCGA-BB-0002-01\t0\n"
    gdc = (
        '"pan.samplesID"\t"Subtype"\n"TCGA-BB-0002-11A-22R-A12D-07"\t"Normal"\n"TCGA-BB-0002-01A-22R-A12D-07"\t"LumA"\n'
    )
    assert read(cbioportal, xena, gdc) == {
        "OTHER": {"TCGA-AA-0001": "u"},
        "GRADE": {"TCGA-AA-0001": "G2"},
        "OS": {"TCGA-AA-0001": "1", "TCGA-BB-0002": "0"},
        "Subtype": {"TCGA-BB-0002": "LumA"},
    }


def test_a_patients_row_reaches_each_of_their_samples(read):
    sheet = read("PATIENT_ID,age\nA,50\nB,60\n", "PATIENT_ID,SAMPLE_ID\nA,s1\nA,s2\nB,s3\n")
    assert sheet["age"] == {"s1": "50", "s2": "50", "s3": "60"}


def test_shared_columns_merge_unless_they_disagree(read):
    sheet = read("id,age,er\na,50,+\nb,,-\n", "id,age,er\nA,50.0,pos\nb,60,neg\n")
    assert sheet == {"age": {"a": "50", "b": "60"}, "er": {"a": "+", "b": "-"}, "er (sheet1)": {"a": "pos", "b": "neg"}}


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("class\na,x\nb,y\nc,z\n", {}),
        (",tumour,class\n1,a,x\n2,b,y\n3,c,z\n", {}),
        ("tumour,sample,class\na,fresh,x\nb,fresh,y\nc,fresh,z\n", {}),
        ("class,id,tumour\nx,1,a\ny,2,b\nz,3,c\n", {"id_column": "tumour"}),
        ("id,class\na,x\na,x\nb,y\n,\nc,z\n", {}),
    ],
)
def test_the_id_column_is_found(read, text, settings):
    assert read(text, **settings)["class"] == {"a": "x", "b": "y", "c": "z"}


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("id,class\na,x\na,y\nb,x\n", {}, "disagree for 'a'"),
        ("id,class\na,x\na,y\nb,x\nb,z\n", {}, "disagree for 'a'"),
        ("id,class\na,x\n", {"id_column": "tumour"}, "no column 'tumour'"),
        ("id,class,class\na,x,y\n", {}, "two different columns named 'class'"),
        ("id,class\n", {}, "no rows"),
    ],
)
def test_doubtful_sheets_are_refused(read, text, settings, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **settings)


def test_ids_match_through_case_and_r_only_where_unambiguous():
    pairs = match_samples(
        ["MB.0001", "X12.b", "p1", "a", "A", "s.1", "none"], ["MB-0001", "12 b", "P1", "A", "s-1", "s 1"]
    )
    assert pairs == {"MB.0001": "MB-0001", "X12.b": "12 b", "p1": "P1", "A": "A"}


def test_ids_match_where_a_spreadsheet_dropped_their_zeros():
    assert match_samples(["007", "100", "01", "001"], ["7", "100", "1"]) == {"007": "7", "100": "100"}
