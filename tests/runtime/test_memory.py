"""Running out of memory, and caps on it."""

import sys

import pyarrow as pa
import pytest

from oncoprior.errors import InputError
from oncoprior.runtime.failures import known_cause
from oncoprior.sources.text import reading
from tests.workflow.running import ONCOPRIOR, attempt, run

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")


def capped(kilobytes, flag="-v"):
    return ["bash", "-c", f'ulimit {flag} {kilobytes}; exec "$@"', "bash"]


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        ImportError("libtorch_cpu.so: failed to map segment from shared object"),
        RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 8 bytes"),
        ValueError("std::bad_alloc"),
    ],
)
def test_each_librarys_way_of_running_out(error):
    assert known_cause(error, "It").startswith("It ran out of memory")


def test_other_errors_are_not_blamed_on_memory():
    assert known_cause(InputError("No column 'out of memory'."), "It") == "No column 'out of memory'."
    assert known_cause(KeyError("x"), "It") is None
    assert "GPU memory; lower jobs_per_gpu" in known_cause(RuntimeError("CUDA out of memory."), "It")


def test_a_sound_file_is_not_called_damaged():
    with pytest.raises(Exception, match="malloc") as caught, reading(__file__):
        raise pa.ArrowMemoryError("malloc of size 64 failed")
    assert known_cause(caught.value, "It").startswith("It ran out of memory")


@linux_only
@pytest.mark.parametrize("flag", ["-v", "-d"])
def test_a_hopeless_cap_is_refused_at_once(tmp_path, flag):
    status, printed = attempt(tmp_path, *capped(800_000, flag), *ONCOPRIOR, "demo", timeout=60)
    (line,) = printed.splitlines()
    assert status != 0
    assert line.startswith("Error: Memory is capped at 819 MB")


@linux_only
def test_scipy_does_not_spin_when_the_cap_is_reached(tmp_path):
    code = """
from oncoprior.cli import main
def app():
    import numpy as np, scipy.linalg
    square, hoard = np.ones((300, 300)), []
    try:
        while True:
            hoard.append(np.empty(1 << 20))
    except MemoryError:
        del hoard[-1]
    print(scipy.linalg.blas.dgemm(1, square, square)[0, 0], flush=True)
    np.empty(1 << 24)
main.app = app
main.main()
"""
    _, printed = attempt(tmp_path, *capped(1_500_000), sys.executable, "-c", code, "check", timeout=60)
    product, line = printed.splitlines()
    assert product == "300.0"
    assert line.startswith("Error: oncoprior check ran out of memory under a cap of 1,536 MB")


@linux_only
def test_the_largest_gene_set_becomes_a_network_within_4_gb(tmp_path):
    (tmp_path / "set.gmt").write_text("\t".join(["all", "every gene", *(f"G{n}" for n in range(9902))]) + "\n")
    code = "from oncoprior import GeneNames, read_network; "
    code += "print(read_network(['set.gmt'], 'gmt', GeneNames.empty())[0].edge_count)"
    assert int(run(tmp_path, *capped(4_000_000), sys.executable, "-c", code)) == 9902 * 9901 // 2
