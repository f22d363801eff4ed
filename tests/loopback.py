"""A scripted HTTP server on 127.0.0.1, which stands in for every upstream."""

import copy
import gzip
import hashlib
import io
import json
import socket
import tarfile
import threading
import time
import zipfile
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import yaml

SOURCES = yaml.safe_load((Path(__file__).parents[1] / "resources/sources.yaml").read_text())["sources"]


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_after: int | None = None
    states_length: bool = True
    delay: float = 0


def json_reply(value):
    return Reply(json.dumps(value).encode(), headers={"Content-Type": "application/json"})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.answer(self)
        time.sleep(reply.delay)
        try:
            self.send_response(reply.status)
            length = {"Content-Length": len(reply.body)} if reply.states_length else {}
            for name, value in (length | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(reply.body[: reply.cut_after])
        except ConnectionError:  # The client has given up, as some tests mean it to.
            pass

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Loopback(ThreadingHTTPServer):
    """Use as `with Loopback() as server`. `requests` holds each request's command, path, headers and body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self._routes = {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def route(self, path, *replies):
        """Answer with each reply in turn, then with the last for good, and return the URL.

        A reply is bytes, a Reply, or a function from the request to either.
        """
        self._routes[unquote(path)] = list(replies)
        return self.url + path

    def answer(self, request):
        self.requests.append(request)
        path = unquote(request.path)
        replies = self._routes.get(path) or self._routes.get(path.partition("?")[0]) or [Reply(status=404)]
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(request) if callable(reply) else reply
        return Reply(reply) if isinstance(reply, bytes) else reply


def closed_url():
    """An address that refuses connections: a port that was just opened and closed."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


def pack_zip(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def pack_tar(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def serve_sources(server, folder):
    """Serve a folder from `simulate_study` at the paths of resources/sources.yaml.

    Returns that file's `sources`, with the server for every host, and the hashes and sizes of the folder's files.
    """
    sources = copy.deepcopy(SOURCES)
    contents = {name: Path(folder, source["file"]).read_bytes() for name, source in sources.items()}
    study = {f"brca_metabric/{sources[name]['file']}": contents[name] for name in sources if "size" in sources[name]}
    objects = {}

    def lfs_batch(request):
        (wanted,) = json.loads(request.body)["objects"]
        link = objects.get((wanted["oid"], wanted["size"]))
        if link and request.headers["Accept"] == request.headers["Content-Type"] == "application/vnd.git-lfs+json":
            return json_reply({"objects": [wanted | {"actions": {"download": {"href": link}}}]})
        return json_reply({"objects": [wanted | {"error": {"code": 404, "message": "Object does not exist"}}]})

    def reply(path, source, content):
        if path.endswith("/objects/batch"):
            objects[source["sha256"], source["size"]] = server.route(f"/lfs/{source['sha256']}", content)
            return lfs_batch
        if path.endswith(".tar.gz"):
            return lambda _: pack_tar(study)
        if path.endswith(".zip"):
            return pack_zip({source["member"].replace("Homo_sapiens", "Mus_musculus"): b"#", source["member"]: content})
        return gzip.compress(content) if path.endswith(".gz") and not source["file"].endswith(".gz") else content

    for name, source in sources.items():
        content = contents[name]
        facts = {"sha256": hashlib.sha256(content).hexdigest(), "size": len(content)}
        source |= {key: value for key, value in facts.items() if key in source}
        paths = [urlsplit(url)._replace(scheme="", netloc="").geturl() for url in source["urls"]]
        source["urls"] = [server.route(path, reply(path, source, content)) for path in paths]
    return sources
