import time
from collections import Counter

import pytest

from oncoprior.config import ROOT, resolve
from oncoprior.study.study import Study
from tests.workflow.running import planned

pytestmark = pytest.mark.slow


def test_the_paper_preset_fits_each_model_once_on_each_fold(tmp_path):
    started = time.perf_counter()
    jobs = planned(tmp_path, "all", "verdict", "--config", "preset=paper")
    print(f"{len(jobs)} jobs planned in {time.perf_counter() - started:.1f} s")
    fits = Counter((job["task"], job["model"], job["fold"]) for rule, job in jobs if rule in ("train", "fuse"))
    study = Study(resolve({"preset": "paper"}, ROOT))
    expected = [(task.name, model, fold) for task in study.run for model in task.models for fold in task.folds]
    expected += [(task.name, task.options["final_model"], "final") for task in study.run]
    assert fits == Counter(expected)
