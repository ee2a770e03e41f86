package console

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
)

func TestARequestHoldsEveryOptionOfASpec(t *testing.T) {
	var spec crawl.Spec
	require.NoError(t, json.Unmarshal([]byte(`{"kind": "crawl", "urls": ["https://shop.example/"], "page": {"selector": "main"},
		"limit": 7, "depth": 0, "scope": "path", "include": ["a"], "exclude": ["b"], "keep": ["c"], "match_on": "url", "max_segments": 3,
		"sitemap": "skip", "ignore_query": true, "follow_unsafe": true, "concurrency": 2, "delay_ms": 5, "page_timeout_ms": 9, "no_archive": true}`), &spec))
	for field, value := range reflect.ValueOf(spec).Fields() {
		assert.Equal(t, field.Name == "Past", value.IsZero(), "give %s a value above", field.Name)
	}
	assert.Equal(t, spec, bodyOf(spec).spec())
}
