"""Crawls up to 5,000 pages into a file, a row on each line.

Whatever stops it, this program or the server, the same command goes on from the last whole row.

    python3 crawl.py URL SCHEMA.json ROWS.jsonl
"""

import json
import os
import sys
from pathlib import Path

from swarmtab import Swarmtab, SwarmtabError

SPACE = "crawl example"  # only a space's jobs outlive their session


def whole_rows(path: Path) -> int:
    """Cuts off a row that was half written, and counts the others."""
    written = path.read_bytes()
    os.truncate(path, written.rfind(b"\n") + 1)
    return written.count(b"\n")


def save(path: Path, bookmark: object) -> None:
    draft = Path(f"{path}.new")
    draft.write_text(json.dumps(bookmark))
    draft.replace(path)


def crawl(client: Swarmtab, url: str, schema_path: Path, rows_path: Path) -> None:
    schema = json.loads(schema_path.read_bytes())
    bookmark_path = Path(f"{rows_path}.resume")
    bookmark = json.loads(bookmark_path.read_bytes()) if bookmark_path.exists() else {"url": url}
    job = bookmark.get("job")
    if bookmark["url"] != url:
        sys.exit(f"{rows_path} is an unfinished crawl of {bookmark['url']}. Choose another name.")
    rows_path.touch()
    if not job and rows_path.stat().st_size:
        sys.exit(f"{rows_path} is no unfinished crawl. Choose another name.")

    # A run that was killed would hold the space until its session expired.
    Swarmtab(session=bookmark.get("session")).close()
    client.space({"action": "use", "name": SPACE})
    save(bookmark_path, {**bookmark, "session": client.session})

    if not job:
        job = client.site("crawl", {"url": url, "schema": schema, "limit": 5000})["structuredContent"]["data"]["job"]
        save(bookmark_path, {"url": url, "job": job, "session": client.session})
    elif client.site("status", {"job": job})["structuredContent"]["data"]["state"] == "paused":
        client.site("resume", {"job": job})

    offset = whole_rows(rows_path)
    with rows_path.open("a", encoding="utf-8") as file:
        for row in client.iter_results(job, offset=offset, release=True, before_release=lambda: os.fsync(file)):
            print(json.dumps(row), file=file, flush=True)
        os.fsync(file)
    status = client.site("status", {"job": job})
    bookmark_path.unlink()
    client.site("release", {"job": job})
    print(status["content"][0]["text"])


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit("Usage: python3 crawl.py URL SCHEMA.json ROWS.jsonl")
    try:
        with Swarmtab() as client:
            crawl(client, sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    except (SwarmtabError, OSError, ValueError) as error:
        sys.exit(str(error))
