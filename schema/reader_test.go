package schema_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/dom"
)

const lampPage = `<title>Lamp</title><nav><a href="/">Home</a></nav><main><h1>Salt & <b>light</b></h1><table id="facts"><tr><th>Price<td>$41.50<tr><th>Brand<td>Lux</table>
	<h2>Features</h2><ul><li>Brass<li>Dimmable<li>Tall</ul></main>`

func withSchema(text string) schema.Options { return schema.Options{Schema: json.RawMessage(text)} }

// doubling returns a schema whose every definition uses the next one twice.
func doubling(use string) schema.Options {
	var defs strings.Builder
	for i := range 40 {
		fmt.Fprintf(&defs, `"d%d":%s,`, i, strings.ReplaceAll(use, "NEXT", fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)))
	}
	return withSchema(`{"properties":{"a":{"$ref":"#/$defs/d0"}},"$defs":{` + defs.String() + `"d40":{}}}`)
}

func TestBadOptionsNameTheArgument(t *testing.T) {
	fields, title := json.RawMessage(`{"title":"h1"}`), objectWith(`"title":{}`).Schema
	for _, c := range []struct {
		options      schema.Options
		arg, problem string
	}{
		{withSchema(`{"type":`), "schema", "not valid JSON"},
		{withSchema(`["title"]`), "schema", "must be a JSON Schema object"},
		{withSchema(`{"price":"number"}`), "schema", "names no field"},
		{objectWith(`"a":{"type":"strng"}`), "schema", "/properties/a/type"},
		{objectWith(`"a":{"$ref":"file:///no/such.json"}`), "schema", "cannot load a file or URL"},
		{objectWith(`"a":{"$ref":"other.json"}`), "schema", `"other.json"`},
		{objectWith(`"a":{"$ref":"https://schemas.example/a"}`), "schema", "cannot load a file or URL"},
		{objectWith(`"a":{"$ref":"#/$defs/gone"}`), "schema", "gone"},
		{objectWith(`"a":{"pattern":"(?=x)"}`), "schema", "RE2"},
		{objectWith(`"a":{"pattern":"\\pL{900}"},"b":{"pattern":"\\pL{901}"},"c":{"patternProperties":{"\\pL{902}":{}}}`), "schema", "too large"},
		{schema.Options{Fields: json.RawMessage(`{"a":":matches(\\pL{900})","b":"[a#=\\pL{900}]","c":":matches(\\pL{900})"}`)}, "fields.c", "too large"},
		{schema.Options{Selector: `:matches(\pL{900}\pL{900}\pL{900})`}, "selector", "too large"},
		{objectWith(`"a":{"description":"` + strings.Repeat("x", 300_000) + `"}`), "schema", "the limit is"},
		{withSchema(strings.Repeat(`{"items":`, 100) + `{}` + strings.Repeat(`}`, 100)), "schema", "levels deep"},
		{doubling(`{"properties":{"l":NEXT,"r":NEXT}}`), "schema", "more than 2000 fields"},
		{doubling(`{"allOf":[NEXT,NEXT]}`), "schema", "subschemas"},
		{schema.Options{Schema: title, Fields: fields}, "schema", "fields"},
		{schema.Options{Schema: title, Format: "markdown"}, "format", "cannot be combined"},
		{schema.Options{Format: "json"}, "format", "needs a schema"},
		{schema.Options{Format: "yaml"}, "format", "not one of"},
		{schema.Options{Items: "li"}, "items", "needs fields"},
		{schema.Options{Fields: fields, Items: "li["}, "items", "not a CSS selector"},
		{schema.Options{Fields: json.RawMessage(`{}`)}, "fields", "names and CSS selectors"},
		{schema.Options{Fields: json.RawMessage(`{"a":"p["}`)}, "fields.a", "not a CSS selector"},
		{schema.Options{Fields: json.RawMessage(`{"a":{"selector":"a","attr":"href"}}`)}, "fields.a", `"attr"`},
		{schema.Options{Selector: "p["}, "selector", "p["},
	} {
		t.Run(c.arg+" "+c.problem, func(t *testing.T) {
			_, err := schema.Compile(c.options)
			var bad *schema.ArgError
			require.ErrorAs(t, err, &bad)
			assert.Equal(t, c.arg, bad.Arg)
			assert.Contains(t, bad.Problem, c.problem)
		})
	}
}

