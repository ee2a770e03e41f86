"""Waiting for a job, and reading its rows as they come."""

import math
import time
from collections.abc import Callable, Iterator

from ._errors import JobStoppedError, SwarmtabTimeoutError
from ._session import Session
from ._shapes import Page, Result, Row, Status

ACTIVE = ("queued", "running")
ROWS_PER_CALL = 1000  # the most that the server gives at once
LONGEST_WAIT_SECONDS = 50  # the longest that the server waits for a job to stop
POLL_SECONDS = 0.2  # when less than the server's shortest wait, a second, is to spare
LAST_REPLY_SECONDS = 1  # allowed past a deadline for the status that was asked for at it
KEEP_ALIVE_SECONDS = 1  # a reader that lingers over a page of rows must not let its session expire


def next_wait(session: Session, wanted: float) -> int:
    """The wait of the next status call, within half of a request's timeout. If that is none, it pauses here."""
    seconds = int(min(wanted, LONGEST_WAIT_SECONDS, session.timeout / 2))
    if seconds == 0:
        time.sleep(min(wanted, POLL_SECONDS))
    return seconds


def wait(session: Session, job: str, timeout: float | None, interval: float | None) -> Result[Status]:
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)

    def left() -> float:
        return max(0, deadline - time.monotonic())

    seconds = 0
    while True:
        args = {"action": "status", "job": job, "wait": seconds}
        result: Result[Status] = session.call("site", args, min(session.timeout, left() + LAST_REPLY_SECONDS))
        state = result["structuredContent"]["data"]["state"]
        if state not in ACTIVE:
            return result
        if not left():
            raise SwarmtabTimeoutError("timeout", f"Job {job} is still {state} after {timeout} s, and goes on.")
        if interval:
            time.sleep(min(interval, left()))
        else:
            seconds = next_wait(session, left())


def rows(
    session: Session, job: str, offset: int | None, release: bool, before_release: Callable[[], object] | None
) -> Iterator[Row]:
    seconds = 0
    while True:
        args = {"action": "status", "job": job, "offset": offset, "limit": ROWS_PER_CALL, "wait": seconds}
        page: Page = session.call("site", args)["structuredContent"]["data"]
        last_call = time.monotonic()
        for row in page["rows"]:
            yield row
            if time.monotonic() - last_call > KEEP_ALIVE_SECONDS:
                session.call("site", {"action": "status", "job": job})
                last_call = time.monotonic()
        offset, seconds = page["next_offset"], 0
        if offset is None:
            if page["state"] == "failed":
                raise JobStoppedError(page)
            return
        if offset < page["row_count"]:
            continue
        if page["state"] in ACTIVE:
            seconds = next_wait(session, 1)
        elif release and page["reason"] == "retention" and offset > page["first_offset"]:
            if before_release:
                before_release()
            session.call("site", {"action": "release", "job": job, "offset": offset})
        else:
            raise JobStoppedError(page)
