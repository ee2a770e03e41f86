package schema_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

const testPageURL = "https://shop.example/lamps/brass"

func readEnvelope(t testing.TB, options schema.Options, page string) schema.Envelope {
	t.Helper()
	reader, err := schema.Compile(options)
	require.NoError(t, err)
	doc, err := dom.ParseString(page, testPageURL)
	require.NoError(t, err)
	out, err := reader.Read(doc, 1000)
	require.NoError(t, err)
	return *out.Envelope
}

// objectWith returns the options for an object schema with the given properties.
func objectWith(properties string) schema.Options {
	return schema.Options{Schema: json.RawMessage(`{"type":"object","properties":{` + properties + `}}`)}
}

// A pageCase is a page, the properties that are asked of it, and the data that is right.
type pageCase struct{ name, properties, page, want string }

func runPageCases(t *testing.T, cases []pageCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			e := readEnvelope(t, objectWith(c.properties), c.page)
			assert.Equal(t, c.want, string(e.Data), "sources: %v", e.Sources)
		})
	}
}

func linkedData(block string) string {
	return `<script type="application/ld+json">` + block + `</script>`
}
