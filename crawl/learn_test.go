package crawl_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema/errcode"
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

// longLesson would take many minutes to learn.
func longLesson(t *testing.T, kind string) crawl.Spec {
	s := serve(t, pages{"/": strings.Repeat("<p>Part <b>1</b> of <i>2</i>", 10_000)})
	properties, data := map[string]any{}, map[string]any{}
	for _, name := range numbered("f", 1000) {
		properties[name], data[name] = map[string]string{"type": "number"}, 1
	}
	shape, err := json.Marshal(map[string]any{"type": "object", "properties": properties})
	require.NoError(t, err)
	values, err := json.Marshal(data)
	require.NoError(t, err)
	spec := crawl.Spec{Kind: kind, URLs: []string{s.URL}}
	spec.Page.Schema, spec.Page.Examples = shape, []crawl.Example{{URL: s.URL, Data: values}}
	return spec
}

func TestAScrapeLearnsForNoLongerThanAPageMayTake(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.limits.PageTimeout = 2 * time.Second
	_, err := r.try(t.Context(), longLesson(t, crawl.KindScrape), &memoryLog{})
	assert.Equal(t, errcode.Timeout, errcode.Of(err))
	assert.ErrorContains(t, err, "page_seconds")
}

func TestAJobThatIsLearningEndsWithItsContext(t *testing.T) {
	t.Parallel()
	spec := longLesson(t, crawl.KindBatch)
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(time.Second, cancel).Stop()
	began := time.Now()
	_, err := newRig(t).try(ctx, spec, &memoryLog{})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Less(t, time.Since(began), time.Minute)
}
