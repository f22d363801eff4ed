"""On the PYTHONPATH of a study, samples its jobs and records the seconds in which they import or compile."""

import os
import signal
import time
import traceback
from pathlib import Path
from types import FrameType

INTERVAL = 0.02


def _sample_this_fork() -> None:
    last = time.perf_counter()

    def sample(_signal: int, frame: FrameType | None) -> None:
        nonlocal last
        # A long call into C delays the signal, so a sample stands for all the time since the last one.
        seconds = time.perf_counter() - last
        last += seconds
        stack = " ".join(f"{call.f_code.co_filename}:{call.f_code.co_name}" for call, _ in traceback.walk_stack(frame))
        # A kernel that returns an array ends in numba's own code too, so "compiling" is an upper bound.
        doing = "compiling" if "numba/core" in stack else "importing" if "importlib._bootstrap" in stack else None
        # The process that the jobs are forked from has no stage under way, and counts as time outside them.
        if doing and ":_run_stage" in stack:
            with Path(os.environ["START_UP_SAMPLES"]).open("a") as samples:
                samples.write(f"{doing}\t{seconds}\n")

    signal.signal(signal.SIGPROF, sample)
    signal.siginterrupt(signal.SIGPROF, False)
    signal.setitimer(signal.ITIMER_PROF, INTERVAL, INTERVAL)


os.register_at_fork(after_in_child=_sample_this_fork)
