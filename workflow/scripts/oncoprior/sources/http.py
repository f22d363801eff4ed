"""HTTP with timeouts and retries, and its failures in a few plain words."""

from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ReadTimeoutError
from urllib3.util import Retry

CONNECT_SECONDS = 4.0
READ_SECONDS = 60.0
RETRIES = 4
BACKOFF_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 120


class Session(requests.Session):
    """Raises on an error status. Proxies and certificates come from the environment, as always in requests."""

    def __init__(self, retries: int = RETRIES) -> None:
        super().__init__()
        policy = Retry(
            total=retries,
            connect=0,  # A machine with no network should learn so at once.
            read=1,
            other=0,
            status_forcelist=(429, 500, 502, 503, 504),
            allowed_methods=None,  # Every POST that we send is safe to repeat.
            backoff_factor=BACKOFF_SECONDS,
            retry_after_max=_LONGEST_WAIT_SECONDS,
            raise_on_status=False,
        )
        for scheme in ("http://", "https://"):
            self.mount(scheme, HTTPAdapter(max_retries=policy))

    def ask(self, method: str, url: str, **options: Any) -> requests.Response:
        response = self.request(method, url, timeout=(CONNECT_SECONDS, READ_SECONDS), **options)
        response.raise_for_status()
        return response


def host(url: str) -> str:
    """The part of a URL that is safe to print: no password, and no token from its query."""
    return urlsplit(url).netloc.rpartition("@")[2] or url


def describe(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"HTTP {error.response.status_code}"
    if error.args and isinstance(getattr(error.args[0], "reason", None), ReadTimeoutError):
        return "no answer in time"
    reasons = {
        requests.exceptions.ProxyError: "no connection through the proxy",
        requests.exceptions.SSLError: "TLS failed; behind a proxy, set REQUESTS_CA_BUNDLE",
        requests.exceptions.ChunkedEncodingError: "the connection was cut",
        requests.ConnectionError: "no connection",
        requests.JSONDecodeError: "the answer was not JSON",
    }
    return next((reason for kind, reason in reasons.items() if isinstance(error, kind)), type(error).__name__)
