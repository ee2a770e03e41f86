package tool

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPlainSchemaHasOneTypeForEachValue(t *testing.T) {
	type item struct {
		Names Strings         `json:"names" doc:"who"`
		Value json.RawMessage `json:"value"`
		Data  json.RawMessage `json:"data" plain:"object"`
	}
	whole := New("sample", "", Reads, echo[struct {
		Items []item `json:"items"`
	}]).InputSchema
	before, err := json.Marshal(whole)
	require.NoError(t, err)

	plain, err := json.Marshal(whole.Plain())
	require.NoError(t, err)
	assert.JSONEq(t, `{"type": "object", "properties": {"items": {"type": "array", "items": {"type": "object", "properties": {
		"names": {"type": "array", "items": {"type": "string"}, "description": "who"},
		"value": {"type": "string"},
		"data": {"type": "object"}
	}}}}}`, string(plain))

	after, err := json.Marshal(whole)
	require.NoError(t, err)
	assert.JSONEq(t, string(before), string(after), "the whole schema is left as it was")
}
