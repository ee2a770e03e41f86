"""Swarmtab as four plain functions, which an agent framework describes to its model from their signatures.

Each returns Swarmtab's own text, in which page content is marked as untrusted. A failure is text too, since
it says what to do next, and a framework that sees an exception may repeat the call.
"""

import json
from collections.abc import Callable

from swarmtab import Swarmtab, SwarmtabError


def agent_tools(client: Swarmtab) -> list[Callable[..., str]]:
    def site(action: str, json_schema: str | None = None, **args: object) -> str:
        try:
            schema = None if json_schema is None else json.loads(json_schema)
            return client.site(action, {**args, "schema": schema} if schema is not None else args)["content"][0]["text"]
        except ValueError as error:
            return f"json_schema is not JSON: {error}"
        except SwarmtabError as error:
            if error.status == 404:  # the session expired while the agent did other things
                client.close()
                return "The Swarmtab session had expired, and its crawls are gone. Call again."
            return str(error)

    # The schema is a string because strict tool calling admits no free-form object.
    def swarmtab_read(url: str, offset: int = 0) -> str:
        """Get a page's main content as Markdown. offset continues a long page."""
        return site("scrape", url=url, offset=offset)

    def swarmtab_extract(url: str, json_schema: str) -> str:
        """Fill a JSON Schema, given as a string, from one page. Values that the page does not state are left out."""
        return site("scrape", json_schema, url=url)

    def swarmtab_crawl(url: str, json_schema: str, limit: int = 100) -> str:
        """Start filling a JSON Schema from up to limit pages of a site. Pass the job to swarmtab_records."""
        return site("crawl", json_schema, url=url, limit=limit)

    def swarmtab_records(job: str, offset: int = 0) -> str:
        """Wait up to 50 seconds for a crawl, then get 20 of its complete records from offset on."""
        site("status", job=job, wait=50)
        return site("rows", job=job, offset=offset)

    return [swarmtab_read, swarmtab_extract, swarmtab_crawl, swarmtab_records]
