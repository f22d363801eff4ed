import time

import pytest

from tests.workflow.running import planned

pytestmark = pytest.mark.slow


def test_the_paper_presets_jobs_are_planned_within_30_seconds(tmp_path):
    started = time.perf_counter()
    jobs = planned(tmp_path, "all", "verdict", "--config", "preset=paper")
    seconds = time.perf_counter() - started
    print(f"{len(jobs)} jobs in {seconds:.1f} s")
    assert len(jobs) > 900
    assert seconds < 30
