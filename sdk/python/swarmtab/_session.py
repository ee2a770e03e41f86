"""One session's requests. They use http.client, since urllib would hand the token to proxies and redirects."""

import json
import threading
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, IncompleteRead
from typing import Any, cast
from urllib.parse import quote, urlsplit

from ._errors import SwarmtabError, SwarmtabTimeoutError
from ._shapes import Args, Result

SESSION_HEADER = "Swarmtab-Session-Id"
MAX_REQUEST_BYTES = 4 << 20  # the server hangs up on more, often before its answer can be read
LONGEST_TIMEOUT_SECONDS = 2_000_000  # a socket takes none above 2**31 milliseconds


class Session:
    def __init__(self, base_url: str, token: str, timeout: float, session_id: str | None) -> None:
        if not base_url or not token:
            raise ValueError(
                "Set SWARMTAB_URL and SWARMTAB_AGENT_TOKEN as `swarmtab connect` prints, or pass base_url and token."
            )
        self._server = urlsplit(base_url.rstrip("/"))
        if self._server.scheme not in ("http", "https") or not self._server.hostname:
            raise ValueError(f"The server's address must be an http:// or https:// URL, not {base_url}.")
        if not timeout > 0:
            raise ValueError(f"timeout must be a positive number of seconds, not {timeout}.")
        self._token = token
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

    def _send(self, method: str, path: str, body: bytes, joined: str | None, timeout: float) -> Result[Any]:
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        if joined:
            headers[SESSION_HEADER] = joined
        deadline = time.monotonic() + timeout
        # A connection of its own: a kept one may have been closed, and a lost call cannot be sent again.
        connect = HTTPSConnection if self._server.scheme == "https" else HTTPConnection
        try:
            with closing(connect(self._server.netloc, timeout=timeout)) as connection:
                connection.request(method, self._server.path + path, body, headers)
                with connection.getresponse() as response:
                    if not joined:
                        self.id = response.getheader(SESSION_HEADER)
                    return decode(response, read_by(deadline, response))
        except TimeoutError as cause:
            message = f"No answer in {timeout:g} s. The call may still take effect."
            raise SwarmtabTimeoutError("timeout", message) from cause
        except (OSError, HTTPException) as cause:
            message = f"No answer from {self._server.netloc} ({cause}). A call that reached it may have taken effect."
            raise SwarmtabError("connection", message) from cause


def read_by(deadline: float, response: HTTPResponse) -> bytes:
    """A socket's timeout is for each read, so alone it would never end a reply that trickles."""
    body = bytearray()
    while chunk := response.read1():
        body += chunk
        if time.monotonic() > deadline and response.length != 0:
            raise TimeoutError
    if response.length:
        raise IncompleteRead(bytes(body), response.length)
    return bytes(body)


def decode(response: HTTPResponse, body: bytes) -> Result[Any]:
    try:
        reply = json.loads(body)
    except ValueError:
        reply = None
    seconds = response.getheader("Retry-After", "")
    retry_after = int(seconds) if seconds.isdecimal() else None
    match reply:
        case {"error": {"code": code, "message": message}} | {
            "structuredContent": {"error": {"code": code, "message": message}}
        }:
            raise SwarmtabError(code, message, response.status, retry_after)
        case dict() if response.status == 200 and not reply.get("isError") and "error" not in reply:
            return cast(Result[Any], reply)
    message = f"The reply is not Swarmtab's: HTTP {response.status}, {body[:200].decode(errors='replace')!r}."
    raise SwarmtabError("http_error", message, response.status, retry_after)
