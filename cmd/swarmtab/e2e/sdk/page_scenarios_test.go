package sdk

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/stretchr/testify/require"
)

func formFilled(w world) {
	const name = "Zoë \"Z\" 李 🦉"
	c := w.client(options{})
	require.Equal(w.t, "Order form", c.data("open", w.pages+"/form.html").Get("title").Str)
	require.Equal(w.t, name, c.data("type", args{"ref": "#name", "text": name}).Get("value").Str)
	c.do("check", args{"ref": "#agree", "on": true})
	c.try("click", args{"ref": "#absent"}).fails("no_match", 200, "#absent")

	read := c.do("read", args{"find": "agree"})
	require.True(w.t, read.Get("structuredContent.data.controls.0.checked").Bool(), read.Raw)
	require.Contains(w.t, read.Get("content.0.text").Str, "I agree")

	picture, err := base64.StdEncoding.DecodeString(c.do("screenshot", args{"format": "png"}).Get(`content.#(type=="image").data`).Str)
	require.NoError(w.t, err)
	require.True(w.t, strings.HasPrefix(string(picture), "\x89PNG"))
}

func extractSchema(w world) {
	stated := json.RawMessage(`{"type": "object", "properties": {"price": {"type": "number"}}, "required": ["price"]}`)
	unstated := json.RawMessage(`{"type": "object", "properties": {"price": {"type": "number"}, "isbn": {"type": "string"}}, "required": ["isbn"]}`)
	answer := options{"answer": args{"price": 40, "isbn": "none"}}
	c := w.client(options{})
	c.do("open", w.pages+"/lamp.html")

	seen := c.do("extractSchema", stated, answer)
	require.False(w.t, seen.Get("evidence").Exists())
	require.JSONEq(w.t, `[{"price": 41.5}, true]`, seen.Get("envelope.[data,complete]").Raw)

	seen = c.do("extractSchema", unstated)
	require.JSONEq(w.t, `[{"price": 41.5}, false, ["/isbn"]]`, seen.Get("envelope.[data,complete,missing]").Raw)

	seen = c.do("extractSchema", unstated, answer)
	require.Contains(w.t, seen.Get("evidence.context").Str, "Brass lamp")
	require.JSONEq(w.t, `{"price": 41.5}`, seen.Get("evidence.data").Raw)
	require.JSONEq(w.t, `[{"price": 40, "isbn": "none"}, false, false, {}]`, seen.Get("envelope.[data,complete,validated,sources]").Raw)
}
