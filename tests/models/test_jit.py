"""numba's cache, on a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import oncoprior

SIMD = """
import numpy as np
from oncoprior.models.kernels.gincco import transpose as kernel
out = np.zeros((1, 16), np.float32)
kernel(np.full((16, 1), 2, np.float32), np.zeros(1, int), np.full((1, 16), 3, np.float32), out)
print(int(out[0, 0]), len(kernel.stats.cache_hits))
"""
BITS = """
import numpy as np
from oncoprior.complexes import graph, mcode
from oncoprior.knowledge.network import Network
print(len(list(mcode.cluster(graph.pack(Network.from_pairs(list("AAB"), list("BCC"))), False, 0.2))))
"""


@pytest.fixture
def package(tmp_path):
    original = Path(oncoprior.__file__).parent
    return shutil.copytree(original, tmp_path / "oncoprior", ignore=shutil.ignore_patterns("__pycache__"))


def run(package, script, **variables):
    environment = os.environ | {"PYTHONPATH": str(package.parent), "NUMBA_CACHE_DIR": ""} | variables
    return subprocess.run([sys.executable, "-Bc", script], env=environment, capture_output=True, text=True, check=True)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_kernel_is_cached_until_the_simd_module_changes(package):
    assert [run(package, SIMD).stdout.split() for _ in range(2)] == [["6", "0"], ["6", "1"]]
    edit(package / "models/kernels/simd.py", '"fmul"', '"fadd"')
    assert run(package, SIMD).stdout.split() == ["5", "0"]


@pytest.mark.slow
def test_a_clusterer_follows_an_edit_of_what_it_inlines(package):
    assert run(package, BITS).stdout.strip() == "1"
    edit(package / "complexes/graph.py", "graph.starts[gene] : graph.starts[gene + 1]", "0:0")
    assert run(package, BITS).stdout.strip() == "0"


def test_kernels_run_without_anywhere_to_cache_them(package):
    # A file in a folder's place stops root too.
    (blocked := package / "models/kernels/__pycache__").touch()
    result = run(package, SIMD, HOME=str(blocked), XDG_CACHE_HOME=str(blocked))
    assert result.stdout.split() == ["6", "0"]
    [line] = result.stderr.splitlines()
    assert "set NUMBA_CACHE_DIR" in line
