"""Gene names, networks and gene sets. Each reflects the genome's modules, among random links and decoys."""

from itertools import combinations

import numpy as np
import pandas as pd

from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.simulate.genome import Genome

_BIOGRID_COLUMNS = [
    "#BioGRID Interaction ID",
    *(
        f"{field} Interactor {side}"
        for field in ("Entrez Gene", "BioGRID ID", "Systematic Name", "Official Symbol", "Synonyms")
        for side in "AB"
    ),
    *("Experimental System", "Experimental System Type", "Author", "Publication Source"),
    *("Organism ID Interactor A", "Organism ID Interactor B"),
    *("Throughput", "Score", "Modification", "Qualifications", "Tags", "Source Database"),
    *(f"{bank} Accessions Interactor {side}" for side in "AB" for bank in ("SWISS-PROT", "TREMBL", "REFSEQ")),
    *(
        f"Ontology Term {field}"
        for field in ("IDs", "Names", "Categories", "Qualifier IDs", "Qualifier Names", "Types")
    ),
    *("Organism Name Interactor A", "Organism Name Interactor B"),
]


def knowledge_tables(rng: np.random.Generator, genome: Genome) -> dict[str, pd.DataFrame]:
    diseases = _monarch(rng, genome)
    causal = diseases["predicate"] == "biolink:causes"
    return {
        "hgnc": _hgnc(genome),
        "string_links": _string_links(rng, genome),
        "string_info": _string_info(rng, genome),
        "biogrid": _biogrid(rng, genome),
        "reactome": _reactome(rng, genome),
        "monarch_causal": diseases[causal],
        "monarch_noncausal": diseases[~causal],
    }


def library(rng: np.random.Generator, genome: Genome, kind: str) -> GeneSets:
    """A term for each module, with two stray genes, and twice as many terms drawn at random."""
    terms = {
        f"Simulated {kind} of module {number}": genome.symbols(np.append(module, rng.choice(genome.loose, 2, False)))
        for number, module in enumerate(genome.modules)
    }
    for number in range(2 * len(genome.modules)):
        terms[f"Decoy {kind} {number}"] = genome.symbols(rng.choice(len(genome.genes), rng.integers(8, 40), False))
    return terms


def _pairs(rng: np.random.Generator, genome: Genome, density: float, noise: float) -> tuple[np.ndarray, np.ndarray]:
    """Distinct pairs, and which lie inside a module. `noise` is the number of random pairs per gene."""
    count = len(genome.genes)
    inside = np.array([pair for module in genome.modules for pair in combinations(module, 2)])
    inside = inside[rng.random(len(inside)) < density]
    pairs = np.sort(np.vstack([inside, rng.integers(count, size=(int(noise * count), 2))]), axis=1)
    pairs, first = np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0, return_index=True)
    return pairs, first < len(inside)


def _groups(rng: np.random.Generator, genome: Genome) -> list[np.ndarray]:
    """Each module less one gene, then small random groups."""
    random = [rng.choice(len(genome.genes), rng.integers(3, 7), False) for _ in genome.modules]
    return [rng.permutation(module)[1:] for module in genome.modules] + random


def _hgnc(genome: Genome) -> pd.DataFrame:
    genes = genome.genes
    table = pd.DataFrame(
        {
            "hgnc_id": genes["hgnc"],
            "symbol": genes["symbol"],
            "name": "simulated gene " + genes["symbol"].str.removeprefix("SIMG"),
            "locus_group": "protein-coding gene",
            "locus_type": "gene with protein product",
            "status": "Approved",
            "location": genes["band"],
            "alias_symbol": "",
            "prev_symbol": genes["old_symbol"],
            "entrez_id": genes["entrez"],
            "ensembl_gene_id": genes["ensembl"],
        }
    )
    # Several values share a quoted cell, and an alias can belong to many genes.
    table.loc[::10, "alias_symbol"] = '"' + genes["symbol"] + 'L|SHARED1"'
    return table.sort_values("symbol")


def _string_links(rng: np.random.Generator, genome: Genome) -> pd.DataFrame:
    pairs, inside = _pairs(rng, genome, density=0.98, noise=3)
    scores = np.where(inside, rng.integers(750, 1000, len(pairs)), rng.integers(150, 800, len(pairs)))
    proteins = genome.genes["protein"].to_numpy()[np.vstack([pairs, pairs[:, ::-1]])]
    table = pd.DataFrame(proteins, columns=["protein1", "protein2"]).assign(combined_score=np.tile(scores, 2))
    return table.sort_values("protein1", kind="stable")


