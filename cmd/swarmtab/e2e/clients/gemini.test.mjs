// Passes the catalogue to LangChain's converter for Gemini, which runs offline.
import assert from "node:assert/strict";
import { test } from "node:test";

import { tool } from "@langchain/core/tools";
import { convertToGeminiTools } from "@langchain/google-common";

import { connect } from "./connect.mjs";

const { SWARMTAB_URL, SWARMTAB_AGENT_TOKEN } = process.env;

/** @param {{name: string, description: string, inputSchema: object}[]} tools */
function assertConverts(tools) {
  const [{ functionDeclarations }] = convertToGeminiTools(tools.map(({ name, description, inputSchema }) => tool(() => "", { name, description, schema: inputSchema })));
  assert.equal(tools.length, 20);
  assert.deepEqual(functionDeclarations.map(({ parameters }) => parameters), tools.map(({ inputSchema }) => inputSchema));
}

test("the MCP catalogue converts unchanged", async (t) => {
  const { client } = await connect(t);
  assertConverts((await client.listTools()).tools);
});

test("the REST catalogue converts unchanged", async () => {
  const response = await fetch(new URL("/v1/tools", SWARMTAB_URL), { headers: { Authorization: `Bearer ${SWARMTAB_AGENT_TOKEN}` } });
  assertConverts((await response.json()).tools);
});
