"""Interaction files as pairs of names: STRING, BioGRID and plain edge lists."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oncoprior.audit import Step
from oncoprior.errors import InputError
from oncoprior.sources.cells import MISSING_NUMBER, decimal_mark, few, key, looks_numeric, with_points
from oncoprior.sources.table_file import Block, TableFile
from oncoprior.storage import PathLike

HUMAN = "9606"

_CODED = pa.dictionary(pa.int32(), pa.string())
_END_TITLE = re.compile(
    r"(source|target|from|to|src|dst|head|tail|parent|child|regulator|bait|prey|tf|a|b|u|v)"
    r"|(source|target|from|to|official)?(gene|protein|node|feature|interactor|symbol|name|id|preferredname|var|column)"
    r"(symbol|name|id|interactor)?[ab12]?"
)
_SIF_RELATION = re.compile(r"pp|pd|binds|activates|inhibits|interacts.*|in-complex-with|controls-.*")
_BIOGRID_COLUMNS = 37
_EVIDENCE_KINDS = frozenset(("physical", "genetic"))
_SCORE_TITLES = ("combined_score", "score", "weight", "confidence")


class Pairs(NamedTuple):
    """Each row's two ends, as positions in `nodes`."""

    nodes: list[str]
    first: np.ndarray
    second: np.ndarray
    steps: list[Step]
    entrez: list[str] | None = None


def read_string(links: PathLike, info: PathLike, min_score: float | None) -> Pairs:
    table, proteins = TableFile.open(links, quoted=False), TableFile.open(info, quoted=False)
    if proteins.find("protein1") is not None:
        table, proteins = proteins, table
    ends = table.require("protein1"), table.require("protein2")
    score = table.require("combined_score")
    # STRING's site shows 0.7 where its files have 700.
    threshold = None if min_score is None else round(1000 * min_score) if min_score <= 1 else min_score
    pairs = _read_pairs(table, ends, score, threshold)
    identifiers, symbols = proteins.text([0, proteins.require("preferred_name")])
    symbol = dict(zip(identifiers.to_pylist(), symbols.to_pylist(), strict=True))
    if pairs.nodes and not symbol.keys() & pairs.nodes:
        raise InputError(f"{info} names none of the proteins in {links}; give both files from one STRING release.")
    return pairs._replace(nodes=[symbol.get(node, "") for node in pairs.nodes])


def is_edge_list(table: TableFile) -> bool:
    return len(_titled_ends(table, range(len(table.header)))) > 1


def is_biogrid(table: TableFile) -> bool:
    return _lost_biogrid_header(table) or table.find("Organism ID Interactor A", "Organism Interactor A") is not None


def _lost_biogrid_header(table: TableFile) -> bool:
    numbered = len(table.header) == _BIOGRID_COLUMNS and table.header[0].isdigit()
    return numbered or (len(table.header) >= _BIOGRID_COLUMNS and not _EVIDENCE_KINDS.isdisjoint(table.keys))


def _in_biogrid_order(row: list[str]) -> bool:
    """Ids and organisms are numbers, symbols are not, and the kind of evidence is in its place."""
    numbered = all(row[position].isdigit() or row[position] == "-" for position in (1, 2, 15, 16))
    return numbered and not row[7].isdigit() and not row[8].isdigit() and key(row[12]) in _EVIDENCE_KINDS


def read_biogrid(path: PathLike) -> Pairs:
    table = TableFile.open(path, quoted=False)
    if _lost_biogrid_header(table):
        if not _in_biogrid_order(table.header):
            raise InputError(f"{path} has no header, and its cells are not in BioGRID's order; restore the header row.")
        table, positions = table.without_header(), [1, 2, 7, 8, 15, 16]
    else:
        positions = [
            table.require(f"{title} Interactor {side}", f"{title.removesuffix(' ID')} Interactor {side}")
            for title in ("Entrez Gene", "Official Symbol", "Organism ID")
            for side in "AB"
        ]
    types = dict.fromkeys(positions, pa.string())

    def human_partners(block: Block) -> tuple[int, pa.ChunkedArray, pa.ChunkedArray]:
        entrez_a, entrez_b, symbol_a, symbol_b, *organisms = table.parse(block, types).columns
        human = pc.and_(*(pc.equal(organism, HUMAN) for organism in organisms))
        first = pc.binary_join_element_wise(entrez_a, symbol_a, "\t").filter(human)
        return len(human), first, pc.binary_join_element_wise(entrez_b, symbol_b, "\t").filter(human)

    parts = list(table.map_blocks(human_partners))
    ends = [chunk for _, a, _ in parts for chunk in a.chunks] + [chunk for _, _, b in parts for chunk in b.chunks]
    joined, codes = _decode(pa.chunked_array(ends, pa.string()).dictionary_encode())
    first, second = np.split(codes, 2)
    nodes = [node.rpartition("\t")[::2] for node in joined]
    step = Step("human pairs", "edges", sum(part[0] for part in parts), len(first), "both partners are human")
    return Pairs([symbol for _, symbol in nodes], first, second, [step], [entrez for entrez, _ in nodes])


