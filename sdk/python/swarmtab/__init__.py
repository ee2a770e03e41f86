"""The Python client of a Swarmtab server."""

from ._client import Swarmtab
from ._errors import JobStoppedError, SwarmtabError, SwarmtabTimeoutError
from ._shapes import (
    Approval,
    Args,
    Block,
    Change,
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

__all__ = [
    "Approval",
    "Args",
    "Block",
    "Change",
    "ChangePage",
    "CheckResult",
    "Envelope",
    "JobStoppedError",
    "MonitorList",
    "MonitorStatus",
    "Page",
    "Result",
    "Review",
    "Row",
    "Status",
    "Swarmtab",
    "SwarmtabError",
    "SwarmtabTimeoutError",
]
