import numpy as np
import pandas as pd
import pytest

from oncoprior import GeneNames, InputError, read_table
from oncoprior.predict.frames import conform
from oncoprior.predict.input_checks import check_table, describe


def test_clinical_records_are_refused_by_field(tmp_path):
    training = pd.DataFrame({"age": [40.0, 70, 55], "ER=Positive": [1, 0, 1], "ER=Negative": [0, 1, 0]})
    known = describe(training, "features", pd.Series(list("aba")))
    (tmp_path / "new.csv").write_text("id,age,ER\nfine,50,positive\nword,50,pos\ndays,18250,Negative\nblank,50,\n")
    given = read_table(tmp_path / "new.csv", GeneNames.empty(), "features", features=known["features"]).values
    _, coverage, rejections, _ = check_table("clinical", given, known, False, 0.8)
    assert rejections["fine"] == ""
    assert "age is far outside" in rejections["days"]
    assert rejections["word"] and rejections["blank"]
    assert coverage.tolist() == [1, 0.5, 1, 0.5]
    assert "ER=pos" in check_table("clinical", given, known, False, 0.5).rejections["word"]


def test_a_frames_words_are_not_taken_for_blanks():
    known = {"kind": "features", "features": ["age", "ER=Positive", "ER=Negative"]}
    with pytest.raises(InputError, match="holds 'ER' as words"):
        conform("clinical", pd.DataFrame({"age": [50], "ER": "Positive"}), known, GeneNames.empty())


def test_log_ratios_are_not_taken_for_calls():
    random = np.random.default_rng(0)
    calls = pd.DataFrame(random.choice([-1.0, 0, 0, 1], (100, 200))).add_prefix("G")
    known = describe(calls, "copy_number", pd.Series(["a", "b"] * 50))
    assert not check_table("cnv", calls[:1], known, False, 0.8).rejections.iloc[0]
    with pytest.raises(InputError, match="another scale"):
        check_table("cnv", 0.9 * calls[:1], known, False, 0.8)
