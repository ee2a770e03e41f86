"""One session's requests. They use http.client, since urllib would hand the token to proxies and redirects."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, IncompleteRead
from socket import socket
from typing import Any
from urllib.parse import quote, urlsplit

from ._errors import SwarmtabError, SwarmtabTimeoutError
from ._reply import OnApproval, decode, read_past_notices, refusal
from ._shapes import Args, Result

SESSION_HEADER = "Swarmtab-Session-Id"
NOTICES_HEADER = "Swarmtab-Notices"
CHUNK_BYTES = 1 << 16
LAST_READ_SECONDS = 0.01  # for bytes that have arrived by the deadline
MAX_REQUEST_BYTES = 4 << 20  # the server hangs up on more, often before its answer can be read
LONGEST_TIMEOUT_SECONDS = 2_000_000  # a socket takes none above 2**31 milliseconds


class Session:
    def __init__(
        self, base_url: str, token: str, timeout: float, session_id: str | None, on_approval: OnApproval | None
    ) -> None:
        if not base_url or not token:
            raise ValueError(
                "Set SWARMTAB_URL and SWARMTAB_AGENT_TOKEN as `swarmtab connect` prints, or pass base_url and token."
            )
        self._server = urlsplit(base_url.rstrip("/"))
        if self._server.scheme not in ("http", "https") or not self._server.hostname:
            raise ValueError(f"The server's address must be an http:// or https:// URL, not {base_url}.")
        if not timeout > 0:
            raise ValueError(f"timeout must be a positive number of seconds, not {timeout}.")
        if on_approval is not None and not callable(on_approval):
            raise TypeError("on_approval must be a function, or None for silence.")
        self._token = token
        self._on_approval = on_approval
        # Held by the call that starts the session, so that calls made at once share it.
        self._starting = threading.Lock()
        self.timeout = min(timeout, LONGEST_TIMEOUT_SECONDS)
        self.id = session_id or None

    def call(self, tool: str, args: Args, timeout: float | None = None) -> Result[Any]:
        path, timeout = f"/v1/{quote(tool, safe='')}", timeout or self.timeout
        body = json.dumps(dict(args), allow_nan=False, ensure_ascii=False).encode(errors="backslashreplace")
        if len(body) > MAX_REQUEST_BYTES:
            raise SwarmtabError("too_large", "The request is larger than the limit of 4 MiB.")
        with self._starting:
            joined = self.id
            if joined is None:
                return self._send("POST", path, body, None, timeout)
        return self._send("POST", path, body, joined, timeout)

    def close(self) -> None:
        with self._starting:
            if self.id is None:
                return
            try:
                self._send("DELETE", "/v1/session", b"", self.id, self.timeout)
            except SwarmtabError as error:
                if error.code != "not_found":
                    raise
            self.id = None

    def download(self, name: str, write: Callable[[bytes], object]) -> None:
        with self._starting:
            joined = self.id
        with self._request("GET", f"/v1/files/{quote(name, safe='')}", b"", joined, self.timeout) as (response, chunks):
            if response.status != 200 or response.getheader("Content-Type") != "application/octet-stream":
                raise refusal(response, b"".join(chunks))
            for chunk in chunks:
                write(chunk)

    def _send(self, method: str, path: str, body: bytes, joined: str | None, timeout: float) -> Result[Any]:
        with self._request(method, path, body, joined, timeout) as (response, chunks):
            if not joined:
                self.id = response.getheader(SESSION_HEADER)
            if response.getheader("Content-Type") == "application/x-ndjson":
                return decode(response, read_past_notices(chunks, self._on_approval))
            return decode(response, b"".join(chunks))

    @contextmanager
    def _request(
        self, method: str, path: str, body: bytes, joined: str | None, timeout: float
    ) -> Iterator[tuple[HTTPResponse, Iterator[bytes]]]:
        """Gives a reply's head, and its body as chunks. A failure to get either is a SwarmtabError."""
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        headers[NOTICES_HEADER] = "approval"
        if joined:
            headers[SESSION_HEADER] = joined
        deadline = time.monotonic() + timeout

        def chunks() -> Iterator[bytes]:
            with self._explaining(timeout):
                yield from read_by(deadline, sock, response)

        # A connection of its own: a kept one may have been closed, and a lost call cannot be sent again.
        connect = HTTPSConnection if self._server.scheme == "https" else HTTPConnection
        with ExitStack() as opened:
            with self._explaining(timeout):
                connection = opened.enter_context(closing(connect(self._server.netloc, timeout=timeout)))
                connection.request(method, self._server.path + path, body, headers)
                sock = connection.sock
                response = opened.enter_context(connection.getresponse())
            yield response, chunks()

    @contextmanager
    def _explaining(self, timeout: float) -> Iterator[None]:
        try:
            yield
        except TimeoutError as cause:
            message = f"No answer in {timeout:g} s. The call may still take effect."
            raise SwarmtabTimeoutError("timeout", message) from cause
        except (OSError, HTTPException) as cause:
            message = f"No answer from {self._server.netloc} ({cause}). A call that reached it may have taken effect."
            raise SwarmtabError("connection", message) from cause


def read_by(deadline: float, sock: socket, response: HTTPResponse) -> Iterator[bytes]:
    """A socket's timeout is for each read, so alone it would never end a reply that trickles."""
    while not response.isclosed() and response.length != 0:
        sock.settimeout(max(deadline - time.monotonic(), LAST_READ_SECONDS))
        if not (chunk := response.read1(CHUNK_BYTES)):
            break
        yield chunk
        if time.monotonic() > deadline and response.length != 0:
            raise TimeoutError
    if response.length:
        raise IncompleteRead(b"", response.length)
