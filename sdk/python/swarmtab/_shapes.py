"""The shapes of results. At run time they are plain dicts."""

from collections.abc import Mapping
from typing import Any, Generic, Literal, NotRequired, TypeAlias, TypedDict, TypeVar

Args: TypeAlias = Mapping[str, Any]
Data = TypeVar("Data")


class Block(TypedDict):
    """A text, or an image whose data is in base64."""

    type: Literal["text", "image"]
    text: NotRequired[str]
    data: NotRequired[str]
    mimeType: NotRequired[str]


class Structured(TypedDict, Generic[Data]):
    """note is what the text says beyond the data, such as what to call next."""

    data: Data
    note: NotRequired[str]


class Result(TypedDict, Generic[Data]):
    """A tool's whole answer: content for a model, and structuredContent["data"] for a program."""

    content: list[Block]
    structuredContent: Structured[Data]


class Approval(TypedDict):
    """What a call waits for. The owner runs command to give it, and message says all of this to a person."""

    id: str
    gate: str
    target: str
    command: str
    message: str


class Artifact(TypedDict):
    uri: str
    path: str
    bytes: int
    first_offset: int


class PageError(TypedDict):
    code: str
    message: str


class KeepFailure(TypedDict):
    """A page that failed and is no row because of keep. Its links were not followed."""

    url: str
    status: int
    error: PageError


class ChangeCounts(TypedDict):
    new: int
    changed: int
    same: int
    removed: int


class ReviewWarning(TypedDict):
    """A reason to doubt a field. field is a JSON pointer, or empty for the pages as a whole."""

    field: str
    code: Literal["constant", "duplicate", "sparse", "unsure", "mixed", "drift"]
    message: str


class WebhookStatus(TypedDict):
    """Counts the events of a job or a monitor. dropped counts those that were given up."""

    delivered: int
    waiting: int
    dropped: NotRequired[int]
    last_error: NotRequired[str]


# "from" is a keyword, so a class cannot declare it.
_Origin = TypedDict("_Origin", {"from": NotRequired[str]})


class Status(_Origin):
    """A job's progress. reason says why it stopped, and note what to do about it.

    from is the job that a reextract or a refresh came from. archived counts the kept pages, and archive_gap says
    why there are not more.
    """

    job: str
    kind: str
    url: str
    space: str | None
    created_at: str
    state: Literal["queued", "running", "paused", "done", "cancelled", "failed"]
    reason: str | None
    note: NotRequired[str]
    detached: NotRequired[bool]
    visited: int
    pending: int
    row_count: int
    complete: int
    failed: int
    bytes: int
    skipped: dict[str, int]
    skipped_urls: NotRequired[dict[str, list[str]]]
    keep_failures: NotRequired[list[KeepFailure]]
    login: NotRequired[bool]
    retry_at: NotRequired[str]
    filled: NotRequired[dict[str, int]]
    learnt: NotRequired[dict[str, Any]]
    warnings: NotRequired[list[ReviewWarning]]
    warned: NotRequired[dict[str, int]]
    refused: NotRequired[list[str]]
    changes: NotRequired[ChangeCounts]
    archived: int
    archive_gap: NotRequired[Literal["full", "disk_full", "evicted", "dropped", "login_forgotten"]]
    webhook: NotRequired[WebhookStatus]
    first_offset: int
    artifact: Artifact | None


class RowWarning(TypedDict):
    """What a row may lack of its page."""

    code: Literal["still_changing", "data_failed", "load_more", "frame", "script_links"]
    message: str


class Row(TypedDict):
    """One page's result. text is the page in its format; for json, an Envelope as a JSON string.

    hash depends on the values, or else the text, alone. A refresh sets change; a removed page's text is empty.
    formats holds the page in each of those that were asked for: links as a list, seo as a dict, the rest as text.
    """

    index: int
    url: str
    status: int
    depth: int
    format: str
    text: str
    formats: NotRequired[dict[str, Any]]
    hash: NotRequired[str]
    change: NotRequired[Literal["new", "changed", "same", "removed"]]
    title: NotRequired[str]
    final_url: NotRequired[str]
    content_type: NotRequired[str]
    rendered: NotRequired[bool]
    truncated: NotRequired[bool]
    warnings: NotRequired[list[RowWarning]]
    error: NotRequired[PageError]


