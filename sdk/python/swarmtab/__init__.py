"""The Python client of a Swarmtab server."""

from ._client import Swarmtab
from ._errors import JobStoppedError, SwarmtabError, SwarmtabTimeoutError
from ._shapes import Args, Block, Envelope, Page, Result, Row, Status

__all__ = [
    "Args",
    "Block",
    "Envelope",
    "JobStoppedError",
    "Page",
    "Result",
    "Row",
    "Status",
    "Swarmtab",
    "SwarmtabError",
    "SwarmtabTimeoutError",
]
