"""Starts Snakemake on the workflow that came with this package."""

import os
import sys
from pathlib import Path

from oncoprior.study.config import ROOT


def run_workflow(arguments: list[str], study: str | None = None) -> None:
    """A leading folder that holds a config.yaml is the working directory. Later flags override the ones set here."""
    options = ["--snakefile", str(ROOT / "Snakefile"), "--cores", "all"]
    if arguments and Path(arguments[0], "config.yaml").is_file():
        options += ["--directory", arguments[0]]
        arguments = arguments[1:]
    if study:
        options += ["--configfile", str(ROOT / f"resources/studies/{study}.yaml")]
    # The last option takes no value, so that a target after it is not read as one.
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *options, "--rerun-incomplete", *arguments])
