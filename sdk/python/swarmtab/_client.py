import os
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, Self

from . import _jobs
from ._delivery import Export, Records
from ._errors import SwarmtabError
from ._reply import OnApproval, print_approval
from ._session import Session
from ._shapes import (
    Args,
    ChangePage,
    CheckResult,
    Envelope,
    MonitorList,
    MonitorStatus,
    Page,
    Result,
    Review,
    Row,
    Status,
)


class Swarmtab:
    """One agent. Its session starts with the first call and ends with close().

    Threads may share it. No call is ever retried, since that could repeat input.
    """

    def __init__(
        self,
        base_url: str | None = None,
        token: str | None = None,
        timeout: float = 240,
        session: str | None = None,
        *,
        on_approval: OnApproval | None = print_approval,
    ) -> None:
        """Does not contact the server.

        base_url and token default to SWARMTAB_URL and SWARMTAB_AGENT_TOKEN. timeout is in seconds for each
        request; a call that times out may still take effect. session joins one that exists already.

        on_approval is called when a call starts to wait for the owner. Unless set, the message goes to standard
        error; None silences it. It runs within that call, so it must not use this client.
        """
        base_url = base_url or os.environ.get("SWARMTAB_URL", "")
        token = token or os.environ.get("SWARMTAB_AGENT_TOKEN", "")
        self._session = Session(base_url.strip(), token.strip(), timeout, session, on_approval)

    @property
    def session(self) -> str | None:
        """The session's ID, from the first reply until close()."""
        return self._session.id

    def call(self, name: str, args: Args | None = None) -> Result[Any]:
        """Runs a tool. A tool's failure and an HTTP error both raise SwarmtabError."""
        return self._session.call(name, args or {})

    def open(self, url: str | Args, args: Args | None = None) -> Result[Any]:
        """Loads a page in the current tab and lists its controls."""
        return self.call("open", {**(args or {}), "url": url} if isinstance(url, str) else url)

    def site(self, action: str | Args, args: Args | None = None) -> Result[Any]:
        """Runs an action of the site tool, such as "crawl" or "scrape"."""
        return self.call("site", {**(args or {}), "action": action} if isinstance(action, str) else action)

    def fetch(self, args: Args) -> Result[Any]:
        """Gets one URL over plain HTTP."""
        return self.call("fetch", args)

    def read(self, args: Args | None = None) -> Result[Any]:
        """Reads the current page."""
        return self.call("read", args)

    def click(self, args: Args) -> Result[Any]:
        """Clicks, hovers over or drags a control."""
        return self.call("click", args)

    def type(self, args: Args) -> Result[Any]:
        """Types into a control."""
        return self.call("type", args)

    def select(self, args: Args) -> Result[Any]:
        """Chooses options of a list."""
        return self.call("select", args)

    def check(self, args: Args) -> Result[Any]:
        """Sets a checkbox or radio button."""
        return self.call("check", args)

    def press(self, args: Args) -> Result[Any]:
        """Presses a key."""
        return self.call("press", args)

    def scroll(self, args: Args) -> Result[Any]:
        """Scrolls the page."""
        return self.call("scroll", args)

    def nav(self, args: Args) -> Result[Any]:
        """Goes back or forward, or reloads."""
        return self.call("nav", args)

    def tabs(self, args: Args | None = None) -> Result[Any]:
        """Lists, opens, switches or closes tabs."""
        return self.call("tabs", args)

    def wait(self, args: Args) -> Result[Any]:
        """Waits for text, an element or a URL."""
        return self.call("wait", args)

    def dialog(self, args: Args) -> Result[Any]:
        """Answers a dialog."""
        return self.call("dialog", args)

    def screenshot(self, args: Args | None = None) -> Result[Any]:
        """Takes a picture of the page."""
        return self.call("screenshot", args)

    def settings(self, args: Args | None = None) -> Result[Any]:
        """Sets the viewport."""
        return self.call("settings", args)

    def logs(self, args: Args | None = None) -> Result[Any]:
        """Reads the console or network log."""
        return self.call("logs", args)

    def files(self, args: Args | None = None) -> Result[Any]:
        """Works with downloads, uploads and PDFs."""
        return self.call("files", args)

    def space(self, args: Args | None = None) -> Result[Any]:
        """Uses, lists or leaves saved spaces."""
        return self.call("space", args)

    def ask_human(self, args: Args) -> Result[Any]:
        """Hands the browser to the owner and waits for an answer."""
        return self.call("ask_human", args)

    def reextract(self, job: str, args: Args | None = None) -> Result[Status]:
        """Starts a job that reads a stopped job's kept pages again. What args lacks stays as it was."""
        return self.site("reextract", {**(args or {}), "job": job})

    def refresh(self, job: str, args: Args | None = None) -> Result[Status]:
        """Starts a job that runs an ended job again, and gives each row its change."""
        return self.site("refresh", {**(args or {}), "job": job})

    def review(self, job: str) -> Result[Review]:
        """How far a job's extracted data can be trusted, and which pages to correct. The job may still be running."""
        return self.site("review", {"job": job})

    def rows(self, job: str, args: Args | None = None) -> Result[Records]:
        """Queries a job's records. args may hold select, where, sort, distinct, offset, limit and more."""
        return self.site("rows", {**(args or {}), "job": job})

    def export(self, job: str, args: Args) -> Result[Export]:
        """Writes a job's records among the agent's files. args holds format, and may hold those of rows()."""
        return self.site("export", {**args, "job": job})

    def monitor(self, args: Args) -> Result[MonitorStatus]:
        """Sets a monitor in the session's space, from a url or a job."""
        return self.site("monitor", args)

    def monitors(self, args: Args | None = None) -> Result[MonitorList]:
        """Lists the monitors of the session's space. args may hold offset and limit."""
        return self.site("monitors", args)

    def monitor_changes(self, monitor: str, args: Args | None = None) -> Result[ChangePage]:
        """A page of a monitor's changes. args may hold offset and limit."""
        return self.site("monitors", {**(args or {}), "monitor": monitor})

    def check_monitor(self, monitor: str, args: Args | None = None) -> Result[CheckResult]:
        """Runs a monitor's next check now, and waits for it for the seconds in wait: 20 unless set."""
        return self.site("check", {**(args or {}), "monitor": monitor})

    def download(self, name: str, destination: str | os.PathLike[str] | IO[bytes]) -> None:
        """Saves one of the agent's files, of any size. A path gets all of it or stays as it was."""
        if not isinstance(destination, str | os.PathLike):
            self._session.download(name, destination.write)
            return
        part = Path(f"{os.fspath(destination)}.part")
        try:
            with part.open("wb") as file:
                self._session.download(name, file.write)
            part.replace(destination)
        finally:
            part.unlink(missing_ok=True)

    def wait_job(self, job: str, *, timeout: float | None = None, interval: float | None = None) -> Result[Status]:
        """The job's status, once it is neither queued nor running.

        After timeout seconds it raises SwarmtabTimeoutError, and the job goes on. With interval it polls
        every so many seconds; otherwise the server answers the moment that the job stops.
        """
        return _jobs.wait(self._session, job, timeout, interval)

    def job_results(self, job: str, *, offset: int | None = None, limit: int = 10) -> Result[Page]:
        """The job's status with one page of rows, from offset or else the first that is still retained."""
        return self.site("status", {"job": job, "offset": offset, "limit": limit})

    def iter_results(
        self,
        job: str,
        *,
        offset: int | None = None,
        release: bool = False,
        before_release: Callable[[], object] | None = None,
    ) -> Iterator[Row]:
        """Every row, from offset or else the first that is still retained, waiting while the job runs.

        With release, the rows already yielded are freed when the job pauses for retention; before_release is
        the last moment to make them safe. Any other pause, or the job's failure, raises JobStoppedError.
        """
        return _jobs.rows(self._session, job, offset, release, before_release)

    def extract_schema(self, schema: Mapping[str, Any], callback: Callable[[Envelope], Any] | None = None) -> Envelope:
        """Fills schema from the current page.

        If the envelope is incomplete, callback gets it as evidence, and what it returns becomes data.
        Nothing has checked that, so it is neither complete nor validated, and has no sources.
        """
        envelope: Envelope = self.read({"format": "json", "schema": schema})["structuredContent"]["data"]
        if envelope["complete"] or callback is None:
            return envelope
        return {**envelope, "data": callback(envelope), "complete": False, "validated": False, "sources": {}}

    def close(self) -> None:
        """Ends the session; a later call starts another.

        While another exception is being raised or handled, a failure here becomes a note on that one.
        """
        earlier = sys.exception()
        try:
            self._session.close()
        except SwarmtabError as error:
            if earlier is None:
                raise
            earlier.add_note(f"The Swarmtab session could not be closed, and is left to expire. {error}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
