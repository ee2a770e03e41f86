"""Reading a reply: the notices that it may start with, and then its result or its error."""

import json
import sys
from collections.abc import Callable, Iterable
from http.client import HTTPResponse
from typing import Any, TypeAlias, cast

from ._errors import SwarmtabError
from ._shapes import Approval, Result

NOTICE_START = b'{"approval":'

OnApproval: TypeAlias = Callable[[Approval], object]


def print_approval(approval: Approval) -> None:
    print("swarmtab:", approval["message"], file=sys.stderr, flush=True)


def read_past_notices(chunks: Iterable[bytes], on_approval: OnApproval | None) -> bytes:
    """Reports the notices that a reply starts with, and gives the rest of it."""
    rest = bytearray()
    for chunk in chunks:
        rest += chunk
        while rest.startswith(NOTICE_START) and b"\n" in rest:
            line, _, rest = rest.partition(b"\n")
            approval = json.loads(line)["approval"]
            if approval and on_approval:
                on_approval(approval)
    return bytes(rest)


def decode(response: HTTPResponse, body: bytes) -> Result[Any]:
    reply = parse(body)
    if response.status != 200 or not isinstance(reply, dict) or reply.get("isError") or "error" in reply:
        raise refusal(response, body)
    return cast(Result[Any], reply)


def refusal(response: HTTPResponse, body: bytes) -> SwarmtabError:
    """Describes a reply that holds no result."""
    seconds = response.getheader("Retry-After", "")
    retry_after = int(seconds) if seconds.isdecimal() else None
    match parse(body):
        case {"error": {"code": code, "message": message}} | {
            "structuredContent": {"error": {"code": code, "message": message}}
        }:
            return SwarmtabError(code, message, response.status, retry_after)
    message = f"The reply is not Swarmtab's: HTTP {response.status}, {body[:200].decode(errors='replace')!r}."
    return SwarmtabError("http_error", message, response.status, retry_after)


def parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except ValueError:
        return None
