"""The shapes of queries, exports and webhooks' events. At run time they are plain dicts."""

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from ._shapes import Change, Row, Status


class Records(TypedDict):
    """A page of the records that a query matches, as rows or as csv.

    incomplete_pages and failed_pages were left out, and empty_pages are the others that gave no value.
    released counts the job's rows that could no longer be read.
    """

    rows: NotRequired[list[dict[str, Any]]]
    csv: NotRequired[str]
    columns: list[str]
    total: int
    next_offset: int | None
    incomplete_pages: NotRequired[int]
    failed_pages: NotRequired[int]
    empty_pages: NotRequired[int]
    released: int
    unknown_fields: NotRequired[list[str]]


class Export(TypedDict):
    """A file that holds a job's records. download() takes its name, and path is on the server's machine.

    rows counts the job's rows that were read, and released those that no longer could be. A job that has not ended
    gives its rows so far. notes say what the file lacks, or had to change.
    """

    name: str
    path: str
    bytes: int
    records: int
    released: int
    state: Literal["queued", "running", "paused", "done", "cancelled", "failed"]
    rows: int
    failed_pages: NotRequired[int]
    incomplete_pages: NotRequired[int]
    empty_pages: NotRequired[int]
    unknown_fields: NotRequired[list[str]]
    notes: NotRequired[list[str]]


class EventStatus(Status):
    """It has rows and next_offset in job.rows only."""

    rows: NotRequired[list[Row]]
    next_offset: NotRequired[int]


class JobEvent(TypedDict):
    type: Literal["job.rows", "job.paused", "job.ended"]
    timestamp: str
    data: EventStatus


class ChangeBatch(TypedDict):
    """Some of the changes that one check found. offset is that of the first, among all the monitor's changes."""

    monitor: str
    offset: int
    changes: list[Change]


class MonitorEvent(TypedDict):
    type: Literal["monitor.changed"]
    timestamp: str
    data: ChangeBatch


WebhookEvent: TypeAlias = JobEvent | MonitorEvent
