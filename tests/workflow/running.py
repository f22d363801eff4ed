"""Runs the workflow as a user does, in a process of its own."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

from tests.planted import planted_cohort, write_cohort

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "resources/studies/demo.yaml"
ONCOPRIOR = [Path(sys.executable).with_name("oncoprior")]
SNAKEMAKE = [sys.executable, "-m", "snakemake"]


def small_study(models=("logistic",), **settings):
    """One simulated task with few jobs."""
    task = {"models": list(models), "explain": [], "nulls": [], "final_model": "logistic"}
    task["splits"] = {"scheme": "kfold", "folds": 3}
    return {
        "study": "small",
        "simulated": True,
        "run": ["metabric_pam50"],
        "tasks": {"metabric_pam50": task},
    } | settings


def own_study(folder, **task):
    """A config for a planted cohort, whose files this writes. Its few jobs need no PyTorch."""
    folder.mkdir(parents=True, exist_ok=True)
    table, sheet = write_cohort(folder, *planted_cohort())
    defaults = {"cohort": "own", "label": "subtype", "models": ["logistic"], "final_model": "logistic"}
    return {
        "study": "own",
        "run": ["own"],
        "gene_names": None,
        "enrichment": {"libraries": []},
        "cohorts": {"own": {"samples": [sheet.name], "tables": {"rna": {"source": table.name}}}},
        "tasks": {"own": defaults | {"splits": {"folds": 3}, "explain": [], "nulls": []} | task},
    }


def write_config(folder, config, name="config.yaml"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(yaml.safe_dump(config))
    return folder / name


def attempt(folder, *command, **options):
    """The exit status, and all that the command printed."""
    done = subprocess.run(
        list(map(str, command)), cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
    )
    return done.returncode, done.stdout


def run(folder, *command, **options):
    status, printed = attempt(folder, *command, **options)
    assert status == 0, printed[-6000:]
    return printed


def planned(folder, *arguments, workflow=ROOT):
    """The jobs of a dry run, each as its rule and a dict of its wildcards."""
    printed = run(folder, *SNAKEMAKE, *arguments, "--snakefile", workflow / "Snakefile", "--dry-run")
    jobs = []
    for rule, details in re.findall(r"(?m)^(?:local)?rule (\w+):\n((?:    .*\n)+)", printed):
        wildcards = re.search(r"wildcards: (.*)", details)
        jobs.append((rule, dict(re.findall(r"(\w+)=([^,]*)", wildcards[1] if wildcards else ""))))
    assert jobs or "Nothing to be done" in printed, printed
    return jobs


def copy_checkout(target):
    """All that the workflow and the wheel need."""
    shutil.copytree(ROOT / "workflow", target / "workflow", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "resources", target / "resources", ignore=shutil.ignore_patterns("downloads"))
    for folder in ("rules", "envs", "profiles"):
        shutil.copytree(ROOT / folder, target / folder)
    for file in ("Snakefile", "config.yaml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, target)
    return target


def new_environment(folder, *requirements):
    """A virtual environment's bin folder."""
    run(folder.parent, sys.executable, "-m", "venv", folder)
    run(folder, folder / "bin/python", "-m", "pip", "install", "-c", ROOT / "requirements.lock", *requirements)
    return folder / "bin"


def read_tsv(path):
    return pd.read_csv(path, sep="\t")
