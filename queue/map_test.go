package queue

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
)

func TestAMapRunsOnRiverAndNeverBehindCrawls(t *testing.T) {
	t.Parallel()
	in, shop := install(t), openShop(t, 10, noBarrier)
	p := in.serve(workers(1))
	a := p.agent("ada", "work")
	p.awaitRows(a, p.submit(a, openShop(t, 30, 0).spec()), 1) // takes the only slot for good

	found, err := p.Calls.Map(t.Context(), a, crawl.Spec{URLs: []string{shop.url}})
	require.NoError(t, err)
	assert.Len(t, found.Links, 10)
	assert.False(t, found.Limited)

	assert.Equal(t, 1, callsOnRiver(t, in))
}
