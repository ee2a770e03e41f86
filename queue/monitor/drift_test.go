package monitor

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema/review"
)

func TestARedesignIsOneChangeAndRealNewsStays(t *testing.T) {
	drifts := []review.Warning{{Field: "/items/*/price", Code: review.Drift}}
	was := Values{Old: []byte("5")}
	changes := []Change{
		{URL: "/emptied", Change: crawl.Changed, Fields: map[string]Values{"0.price": was, "1.price": was}},
		{URL: "/both", Change: crawl.Changed, Fields: map[string]Values{"price": was, "name": was}},
		{URL: "/renamed", Change: crawl.Changed, Fields: map[string]Values{"price_note": was, "seller.price": was}},
		{URL: "/text", Change: crawl.Changed, Diff: "-a\n+b"},
		{URL: "/new", Change: crawl.New, Fields: map[string]Values{"price": was}},
	}
	told, note := sayOnce(changes, drifts, "/", 5, time.Time{})
	assert.Contains(t, note, "3 pages is not listed")
	require.Len(t, told, 4)
	assert.Equal(t, Change{URL: "/", Change: crawl.Changed, Note: note, Warnings: drifts}, told[0])
	assert.Equal(t, map[string]Values{"name": was}, told[1].Fields)
	assert.Equal(t, []Change{changes[2], changes[4]}, told[2:])

	told, _ = sayOnce(changes, drifts, "/", 500, time.Time{})
	assert.Equal(t, changes, told[1:], "so few changes may be news")
	told, _ = sayOnce(changes, nil, "/", 5, time.Time{})
	assert.Equal(t, changes, told)
}

func TestValuesThatPagesGainAreNews(t *testing.T) {
	sale := slices.Repeat([]Change{{Change: crawl.Changed, Fields: map[string]Values{"discount": {New: []byte("10")}}}}, 4)
	told, note := sayOnce(sale, []review.Warning{{Field: "/discount", Code: review.Drift}}, "/", 8, time.Time{})
	assert.Equal(t, sale, told)
	assert.Empty(t, note)
}
