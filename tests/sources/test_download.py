import errno
import gzip
import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from oncoprior.errors import InputError
from oncoprior.simulate.study import simulate_study
from oncoprior.sources import http
from oncoprior.sources.download import fetch, probe
from tests.loopback import SOURCES, Loopback, Reply, closed_url, json_reply, pack_tar, pack_zip, serve_sources

DATA = b"".join(b"gene%d\t%d\n" % (number, number**2) for number in range(2000))
PACKED = gzip.compress(DATA)
FAULTS = {
    "cut or stalled": Reply(DATA, cut_after=1000),
    "HTTP 403": Reply(b"<Error/>", 403),
    "HTTP 429": Reply(status=429),
    "HTTP 500": Reply(status=500),
    "HTML page": b"\n<!DOCTYPE html><html>Sign in</html>",
    "LFS pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
    "empty file": b"",
    "error message": b"{}",
}


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(http, "BACKOFF_SECONDS", 0)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with Loopback() as server:
        yield server


@pytest.fixture
def target(tmp_path):
    return tmp_path / "cache" / "data.txt"


def refusal(source, target):
    with pytest.raises(InputError) as caught:
        fetch("example", source, target)
    assert "\n" not in str(caught.value)
    assert not [path for path in target.parent.iterdir() if path.suffix not in (".lock", ".sha256")]
    return str(caught.value)


@pytest.mark.parametrize("reason", FAULTS)
def test_a_fault_is_named_or_passed_over_for_the_next_url(server, target, reason):
    bad = server.route("/bad", FAULTS[reason])
    assert reason in refusal({"urls": [bad]}, target)
    fetch("example", {"urls": [bad, server.route("/good", DATA)]}, target)
    assert target.read_bytes() == DATA


@pytest.mark.parametrize("reason", ["cut or stalled", "HTTP 429", "HTTP 500"])
def test_a_passing_fault_is_retried(server, target, reason):
    fetch("example", {"urls": [server.route("/data", FAULTS[reason], FAULTS[reason], DATA)]}, target)
    assert target.read_bytes() == DATA


