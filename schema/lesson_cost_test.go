package schema_test

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
)

// longList is an example whose values come all down the page, each after a label whose text could run on to the end.
func longList(t testing.TB, records int) []schema.Example {
	var page strings.Builder
	for i := range records {
		fmt.Fprintf(&page, `<div class="card"><a href="/%[1]d">Lamp %[1]d</a> <i>%d</i><p>Made by <b>Maker %d</b></p></div>`, i, i%50, i%7)
		fmt.Fprintf(&page, `<em>From</em> <b>Maker %d</b>`, i%7)
	}
	return []schema.Example{{Doc: sitePage(t, page.String()), Data: json.RawMessage(`{"a":"Maker 3","b":3,"c":[{"a":"Lamp 0","b":0},{"a":"Lamp 1","b":1}]}`)}}
}

// allocated stands for the work that was done, since a busy machine does not stretch it. Its tests cannot be parallel.
func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestLearningGrowsInStepWithThePage(t *testing.T) {
	reader := readerOf(t, textA+","+numberB+","+recordsC)
	cost := func(records int) float64 {
		examples := longList(t, records)
		return allocated(func() {
			_, err := reader.LearnContext(t.Context(), examples)
			require.NoError(t, err)
		})
	}
	assert.Less(t, cost(2000)/cost(500), 5.0)
}

// countdown is a context that is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	left int
	// ended is called at that moment.
	ended func()
}

func (c *countdown) Err() error {
	if c.left--; c.left == 0 {
		c.ended()
	}
	return c.Context.Err()
}

func TestLearningStopsSoonAfterItIsCancelledAtAnyPoint(t *testing.T) {
	reader, examples := readerOf(t, textA+","+numberB+","+recordsC), longList(t, 300)
	never := &countdown{Context: t.Context()}
	whole := allocated(func() {
		_, err := reader.LearnContext(never, examples)
		require.NoError(t, err)
	})
	checks := -never.left
	for _, at := range []int{1, 2, 3, checks / 10, checks / 4, checks / 2, checks * 3 / 4, checks * 9 / 10} {
		ctx, cancel := context.WithCancel(t.Context())
		var cancelled, returned runtime.MemStats
		_, err := reader.LearnContext(&countdown{ctx, at, func() { cancel(); runtime.ReadMemStats(&cancelled) }}, examples)
		runtime.ReadMemStats(&returned)
		require.ErrorIs(t, err, context.Canceled)
		assert.Less(t, float64(returned.TotalAlloc-cancelled.TotalAlloc), whole/10, "after check %d of %d", at, checks)
	}
}
