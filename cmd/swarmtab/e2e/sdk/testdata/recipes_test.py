"""Runs the framework recipes on a real server. The frameworks are stand-ins that only register and call functions."""

import json
import os
import re
import sys
import unittest
from collections.abc import Callable
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from swarmtab import Swarmtab

Function = Callable[..., str]
LAMP = os.environ["PAGES"] + "/lamp.html"
SCHEMA = json.dumps({"type": "object", "properties": {"price": {"type": "number"}}, "required": ["price"]})


class BrowserUseTools(dict[str, Function]):
    def action(self, description: str) -> Callable[[Function], None]:
        assert description
        return lambda function: self.update({function.__name__: function})


def crewai_tool(name: str) -> Callable[[Function], SimpleNamespace]:
    def make(function: Function) -> SimpleNamespace:
        assert function.__doc__ and function.__annotations__
        return SimpleNamespace(name=name, run=function, cache_function=lambda _arguments, _result: True)

    return make


stand_ins: dict[str, Any] = {
    "browser_use": SimpleNamespace(Tools=BrowserUseTools),
    "crewai.tools": SimpleNamespace(BaseTool=SimpleNamespace, tool=crewai_tool),
}
sys.modules.update(stand_ins)


class Recipes(unittest.TestCase):
    def setUp(self) -> None:
        self.client = self.enterContext(Swarmtab())

    def test_browser_use(self) -> None:
        self.check(import_module("for_browser_use").swarmtab_tools(self.client))

    def test_crewai(self) -> None:
        tools = import_module("for_crewai").swarmtab_tools(self.client)
        self.assertFalse(any(tool.cache_function({}, "") for tool in tools))
        self.check({tool.name: tool.run for tool in tools})

    def check(self, tools: dict[str, Function]) -> None:
        self.assertRegex(tools["swarmtab_read"](LAMP), r"(?s)<untrusted-page-data>.*weighted foot")
        self.assertIn("41.5", tools["swarmtab_extract"](LAMP, SCHEMA))
        job = re.findall(r"j_\w+", tools["swarmtab_crawl"](LAMP, SCHEMA))[0]
        self.assertIn("41.5", tools["swarmtab_records"](job))

        self.assertIn("json_schema is not JSON", tools["swarmtab_extract"](LAMP, "the price"))
        self.assertIn("not_found", tools["swarmtab_records"]("j_unknown"))
        Swarmtab(session=self.client.session).close()
        self.assertIn("expired", tools["swarmtab_read"](LAMP))
        self.assertIn("weighted foot", tools["swarmtab_read"](LAMP))


unittest.main()