def test_retry_after_is_obeyed_up_to_a_limit(server, target, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    busy = [Reply(status=429, headers={"Retry-After": seconds}) for seconds in (7, 86400)]
    fetch("example", {"urls": [server.route("/data", *busy, DATA)]}, target)
    assert [wait for wait in waits if wait] == [7, 120]


def test_a_silent_server_times_out(server, target, monkeypatch):
    monkeypatch.setattr(http, "READ_SECONDS", 0.05)
    assert "no answer in time" in refusal({"urls": [server.route("/data", Reply(DATA, delay=1))]}, target)


def test_a_cut_is_caught_when_no_length_was_stated(server, target):
    text = server.route("/data", Reply(DATA, cut_after=1003, states_length=False))
    assert "cut" in refusal({"urls": [text]}, target)
    packed = server.route("/data.gz", Reply(PACKED, cut_after=len(PACKED) - 9, states_length=False))
    assert "incomplete" in refusal({"urls": [packed]}, target.with_suffix(".gz"))


def test_a_wrong_hash_is_refused_unless_the_source_is_not_strict(server, target, caplog):
    source = {"urls": [server.route("/data", DATA)], "sha256": sha256(b"other")}
    assert sha256(DATA) in refusal(source, target)
    fetch("example", source | {"strict": False}, target)
    assert target.read_bytes() == DATA
    assert "another release" in caplog.text


def test_the_first_hash_is_recorded_and_binds_later_downloads(server, target):
    source = {"urls": [server.route("/data", DATA, DATA + b"new\t1\n")]}
    fetch("example", source, target)
    record = target.with_name("data.txt.sha256")
    assert record.read_text() == f"{sha256(DATA)}  data.txt\n"
    target.unlink()
    assert f"delete {record}" in refusal(source, target)
    record.unlink()
    fetch("example", source, target)
    assert target.read_bytes().endswith(b"new\t1\n")


def test_a_file_put_in_place_is_checked_and_never_replaced(server, target):
    source = {"urls": [server.route("/data", DATA)], "sha256": sha256(DATA)}
    target.parent.mkdir()
    target.write_bytes(DATA)
    fetch("example", source, target)
    target.write_bytes(DATA[:100])
    with pytest.raises(InputError, match="Delete it"):
        fetch("example", source, target)
    assert target.read_bytes() == DATA[:100]
    assert not server.requests


def test_no_network_names_the_file_its_place_and_the_demo(server, target):
    source = SOURCES["metabric_labels"] | {
        "urls": [closed_url().replace("//", "//user:secret@") + "/data?token=secret"]
    }
    message = refusal(source, target)
    assert all(part in message for part in ("no connection", str(target), "make demo", "metabric_claudin"))
    assert "secret" not in message


@pytest.mark.parametrize("pack", [pack_zip, pack_tar])
def test_archives(server, target, pack):
    archive = pack({"study/data_zscores.txt": b"other\n", "study/data.txt": DATA})
    source = {"urls": [server.route("/archive", archive)], "member": "data.txt"}
    assert "['data.txt', 'data_zscores.txt']" in refusal(source | {"member": "renamed.txt"}, target)
    assert "damaged" in refusal(source | {"urls": [server.route("/half", archive[: len(archive) // 2])]}, target)
    fetch("example", source | {"sha256": sha256(DATA)}, target)
    assert target.read_bytes() == DATA


def test_transit_compression_is_undone_but_a_gz_file_keeps_its_bytes(server, target):
    reply = Reply(PACKED, headers={"Content-Encoding": "gzip"})
    fetch("example", {"urls": [server.route("/data", reply)]}, target)
    fetch("example", {"urls": [server.route("/data.gz", reply)]}, target.with_suffix(".gz"))
    assert (target.read_bytes(), target.with_suffix(".gz").read_bytes()) == (DATA, PACKED)


def test_an_object_that_lfs_lacks_is_reported(server, target):
    url = server.route("/objects/batch", json_reply({"objects": [{"error": {"code": 404}}]}))
    assert "LFS gave no link" in refusal({"urls": [url], "sha256": sha256(DATA), "size": len(DATA)}, target)


def test_the_proxy_comes_from_the_environment(server, target, monkeypatch):
    url = closed_url() + "/data"
    server.route(url, DATA)
    monkeypatch.setenv("http_proxy", server.url)
    fetch("example", {"urls": [url]}, target)
    assert target.read_bytes() == DATA


def test_studies_that_share_a_cache_download_once(server, target):
    source = {"urls": [server.route("/data", Reply(DATA, delay=0.2))]}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: fetch("example", source, target), range(4)))
    assert target.read_bytes() == DATA
    assert len(server.requests) == 1


def test_a_full_disk_leaves_nothing(server, target, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", full)
    assert "No space left" in refusal({"urls": [server.route("/data", DATA)]}, target)


def test_probe_judges_each_url(server):
    urls = [server.route("/ok", DATA), server.route("/page", FAULTS["HTML page"]), server.url + "/gone", closed_url()]
    verdicts = ["ok", "an HTML page or error message in place of the data", "HTTP 404", "no connection"]
    assert probe({"urls": urls}) == list(zip(urls, verdicts, strict=True))


def test_every_route_of_every_default_source_gives_its_file(server, tmp_path):
    simulate_study(tmp_path, patients=60, genes=300)
    for name, source in serve_sources(server, tmp_path).items():
        for number, url in enumerate(source["urls"]):
            assert url.startswith(server.url)
            target = tmp_path / str(number) / source["file"]
            fetch(name, source | {"urls": [url]}, target)
            assert target.read_bytes() == (tmp_path / source["file"]).read_bytes()
