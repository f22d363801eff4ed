import numpy as np
import pandas as pd
import pytest

from oncoprior.stages.external import validate_externally
from oncoprior.stages.tasks import prepare_task
from oncoprior.storage import read_details, write_matrix, write_parquet
from tests.cohort.test_duplicates import calls, expression


def prepare(folder, values, prefix):
    table = pd.DataFrame(values, dtype=np.float32).add_prefix("G").add_prefix(prefix, axis=0).rename_axis("sample")
    sheet = pd.DataFrame({"y": np.resize(["A", "B"], len(table))}, table.index)
    files = [folder / f"{prefix}.{part}" for part in ("sheet", "table", "splits")]
    write_parquet(sheet, files[0], samples=list(sheet.index))
    write_matrix(table, files[1])
    options = {"label": "y", "splits": {"scheme": "kfold", "folds": 3}, "seed": 0}
    prepare_task(files[0], [files[1]], {"own": "expression"}, options, files[2])
    return files[2], [files[1]]


@pytest.mark.parametrize(("make", "arms", "repeated"), [(expression, [], 20), (calls, [40], 20), (calls, [2], 0)])
def test_just_the_repeated_patients_are_not_scored(tmp_path, make, arms, repeated):
    random = np.random.default_rng(0)
    training, outside = make(random, 150, 400, *arms), make(random, 100, 400, *arms)
    outside[:repeated] = training[:repeated]
    if make is expression:
        outside = 2 * (outside + 0.4 * random.normal(size=outside.shape)) + random.normal(size=400)
    tasks = *prepare(tmp_path, training, "T"), *prepare(tmp_path, outside, "N")
    recipe, tags = {"type": "logistic", "settings": {}}, {"validation": "away"}
    validate_externally(*tasks, recipe, tags, tmp_path / "tested", tmp_path / "calls")
    assert read_details(tmp_path / "tested")["counts"]["seen_in_training"] == repeated
