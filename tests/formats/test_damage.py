"""A damaged model is refused in one line, or else still makes the calls that it made."""

import json
from pathlib import Path

import numpy as np
import pytest

from oncoprior import InputError, load_model, make_model, storage
from tests.planted import planted_cohort

STORED = Path(__file__).with_name("version_1")


def array_spans(content):
    start = 8 + int.from_bytes(content[:8], "little")
    entries = {key: entry for key, entry in json.loads(content[8:start]).items() if key != "__metadata__"}
    return {key: [start + offset for offset in entry["data_offsets"]] for key, entry in entries.items()}


def refusal(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError, match="damaged") as raised:
        load_model(path)
    return str(raised.value)


def test_any_changed_byte_is_refused(tmp_path):
    make_model("logistic").fit(*planted_cohort(genes=12)).save(tmp_path / "whole", note="a detail")
    whole = (tmp_path / "whole").read_bytes()
    for position in range(len(whole)):
        content = bytearray(whole)
        content[position] ^= 1
        assert "\n" not in refusal(tmp_path / "damaged", content)
    refusal(tmp_path / "damaged", whole[:-5])
    refusal(tmp_path / "damaged", whole.replace(b'format_version\\": 2', b'format_version\\": 1'))


@pytest.mark.parametrize("model", ["ensemble", "gincco", "mlp", "svm", "x2graph"])
def test_a_zeroed_block_in_format_1_is_refused(model, tmp_path):
    whole = (STORED / f"{model}.safetensors").read_bytes()
    for start in range(0, len(whole) - 2048, len(whole) // 40):
        refusal(tmp_path / "damaged", whole[:start] + bytes(2048) + whole[start + 2048 :])


def test_damaged_trees_in_format_1_are_refused(tmp_path):
    whole = (STORED / "ensemble.safetensors").read_bytes()
    [(start, _)] = [span for key, span in array_spans(whole).items() if key.endswith("booster")]
    wrong = whole[:start] + whole[start:].replace(b'"left_children":[1,', b'"left_children":[2,', 1)
    assert "XGBoost's trees" in refusal(tmp_path / "damaged", wrong)


def test_a_header_too_long_for_safetensors_is_kept_and_checked(tmp_path, monkeypatch):
    monkeypatch.setattr("oncoprior.models.archive._LONGEST_HEADER", 10)
    table, labels = planted_cohort()
    (model := make_model("ridge").fit(table, labels)).save(tmp_path / "whole")
    np.testing.assert_array_equal(load_model(tmp_path / "whole").predict_proba(table), model.predict_proba(table))
    whole = (tmp_path / "whole").read_bytes()
    assert "header" in array_spans(whole)
    refusal(tmp_path / "damaged", whole.replace(b'"G11"', b'"G12"'))


def test_a_format_1_model_can_be_saved_anew(tmp_path):
    table, old = storage.read_matrix(STORED / "table.parquet"), load_model(STORED / "gincco.safetensors")
    old.save(tmp_path / "new")
    np.testing.assert_array_equal(load_model(tmp_path / "new").predict_proba(table), old.predict_proba(table))
