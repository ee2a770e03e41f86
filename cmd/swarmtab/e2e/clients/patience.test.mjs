// The longest wait, with the client's default timeout of 60 s. Each is its session's first call, so it also starts the browser.
import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { connect } from "./connect.mjs";

describe("a wait of 60 s", { concurrency: true }, () => {
  test("for nothing says how much is left", async (t) => {
    const { call } = await connect(t);
    const { data, note } = await call("wait", { seconds: 60 });
    assert.ok(data.waited_ms > 40_000 && data.waited_ms + data.remaining_ms > 59_000, JSON.stringify(data));
    assert.match(note, /Call again/);
  });

  test("for what never comes fails as a result, with progress", async (t) => {
    const { call } = await connect(t);
    const { error } = await call("wait", { text: "never", timeout_ms: 60_000 }, { onprogress() {} });
    assert.equal(error.code, "timeout");
    assert.match(error.message, /Call again/);
  });
});