func TestSchemasAsToolsWriteThem(t *testing.T) {
	const want = `{"price":41.5,"brand":{"name":"Lux"},"name":"Salt & light"}`
	for name, text := range map[string]string{
		"Pydantic": `{"$defs":{"Brand":{"properties":{"name":{"title":"Name","type":"string"}},"required":["name"],"title":"Brand","type":"object"}},"title":"Product","type":"object",
			"properties":{"price":{"anyOf":[{"type":"number"},{"type":"string"},{"type":"null"}],"default":null,"title":"Price"},
			"brand":{"anyOf":[{"$ref":"#/$defs/Brand"},{"type":"null"}]},"name":{"title":"Name","type":"string"}},"required":["name"]}`,
		"Zod": `{"$schema":"http://json-schema.org/draft-07/schema#","$ref":"#/definitions/My product","definitions":{"My product":{"type":"object","additionalProperties":false,
			"properties":{"price":{"type":["number","null"]},"brand":{"type":"object","properties":{"name":{"type":"string"}}},"name":{"$ref":"#/definitions/My product/properties/brand/properties/name"}}}}}`,
		"allOf": `{"$id":"https://shop.example/product","allOf":[{"properties":{"price":{"type":"number"},"brand":{"properties":{"name":{}}}}},{"properties":{"name":{}}}]}`,
		"recursive": `{"$ref":"#/$defs/P","$defs":{"P":{"properties":{"price":{"type":"number"},"brand":{"properties":{"name":{}}},"name":{},
			"parent":{"$ref":"#/$defs/P"},"parts":{"type":"array","items":{"$ref":"#/$defs/P"}}}}}}`,
		"with a byte-order mark": "\ufeff" + `{"properties":{"price":{"type":"number"},"brand":{"properties":{"name":{}}},"name":{}}}` + "\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			e := readEnvelope(t, withSchema(text), lampPage)
			assert.Equal(t, want, string(e.Data))
			assert.True(t, e.Complete)
		})
	}
}

func TestPatternsMayOpenWithLookaheads(t *testing.T) {
	reader, err := schema.Compile(objectWith(`"a":{"pattern":"^(?!\\.)(?!.*[.)]{2})(?=.*(@|#))[a-z.@]+$"}`))
	require.NoError(t, err)
	for text, want := range map[string]bool{"a.b@c": true, ".a@c": false, "a..b@c": false, "a.b": false, "A@c": false} {
		e, err := reader.Check(json.RawMessage(`{"a":"` + text + `"}`))
		require.NoError(t, err)
		assert.Equal(t, want, e.Validated, text)
	}
	_, err = schema.Compile(objectWith(`"a":{"pattern":"^(?!x)a|b"}`))
	assert.ErrorContains(t, err, "lookaround")
}

func TestAnIncompleteEnvelopeSaysWhatIsMissing(t *testing.T) {
	e := readEnvelope(t, withSchema(`{"properties":{"price":{"type":"number"},"sku":{},"a/b":{}},"required":["sku"]}`), lampPage)
	assert.False(t, e.Complete)
	assert.False(t, e.Validated)
	assert.Equal(t, []string{"/sku", "/a~1b"}, e.Missing)
	assert.Equal(t, []string{"price"}, e.Filled())
	assert.Equal(t, "label", e.Sources["/price"].Kind)
	assert.Contains(t, e.Sources["/price"].At, "td")
	assert.Contains(t, e.Context, "Dimmable")
}