class Page(Status):
    """A status with rows. next_offset is None once the job has ended and no row is left."""

    rows: list[Row]
    next_offset: int | None


class FieldReview(TypedDict):
    """of counts the pages, or the records, that could have a value, and sure the values of confidence 0.9 or more."""

    filled: int
    of: int
    distinct: int
    sure: int
    samples: list[Any]
    warnings: list[ReviewWarning]


class PageToCheck(TypedDict):
    """Once its data is corrected, it is an example. alternatives are other values that the page offered, best first."""

    url: str
    data: Any
    alternatives: dict[str, list[Any]]


class Review(TypedDict):
    """pages counts those that gave data. fields are by JSON pointer, with * for any record of a list."""

    job: str
    state: Literal["queued", "running", "paused", "done", "cancelled", "failed"]
    pages: int
    fields: dict[str, FieldReview]
    check: list[PageToCheck]
    warnings: list[ReviewWarning]
    note: NotRequired[str]


class MonitorStatus(TypedDict):
    """every is the seconds between checks. first_offset is that of the oldest change that is still kept."""

    monitor: str
    url: str
    space: str
    created_at: str
    every: int
    state: Literal["active", "cancelled", "failed"]
    next_at: str | None
    checked_at: str | None
    checks: int
    pages: int
    change_count: int
    failed_checks: NotRequired[int]
    failed_pages: NotRequired[int]
    first_offset: int
    note: NotRequired[str]
    warnings: NotRequired[list[ReviewWarning]]
    login: NotRequired[bool]
    webhook: NotRequired[WebhookStatus]


class MonitorList(TypedDict):
    monitors: list[MonitorStatus]
    next_offset: int | None


class FieldChange(TypedDict):
    """A field's value before and after. An absent one is None."""

    old: Any
    new: Any


class Change(TypedDict):
    """What a check found on one page. row is its new row, and truncated says that more changed than is shown.

    note and warnings are set in the one change that stands for a redesign. It has the monitor's url, and no row.
    """

    url: str
    final_url: NotRequired[str]
    at: str
    change: Literal["new", "changed", "removed"]
    fields: NotRequired[dict[str, FieldChange]]
    diff: NotRequired[str]
    truncated: NotRequired[bool]
    row: NotRequired[Row]
    note: NotRequired[str]
    warnings: NotRequired[list[ReviewWarning]]


class ChangePage(MonitorStatus):
    """Changes, oldest first. When next_offset is None, change_count is the offset at which to look next time."""

    changes: list[Change]
    next_offset: int | None


class CheckResult(ChangePage):
    """finished is False if the check goes on. It is over once the monitor's checks reach check."""

    finished: bool
    check: int


class Source(TypedDict):
    """confidence is the share of such values that are right; from 0.9 a value is sure.

    A row that was stored before sources had one lacks it.
    """

    kind: str
    at: str
    confidence: NotRequired[float]


class Envelope(TypedDict):
    """Extracted data. complete means validated, not empty and not truncated; missing and sources use JSON pointers."""

    data: Any
    complete: bool
    validated: bool
    missing: list[str]
    sources: dict[str, Source]
    truncated: bool
    context: NotRequired[str]
    sampled: NotRequired[bool]
    masked: NotRequired[bool]


class _ScrapeFacts(TypedDict):
    next_offset: NotRequired[int | None]
    cached: NotRequired[bool]
    refused: NotRequired[list[str]]
    learnt: NotRequired[dict[str, Any]]


class ScrapedPage(Row, _ScrapeFacts):
    """The data of a scrape that has no schema or fields. cached says that a kept page was used, with no request."""

    screenshot: NotRequired[str]


class ScrapedData(Envelope, _ScrapeFacts):
    """The data of a scrape that has a schema or fields. Its own fields are as in a ScrapedPage."""

    url: str
    final_url: NotRequired[str]
    status: int
    formats: NotRequired[dict[str, Any]]
    rendered: NotRequired[bool]
    warnings: NotRequired[list[RowWarning]]
    error: NotRequired[PageError]
