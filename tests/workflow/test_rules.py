"""What every rule keeps to, and that no code escapes the fingerprints."""

import re
import tomllib
from dataclasses import replace

import pytest

from oncoprior.complexes.cluster import METHODS
from oncoprior.models.specs import BUILT_IN
from oncoprior.runtime import fingerprints
from tests.workflow.running import ROOT

SCRIPTS = sorted(path.name for path in (ROOT / "workflow/scripts").glob("*.py"))
TEXT = "\n".join(path.read_text() for path in sorted((ROOT / "rules").glob("*.smk")))
# No job of a rule runs these.
OUTSIDE_JOBS = ("cli.", "runtime.", "study.", "config.", "predict.predictor", "predict.frames", "stages.incomplete")


def test_each_script_has_one_rule_and_is_in_the_wheel():
    assert sorted(re.findall(r'"\.\./workflow/scripts/(\w+\.py)"', TEXT)) == SCRIPTS
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {f"workflow/scripts/{script}" for script in SCRIPTS} <= wheel["force-include"].keys()


def test_a_rule_is_fingerprinted_by_its_own_script():
    for rule in re.split(r"(?m)^ *rule ", TEXT)[1:]:
        script = re.search(r"scripts/(\w+\.py)", rule)[1]
        # Their sources are followed by content.
        if script not in ("download_source.py", "link_source.py"):
            code = re.search(r"(?s)code=(\w+,|.*?\.py\")", rule)[1]
            written = TEXT.partition(f"def {code[:-1]}(")[2] or code
            assert re.search(r"\w+\.py", written)[0] == script


def test_every_module_that_a_job_may_run_is_in_a_fingerprint():
    by_name = (*(spec.module for spec in BUILT_IN.values()), *(f"oncoprior.complexes.{name}" for name in METHODS))
    covered = {
        module for script in SCRIPTS for module in fingerprints.modules_behind(script, by_name, ("classes",), ())
    }
    package = ROOT / "workflow/scripts/oncoprior"
    with_code = [path for path in package.rglob("*.py") if re.search(r"(?m)^(def|class|[A-Z_]+ =)", path.read_text())]
    names = {".".join(path.relative_to(package).with_suffix("").parts).removesuffix(".__init__") for path in with_code}
    left = {name for name in names - {"__init__"} if f"oncoprior.{name}" not in covered}
    assert {name for name in left if not name.startswith(OUTSIDE_JOBS)} <= {"predict"}


@pytest.mark.parametrize(
    ("script", "module"),
    [
        ("prepare_table.py", "cohort.kinds.copy_number"),
        ("prepare_task.py", "cohort.targets.classes.outcome"),
        ("evaluate_task.py", "evaluate.classes.scoring"),
        ("explain_model.py", "explain.classes"),
        ("write_report.py", "models.specs"),
    ],
)
def test_what_is_loaded_by_name_counts_for_the_job_that_loads_it(script, module):
    assert f"oncoprior.{module}" in fingerprints.modules_behind(script, (), ("classes",), ())


def test_a_specification_counts_for_a_fit_but_its_prose_does_not():
    def version(**changes):
        return fingerprints.fingerprint("package_model.py", specs=(replace(BUILT_IN["logistic"], **changes),))

    assert version() == version(description="reworded") != version(calibrated=True)
