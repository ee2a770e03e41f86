package schema_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

func fieldNames() []string {
	return strings.Fields(`title price old_price currency sku brand author published tags ingredients steps total_time servings address phone email
		website image images url links headings location in_stock rating description body specs reviews category breadcrumbs socket a/b ~ 名前`)
}

// tagSoup draws pages from the pieces that the sources of evidence react to, in any order.
func tagSoup() *rapid.Generator[string] {
	pieces := strings.Split(`<h1>|</h1>|<h2>|</h2>|<p>|<br>|<div>|</div>|<div hidden>|<b>|</b>|<del>|<sup>|<ul>|<li>|<dl>|<dt>|<dd>|<table>|<tr>|<th>|<td>|<td colspan=9>|</table>|<math>|`+
		`<nav>|<aside>|<frameset>|<title>|</title>|<a href="/user/a">|<a href="tel:5550100100">|<a rel=tag href=x>|</a>|<img class=image src=a.png alt=Lamp>|<i class=location></i>|`+
		`<span class=price>|<span class=author>|<div class=breadcrumb>|<div class=post-body>|<div class=ingredients>|</span>|<time datetime=2026-10-17>|`+
		`<div itemscope itemtype=Product>|<b itemprop=name>|<b itemprop=brand itemscope>|<meta property=og:title content=Lamp>|<script>a={"product":{"name":"Lamp","price":2}}</script>|`+
		linkedData(`{"@type":"Product","@id":"p","name":"Lamp","brand":{"@id":"p"},"review":[{"@id":"p"},"x"],"offers":{"price":"4"}}`)+
		`|Lamp|Price|Price:|:|：|$|41|50|€1.299,00|SKU: L-1|Brand|Socket|Ingredients|Method|Specifications|Related|By |By Ann Lee, , x|Serves 4|1 h 5 min|03/04/2026|`+
		`12 Elm St|Dayton, OH 45402|In stock|4.5 out of 5|Website|www.a.example|, | |&nbsp;|é`, "|")
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60), func(drawn []string) string { return strings.Join(drawn, "") })
}

func drawField(t *rapid.T, depth int) map[string]any {
	switch kind := rapid.IntRange(0, 8).Draw(t, "kind"); {
	case kind == 0 && depth > 0:
		return drawObject(t, depth-1)
	case kind <= 2 && depth > 0:
		return map[string]any{"type": "array", "items": drawField(t, depth-1), "minItems": rapid.IntRange(0, 2).Draw(t, "min"), "maxItems": 3}
	case kind == 3:
		return map[string]any{"anyOf": []any{drawField(t, 0), map[string]any{"type": "null"}}}
	}
	return rapid.SampledFrom([]map[string]any{
		{}, {"type": "string"}, {"type": "string"}, {"type": "string", "maxLength": 4}, {"type": "string", "format": "date"}, {"type": "string", "format": "uri"},
		{"type": "number", "minimum": 5}, {"type": "integer"}, {"type": "boolean"}, {"enum": []any{"InStock", "Lamp", 4}}, {"type": "object"},
	}).Draw(t, "scalar")
}

func drawObject(t *rapid.T, depth int) map[string]any {
	names := rapid.SliceOfNDistinct(rapid.SampledFrom(fieldNames()), 1, 8, rapid.ID).Draw(t, "names")
	properties := map[string]any{}
	for _, name := range names {
		properties[name] = drawField(t, depth)
	}
	return map[string]any{"type": "object", "properties": properties, "required": names[:rapid.IntRange(0, 1).Draw(t, "required")], "additionalProperties": false}
}

func passes(t *rapid.T, rawSchema, data []byte) bool {
	decode := func(raw []byte) any {
		v, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
		require.NoError(t, err)
		return v
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	require.NoError(t, compiler.AddResource("mem:///s.json", decode(rawSchema)))
	return compiler.MustCompile("mem:///s.json").Validate(decode(data)) == nil
}

func TestAnyPageAndSchemaGiveAnHonestRepeatableEnvelope(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rawSchema, err := json.Marshal(drawObject(t, 2))
		require.NoError(t, err)
		page := tagSoup().Draw(t, "page")
		read := func() schema.Output {
			reader, err := schema.Compile(schema.Options{Schema: rawSchema})
			require.NoError(t, err)
			doc, err := dom.ParseString(page, testPageURL)
			require.NoError(t, err)
			out, err := reader.Read(doc, 100)
			require.NoError(t, err)
			return out
		}
		out := read()
		assert.Equal(t, out.Text, read().Text)
		assert.Equal(t, passes(t, rawSchema, out.Envelope.Data), out.Envelope.Validated)
		assert.False(t, out.Envelope.Complete && !out.Envelope.Validated)
		for _, pointer := range out.Envelope.Missing {
			assert.NotContains(t, out.Envelope.Sources, pointer)
		}
	})
}

// Each page repeats one piece so often that quadratic work would outlast the test's timeout.
func TestRepetitivePagesAreReadInLinearTime(t *testing.T) {
	var properties []string
	for _, name := range fieldNames() {
		kind := map[string]string{"specs": "object", "ingredients": "array", "tags": "array", "price": "number"}[name]
		properties = append(properties, fmt.Sprintf(`%q:{"type":%q}`, name, cmp.Or(kind, "string")))
	}
	for _, piece := range []string{
		`<p>Price: $5</p>`, `<h3>Ingredients</h3>`, `<b>Brand</b>`, `<tr><th>Socket<td>E27`, `<th>Brand`, `<i class=tags>a</i>`, `<li><a href=/a>Lamp</a> $5`,
		`<b itemscope itemtype=Product><i itemprop=name>Lamp</i></b>`, `a: `, `1 000 `,
	} {
		t.Run(piece, func(t *testing.T) {
			e := readEnvelope(t, objectWith(strings.Join(properties, ",")), `<h1>Lamp</h1><table><tr><td>`+strings.Repeat(piece, 10_000))
			assert.True(t, json.Valid(e.Data))
		})
	}
}
