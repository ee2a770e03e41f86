"""Swarmtab's crawling and extraction as custom actions for Browser-use, which keeps its own browser.

    with Swarmtab() as client:
        await Agent(task=task, llm=llm, tools=swarmtab_tools(client)).run()

Written from Browser-use's source and tested against a stand-in for its registry, not against Browser-use itself.
"""

from browser_use import Tools

from agent_tools import agent_tools
from swarmtab import Swarmtab


def swarmtab_tools(client: Swarmtab) -> Tools:
    """Browser-use's own actions, and ours. It runs a plain function in a thread, so none blocks its event loop."""
    tools = Tools()
    for function in agent_tools(client):
        tools.action(description=function.__doc__)(function)
    return tools