func TestAnArrayCutToMaxItemsIsTruncated(t *testing.T) {
	e := readEnvelope(t, objectWith(`"features":{"type":"array","maxItems":2}`), lampPage)
	assert.Equal(t, `{"features":["Brass","Dimmable"]}`, string(e.Data))
	assert.True(t, e.Validated && e.Truncated && !e.Complete)
}

func TestIncompleteRowsOfAWideScriptFitACrawlsRetention(t *testing.T) {
	const bytesPerRow = 16 << 20 / 5000
	e := readEnvelope(t, withSchema(`{"properties":{"title":{},"price":{},"sku":{},"brand":{}},"required":["sku"]}`), `<h1>灯</h1><p>`+strings.Repeat("真鍮のランプ", 2000))
	text, err := json.Marshal(e)
	require.NoError(t, err)
	assert.Less(t, len(text), bytesPerRow*2/3)
	assert.True(t, utf8.ValidString(e.Context))
	assert.NotEmpty(t, e.Context)
}

func TestSelectorsConfineExtraction(t *testing.T) {
	options := objectWith(titleAndPrice)
	options.Selector = "#facts"
	assert.Equal(t, `{"price":41.5}`, string(readEnvelope(t, options, lampPage).Data))
	options.Selector, options.ExcludeSelector = "", "#facts"
	assert.Equal(t, `{"title":"Salt & light"}`, string(readEnvelope(t, options, lampPage).Data))

	options.Selector = "#gone"
	reader, err := schema.Compile(options)
	require.NoError(t, err)
	doc, err := dom.ParseString(lampPage, "")
	require.NoError(t, err)
	_, err = reader.Read(doc, 0)
	assert.ErrorAs(t, err, new(*content.NoMatchError))
}

func TestCSSFields(t *testing.T) {
	e := readEnvelope(t, schema.Options{Fields: json.RawMessage(`{"title":"h1","home":{"selector":"nav a","attribute":"href"},"features":{"selector":"li","all":true},"sku":".sku"}`)}, lampPage)
	assert.Equal(t, `{"title":"Salt & light","home":"https://shop.example/","features":["Brass","Dimmable","Tall"]}`, string(e.Data))
	assert.Equal(t, []string{"/sku"}, e.Missing)
	assert.Equal(t, schema.Source{Kind: "css", At: "h1", Confidence: 1}, e.Sources["/title"])
	assert.False(t, e.Complete)

	e = readEnvelope(t, schema.Options{Fields: json.RawMessage(`{"name":"th","value":"td"}`), Items: "tr"}, lampPage)
	assert.Equal(t, `[{"name":"Price","value":"$41.50"},{"name":"Brand","value":"Lux"}]`, string(e.Data))
	assert.Equal(t, []string{"name", "value"}, e.Filled())
	assert.True(t, e.Complete)
}

func TestCheckValidatesDataFromElsewhere(t *testing.T) {
	reader, err := schema.Compile(objectWith(titleAndPrice))
	require.NoError(t, err)
	e, err := reader.Check(json.RawMessage(`{"extra":[1],"price":"free","title":"Lamp"}`))
	require.NoError(t, err)
	assert.Equal(t, `{"title":"Lamp","price":"free","extra":[1]}`, string(e.Data))
	assert.False(t, e.Validated)
	_, err = reader.Check(json.RawMessage(`{"title"`))
	assert.ErrorContains(t, err, "not valid JSON")
}

func TestEachFormatIsRead(t *testing.T) {
	doc, err := dom.ParseString(lampPage, testPageURL)
	require.NoError(t, err)
	for format, want := range map[string]string{"": "## Features", "text": "Features", "html": "<li>Brass", "links": `"url":"https://shop.example/"`, "SEO": `"title":"Lamp"`} {
		reader, err := schema.Compile(schema.Options{Format: format})
		require.NoError(t, err)
		out, err := reader.Read(doc, 0)
		require.NoError(t, err)
		assert.Contains(t, out.Text, want)
		assert.Nil(t, out.Envelope)
	}
}