def read_edges(path: PathLike, min_score: float | None) -> Pairs:
    table = TableFile.open(path)
    filled = [p for p, name in enumerate(table.header) if name or any(row[p] for row in table.preview)]
    if len(filled) < 2:
        raise InputError(f"{path} has one column; an edge list needs two names on each row.")
    if len(filled) > 2 and not table.header[filled[0]]:  # row numbers from R or pandas
        filled = filled[1:]
    titled = _titled_ends(table, filled)
    numeric = [
        p for p in filled if table.preview and looks_numeric(pa.array([row[p] for row in table.preview])).mean() > 0.5
    ]
    words_over_numbers = any(not looks_numeric(pa.array([table.header[p]]))[0] for p in numeric if p not in filled[:2])
    lacks_an_end = len(filled) == 2 and table.find(*_SCORE_TITLES) in numeric
    # Nodes may well be called A and B, but a title does not come up again below.
    below = {cell for row in table.preview for cell in row}
    if not words_over_numbers and (len(titled) < 2 or below.intersection(table.header[p] for p in titled)):
        table, titled = table.without_header(), []
    ends = titled[:2] if len(titled) > 1 else filled[:2]
    if len(filled) == 3 and not titled:
        relations = all(_SIF_RELATION.fullmatch(row[filled[1]]) for row in table.preview)
        ends = filled[::2] if relations or ".sif" in table.path.suffixes else ends
    score = table.find(*_SCORE_TITLES)
    if score is None or score in ends:
        score = next((position for position in numeric if position not in ends), None)
    if min_score is not None and score is None:
        raise InputError(f"{path} has no column of scores; add one after the two names, or remove min_score.")
    if lacks_an_end:
        raise InputError(f"{path} has one column beside its scores; an edge list needs two names on each row.")
    return _read_pairs(table, (ends[0], ends[1]), score, min_score)


def _titled_ends(table: TableFile, filled: Iterable[int]) -> list[int]:
    """The columns with the title of an edge's end. Symbols beat other names, and the row's own id comes last."""
    titled = [position for position in filled if _END_TITLE.fullmatch(table.keys[position])]
    symbols = [position for position in titled if "symbol" in table.keys[position]]
    sided = [position for position in titled if table.keys[position] not in ("id", "name")]
    return next((choice for choice in (symbols, sided) if len(choice) > 1), titled)


def _read_pairs(table: TableFile, ends: tuple[int, int], score: int | None, min_score: float | None) -> Pairs:
    """Millions of rows name a few thousand nodes and scores, so all are read as codes."""
    positions = [*ends] if min_score is None or score is None else [*ends, score]
    columns = table.read(dict.fromkeys(positions, _CODED)).columns
    nodes, codes = _decode(columns[0], columns[1])
    first, second = np.split(codes, 2)
    nodes = ["" if node.startswith("#") else node for node in nodes]
    if min_score is None:
        return Pairs(nodes, first, second, [])
    spelled, codes = _decode(columns[2])
    cells = pa.array(spelled, pa.string())
    plain = with_points(cells, decimal_mark(cells, table.separator, str(table.path)))
    scores = plain.cast(pa.float64()).to_numpy(zero_copy_only=False)
    if words := [
        cell for cell, number in zip(spelled, scores, strict=True) if np.isnan(number) and cell not in MISSING_NUMBER
    ]:
        raise InputError(f"{table.path} has {few(words)} among its scores; correct or remove those rows.")
    kept = (scores >= min_score)[codes]
    if len(kept) and not kept.any():
        top = pd.Series(scores).max()
        raise InputError(f"{table.path} has no score of {min_score:g} or more (the top is {top:g}); lower min_score.")
    step = Step("score", "edges", len(kept), int(kept.sum()), f"rows with a score of {min_score:g} or more")
    return Pairs(nodes, first[kept], second[kept], [step])


def _decode(*columns: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    coded = pa.chunked_array([chunk for column in columns for chunk in column.chunks], _CODED).combine_chunks()
    return [name.strip() for name in coded.dictionary.to_pylist()], coded.indices.to_numpy()
