"""Runs a machine's jobs as forks of one process that has imported their libraries, which takes longer than most fits.

The first job of each environment leaves a copy of itself behind as that process. It ends with the workflow.
"""

import atexit
import gc
import os
import pickle
import select
import shutil
import signal
import socket
import sys
import tempfile
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

_FOLDER = "ONCOPRIOR_FORKS"


def allow_forks() -> None:
    """Let the jobs that this process starts use `run_in_fork`. Only Linux can fork numerical libraries safely."""
    if sys.platform == "linux":
        with suppress(OSError):
            folder = tempfile.mkdtemp(prefix="oncoprior-")  # No other user may enter it.
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            # Never closed, so that whoever is connected learns of this process's end, however it comes.
            _listen(Path(folder, "workflow")).detach()
            os.environ[_FOLDER] = folder


def run_in_fork(work: Callable[[], None]) -> None:
    """Run `work`, which must be picklable, and pass on its `sys.exit`. Where forks are not allowed, it runs here."""
    connection = None
    with suppress(KeyError, OSError):
        # No longer than "workflow", which has passed the limit on a socket's path.
        address = Path(os.environ[_FOLDER], f"{zlib.crc32(os.fsencode(sys.executable)):08x}")
        if not address.exists():
            _start_server(address)
        connection = _connect(address)
    if connection is None:
        work()
        return
    with connection, connection.makefile("rb") as answer:
        connection.sendall(pickle.dumps((work, dict(os.environ))))
        status = 1  # A fork that is killed gives no answer.
        with suppress(EOFError, ConnectionError):
            status = pickle.load(answer)
    if status:
        sys.exit(status)


def _listen(address: Path) -> socket.socket:
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(os.fspath(address))
    listener.listen(socket.SOMAXCONN)
    return listener


def _connect(address: Path) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(os.fspath(address))
    return connection


def _in_child(work: Callable[..., None], *arguments: object) -> None:
    if not os.fork():
        try:
            work(*arguments)
        finally:
            os._exit(0)


def _start_server(address: Path) -> None:
    with _connect(address.with_name("workflow")) as workflow, _listen(address) as listener:
        _in_child(_serve, listener, workflow, address.with_suffix(".modules"))


def _serve(listener: socket.socket, workflow: socket.socket, modules: Path) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    modules.touch()
    while workflow not in select.select([listener, workflow], [], [])[0]:
        for name in modules.read_text().split():
            with suppress(Exception):  # The job that needs it will say what is wrong.
                import_module(name)
        gc.freeze()
        with listener.accept()[0] as connection:
            _in_child(_answer, connection, listener, modules)


def _answer(connection: socket.socket, listener: socket.socket, modules: Path) -> None:
    listener.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    work, environment = pickle.load(connection.makefile("rb"))
    os.environ.clear()
    os.environ.update(environment)
    threading.Thread(target=_end_with, args=[connection], daemon=True).start()
    before, status = set(sys.modules), None
    try:
        work()
    except SystemExit as ending:
        status = ending.code
    sys.stdout.flush()
    with suppress(OSError), modules.open("a") as wanted:
        wanted.write("".join(f"{name}\n" for name in sys.modules.keys() - before if name.startswith("oncoprior.")))
    connection.sendall(pickle.dumps(status))


def _end_with(job: socket.socket) -> None:
    """Killing a job kills its fork."""
    select.select([job], [], [])
    os._exit(1)
