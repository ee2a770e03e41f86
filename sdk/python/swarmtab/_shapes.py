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


class Status(TypedDict):
    """A job's progress. reason says why it stopped, and note what to do about it."""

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
    refused: NotRequired[list[str]]
    first_offset: int
    artifact: Artifact | None


class Row(TypedDict):
    """One page's result. text is the page in its format; for json, an Envelope as a JSON string."""

    index: int
    url: str
    status: int
    depth: int
    format: str
    text: str
    title: NotRequired[str]
    final_url: NotRequired[str]
    content_type: NotRequired[str]
    rendered: NotRequired[bool]
    truncated: NotRequired[bool]
    error: NotRequired[PageError]


class Page(Status):
    """A status with rows. next_offset is None once the job has ended and no row is left."""

    rows: list[Row]
    next_offset: int | None


class Source(TypedDict):
    kind: str
    at: str


class Envelope(TypedDict):
    """Extracted data. complete means validated, not empty and not truncated; missing and sources use JSON pointers."""

    data: Any
    complete: bool
    validated: bool
    missing: list[str]
    sources: dict[str, Source]
    truncated: bool
    context: NotRequired[str]
