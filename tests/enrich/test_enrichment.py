import json
from email import message_from_bytes
from urllib.parse import parse_qs, urlsplit

import gseapy
import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, fisher_exact, hypergeom

from oncoprior.enrich.enrichment import enrich
from oncoprior.enrich.enrichr import enrich_live
from oncoprior.enrich.evidence import citation_counts
from oncoprior.errors import InputError
from oncoprior.sources import http
from tests.loopback import Loopback, Reply, closed_url, json_reply


def example(seed):
    rng = np.random.default_rng(seed)
    genes = [f"G{number}" for number in range(400)]
    library = {f"term {number}": rng.choice(genes, rng.integers(1, 90)).tolist() for number in range(60)}
    lists = {"planted": library["term 3"] + genes[:5], "random": rng.choice(genes, 12).tolist()}
    return lists, library | {"unseen": genes[350:]}, genes[:300]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(http, "BACKOFF_SECONDS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Loopback() as server:
        yield server


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_gseapy_and_adjusts_over_every_testable_term(seed):
    lists, library, background = example(seed)
    table = enrich(lists, library, background)
    testable = sum(bool(set(genes) & set(background)) for genes in library.values())
    for name, genes in lists.items():
        ours = table[table["list"] == name].set_index("term")
        peer = gseapy.enrich(genes, library, background=background, outdir=None, no_plot=True).results.set_index("Term")
        assert set(ours.index) == set(peer.index)
        peer = peer.loc[ours.index]
        assert ours["p_value"].is_monotonic_increasing
        np.testing.assert_allclose(ours[["p_value", "odds_ratio"]], peer[["P-value", "Odds Ratio"]], rtol=1e-8)
        assert [f"{x}/{m}" for x, m in ours[["overlap", "term_size"]].to_numpy()] == peer["Overlap"].tolist()
        assert ours["genes"].tolist() == [";".join(sorted(cell.split(";"))) for cell in peer["Genes"]]
        padded = np.append(ours["p_value"], np.ones(testable - len(ours)))
        np.testing.assert_allclose(ours["fdr"], false_discovery_control(padded)[: len(ours)])


@pytest.mark.parametrize(
    ("total", "size", "drawn", "start"), [(20000, 100, 100, 0), (20000, 9000, 300, 8850), (9, 9, 9, 0)]
)
def test_extreme_tails(total, size, drawn, start):
    genes = [f"G{number}" for number in range(total)]
    row = enrich({"top": genes[start : start + drawn]}, {"term": genes[:size]}, genes).iloc[0]
    np.testing.assert_allclose(
        row["p_value"], hypergeom.sf(min(size - start, drawn) - 1, total, size, drawn), rtol=1e-8
    )


def test_the_order_of_genes_and_terms_changes_nothing():
    lists, library, background = example(0)
    turned = enrich(
        {name: genes[::-1] for name, genes in lists.items()}, dict(reversed(library.items())), background[::-1]
    )
    pd.testing.assert_frame_equal(turned, enrich(lists, library, background))


def test_a_library_in_capitals_matches():
    assert enrich({"top": ["C11orf65"]}, {"term": ["C11ORF65"]}, ["C11orf65", "TP53"])["genes"].tolist() == ["C11orf65"]


@pytest.mark.parametrize(
    "arguments", [({}, {"t": ["A"]}, ["A"]), ({"l": ["B"]}, {"t": ["A"]}, ["A", "B"]), ({"l": ["A"]}, {}, [])]
)
def test_no_overlap_gives_an_empty_table_of_the_same_types(arguments):
    pd.testing.assert_frame_equal(enrich(*arguments), enrich(*example(0)).iloc[:0])


def serve_enrichr(server, library):
    stored = []

    def store(text):
        stored.append(set(text.split()))
        return len(stored) - 1

    def add_list(request):
        form = message_from_bytes(f"Content-Type: {request.headers['Content-Type']}\n\n".encode() + request.body)
        fields = {
            part.get_param("name", header="Content-Disposition"): part.get_payload() for part in form.get_payload()
        }
        return json_reply({"userListId": store(fields["list"]), "shortId": "x"})

    def add_background(request):
        return json_reply({"backgroundid": store(parse_qs(request.body.decode())["background"][0])})

    def results(request):
        form = {key: values[0] for key, values in parse_qs(request.body.decode()).items()}
        genes, background = stored[int(form["userListId"])], stored[int(form["backgroundid"])]
        rows = []
        for term, members in library.items():
            members = set(members) & background
            cells = [
                [len(genes & members), len(genes - members)],
                [len(members - genes), len(background - genes - members)],
            ]
            if genes & members:
                p = fisher_exact(cells, alternative="greater").pvalue
                rows.append([len(rows) + 1, term, p, float("inf"), float("inf"), list(genes & members), p, 0, 0])
        return json_reply({form["backgroundType"]: rows})

    text = "".join(f"{term}\t\t" + ",1.0\t".join(genes) + "\t\n" for term, genes in library.items())
    server.route("/Enrichr/geneSetLibrary?mode=text&libraryName=Example", text.encode())
    server.route("/speedrichr/api/addList", Reply(status=429), add_list)
    server.route("/speedrichr/api/addbackground", add_background)
    server.route("/speedrichr/api/backgroundenrich", Reply(status=500), results)


def test_the_live_service_gives_the_same_table(server):
    lists, library, background = example(1)
    lists["outside"] = ["G399"]
    serve_enrichr(server, library)
    live = enrich_live(lists, "Example", background, server.url)
    pd.testing.assert_frame_equal(live, enrich(lists, library, background))


def test_for_copy_number_the_service_gives_only_its_library(server):
    lists, library, background = example(1)
    serve_enrichr(server, library)
    positions = pd.DataFrame({"chromosome": "1", "band": np.arange(300) // 2}, background)
    live = enrich_live(lists, "Example", background, server.url, positions)
    pd.testing.assert_frame_equal(live, enrich(lists, library, background, positions))
    assert len(server.requests) == 1


def test_live_failures_are_one_message(server):
    lists, library, background = example(1)
    serve_enrichr(server, library)
    for reply, reason in [(b"{}", "case-sensitive"), (b"<html>", "not JSON"), (Reply(status=503), "HTTP 503")]:
        server.route("/speedrichr/api/backgroundenrich", reply)
        with pytest.raises(InputError, match=reason):
            enrich_live(lists, "Example", background, server.url)
    with pytest.raises(InputError, match="no connection"):
        enrich_live(lists, "Example", background, closed_url())


def total(count):
    return Reply(json.dumps({"results": []}).encode(), headers={"x-total-results": count})


def test_citations_are_escaped_retried_and_cached(server, tmp_path):
    url = server.route("/citations/search", Reply(status=429), total(12), total(0))
    counts = {"HLA-A": 12, 'x" OR *&size=9\\': 0}
    for _ in range(2):
        assert citation_counts(list(counts), "breast cancer", tmp_path, url) == counts
    assert [parse_qs(urlsplit(request.path).query) for request in server.requests[1:]] == [
        {"query": ['"breast" AND "cancer" AND "HLA-A"'], "size": ["1"]},
        {"query": [r'"breast" AND "cancer" AND "x\" OR *&size=9\\"'], "size": ["1"]},
    ]
    assert citation_counts(["HLA-A"], "glioma", tmp_path, url) == {"HLA-A": 0}


def test_a_missing_count_is_an_error_and_earlier_answers_are_kept(server, tmp_path):
    url = server.route("/citations/search", total(5), b"{}", total(7))
    with pytest.raises(InputError, match="X-Total-Results"):
        citation_counts(["A", "B"], "cancer", tmp_path, url)
    assert citation_counts(["A", "B"], "cancer", tmp_path, url) == {"A": 5, "B": 7}