def _string_info(rng: np.random.Generator, genome: Genome) -> pd.DataFrame:
    columns = {
        "#string_protein_id": genome.genes["protein"],
        "preferred_name": genome.dated_symbols(),
        "protein_size": rng.integers(80, 2000, len(genome.genes)),
        "annotation": "Simulated protein; binds the 5' end of a \"motif [...] ",
    }
    return pd.DataFrame(columns).sort_values("#string_protein_id")


def _biogrid(rng: np.random.Generator, genome: Genome) -> pd.DataFrame:
    pairs, _ = _pairs(rng, genome, density=0.8, noise=1)
    self_loops = np.repeat(genome.loose[:5, None], 2, axis=1)
    with_mouse = rng.integers(len(genome.genes), size=(20, 2))
    rows = np.vstack([pairs, pairs[::5, ::-1], self_loops, with_mouse])
    table = pd.DataFrame("-", index=range(len(rows)), columns=_BIOGRID_COLUMNS)
    table["#BioGRID Interaction ID"] = table.index + 1
    for side, genes in zip("AB", rows.T, strict=True):
        table[f"Entrez Gene Interactor {side}"] = genome.genes["entrez"].to_numpy()[genes]
        table[f"BioGRID ID Interactor {side}"] = genes + 100_000
        table[f"Official Symbol Interactor {side}"] = genome.genes["symbol"].to_numpy()[genes]
        table[f"Organism ID Interactor {side}"] = "9606"
        table[f"Organism Name Interactor {side}"] = "Homo sapiens"
    genetic = rng.random(len(table)) < 0.05
    table["Experimental System"] = np.where(genetic, "Negative Genetic", "Two-hybrid")
    table["Experimental System Type"] = np.where(genetic, "genetic", "physical")
    table["Source Database"] = "BIOGRID"
    table.loc[3, "Qualifications"] = '"bait with a stray quote'
    table.loc[4, "Entrez Gene Interactor A"] = "-"
    mouse = table.index[-len(with_mouse) :]
    table.loc[mouse, "Official Symbol Interactor B"] = table.loc[mouse, "Official Symbol Interactor B"].str.capitalize()
    table.loc[mouse, "Entrez Gene Interactor B"] = [str(700_000_000 + gene) for gene in with_mouse[:, 1]]
    table.loc[mouse, ["Organism ID Interactor B", "Organism Name Interactor B"]] = ["10090", "Mus musculus"]
    return table


def _reactome(rng: np.random.Generator, genome: Genome) -> pd.DataFrame:
    def row(gene: str, pathway: str, evidence: str = "TAS", species: str = "Homo sapiens") -> list[str]:
        link = f"https://reactome.org/PathwayBrowser/#/{pathway}"
        return [gene, pathway, link, f"Simulated pathway {int(pathway[7:])} ", evidence, species]

    rows = [row("MN900000.3", "R-HSA-9000000")]
    for number, group in enumerate(_groups(rng, genome)):
        human, mouse = f"R-HSA-9{number:06d}", f"R-MMU-9{number:06d}"
        genes = genome.genes["entrez"].iloc[group].tolist()
        rows += [row(gene, human) for gene in genes] + [row(genes[0], human, "IEA")]
        rows += [row(str(700_000_000 + gene), mouse, "IEA", "Mus musculus") for gene in group[:3]]
    return pd.DataFrame(sorted(rows))


def _monarch(rng: np.random.Generator, genome: Genome) -> pd.DataFrame:
    groups = _groups(rng, genome)
    genes = genome.genes.iloc[np.concatenate(groups)].reset_index(drop=True)
    diseases = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    causal = rng.random(len(genes)) < 0.4
    return pd.DataFrame(
        {
            "subject": genes["hgnc"],
            "subject_label": genes["symbol"],
            "subject_category": "biolink:Gene",
            "subject_taxon": "NCBITaxon:9606",
            "subject_taxon_label": "Homo sapiens",
            "negated": "",
            "predicate": np.where(causal, "biolink:causes", "biolink:gene_associated_with_condition"),
            "object": [f"MONDO:9{number:06d}" for number in diseases],
            "object_label": [f"simulated disease {number}" for number in diseases],
            "object_category": "biolink:Disease",
            **dict.fromkeys(["qualifiers", "publications", "has_evidence"], ""),
            "primary_knowledge_source": np.where(causal, "infores:omim", "infores:orphanet"),
            "aggregator_knowledge_source": "['infores:monarchinitiative']",
        }
    )
