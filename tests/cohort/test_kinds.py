"""Kinds of table, from a file to calls for new patients."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import oncoprior
from oncoprior import InputError, Predictor, check_study, init_study
from oncoprior.cohort.kinds import KINDS, TableKind, guess_kind, table_kind
from oncoprior.stages.cohorts import prepare_sheet, prepare_table
from oncoprior.stages.final import package_model
from oncoprior.stages.tasks import prepare_task
from oncoprior.stages.train import train_fold
from oncoprior.storage import read_by_sample, read_matrix
from tests.planted import planted_cohort, write_cohort


class Area(TableKind):
    """Squared lengths, of which only the first sixty identify a sample."""

    name = "area"
    table_names = ("areas",)
    merge_rule = "a gene's largest row stands for it"

    def rescale(self, values, samples, scale, source):
        np.sqrt(values, out=values)
        return "none", []

    def merge_rows(self, rows):
        return rows.max(0)

    def identifying(self, table):
        return table.iloc[:, :60]


def trained(folder, table, labels, kind, **reading):
    file, sheet = write_cohort(folder, table, labels)
    splits, tables = folder / "splits", [folder / "table"]
    prepare_sheet([sheet], {}, folder / "sheet")
    prepare_table(file, folder / "sheet", {"kind": kind, **reading}, *tables)
    options = {"label": "subtype", "splits": {"scheme": "kfold", "folds": 3}, "seed": 0}
    prepare_task(folder / "sheet", tables, {"own": kind}, options, splits)
    train_fold(splits, {"type": "logistic", "settings": {}}, 0, "final", folder / "fold", folder / "calls", tables)
    package_model(splits, tables, {"model": folder / "fold"}, {"task": "subtype"}, folder / "model")
    return Predictor.load(folder / "model")


def test_a_new_kind_is_read_planned_fitted_and_predicted(tmp_path, monkeypatch):
    monkeypatch.setitem(KINDS, Area.name, Area())
    table, labels = planted_cohort(genes=300)
    table.iloc[1, :60], labels.iloc[1] = table.iloc[0, :60], labels.iloc[0]
    predictor = trained(tmp_path, pd.concat([table**2, table[["G0"]]], axis=1), labels, "area")
    np.testing.assert_allclose(read_matrix(tmp_path / "table"), table, rtol=1e-5)
    groups = read_by_sample(tmp_path / "splits")["group"]
    assert list(groups.index[groups.duplicated(keep=False)]) == ["P000", "P001"]

    new, truth = planted_cohort(60, 300, seed=1)
    file, _ = write_cohort(tmp_path, new**2, truth)
    calls = predictor.predict(file)
    assert (calls["best_class"] == truth.to_numpy()).mean() > 0.8
    np.testing.assert_allclose(calls["confidence"], predictor.predict(new)["confidence"], atol=1e-4)
    monkeypatch.delitem(KINDS, Area.name)
    with pytest.raises(InputError, match="kind cannot be 'area'; choose one of expression, copy_number, features"):
        predictor.predict(file)


def test_init_and_check_take_a_new_kind(tmp_path, monkeypatch):
    monkeypatch.setitem(KINDS, Area.name, Area())
    # Snakemake plans in a process of its own, which has to know the kind too.
    module = f"from oncoprior.cohort.kinds import KINDS, TableKind\n{inspect.getsource(Area)}KINDS['area'] = Area()"
    (tmp_path / "sitecustomize.py").write_text(module)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    file, sheet = write_cohort(tmp_path, *planted_cohort())
    config = init_study(tmp_path / "study", {"Areas": file}, sheet, "subtype")
    config.write_text(config.read_text() + "gene_names: null\n")
    assert check_study(tmp_path / "study").set_index("step").loc["duplicate genes", "reason"] == Area.merge_rule


def test_no_other_module_names_a_kind():
    # "features" and "protein" are also units and keys, so they count only where a kind is compared with them.
    named = re.compile(r'"(expression|copy_number|mutation|methylation)"|kind\S* [=!]= "(features|protein)"')
    modules = [path for path in Path(oncoprior.__file__).parent.rglob("*.py") if named.search(path.read_text())]
    # A provider's format states the kinds that it can hold.
    assert {path.parent.name for path in modules} == {"kinds", "formats"}


def test_new_copy_number_is_logged_if_the_training_table_was(tmp_path):
    table, labels = planted_cohort()
    predictor = trained(tmp_path, 2**table - 1, labels, "copy_number", scale="linear")
    new, truth = planted_cohort(60, seed=1)
    calls = predictor.predict(write_cohort(tmp_path, 2**new - 1, truth)[0])
    np.testing.assert_allclose(calls["confidence"], predictor.predict(new)["confidence"], atol=1e-4)


def test_a_frame_merges_a_genes_calls_as_a_file_does(tmp_path):
    table, labels = planted_cohort()
    table = (table - table.mean()).round().clip(-2, 2)
    predictor = trained(tmp_path, table, labels, "copy_number")
    twice = pd.concat([table, 0 * table.iloc[:, :12]], axis=1)
    from_file = predictor.predict(write_cohort(tmp_path, twice, labels)[0])
    assert (from_file["call"] != "refused").mean() > 0.9
    pd.testing.assert_frame_equal(predictor.predict(twice), from_file, atol=1e-5)


@pytest.mark.parametrize(("table", "kind"), [("CNA", "copy_number"), ("clinical", "features"), ("rna", "expression")])
def test_a_tables_name_suggests_its_kind(table, kind):
    assert guess_kind(table) is table_kind(kind)


def test_planning_needs_no_numerical_library():
    code = "import sys; sys.modules.update(numpy=None, pandas=None); import oncoprior.audit, oncoprior.cohort.kinds"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
