"""python -m benchmarks.shuffled DATA: how often real cohorts give an enriched term once their labels are shuffled."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from oncoprior.cohort.samples import read_samples
from oncoprior.config import ROOT, merge
from oncoprior.evaluate import ALPHA
from oncoprior.storage import read_parquet

GINCCO = [f"gincco_{method}" for method in ("dpclus", "mcode", "ipca", "coach")]
# Each cohort's table, sheet, label, models and number of shuffles.
COHORTS = {
    "metabric": ("rna", "metabric_labels", "Pam50Subtype", [*GINCCO, "x2graph_biogrid", "xgboost"], 10),
    "brca": ("cnv", "brca_subtypes", "BRCA_Subtype_PAM50", ["gincco_dpclus", "x2graph_mondo", "xgboost"], 5),
}


def shuffled_study(data: Path, folder: Path) -> list[str]:
    """Write the study's sheets and config, and return its tasks."""
    real, random = yaml.safe_load((ROOT / "resources/studies/real.yaml").read_text()), np.random.default_rng(2028)
    tasks, cohorts = {}, {}
    for cohort, (table, sheet, label, models, shuffles) in COHORTS.items():
        labels = read_samples([data / real["sources"][sheet]])[0][label].dropna()
        labels = labels[labels != "NC"]
        columns = {f"{cohort}_{number}": random.permutation(labels.to_numpy()) for number in range(shuffles)}
        pd.DataFrame(columns, labels.index).to_csv(folder / f"{cohort}.csv")
        cohorts[cohort] = {"samples": [str(folder / f"{cohort}.csv")], "survival": None}
        task = {"cohort": cohort, "tables": [table], "splits": {"folds": 2}, "models": models, "explain": models}
        tasks |= {name: task | {"label": name} for name in columns}
    own = {"study": "shuffled", "data_dir": str(data), "run": list(tasks), "tasks": tasks, "cohorts": cohorts}
    (folder / "config.yaml").write_text(yaml.safe_dump(merge(real, own)))
    return list(tasks)


def main(data: Path) -> None:
    folder = Path("results/benchmarks/shuffled").absolute()
    folder.mkdir(parents=True, exist_ok=True)
    files = [f"results/shuffled/tasks/{task}/enrichment.parquet" for task in shuffled_study(data.absolute(), folder)]
    subprocess.run([Path(sys.executable).with_name("oncoprior"), "run", folder, *files], check=True)

    terms = pd.concat(read_parquet(folder / file) for file in files)
    lists = terms.groupby(["task", "model", "class"])[["fdr", "p_value"]].min().reset_index()
    found = lists.assign(with_a_term=lists["fdr"] < ALPHA, p_under_1e_5=lists["p_value"] < 1e-5, lists=1)
    cohort = found["task"].str.rpartition("_")[0].rename("cohort")
    print(found.groupby([cohort, "model"])[["lists", "with_a_term", "p_under_1e_5"]].sum())
    shares = pd.concat(read_parquet((folder / file).with_name("evidence.parquet")) for file in files)
    claims = shares.groupby(["task", "model"])["fdr"].min() < ALPHA
    print(f"Disease evidence for {claims.sum()} of {len(claims)} models.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
