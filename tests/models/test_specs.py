import inspect
import subprocess
import sys

import pytest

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
