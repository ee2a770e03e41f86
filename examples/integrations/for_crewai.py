"""Swarmtab's crawling and extraction as custom tools for CrewAI.

    with Swarmtab() as client:
        researcher = Agent(role=role, goal=goal, backstory=backstory, tools=swarmtab_tools(client))
        Crew(agents=[researcher], tasks=tasks).kickoff()

Written from CrewAI's documents and tested against a stand-in for its decorator, not against CrewAI itself.
"""

from crewai.tools import BaseTool, tool

from agent_tools import agent_tools
from swarmtab import Swarmtab


def swarmtab_tools(client: Swarmtab) -> list[BaseTool]:
    tools = [tool(function.__name__)(function) for function in agent_tools(client)]
    for each in tools:
        # CrewAI would answer a repeated call from its cache, and a running crawl would never seem to end.
        each.cache_function = lambda _arguments, _result: False
    return tools
