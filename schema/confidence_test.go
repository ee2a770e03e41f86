package schema_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
)

const productFields = `"name":{"type":"string"},"price":{"type":"number"},"sku":{"type":"string"},"material":{"type":"string"},"in_stock":{"type":"boolean"}`

func TestWhatAPageStatesPlainlyIsSure(t *testing.T) {
	for name, template := range map[string]string{
		"structured data": `<title>NAME</title><script type="application/ld+json">{"@type":"Product","name":"NAME","sku":"CODE","material":"FINISH",
			"offers":{"price":"PRICE","availability":"https://schema.org/InStock"}}</script><h1>NAME</h1><p>$PRICE`,
		"a table": `<title>NAME</title><h1>NAME</h1><table><tr><th>Price<td>$PRICE<tr><th>SKU<td>CODE<tr><th>Material<td>FINISH<tr><th>In stock<td>Yes</table>`,
		"colons":  `<title>NAME</title><h1>NAME</h1><p>Price: $PRICE<p>SKU: CODE<p>Material: FINISH<p>In stock: yes`,
	} {
		pages := sitePages(template)
		for how, envelope := range map[string]schema.Envelope{
			"alone": readEnvelope(t, objectWith(productFields), pages[0]), "together": *readTogether(t, objectWith(productFields), pages)[0].Envelope,
		} {
			require.Len(t, envelope.Sources, 5, name)
			for pointer, source := range envelope.Sources {
				assert.True(t, source.IsSure(), "%s from %s, %s: %v", pointer, name, how, source)
				assert.InDelta(t, math.Round(100*source.Confidence), 100*source.Confidence, 1e-9)
			}
		}
	}
}

func TestAConstantNameIsNotSure(t *testing.T) {
	out := readTogether(t, objectWith(`"title":{"type":"string"}`), sitePages(`<title>Overview</title><h1>Overview</h1><p>PROSE`))[0]
	assert.Less(t, out.Envelope.Sources["/title"].Confidence, 0.7)
}

func TestMinConfidenceLeavesOutWeakerValues(t *testing.T) {
	const page = `<title>Brass lamp</title><p>SKU: AB-1040`
	options := objectWith(`"name":{"type":"string"},"sku":{"type":"string"}`)
	all := readEnvelope(t, options, page)
	require.JSONEq(t, `{"name":"Brass lamp","sku":"AB-1040"}`, string(all.Data))
	require.Less(t, all.Sources["/name"].Confidence, all.Sources["/sku"].Confidence)

	options.MinConfidence = new(all.Sources["/sku"].Confidence)
	sure := readEnvelope(t, options, page)
	assert.JSONEq(t, `{"sku":"AB-1040"}`, string(sure.Data))
	assert.Equal(t, []string{"/name"}, sure.Missing)
	assert.NotContains(t, sure.Sources, "/name")
}

func TestMinConfidenceIsChecked(t *testing.T) {
	_, err := schema.Compile(schema.Options{MinConfidence: new(0.9)})
	require.ErrorContains(t, err, "needs a schema")
	for _, least := range []float64{-0.1, 90, math.NaN()} {
		options := objectWith(`"name":{}`)
		options.MinConfidence = &least
		_, err := schema.Compile(options)
		require.ErrorContains(t, err, "from 0 to 1")
	}
}
