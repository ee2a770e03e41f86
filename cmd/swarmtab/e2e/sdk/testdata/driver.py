"""Runs the orders of driver_test.go on the Python SDK."""

import json
import pickle
import re
import sys
import threading
import time
from typing import Any

from swarmtab import Swarmtab

clients: dict[int, Swarmtab] = {}
writing = threading.Lock()
approval_handlers = {"silence": None, "handle": lambda a: print("handled", a["id"], a["gate"], file=sys.stderr)}


def snake_case(name: str) -> str:
    return re.sub("([A-Z])", r"_\1", name).lower()


def run(order: dict[str, Any], seen: dict[str, Any]) -> Any:
    """seen holds what a callback or a loop saw, which is reported even after an error."""
    options = {
        snake_case(name): value / 1000 if name in ("timeout", "interval", "linger") else value
        for name, value in order["options"].items()
    }
    if order["method"] == "new":
        if "on_approval" in options:
            options["on_approval"] = approval_handlers[options["on_approval"]]
        clients[order["client"]] = Swarmtab(**options)
        return None
    client = clients[order["client"]]
    match order["method"]:
        case "session":
            return client.session
        case "failThenClose":
            with client:
                try:
                    raise RuntimeError("the first failure")
                finally:
                    client.close()
        case "iterResults":
            seen.update(rows=[], releases=[])
            linger, unsafe = options.pop("linger", 0), options.pop("unsafe", False)

            def before_release() -> None:
                seen["releases"].append(len(seen["rows"]))
                if unsafe:
                    raise OSError("the disk is full")

            for row in client.iter_results(*order["args"], **options, before_release=before_release):
                seen["rows"].append(row)
                time.sleep(linger)
            return seen
        case "extractSchema":

            def callback(evidence: object) -> object:
                seen["evidence"] = evidence
                return options["answer"]

            seen["envelope"] = client.extract_schema(order["args"][0], callback if options else None)
            return seen
        case method:
            return getattr(client, snake_case(method))(*order["args"], **options)


def answer(order: dict[str, Any]) -> None:
    seen: dict[str, Any] = {}
    try:
        outcome = {"value": run(order, seen)}
    except Exception as raised:
        error = pickle.loads(pickle.dumps(raised))  # as a process pool would hand it over
        fields = vars(error)
        described = {**fields, "message": str(error), "retryAfter": 1000 * (fields.get("retry_after") or 0)}
        outcome = {"value": seen, "error": described}
    with writing:
        print(json.dumps({"id": order["id"], **outcome}), flush=True)


for line in sys.stdin.buffer:
    threading.Thread(target=answer, args=[json.loads(line)]).start()
