from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from oncoprior.knowledge.gene_sets import save_sets
from oncoprior.report.enrichment import enrichment_blocks
from oncoprior.sources.gene_names import GeneNames
from oncoprior.stages.enrich import enrich_task
from oncoprior.storage import read_parquet, write_parquet


def test_genes_that_a_model_does_not_use_are_not_its_top_genes(tmp_path):
    genes = [f"G{n}" for n in range(200)]
    rankings = [
        pd.DataFrame({"model": model, "class": "(all)", "gene": genes, "importance": used, "splits": np.nan})
        for model, used in {"sparse": 1.0 * (np.arange(200) < 25), "blind": 0.0}.items()
    ]
    nulls = pd.DataFrame({"model": ["sparse", "sparse", "blind"], "prior": "rewired", "genes": "\t".join(genes[:30])})
    nulls.loc[1, "genes"] = "\t".join(genes[100:130])
    ranks, controls, library, terms, evidence = (str(tmp_path / name) for name in "abcde")
    write_parquet(pd.concat(rankings), ranks)
    write_parquet(nulls, controls)
    save_sets({"disease": genes[:10]}, library)
    options, disease = {"top_genes": 100, "enrichr": []}, {"library": "c", "term": "disease"}

    enrich_task([ranks], "task", options, disease, terms, evidence, [library], [controls], library)

    shares = read_parquet(evidence)[["model", "top", "share", "background_share"]]
    assert shares.to_numpy().tolist() == [["sparse", 10, 1, 0.05], ["sparse", 20, 0.5, 0.05]]
    found = read_parquet(terms)[["model", "overlap", "list_size", "null_share"]]
    assert found.to_numpy().tolist() == [["sparse", 10, 25, 0.5]]


GENES = [f"G{n}" for n in range(300)]


@pytest.fixture
def run(tmp_path):
    """Enriches a model whose top 20 genes, for every class, are one of the library's two terms."""

    def saved(table, name):
        write_parquet(table, tmp_path / name)
        return [str(tmp_path / name)]

    def run(nulls=None, units=None, **options):
        ranking = pd.DataFrame({"model": "m", "gene": GENES, "importance": 1.0, "splits": np.nan})
        rankings = saved(pd.concat(ranking.assign(**{"class": name}) for name in ("(all)", "A")), "genes")
        library, terms, evidence = (str(tmp_path / name) for name in ("library", "terms", "evidence"))
        save_sets({"first": GENES[:20], "last": GENES[-40:]}, library)
        options["controls"] = [] if nulls is None else saved(nulls, "nulls")
        options["complex_rankings"] = [] if units is None else saved(units, "units")
        enrich_task(rankings, "task", {"top_genes": 20, "enrichr": []}, {}, terms, evidence, [library], **options)
        return read_parquet(terms).set_index("class")

    return run


def shown(terms, kind="expression"):
    task = SimpleNamespace(tables={"table": kind}, rows=lambda *_, **__: terms.reset_index())
    return list(enrichment_blocks(task, "m"))


def test_a_fusion_takes_its_members_nulls_and_only_over_all_classes(run):
    lists = ["\t".join(GENES[start : start + 20]) for start in (0, 50, 100, 150, 0)]
    nulls = pd.DataFrame({"model": ["a", "a", "b", "b", "other"], "prior": "rewired", "genes": lists})
    shares = run(nulls, parts={"m": ["a", "b"]})["null_share"]
    assert shares["(all)"] == 0.25
    assert np.isnan(shares["A"])


def test_each_top_complex_gets_a_list_of_all_its_genes(run, tmp_path):
    complexes = {f"c{n}": GENES[260 + n :] for n in range(7)}
    save_sets(complexes, tmp_path / "complexes")
    order = ["clinical:age", *reversed(complexes)]
    units = pd.DataFrame({"model": "m", "class": "(all)", "unit": order, "importance": 1.0})
    found = run(units=units, complexes=[str(tmp_path / "complexes")])
    pd.testing.assert_frame_equal(found[:2], run())
    assert found["overlap"][2:].to_dict() == {f"(complex) c{n}": 40 - n for n in (6, 5, 4, 3, 2)}
    by_class, by_complex = (section.blocks[0].cells for section in shown(found)[1:])
    assert by_class["Called as"].tolist() == ["A"]
    assert by_complex["Complex"].tolist() == order[1:6]


def test_copy_number_counts_loci_or_says_that_it_cannot(run, tmp_path):
    GeneNames(locations={gene: f"{n // 20 + 1}q11" for n, gene in enumerate(GENES)}).save(tmp_path / "names")
    assert (run()["fdr"] < 1e-9).all()
    assert (run(copy_number=True, gene_names=str(tmp_path / "names"))["fdr"] > 0.5).all()
    unplaced = run(copy_number=True)
    assert unplaced[["p_value", "fdr"]].isna().all(axis=None)
    assert "not tested" in shown(unplaced, "copy_number")[0].text
