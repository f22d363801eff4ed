"""A model's gene lists, their terms, and their share of known disease genes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from oncoprior.enrich.enrichment import Universe
from oncoprior.enrich.loci import mostly_placed
from oncoprior.enrich.null_lists import NullLists
from oncoprior.enrich.significance import judge_terms
from oncoprior.evaluate import ALPHA
from oncoprior.explain.importance import ALL_CLASSES
from oncoprior.knowledge.gene_sets import GeneSets

# What starts the name of a complex's list, in the column where the other lists have their class.
COMPLEX = "(complex) "
EVIDENCE_TOPS = (10, 20, 50, 100)
EVIDENCE_COLUMNS = ["top", "share", "background_share", "expected_share", "fdr"]

_TOP_COMPLEXES = 5
_TERMS_KEPT = 25
_UNTOUCHED = {"linked": 0, "expected": np.nan, "null_share": 1.0, "fdr": 1.0}


@dataclass
class TopGenes:
    """One explained model.

    `genes` and `units` are its rankings by class, `members` has each unit's genes, and `link` is genes x classes, from
    `link_p_values`. `positions` is given for copy number. Units of several genes are complexes or genome regions.
    """

    genes: pd.DataFrame
    units: pd.DataFrame
    members: GeneSets
    link: pd.DataFrame
    top_genes: int
    seed: int
    positions: pd.DataFrame | None = None
    has_complexes: bool = False
    calls: pd.Series | None = None  # for mutations, how many tumours have each gene changed

    @cached_property
    def background(self) -> list[str]:
        return self.genes["gene"].unique().tolist()

    @cached_property
    def lists(self) -> GeneSets:
        """Each class's top genes, and the members of the most important complexes over all classes."""
        # A list that is most of the background could not be enriched in anything.
        size = min(self.top_genes, len(self.background) // 5 + 1)
        used = self.genes[self.genes["importance"] > 0].groupby("class", sort=False)
        overall = self.units["unit"][(self.units["class"] == ALL_CLASSES) & (self.units["importance"] > 0)]
        complexes = [unit for unit in overall if len(self.members.get(unit, ())) > 1] if self.has_complexes else []
        return {name: rows["gene"].head(size).tolist() for name, rows in used} | {
            COMPLEX + unit: self.members[unit] for unit in complexes[:_TOP_COMPLEXES]
        }

    @cached_property
    def used(self) -> list[str]:
        """From the top, without the unused, whose order is arbitrary. Trees go by splits, as in the X2Graph paper."""
        genes = self.genes[self.genes["class"] == ALL_CLASSES]
        used = genes[(genes["importance"] > 0) | (genes["splits"] > 0)]
        return used.sort_values("splits", ascending=False, kind="stable")["gene"].tolist()

    @cached_property
    def _nulls(self) -> NullLists:
        return NullLists(self.members, self._units_of(ALL_CLASSES)["usual"], self.seed)

    @cached_property
    def _linked_draws(self) -> dict[str, np.ndarray]:
        """Each class's null lists, where as many genes follow the labels as do in truth, but any genes."""
        linked, names = self.link.loc[self._nulls.genes] < ALPHA, self.units["class"].unique()
        return {name: self._draw(name, self._nulls.strongest(linked[name].to_numpy(), self.calls)) for name in names}

    def _draw(self, name: str, eligible: np.ndarray | bool = True) -> np.ndarray:
        units, depth = self._units_of(name), max(EVIDENCE_TOPS[-1], *map(len, self.lists.values()), 0)
        return self._nulls.draw(units["importance"], units["usual"], depth, eligible)

    def _units_of(self, name: str) -> pd.DataFrame:
        return self.units[self.units["class"] == name].set_index("unit")

    def terms(self, library: GeneSets, test: Callable[..., pd.DataFrame] = Universe.enrich) -> pd.DataFrame:
        """Each list's best terms. `test` gives the papers' table for a universe and lists, whose `fdr` is replaced."""
        universe = Universe(library, self.background)
        # A service counts genes, which says nothing of copy number, so it is sent none.
        test = test if self.positions is None else Universe.enrich
        judge, table = self._judge(universe), test(universe, self.lists).drop(columns="fdr")
        parts = [
            rows.join(judge(self.lists[name], name).reindex(rows["term"]).fillna(_UNTOUCHED).set_axis(rows.index))
            .sort_values(["fdr", "p_value"], kind="stable")
            .head(_TERMS_KEPT)
            for name, rows in table.groupby("list", sort=False)
        ]
        found = pd.concat(parts) if parts else table.assign(**_UNTOUCHED)
        found = found if self._can_test else found.assign(fdr=np.nan)
        return found.astype({"linked": int}).rename(columns={"list": "class"})

    def evidence(self, known: set[str], complete: bool) -> pd.DataFrame:
        """The share of `known` among the top genes. It can be tested if `known` is `complete` for all other genes."""
        tops = [top for top in EVIDENCE_TOPS if top <= len(self.used)]
        hits = pd.Index(self.used).isin(known)
        table = pd.DataFrame({"top": tops, "share": [hits[:top].mean() for top in tops]}, columns=EVIDENCE_COLUMNS)
        table = table.astype(float).astype({"top": int})
        if not (complete and tops):
            return table
        universe = Universe({"disease": sorted(known)}, self.background)
        judge, genes = self._judge(universe), pd.Index(self._nulls.genes)
        null_hits = genes.isin(known)[self._draw(ALL_CLASSES)]
        table["background_share"] = pd.Index(self.background).isin(known).mean()
        table["expected_share"] = [null_hits[:, :top].mean() for top in tops]
        if self._can_test:
            table["fdr"] = false_discovery_control([judge(self.used[:top])["fdr"].get("disease", 1.0) for top in tops])
        return table

    def _judge(self, universe: Universe) -> Callable[..., pd.DataFrame]:
        draws, rows = self._linked_draws, universe.positions(self._nulls.genes)

        def judge(listed: list[str], name: str = ALL_CLASSES) -> pd.DataFrame:
            called = name if name in draws else ALL_CLASSES
            return judge_terms(universe, self.link.loc[listed, called], rows[draws[called]], self._bands)

        return judge

    @cached_property
    def _bands(self) -> np.ndarray | None:
        """A universe's rows follow from the background alone, so these serve every library."""
        return Universe({}, self.background).bands(self.positions)

    @property
    def _can_test(self) -> bool:
        return self._bands is None or mostly_placed(self._bands)
