// Connects one of the official MCP clients, as the environment says:
// CLIENT is "sdk" (version 1, with sessions) or "client" (version 2, on the stateless revision),
// and TRANSPORT is "stdio" or "http".

const { CLIENT, TRANSPORT, SWARMTAB_BINARY, SWARMTAB_DATA_DIR, SWARMTAB_URL, SWARMTAB_AGENT_TOKEN } = process.env;

async function library() {
  if (CLIENT === "client") {
    return {
      ...(await import("@modelcontextprotocol/client")),
      ...(await import("@modelcontextprotocol/client/stdio")),
      sampling: "sampling/createMessage",
      options: { versionNegotiation: { mode: { pin: "2026-07-28" } } },
      callTool: (client, params, options) => client.callTool(params, options),
    };
  }
  return {
    ...(await import("@modelcontextprotocol/sdk/client/index.js")),
    ...(await import("@modelcontextprotocol/sdk/client/stdio.js")),
    ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
    sampling: (await import("@modelcontextprotocol/sdk/types.js")).CreateMessageRequestSchema,
    callTool: (client, params, options) => client.callTool(params, undefined, options),
  };
}

/**
 * Returns a client and its `call`, which keeps the session as a model would where the protocol has none.
 * @param {import("node:test").TestContext} t
 * @param {(params: object) => string} [model] answers sampling requests; without it the client cannot sample
 * @param {string} [clientName]
 */
export async function connect(t, model, clientName = "test") {
  const mcp = await library();
  const client = new mcp.Client({ name: clientName, version: "1" }, { ...mcp.options, capabilities: model ? { sampling: {} } : {} });
  if (model) {
    client.setRequestHandler(mcp.sampling, ({ params }) => ({ role: "assistant", model: "test", content: { type: "text", text: model(params) } }));
  }
  let session;
  await client.connect(
    TRANSPORT === "stdio"
      ? new mcp.StdioClientTransport({ command: SWARMTAB_BINARY, args: ["mcp", "--data-dir", SWARMTAB_DATA_DIR] })
      : new mcp.StreamableHTTPClientTransport(new URL("/mcp", SWARMTAB_URL), {
          requestInit: { headers: { Authorization: `Bearer ${SWARMTAB_AGENT_TOKEN}` } },
          fetch(url, init) {
            // Reading a resource takes no arguments, so only a header can name its session.
            const headers = new Headers(init.headers);
            if (headers.get("Mcp-Method") === "resources/read") headers.set("Swarmtab-Session-Id", session);
            return fetch(url, { ...init, headers });
          },
        }),
  );
  t.after(() => client.close());

  async function call(name, args, options) {
    const result = await mcp.callTool(client, { name, arguments: { ...args, session } }, options);
    // Some clients show their model the structured content whenever there is any.
    session ??= (result.structuredContent ? result.structuredContent.note : result.content[0].text)?.match(/^New session (\w+)/m)?.[1];
    return { ...result, ...result.structuredContent };
  }
  return { client, call };
}
