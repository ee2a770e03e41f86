package crawl_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
)

func TestExamplesAreLearntOnceAndSurviveAResume(t *testing.T) {
	t.Parallel()
	part := func(code string) string {
		return fmt.Sprintf(`<h1>Part</h1><div class="box"><span class="q1">Blue</span><span class="q2">%s</span></div>`, code)
	}
	s := serve(t, pages{"/": links("/1", "/2"), "/example": part("ZX-100"), "/1": part("ZX-101"), "/2": part("ZX-102")})
	spec := crawlOf(s.URL)
	spec.Page.Schema = json.RawMessage(`{"type": "object", "properties": {"batch": {"type": "string"}}}`)
	spec.Page.Examples = []crawl.Example{{URL: s.URL + "/example", Data: json.RawMessage(`{"batch": "ZX-100"}`)}}
	r := newRig(t)
	r.env.Window = 1
	log := &memoryLog{before: func(c crawl.Checkpoint) error {
		if c.Head.Rows > 2 {
			return errCrash
		}
		return nil
	}}
	_, err := r.try(t.Context(), spec, log)
	require.ErrorIs(t, err, errCrash)

	log.before = nil
	res := r.resume(spec, log)
	assert.Contains(t, res.row(t, "/1").Text, `"batch":"ZX-101"`)
	assert.Contains(t, res.row(t, "/2").Text, `"batch":"ZX-102"`)
	assert.Contains(t, string(res.Learnt), "batch")
	assert.Equal(t, 1, s.count("/example"))

	spec.Page.Examples[0].URL = s.URL + "/gone"
	_, err = r.try(t.Context(), spec, &memoryLog{})
	assert.ErrorContains(t, err, "examples[0].url")
}
