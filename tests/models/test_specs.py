import inspect
import shutil
import subprocess
import sys

import pytest

from oncoprior.config import ROOT
from oncoprior.models.base import Model
from oncoprior.models.registry import model_class
from oncoprior.models.specs import BUILT_IN


@pytest.mark.parametrize("model_type", BUILT_IN)
def test_a_spec_promises_what_its_class_can_do(model_type):
    spec, cls = BUILT_IN[model_type], model_class(model_type)
    assert cls.spec() is spec
    assert spec.explains == (cls._attribute is not Model._attribute)
    assert spec.searched == (cls.search_space is not None)
    assert spec.weighs_classes == ("class_balance" in inspect.signature(cls).parameters)


def test_a_study_is_planned_without_numerical_libraries():
    code = "import sys, oncoprior.study.study; sys.exit(bool({'numpy', 'pandas', 'torch'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_new_type_or_metric_trains_no_other_model_anew(tmp_path):
    shutil.copytree(ROOT / "workflow/scripts", tmp_path / "workflow/scripts", ignore=shutil.ignore_patterns("__pyc*"))
    package = tmp_path / "workflow/scripts/oncoprior"
    code = "from oncoprior.runtime.fingerprints import *; from oncoprior.models.specs import BUILT_IN; "
    code += "print(fingerprint('train_fold.py', specs=(BUILT_IN['svm'], BUILT_IN['ensemble']), targets=('classes',)))"

    def after_changing(*files):
        for file in files:
            with (package / file).open("a") as text:
                text.write("ADDED = True\n")
        return subprocess.check_output([sys.executable, "-c", code], cwd=package.parent)

    before = after_changing()
    assert after_changing("models/specs.py", "models/mlp.py") == before
    assert after_changing("evaluate/classes/metrics.py", "cohort/targets/classes/metrics.py") == before
    assert after_changing("models/svm.py") != before
