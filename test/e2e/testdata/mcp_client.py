"""Calls tools with the official Python SDK, which checks each result against the tool's output schema.

Usage: mcp_client.py CALLS COMMAND...
CALLS is a JSON list of [tool, arguments]. Prints each result as one line of JSON.
"""

import asyncio
import json
import os
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def main():
    server = StdioServerParameters(command=sys.argv[2], args=sys.argv[3:], env=dict(os.environ))
    async with stdio_client(server) as (read, write), ClientSession(read, write) as session:
        await session.initialize()
        for tool in (await session.list_tools()).tools:
            assert tool.outputSchema and tool.annotations.readOnlyHint, tool
        for name, arguments in json.loads(sys.argv[1]):
            result = await session.call_tool(name, arguments)
            print(json.dumps({"failed": result.isError, "result": result.structuredContent or result.content[0].text}))


asyncio.run(main())
