from typing import Any

from ._shapes import Status


class SwarmtabError(Exception):
    """A tool's failure, the server's refusal of a request, or the lack of a reply.

    code is the server's, or the client's own: timeout, connection, http_error, too_large or job_stopped.
    status is the HTTP status: 200 when a tool failed, and None when no reply is at fault.
    retry_after is in seconds, with status 429.
    """

    def __init__(self, code: str, message: str, status: int | None = None, retry_after: int | None = None) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message
        self.status = status
        self.retry_after = retry_after

    def __reduce__(self) -> tuple[Any, ...]:
        # Process pools pickle an error, and would rebuild it from its text alone.
        return type(self), (self.code, self.message), self.__dict__


class SwarmtabTimeoutError(SwarmtabError, TimeoutError):
    """The client gave up waiting. The call or the job may go on."""


class JobStoppedError(SwarmtabError):
    """A job paused or failed before its last row."""

    def __init__(self, job: Status) -> None:
        message = f"job {job['job']} is {job['state']} ({job['reason']}). {job.get('note', '')}"
        super().__init__("job_stopped", message.strip())
        self.reason = job["reason"]
        self.job = job

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.job,), self.__dict__
